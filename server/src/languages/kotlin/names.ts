import type { Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { isCapitalised } from '../../text/names';
import { resolveJavaName } from '../java/names';
import { facadeName, kotlinFilesWithMember } from '../kotlin-files';
import { getterName } from './lower-properties';

/** Classes that need no import, beside those of `java.lang`. */
const UTILITIES = /^(ArrayList|(Linked)?Hash(Map|Set))$/;

/** The top-level functions and properties that a name may mean in a file. */
export function topLevelMembers(program: Program, unit: Unit, local: string): Binding[] {
  const imported = unit.imports.filter((each) => each.local === local);
  const wildcards = unit.imports.filter((each) => each.local === undefined).map(({ from }) => from);
  const sought = [...imported, ...[unit.namespace ?? '', ...wildcards].map((from) => ({ from, name: local }))];
  const own = unit.types.find((type) => type.standsForFile);
  const isOwn = [...(own?.fields ?? []), ...(own?.methods ?? [])].some(
    ({ name }) => name === local || name === getterName(local),
  );
  const member = (path: string, name: string): Binding => ({
    kind: 'member',
    of: { kind: 'type', path, name: facadeName(path) },
    name,
  });
  return [
    ...(isOwn ? [member(unit.source.path, local)] : []),
    ...sought.flatMap(({ from, name }) =>
      kotlinFilesWithMember(program, unit, from, name).flatMap((path) =>
        path === unit.source.path ? [] : member(path, name),
      ),
    ),
  ];
}

export function resolveKotlinName(program: Program, unit: Unit, name: string): Binding {
  const [member] = topLevelMembers(program, unit, name);
  if (member) return member;
  const imported = unit.imports.find((each) => each.local === name);
  if (imported && !isCapitalised(imported.name) && !imported.from.split('.').some(isCapitalised))
    return { kind: 'member', of: { kind: 'library', types: [imported.from] }, name: imported.name };
  if (name === 'Int') return { kind: 'library', types: ['java.lang.Integer'] };
  return resolveJavaName(program, unit, !imported && UTILITIES.test(name) ? `java.util.${name}` : name);
}

const SUPERTYPES =
  /\b(?:class|interface|object)\b[^:({\n]{0,300}(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?\s*:([^{]{1,600})/g;

/** The names after the colon of a class's head, and a few words besides. */
export const supertypesIn = (text: string): string[] =>
  Array.from(
    text.matchAll(SUPERTYPES),
    ([, list = '']) =>
      list
        .split(/\n\s*\n/, 1)[0]
        ?.replace(/<[^<>]*>|\([^()]*\)/g, '')
        .match(/\b[A-Z]\w*/g) ?? [],
  ).flat();
