import type { Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { simpleName } from '../../text/names';
import { SOURCES } from '../../workspace/stacks';
import { isGenerated } from '../../workspace/workspace';

/** What the SDKs for services import by themselves. */
const IMPLICIT = [
  ...['', '.Collections.Generic', '.Linq', '.Net.Http', '.Threading', '.Threading.Tasks'].map((end) => `System${end}`),
  ...['Configuration', 'DependencyInjection', 'Hosting', 'Options'].map((end) => `Microsoft.Extensions.${end}`),
];

const { extensions } = SOURCES.csharp;

const matchesOf = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match[1] ?? '');

const typesIn = (text: string): string[] =>
  matchesOf(text, /\b(?:class|interface|struct|enum|record)\s+(?=([A-Z]\w*))/g);

const globalUsingsIn = (text: string): string[] => (text.includes('global using') ? ['global'] : []);

/** The names after the colon of each type's header, and a few words besides. */
export const supertypesIn = (text: string): string[] =>
  matchesOf(text, /\b(?:class|interface|struct|record)\s+\w+[^{;:]{0,800}:([^{;]{1,400})/g).flatMap(
    (bases) => bases.replace(/<[^<>]*>|\([^()]*\)|\bwhere\b[^]*/g, '').match(/[A-Z]\w*/g) ?? [],
  );

/** The files of a unit's project and of those that it uses, by the keys that `keysOf` finds in them. */
export const filesNear = (
  program: Program,
  unit: Unit,
  keysOf: (text: string) => string[],
  key: string,
): readonly string[] =>
  program.workspace.index(
    { extensions, modules: program.workspace.modules.closure(program.moduleOf(unit.source.path)) },
    keysOf,
  )(key);

function globalUsings(program: Program, unit: Unit): string[] {
  const { workspace } = program;
  const module = program.moduleOf(unit.source.path);
  const texts = (paths: readonly string[]): string[] => paths.map((path) => workspace.source(path)?.text ?? '');
  const inCode = workspace.index({ extensions, modules: [module] }, globalUsingsIn)('global');
  const builds = workspace
    .matching(/(\.csproj|\/Directory\.Build\.props)$/)
    .filter((path) => unit.source.path.startsWith(path.slice(0, path.lastIndexOf('/') + 1)));
  return [
    ...texts(inCode).flatMap((text) => matchesOf(text, /^[ \t]*global using (?:global::)?([\w.]+)\s*;/gm)),
    ...texts(builds).flatMap((text) => matchesOf(text, /<Using\s+Include="([\w.]+)"/g)),
  ];
}

/** Nearest first. */
function namespacesOf(program: Program, unit: Unit): string[] {
  const parts = unit.namespace?.split('.') ?? [];
  const around = parts.map((_, i) => parts.slice(0, parts.length - i).join('.'));
  const imported = unit.imports.filter(({ name }) => name === '*').map(({ from }) => from);
  return [...new Set([...around, '', ...imported, ...globalUsings(program, unit), ...IMPLICIT])];
}

function projectType(program: Program, unit: Unit, name: string, namespaces: readonly string[]): Binding | undefined {
  const found = filesNear(program, unit, typesIn, name).flatMap((path) => {
    const text = program.workspace.source(path)?.text ?? '';
    const declared = matchesOf(text, /^[ \t]*namespace\s+([\w.]+)/gm);
    const ranks = (declared.length > 0 ? declared : ['']).map((each) => namespaces.indexOf(each));
    const rank = Math.max(...ranks);
    // Where the client's own sources are in the workspace, it is still read as its users see it.
    if (rank < 0 || declared[0] === 'Confluent.Kafka' || isGenerated(text)) return [];
    return { path, rank: rank + (path.endsWith(`/${name}.cs`) ? 0 : 0.5) };
  });
  // The scan also finds nested types, and words in comments.
  const home = found.sort((a, b) => a.rank - b.rank).find(({ path }) => program.typeIn(path, name));
  return home && { kind: 'type', path: home.path, name };
}

const typeNamed = (program: Program, unit: Unit, name: string, namespaces: readonly string[]): Binding =>
  projectType(program, unit, name, namespaces) ?? {
    kind: 'library',
    types: namespaces.filter((each) => each !== '').map((each) => `${each}.${name}`),
  };

/** What a `using static` brings in. */
function staticMember(program: Program, unit: Unit, name: string): Binding | undefined {
  for (const { from } of unit.imports.filter((each) => each.name === 'static')) {
    const of = projectType(program, unit, simpleName(from), [from.slice(0, Math.max(from.lastIndexOf('.'), 0))]);
    const type = of?.kind === 'type' ? program.typeIn(of.path, of.name) : undefined;
    if (of && type && [...type.fields, ...type.methods, ...type.types].some((member) => member.name === name))
      return { kind: 'member', of, name };
  }
  return undefined;
}

/** Before a partial class's name, its next part. Each part is taken to extend that, so that it has all their members. */
export const PART = '%part ';

function nextPart(program: Program, unit: Unit, name: string): Binding {
  const own = program.moduleOf(unit.source.path);
  const isPart = (path: string): boolean =>
    program.moduleOf(path) === own &&
    (program.workspace.source(path)?.text.includes(`partial class ${name}`) ?? false) &&
    program.unit(path)?.namespace === unit.namespace;
  const others = filesNear(program, unit, typesIn, name)
    .filter((path) => path !== unit.source.path && isPart(path))
    .toSorted();
  const path = others.find((each) => each > unit.source.path) ?? others[0];
  return path === undefined ? { kind: 'unknown' } : { kind: 'type', path, name };
}

export function resolveName(program: Program, unit: Unit, name: string): Binding {
  if (name.startsWith(PART)) return nextPart(program, unit, name.slice(PART.length));
  const alias = unit.imports.find(({ local }) => local === name);
  if (alias) return typeNamed(program, unit, alias.name, [alias.from]);
  if (!/^[A-Z]/.test(name)) return { kind: 'unknown' };
  return staticMember(program, unit, name) ?? typeNamed(program, unit, name, namespacesOf(program, unit));
}
