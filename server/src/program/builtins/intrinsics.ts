import { type Entry, readConfig } from '../../config/entries';
import { folderOf, foldersUpTo } from '../../workspace/paths';
import { computed } from '../interpreter/operators';
import type { Intrinsic } from '../language';
import { highestOf } from '../records/parts';
import { type CallSite, type Constant, constant, type MapValue, numberOf, unknown } from '../values';
import { mapOf } from './maps';

/** Parts that the models of standard libraries share. */

/** Gives one model to several names: `named('java.util', ['HashMap.new', 'TreeMap.new'], model)`. */
export const named = (prefix: string, names: readonly string[], model: Intrinsic): [string, Intrinsic][] =>
  names.map((name) => [`${prefix}.${name}`, model]);

export const fresh: Intrinsic = () => unknown({ fresh: true });

export const first: Intrinsic = ([value]) => value;

/** What the nearest `.env` above a file gives a variable. */
function inDotEnv({ scope: { run, unit } }: CallSite, key: string): Entry | undefined {
  const { workspace } = run.program;
  const sources = foldersUpTo(workspace.root, folderOf(unit.source.path)).flatMap(
    (folder) => workspace.source(`${folder}/.env`) ?? [],
  );
  const entry = sources[0] && readConfig(sources[0]).documents[0]?.entries.findLast((each) => each.key === key);
  return entry?.value.includes('${') ? undefined : entry;
}

/** Variables are assumed to be as `.env` has them, or else unset, so that code's own fallbacks give the values. */
export const environment = (at: CallSite): MapValue => ({
  ...mapOf(at.scope.run, at.site),
  missing(key, site): Constant {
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
