import { py } from '../../catalog/python/model';
import { GRPC_STUBS } from '../../catalog/python/remote';
import type { Import, Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { folderOf, foldersUpTo } from '../../workspace/paths';
import { FLAG } from './command-line';
import { SETTING } from './models';

/** They only show their arguments, or work something out from them. */
export const HARMLESS = 'print repr type round abs sum any all hasattr bytes format'.split(' ');

const BUILTINS = new Set([
  ...HARMLESS,
  ...'int float str bool len list set frozenset tuple dict min max sorted reversed enumerate iter next open isinstance getattr map'.split(
    ' ',
  ),
  SETTING,
  FLAG,
]);
/** Projects often name a package of their own after the client that it wraps. */
const CLIENTS = /^(kafka|aiokafka|confluent_kafka(\.aio)?)$/;
/** How the names of gRPC's generated modules end. */
const STUBS = '_pb2_grpc';

const member = (of: Binding, name: string): Binding => ({ kind: 'member', of, name });

/** The folders that may be on the path when a file runs: its own and those above it, then each module's. */
function rootsOf(program: Program, file: string): string[] {
  const { workspace } = program;
  const above = foldersUpTo(workspace.root, folderOf(file));
  const isPackage = (folder: string): boolean => workspace.exists(`${folder}/__init__.py`);
  const modules = workspace.modules.closure(program.moduleOf(file)).flatMap(({ folder }) => [folder, `${folder}/src`]);
  return [...above.filter((folder) => !isPackage(folder)), ...modules, ...above.filter(isPackage)];
}

function fileOf(program: Program, { source: { path } }: Unit, from: string): string | undefined {
  const dots = /^\.*/.exec(from)?.[0].length ?? 0;
  const below = from
    .slice(dots)
    .split('.')
    .filter((name) => name !== '');
  const roots = dots > 0 ? foldersUpTo('', folderOf(path)).slice(dots - 1, dots) : rootsOf(program, path);
  return roots
    .map((root) => [root, ...below].join('/'))
    .flatMap((stem) => [`${stem}/__init__.py`, ...(below.length > 0 ? [`${stem}.py`] : [])])
    .find((each) => each !== path && program.workspace.exists(each));
}

function moduleAt(program: Program, path: string | undefined): Binding {
  const unit = path === undefined ? undefined : program.unit(path);
  return unit ? { kind: 'module', unit } : { kind: 'unknown' };
}

export function resolveModule(program: Program, unit: Unit, from: string): Binding {
  if (from.endsWith(STUBS)) return { kind: 'library', types: [GRPC_STUBS] };
  const path = CLIENTS.test(from) ? undefined : fileOf(program, unit, from);
  const [head = '', ...rest] = from.split('.');
  if (path !== undefined || head === '' || head === 'typing') return moduleAt(program, path);
  return rest.reduce(member, { kind: 'library', types: [py(head)] });
}

/** `django.conf.settings` stands for the project's settings module, if it has just one. */
function djangoSettings(program: Program, unit: Unit): Binding {
  const own = program.moduleOf(unit.source.path);
  const paths = program.workspace.named('settings.py').filter((path) => program.moduleOf(path) === own);
  return moduleAt(program, paths.length === 1 ? paths[0] : undefined);
}

function resolveImport(program: Program, unit: Unit, { from, name }: Import): Binding {
  if (name === '*') return resolveModule(program, unit, from);
  if (name.endsWith(STUBS)) return resolveModule(program, unit, name);
  if (from === 'django.conf' && name === 'settings') return djangoSettings(program, unit);
  const inner = fileOf(program, unit, from.endsWith('.') ? from + name : `${from}.${name}`);
  if (inner === undefined) return member(resolveModule(program, unit, from), name);
  // A package may give a name of one of its modules to something that it takes from there.
  const outer = resolveModule(program, unit, from);
  const isHidden =
    outer.kind === 'module' && outer.unit.imports.some((each) => each.local === name && each.from.endsWith(name));
  return isHidden ? member(outer, name) : moduleAt(program, inner);
}

export function resolveName(program: Program, unit: Unit, name: string): Binding {
  const imported = unit.imports.find(({ local }) => local === name);
  if (imported) return resolveImport(program, unit, imported);
  if (BUILTINS.has(name)) return member({ kind: 'library', types: [py('builtins')] }, name);
  for (const { from } of unit.imports.filter(({ local }) => local === undefined)) {
    const module = resolveModule(program, unit, from);
    const gives =
      module.kind === 'module'
        ? module.unit.exports.some((each) => each.name === name)
        : (CLIENTS.test(from) && /(Consumer|Producer|Partition)$/.test(name)) || (from === 'time' && name === 'sleep');
    if (gives) return member(module, name);
  }
  return { kind: 'unknown' };
}

export const supertypesIn = (text: string): string[] =>
  Array.from(
    text.matchAll(/^[ \t]*class \w+\(([^)]{1,400})\)/gm),
    ([, bases = '']) => bases.match(/[A-Z]\w*/g) ?? [],
  ).flat();
