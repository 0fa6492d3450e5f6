import { environment, named } from '../../program/builtins/intrinsics';
import { entriesOf, mapOf } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { toNumber } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { definite } from '../../program/marks';
import { instantiate } from '../../program/objects/instances';
import { memberOf } from '../../program/objects/members';
import {
  assume,
  type CallSite,
  constant,
  defer,
  force,
  isCallable,
  isNull,
  type Known,
  type Library,
  type LibraryCall,
  unknown,
  type Value,
} from '../../program/values';

/** Settings that pass through a schema, which converts them and gives defaults: zod, Joi, envalid and env-var. */

const SCHEMAS = /^(zod(\/.*)?|joi|@hapi\/joi)$/;
const NUMBERS = /^(number|int|num|port|as(Int|Float|Port)\w*)$/;
/** They change a value in ways that are not modelled. */
const OPAQUE = /^(boolean|stringbool|bool|json|custom|when|alternatives|codec|lazy|asBool\w*|asJson\w*|asArray)$/;

/** The calls that built an object, first to last. */
const chainOf = (object: Library | undefined): LibraryCall[] =>
  object ? [...chainOf(object.parent), ...(object.madeBy ? [object.madeBy] : [])] : [];

/** A default stands in for what is unset, and is no surer than that it is. */
function withDefault(value: Known, fallback: Value | undefined, at: CallSite): Known {
  if (value.kind !== 'constant' || value.value !== null || !fallback) return value;
  const given = force(fallback);
  return assume(isCallable(given) ? force(callValue(given, [], at)) : given, value.assumed);
}

/** Each key is worked out when it is read. Those that the shape lacks pass through. */
function eachKey(shape: Known | undefined, input: Known, at: CallSite, apply: typeof conform): Known {
  if (shape?.kind !== 'map' || isNull(input)) return input;
  const entries = entriesOf(shape).map(([key, schema]): [string, Value] => [
    key,
    defer(() => at.scope.run.quietly(() => apply(schema, memberOf(input, key, at), at))),
  ]);
  return {
    ...mapOf(at.scope.run, at.site, Object.fromEntries(entries)),
    missing: (key) => (shape.openedAt ? unknown() : memberOf(input, key, at)),
  };
}

function afterCall(value: Known, { name, args: [arg, second] }: LibraryCall, at: CallSite): Value {
  if (OPAQUE.test(name)) return unknown();
  if (NUMBERS.test(name)) return toNumber(value);
  if (/^((strict|loose)?[oO]bject|extend|keys|append)$/.test(name)) return eachKey(arg, value, at, conform);
  if (!arg) return value;
  if (name === 'transform') return isNull(value) ? value : callValue(arg, [value], at);
  if (name === 'preprocess' && second) return conform(second, callValue(arg, [value], at), at);
  return /^(pipe|merge|and|concat)$/.test(name) ? conform(arg, value, at) : value;
}

function afterCalls(calls: LibraryCall[], input: Value, at: CallSite): Value {
  const fallback = calls.findLast(({ name }) => /^(default|prefault|catch)$/.test(name))?.args[0];
  // zod 3 takes a default as input and zod 4 as output. A number beside a transform can only be output.
  const isOutput =
    fallback?.kind === 'constant' &&
    typeof fallback.value === 'number' &&
    calls.some(({ name }) => name === 'transform');
  const given = definite(input);
  const start = isOutput ? given : withDefault(given, fallback, at);
  const result = calls.reduce((value, call) => definite(afterCall(value, call, at)), start);
  const value = withDefault(result, fallback, at);
  // What is required and not in sight is set where the program runs.
  return isNull(value) && !calls.some(({ name }) => /^(optional|nullish)$/.test(name)) ? unknown() : value;
}

function conform(schema: Value, input: Value, at: CallSite): Value {
  const known = definite(schema);
  // Joi takes a plain object for a schema.
  if (known.kind === 'map') return eachKey(known, definite(input), at, conform);
  return known.kind === 'library' && known.madeBy ? afterCalls(chainOf(known), input, at) : unknown();
}

/** A record that is validated stays the library's business. */
export function callOnSchema(self: Library, name: string, args: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  const type = self.routes[0]?.type ?? '';
  const [input, schema] = args;
  if (type === 'env-var' && /^as[A-Z]/.test(name)) {
    const calls = [...chainOf(self), { ...at, receiver: self, name, args: [] }];
    const key = calls.find((call) => call.name === 'get')?.args[0];
    return key?.kind === 'constant'
      ? afterCalls(calls, memberOf(environment(at), String(key.value), at), at)
      : undefined;
  }
  if (run.steps || !input || !SCHEMAS.test(type) || !/^(parse|safeParse|validate|attempt)$/.test(name))
    return undefined;
  if (definite(input).kind !== 'map') return undefined;
  const value = conform(self.madeBy ? self : (schema ?? unknown()), input, at);
  if (name === 'parse' || name === 'attempt') return value;
  return mapOf(run, at.site, { success: constant(true, at.site), data: value, value });
}

/** Of envalid's `num({ default: 1 })`. */
function cleaned(validator: Value, input: Value, at: CallSite): Value {
  const known = definite(validator);
  const call = known.kind === 'library' ? known.madeBy : undefined;
  if (!call || call.receiver.madeBy || !/^(str|num|port|host|url|email)$/.test(call.name)) return unknown();
  const [options] = call.args;
  const value = withDefault(definite(input), options && memberOf(options, 'default', at), at);
  return isNull(value) ? unknown() : afterCall(value, { ...call, args: [] }, at);
}

/** A class whose fields' initial values are the defaults of variables. */
const toInstance: Intrinsic = ([type, input], at) => {
  if (type?.kind !== 'type' || input?.kind !== 'map' || !input.missing) return undefined;
  const defaults = instantiate(type, [], at);
  const read = (key: string): Value => {
    const fallback = type.type.fields.some(({ name, init }) => name === key && init)
      ? memberOf(defaults, key, at)
      : undefined;
    return withDefault(definite(memberOf(input, key, at)), fallback, at);
  };
  return { ...mapOf(at.scope.run, at.site), missing: read };
};

export const SCHEMA_INTRINSICS: [string, Intrinsic][] = [
  ['envalid.cleanEnv', ([input, shape], at) => input && eachKey(shape, input, at, cleaned)],
  ...named('class-transformer', ['plainToInstance', 'plainToClass'], toInstance),
];
