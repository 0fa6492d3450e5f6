import type { Unit } from '../../program/form';
import type { Binding } from '../../program/language';
import type { Program } from '../../program/program';
import { isCapitalised } from '../../text/names';
import { kotlinFileWithAlias } from '../kotlin-files';
import { resolveKotlinName } from './names';

const MAX_ALIASES = 8;

/** The name that a `typealias` stands for, and the file in which that has its meaning. Its type arguments are lost. */
function aliased(program: Program, unit: Unit, local: string): { unit: Unit; name: string } | undefined {
  const imported = unit.imports.find((each) => each.local === local);
  const wildcards = unit.imports.filter((each) => each.local === undefined).map(({ from }) => from);
  const sought = imported ? [imported] : [unit.namespace ?? '', ...wildcards].map((from) => ({ from, name: local }));
  for (const { from, name } of sought) {
    const path = kotlinFileWithAlias(program, unit, from, name);
    const home = path === undefined ? undefined : program.unit(path);
    const target =
      home && new RegExp(String.raw`\btypealias +${name}(?:<.*?>)?\s*=\s*([\w.]+)`).exec(home.source.text)?.[1];
    if (target && target !== 'suspend' && !target.endsWith('.')) return { unit: home, name: target };
  }
  return undefined;
}

export function resolveThroughAliases(program: Program, unit: Unit, name: string): Binding {
  let meant = { unit, name };
  for (let count = 0; count < MAX_ALIASES && isCapitalised(meant.name); count++) {
    const next = aliased(program, meant.unit, meant.name);
    if (!next) break;
    meant = next;
  }
  return resolveKotlinName(program, meant.unit, meant.name);
}
