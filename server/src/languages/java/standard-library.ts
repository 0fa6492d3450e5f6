import { unitOfTime } from '../../catalog';
import { environment, first, fresh, mathOf, named, newDate } from '../../program/builtins/intrinsics';
import { concatenated } from '../../program/builtins/lists';
import { callOnMap } from '../../program/builtins/map-methods';
import { copyOf, mapOf, pairOf, writeEntry } from '../../program/builtins/maps';
import { allOf, pendingOf } from '../../program/builtins/pending';
import { propertiesIn } from '../../program/builtins/resources';
import { branch, lookupOf } from '../../program/interpreter/forks';
import {
  computed,
  concatenate,
  format,
  isPresent,
  not,
  orElse,
  toNumber,
  toText,
} from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { definite } from '../../program/marks';
import { readAtomic, writeAtomic } from '../../program/records/holders';
import { constant, constantOf, force, list, numberOf, unknown, type Value, writtenCall } from '../../program/values';

const COLLECTIONS = [
  'ArrayList',
  'LinkedList',
  'HashSet',
  'LinkedHashSet',
  'TreeSet',
  'ArrayDeque',
  'concurrent.CopyOnWriteArrayList',
];
const MAPS = ['HashMap', 'LinkedHashMap', 'TreeMap', 'Hashtable', 'Properties', 'concurrent.ConcurrentHashMap'];
const ATOMIC_LONG = 'java.util.concurrent.atomic.AtomicLong.new';
const UNITS = ['Nanos', 'Millis', 'Seconds', 'Minutes', 'Hours', 'Days'];
const TIME_UNITS = ['NANOSECONDS', 'MILLISECONDS', 'SECONDS', 'MINUTES', 'HOURS', 'DAYS'];

const scaled =
  (by: number, duration?: true): Intrinsic =>
  ([amount], { site }) => {
    const count = numberOf(amount);
    const result = amount && count !== undefined ? computed(count * by, site, [amount]) : unknown();
    return result.kind === 'constant' ? { ...result, duration } : result;
  };

const listOf: Intrinsic = (args) => (args.length === 1 && args[0]?.kind === 'list' ? args[0] : list([...args]));

const copyList: Intrinsic = ([from]) =>
  from && !constantOf(from) && !(from.kind === 'unknown' && (from.countsRecords ?? !from.type))
    ? concatenated([from])
    : list([]);

const mapOfPairs: Intrinsic = (args, { scope: { run }, site }) => {
  const map = { ...mapOf(run, site), lastPut: writtenCall(site) };
  for (let i = 0; i + 1 < args.length; i += 2)
    writeEntry(run, map, args[i] ?? unknown(), args[i + 1] ?? unknown(), site, map.lastPut?.args.slice(i, i + 2));
  return map;
};

const partsOf = (entry: Value): Value[] => {
  const pair = definite(entry);
  return ['0', '1'].map((part) => (pair.kind === 'map' ? pair.entries.get(part)?.value : undefined) ?? unknown());
};

const lookUp =
  (kind: 'variables' | 'properties'): Intrinsic =>
  (args, at) =>
    args.length === 0 ? environment(at, kind) : callOnMap(environment(at, kind), 'getOrDefault', args, at);

const optional: Intrinsic = ([value], { site }) => ({ ...list([value ?? constant(null, site)]), optional: true });

/** An assertion about what a store holds is a seen-check that throws. */
const assertion: Intrinsic = ([test], { scope, site }) => {
  if (!test || !lookupOf(test)) return undefined;
  const fail = (): 'throw' => {
    scope.run.emit({ kind: 'exit', how: 'throw', site });
    return 'throw';
  };
  branch(scope, test, () => undefined, fail);
  return unknown();
};

