import { computed } from '../interpreter/operators';
import type { Intrinsic } from '../language';
import { highestOf } from '../records/parts';
import { type CallSite, constant, type MapValue, numberOf, unknown } from '../values';
import { mapOf } from './maps';

/** Parts that the models of standard libraries share. */

/** Gives one model to several names: `named('java.util', ['HashMap.new', 'TreeMap.new'], model)`. */
export const named = (prefix: string, names: readonly string[], model: Intrinsic): [string, Intrinsic][] =>
  names.map((name) => [`${prefix}.${name}`, model]);

export const fresh: Intrinsic = () => unknown({ fresh: true });

export const first: Intrinsic = ([value]) => value;

/** Variables are assumed to be unset, so that code's own fallbacks give the values. */
export const environment = ({ scope, site }: CallSite): MapValue => ({
  ...mapOf(scope.run, site),
  missing: (key, at) => ({ ...constant(null, at), assumed: key }),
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
