import { unitOfTime } from '../../catalog';
import { CONFIG_ENUMS } from '../../catalog/dotnet/kafka';
import { TASK } from '../../catalog/dotnet/model';
import { environment, first, fresh, named, mathOf } from '../../program/builtins/intrinsics';
import { concatenated } from '../../program/builtins/lists';
import { callOnMap } from '../../program/builtins/map-methods';
import { copyOf, mapOf } from '../../program/builtins/maps';
import { allOf, pendingOf, waitFor } from '../../program/builtins/pending';
import { callValue } from '../../program/interpreter/calls';
import { computed, concatenate, not, toNumber, toText } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { constant, constantOf, defer, isCallable, list, numberOf, stringOf, unknown } from '../../program/values';
import { capitalised } from '../../text/names';

const UNITS = ['Milliseconds', 'Seconds', 'Minutes', 'Hours', 'Days'];

/** Each argument counts the unit at its position. */
const lasting =
  (...units: string[]): Intrinsic =>
  (args, { site }) => {
    const ms = args.reduce((sum, arg, i) => sum + (numberOf(arg) ?? NaN) * (unitOfTime(units[i] ?? '') ?? NaN), 0);
    const result = computed(ms, site, args);
    return result.kind === 'constant' ? { ...result, duration: true } : result;
  };

const newTimeSpan: Intrinsic = (args, at, receiver) =>
  lasting(...(args.length === 3 ? UNITS.slice(1, 4) : args.length > 3 ? UNITS : []).toReversed())(args, at, receiver);

/** A collection may be given its capacity or its comparer. */
const newList: Intrinsic = ([from]) =>
  from?.kind === 'list' ? concatenated([from]) : list([], from && !constantOf(from) ? 'unknown' : 'exact');

const newMap: Intrinsic = ([from], { scope: { run }, site }) =>
  !from || (from.kind === 'library' && !from.madeBy && !from.opaque) ? mapOf(run, site) : copyOf(run, from, site);

const whenAll: Intrinsic = (args, { scope }) =>
  allOf(scope.run, concatenated(args.map((arg) => (arg.kind === 'pending' ? list([arg]) : arg))).items, unknown());

const toBoolean: Intrinsic = ([value]) => {
  if (value?.kind !== 'constant' || value.value === null) return value;
  return { ...value, value: stringOf(value)?.trim().toLowerCase() === 'true' };
};

const formatted: Intrinsic = ([template, ...args], { site }) => {
  if (template?.kind !== 'constant' || typeof template.value !== 'string') return undefined;
  const parts = template.value.split(/\{(\d+)\}/);
  if (parts.some((part) => part.includes('{'))) return undefined;
  return concatenate(
    parts.map((part, i) => (i % 2 === 0 ? { ...template, value: part } : (args[Number(part)] ?? unknown()))),
    site,
  );
};

const lazy: Intrinsic = ([make], at) => {
  const { run } = at.scope;
  return make && isCallable(make)
    ? mapOf(run, at.site, { Value: defer(() => run.quietly(() => callValue(make, [], at))) })
    : undefined;
};

const members = (type: string, names: readonly string[]): [string, Intrinsic][] =>
  names.map((name) => [`Confluent.Kafka.${type}.${name}=`, (_, { site }) => constant(name, site)]);

export const DOTNET_INTRINSICS = new Map<string, Intrinsic>([
  ...UNITS.map((unit): [string, Intrinsic] => [`System.TimeSpan.From${unit}`, lasting(unit)]),
  ['System.TimeSpan.new', newTimeSpan],
  ['System.TimeSpan.Zero=', lasting()],
  ...named('System.Threading.Timeout', ['Infinite=', 'InfiniteTimeSpan='], (_, { site }) => constant(-1, site)),
  ['System.Int32.MaxValue=', (_, { site }) => constant(2 ** 31 - 1, site)],
  ['System.String.Empty=', (_, { site }) => constant('', site)],
  ...named('System.String', ['IsNullOrEmpty', 'IsNullOrWhiteSpace'], ([text], { site }) => text && not(text, site)),
  ...named('System', ['Int32.Parse', 'Int64.Parse', 'Double.Parse', 'Convert.ToInt32', 'Convert.ToInt64'], ([value]) =>
    toNumber(value),
  ),
  ...named('System', ['Boolean.Parse', 'Convert.ToBoolean'], toBoolean),
  ['System.String.Format', formatted],
  ['System.Lazy.new', lazy],
  ['System.Convert.ToString', ([value]) => toText(value)],
  ['System.Environment.GetEnvironmentVariable', (args, at) => callOnMap(environment(at), 'get', args.slice(0, 1), at)],
  ...named('System', ['Guid.NewGuid', 'Guid.CreateVersion7', 'DateTime.Now=', 'DateTime.UtcNow='], fresh),
  ...named('System.DateTimeOffset', ['Now=', 'UtcNow='], fresh),
  ...mathOf('').map(([name, model]): [string, Intrinsic] => [`System.Math.${capitalised(name.slice(1))}`, model]),
  ...named('System.Collections.Generic', ['List.new', 'HashSet.new', 'Queue.new'], newList),
  ...named('System.Collections', ['Generic.Dictionary.new', 'Concurrent.ConcurrentDictionary.new'], newMap),
  [`${TASK}.FromResult`, ([value], { scope }) => pendingOf(scope.run, [], value ?? unknown())],
  [`${TASK}.WhenAll`, whenAll],
  [`${TASK}.WaitAll`, (args, at, receiver) => waitFor(at.scope.run, whenAll(args, at, receiver) ?? unknown())],
  // A config is a dictionary, with a property for each key.
  ...named('Confluent.Kafka', ['ConsumerConfig.new', 'ClientConfig.new'], newMap),
  ['Confluent.Kafka.Offset.new', first],
  ...Object.entries(CONFIG_ENUMS).flatMap(([type, values]) => members(type, Object.keys(values))),
]);
