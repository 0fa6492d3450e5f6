import { go, KAFKA_PACKAGES } from '../../catalog/go/model';
import type { CallExpr, Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { mentionsIn, nodesAround } from '../../program/walk';
import { perNode } from '../../text/once';
import { Source } from '../../text/source';
import { modulePathOf } from '../../workspace/go';
import { folderOf } from '../../workspace/paths';
import { SOURCES } from '../../workspace/stacks';
import * as build from '../build';
import { RUNTIME } from './context';
import { unversioned } from './lower';

/** A name may be in any script. */
const NAME = String.raw`[\w\u0080-\uFFFF]+`;
const LIST = `${NAME}(?:, *${NAME})*`;
const DECLARATION = new RegExp(
  String.raw`^func +(?:\( *(?:${NAME} +)?\*?(${NAME})(?:[\s[,][^)]*)?\) *)?(${NAME})|^(?:type|var|const) +(${LIST})|^(?:type|var|const) *\(([^]*?)^\)`,
  'gm',
);
const GROUPED = new RegExp(String.raw`^[ \t]*${LIST}`, 'gm');

/** The names that a file's text declares for its package; it may give too many. */
const namesIn = (text: string): string[] =>
  [...text.matchAll(DECLARATION)].flatMap(([, receiver, fn, names, group]) => {
    if (fn) return receiver ? `${receiver}.${fn}` : fn;
    return (names ?? group?.match(GROUPED)?.join())?.match(/[^\s,]+/g) ?? [];
  });

const namesOf = perNode(({ text }: Source) => namesIn(text));

/** A file is found by its folder, by its folder and a name, and by `.Method`. */
function keysOf(text: string, path: string): string[] {
  const [folder, names] = [folderOf(path), namesIn(text)];
  const methods = names.flatMap((name) => /\..+/.exec(name) ?? []);
  return [folder, ...names.map((name) => `${folder} ${name}`), ...methods];
}

const filesAt = ({ workspace }: Program, key: string): readonly string[] => workspace.index(SOURCES.go, keysOf)(key);

export const declares = (program: Program, folder: string, name: string): boolean =>
  filesAt(program, `${folder} ${name}`).length > 0;

/** The types that have a method of this name. It parses no file. */
export const receiversOf = (program: Program, method: string): { folder: string; name: string }[] =>
  filesAt(program, `.${method}`).flatMap((path) =>
    [program.workspace.source(path) ?? []]
      .flat()
      .flatMap(namesOf)
      .filter((name) => name.endsWith(`.${method}`))
      .map((name) => ({ folder: folderOf(path), name: name.slice(0, -method.length - 1) })),
  );

/** A name of the package in a folder. Where several files declare it, each for its own build, it is unknown. */
export function inPackage(program: Program, folder: string, name: string): Binding {
  const units = filesAt(program, `${folder} ${name}`).flatMap((path) => program.unit(path) ?? []);
  const [unit, ...others] = units.filter(({ exports }) => exports.some((each) => each.name === name));
  return unit && others.length === 0 ? { kind: 'member', of: { kind: 'module', unit }, name } : { kind: 'unknown' };
}

/** A package is an empty file that exports all that its real ones do, so that only those in use are parsed. */
function packageAt(program: Program, folder: string): Binding {
  const sources = filesAt(program, folder).flatMap((path) => program.workspace.source(path) ?? []);
  const exports = sources
    .flatMap(namesOf)
    .filter((name) => /^\p{Lu}[^.]*$/u.test(name))
    .map((name) => ({ name, local: name }));
  if (exports.length === 0) return { kind: 'unknown' };
  const start = { source: new Source(`${folder}/.go`, ''), start: 0, end: 0 };
  const [main, namespace] = [build.functionDecl(start, '', start), /^package (\w+)/m.exec(sources[0]?.text ?? '')?.[1]];
  return {
    kind: 'module',
    unit: { source: start.source, namespace, imports: [], exports, types: [], main, comments: [] },
  };
}

export function resolveModule(program: Program, unit: Unit, from: string): Binding {
  const { workspace } = program;
  const library: Binding = { kind: 'library', types: [go(unversioned(from))] };
  if (KAFKA_PACKAGES.includes(unversioned(from))) return library;
  const pathOf = (folder: string): string => modulePathOf(workspace.source(`${folder}/go.mod`));
  const nearestOf = (folders: string[]): { folder: string; path: string } | undefined =>
    folders
      .map((folder) => ({ folder, path: pathOf(folder) }))
      .filter(({ path }) => path !== '' && `${from}/`.startsWith(`${path}/`))
      .sort((a, b) => b.path.length - a.path.length)[0];
  const own = program.moduleOf(unit.source.path);
  // The modules of one repository may be joined by a go.work that is not committed.
  const isSibling = from.startsWith(`${pathOf(own.folder).split('/').slice(0, 3).join('/')}/`);
  const nearest =
    nearestOf(workspace.modules.closure(own).map(({ folder }) => folder)) ??
    (isSibling ? nearestOf(workspace.matching(/\/go\.mod$/).map(folderOf)) : undefined);
  return nearest ? packageAt(program, nearest.folder + from.slice(nearest.path.length)) : library;
}

export function resolveName(program: Program, unit: Unit, written: string): Binding {
  if (written === RUNTIME) return { kind: 'library', types: [go('runtime')] };
  const name = written.replace('*', '');
  if (unit.source.text !== '' && unit.exports.some((each) => each.name === name))
    return { kind: 'member', of: { kind: 'module', unit }, name };
  const imported = unit.imports.find(({ local }) => local === name);
  if (imported) return resolveModule(program, unit, imported.from);
  const own = inPackage(program, folderOf(unit.source.path), name);
  if (own.kind !== 'unknown' || /^(console|close|delete|recover)$|[.A-Z]/.test(name)) return own;
  // A package need not be named after its folder.
  const packages = unit.imports.map(({ from }) => resolveModule(program, unit, from));
  return packages.find((each) => each.kind === 'module' && each.unit.namespace === name) ?? own;
}

/** Only its own package sees a name in lower case, and another calls it through a package or a value. */
export const mayCall = ({ path, text }: Source, name: string, home: Source): boolean =>
  folderOf(path) === folderOf(home.path) ||
  (/^\p{Lu}/u.test(name) && ['(', '[', ')', ','].some((next) => text.includes(`.${name}${next}`)));

/** The calls that are given a function or a method, as a pool is given its worker. */
export const handOvers = (unit: Unit, name: string): CallExpr[] =>
  mentionsIn(unit, name).flatMap((mention) =>
    nodesAround(unit, mention).filter((node): node is CallExpr => node.kind === 'call' && node.args.includes(mention)),
  );