export const JAVA_INTRINSICS = new Map<string, Intrinsic>([
  ...named('org.springframework.util.Assert', ['isTrue', 'state'], assertion),
  ...named('com.google.common.base.Preconditions', ['checkArgument', 'checkState'], assertion),
  ...named(
    'java.lang',
    ['Integer.parseInt', 'Integer.valueOf', 'Long.parseLong', 'Long.valueOf', 'Double.parseDouble', 'Math.toIntExact'],
    ([value]) => toNumber(value),
  ),
  ...named('java.lang', ['String.valueOf', 'Integer.toString', 'Long.toString'], ([value]) => toText(value)),
  ['java.lang.System.getenv', lookUp('variables')],
  ...named('java.lang', ['System.getProperty', 'System.getProperties'], lookUp('properties')),
  ...named('java.lang', ['Integer.getInteger', 'Long.getLong'], (args, at, receiver) =>
    toNumber(lookUp('properties')(args, at, receiver)),
  ),
  ...named('java.lang', ['System.currentTimeMillis', 'System.nanoTime', 'Math.random'], fresh),
  ...named(ATOMIC_LONG, ['set', 'lazySet', 'accumulateAndGet', 'getAndAccumulate', 'updateAndGet'], writeAtomic),
  ...named(ATOMIC_LONG, ['get', 'longValue'], readAtomic),
  // A holder is followed only for the objects in it: a constant there is state.
  [
    'java.util.concurrent.atomic.AtomicReference.new',
    (args, at, receiver) => (args.length === 0 ? optional([unknown()], at, receiver) : undefined),
  ],
  [
    'java.util.ResourceBundle.getBundle',
    ([name], at) => name && propertiesIn(concatenate([name, constant('.properties', at.site)], at.site), at),
  ],
  ...named(
    'org.springframework.core.io.support.PropertiesLoaderUtils',
    ['loadAllProperties', 'loadProperties'],
    ([from], at) => from && propertiesIn(from, at),
  ),
  ['java.lang.Integer.MAX_VALUE=', (_, { site }) => constant(2 ** 31 - 1, site)],
  ['java.lang.String.format', (args, { site }) => format(args, site)],
  [
    'java.lang.String.join',
    ([separator, ...parts], { site }) =>
      parts.length > 1 && separator
        ? concatenate(
            parts.flatMap((part) => [part, separator]),
            site,
          )
        : undefined,
  ],
  ...mathOf('java.lang.Math'),
  ...named(
    'java',
    [
      'util.UUID.randomUUID',
      'time.Instant.now',
      'time.LocalDateTime.now',
      'time.OffsetDateTime.now',
      'time.ZonedDateTime.now',
    ],
    fresh,
  ),
  ['java.util.Date.new', newDate],
  ...named('org.bson.types.ObjectId', ['new', 'get'], newDate),
  ...named(
    'java.util',
    COLLECTIONS.map((name) => `${name}.new`),
    copyList,
  ),
  ...named(
    'java.util',
    ['List.copyOf', 'Set.copyOf', 'stream.StreamSupport.stream'],
    ([from]) => from && concatenated([from]),
  ),
  ...named('java.util', ['concurrent.ConcurrentHashMap.newKeySet'], () => list([])),
  ...named(
    'java.util',
    [
      'List.of',
      'Set.of',
      'Arrays.asList',
      'Arrays.stream',
      'stream.Stream.of',
      'Collections.singleton',
      'Collections.singletonList',
      'Collections.emptyList',
    ],
    listOf,
  ),
  ...named('java.util', [...MAPS.map((name) => `${name}.new`), 'Map.copyOf'], ([from], { scope, site }) =>
    copyOf(scope.run, from, site),
  ),
  ...named('java.util', ['Map.of', 'Collections.singletonMap', 'Collections.emptyMap'], mapOfPairs),
  ...named('com.google.common.collect', ['ImmutableMap.of', 'Maps.newHashMap'], mapOfPairs),
  ...named('com.google.common.collect', ['ImmutableMap.builder'], (_, { scope, site }) => mapOf(scope.run, site)),
  ...named('com.google.common.collect', ['ImmutableList.of', 'Lists.newArrayList'], listOf),
  ...named('java.util', ['Map.entry', 'AbstractMap.SimpleEntry.new'], ([key, value], { scope, site }) =>
    pairOf(scope.run, key ?? unknown(), value ?? unknown(), site),
  ),
  ['java.util.Map.ofEntries', (args, at, receiver) => mapOfPairs(args.flatMap(partsOf).map(force), at, receiver)],
  ...named(
    'java.util',
    [
      'Objects.requireNonNull',
      'Collections.unmodifiableMap',
      'Collections.unmodifiableList',
      'Collections.synchronizedSet',
    ],
    first,
  ),
  [
    'java.util.Objects.requireNonNullElse',
    ([value, fallback], { scope, site }) => value && orElse(scope, value, site, () => fallback ?? unknown()),
  ],
  ['java.util.Objects.nonNull', ([value], { site }) => value && isPresent(value, site)],
  ['java.util.Objects.isNull', ([value], { site }) => value && not(isPresent(value, site), site)],
  ...named('java.util', ['Optional.of', 'Optional.ofNullable', 'Optional.empty'], optional),
  ...UNITS.map((unit): [string, Intrinsic] => [`java.time.Duration.of${unit}`, scaled(unitOfTime(unit) ?? NaN, true)]),
  ...TIME_UNITS.map((unit): [string, Intrinsic] => [
    `java.util.concurrent.TimeUnit.${unit}.toMillis`,
    scaled(unitOfTime(unit) ?? NaN),
  ]),
  [
    'java.util.concurrent.CompletableFuture.completedFuture',
    ([value], { scope }) => pendingOf(scope.run, [], value ?? unknown()),
  ],
  [
    'java.util.concurrent.CompletableFuture.allOf',
    (args, { scope }) =>
      allOf(scope.run, concatenated(args.map((arg) => (arg.kind === 'list' ? arg : list([arg])))).items, unknown()),
  ],
]);
