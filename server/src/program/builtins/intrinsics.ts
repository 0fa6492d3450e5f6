import { jvmOptionsOf } from '../../config/deployments/options';
import { type Entry, readConfig } from '../../config/entries';
import { folderOf, foldersUpTo } from '../../workspace/paths';
import { computed } from '../interpreter/operators';
import type { Intrinsic } from '../language';
import { highestOf } from '../records/parts';
import { type CallSite, constant, type MapValue, numberOf, unknown, type Value } from '../values';
import { mapOf } from './maps';

/** Parts that the models of standard libraries share. */

/** Gives one model to several names: `named('java.util', ['HashMap.new', 'TreeMap.new'], model)`. */
export const named = (prefix: string, names: readonly string[], model: Intrinsic): [string, Intrinsic][] =>
  names.map((name) => [`${prefix}.${name}`, model]);

export const fresh: Intrinsic = () => unknown({ fresh: true });

export const first: Intrinsic = ([value]) => value;

/** What the nearest `.env` above a file, or above the consumer that runs it, gives a variable. */
function inDotEnv({ scope: { run, unit } }: CallSite, key: string): Entry | undefined {
  const { workspace } = run.program;
  const sources = [unit.source.path, run.application.home ?? []]
    .flat()
    .flatMap((path) => foldersUpTo(workspace.root, folderOf(path)))
    .flatMap((folder) => workspace.source(`${folder}/.env`) ?? [])
    .sort((a, b) => b.path.split('/').length - a.path.split('/').length);
  const entry = sources[0] && readConfig(sources[0]).documents[0]?.entries.findLast((each) => each.key === key);
  return entry?.value.includes('${') ? undefined : entry;
}

/** An entry's value, as code gets it. Text that still holds a placeholder is left to some other tool. */
export function deployedValue({ value, site, unknown: isUnknown, derived, assumed }: Entry): Value {
  if (isUnknown ?? /\$\{|^\$\w+$/.test(value)) return unknown();
  return { ...constant(value, site), bare: true, assumed, ...((derived ?? value === '') && { derived: true }) };
}

/**
 * Variables are as the container has them. Any other is assumed to be as `.env` has it, or else unset, so that code's
 * own fallbacks give the values. With `properties`, these are the JVM's system properties instead.
 */
export const environment = (at: CallSite, kind: 'variables' | 'properties' = 'variables'): MapValue => ({
  ...mapOf(at.scope.run, at.site),
  missing(key, site): Value {
    const { deployment, asked } = at.scope.run.application;
    asked?.names.add(key);
    const given =
      kind === 'variables'
        ? deployment?.variables.get(key)
        : deployment && jvmOptionsOf(deployment).properties.findLast((each) => each.key === key);
    if (given) return deployedValue(given);
    const entry = inDotEnv(at, key);
    return entry
      ? { ...constant(entry.value, entry.site), bare: true, assumed: key }
      : { ...constant(null, site), assumed: key };
  },
});

/** Without arguments, it is the present time. */
export const newDate: Intrinsic = (args, at, receiver) => (args.length === 0 ? fresh(args, at, receiver) : undefined);

const numeric =
  (compute: (...values: number[]) => number): Intrinsic =>
  (args, { site }) =>
    computed(compute(...args.map((arg) => numberOf(arg) ?? NaN)), site, args);

export const mathOf = (prefix: string): [string, Intrinsic][] => [
  [`${prefix}.min`, numeric(Math.min)],
  [`${prefix}.max`, (args, at, receiver) => highestOf(args) ?? numeric(Math.max)(args, at, receiver)],
  [`${prefix}.pow`, numeric((base = NaN, power = NaN) => base ** power)],
];
