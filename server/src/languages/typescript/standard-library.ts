import { MAPPERS } from '../../catalog/node-callbacks';
import { NODE_HTTP } from '../../catalog/node-remote';
import { RACE, TIMERS } from '../../catalog/node-waits';
import { environment, first, fresh, mathOf, named, newDate } from '../../program/builtins/intrinsics';
import { concatenated, recordBatch } from '../../program/builtins/lists';
import { mapOf, mergeInto, pairsOf, valuesOf, writeEntry } from '../../program/builtins/maps';
import { allOf, caught, pendingOf, resolved } from '../../program/builtins/pending';
import { dataIn } from '../../program/builtins/resources';
import { callValue } from '../../program/interpreter/calls';
import { computed, toNumber, toText } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { callLibrary } from '../../program/libraries/library';
import { definite, marksOf } from '../../program/marks';
import { callMethod, itemOf } from '../../program/objects/members';
import { effectsIn } from '../../program/steps';
import {
  constant,
  force,
  isCallable,
  type Known,
  library,
  list,
  native,
  unknown,
  type Value,
} from '../../program/values';
import { parseSpringDuration } from '../../text/duration';
import { textOf } from '../../text/source';
import { OPTION_INTRINSICS } from './options';
import { promisedClient } from './promised';
import { SCHEMA_INTRINSICS } from './schemas';

const itemsOf = (value: Value | undefined): Value[] => (value ? concatenated([value]).items : []);

/** A promise that only a timer settles is a sleep, one that polls gives the records, and one that sends a request waits for it. */
const newPromise: Intrinsic = ([executor], at) => {
  const { run } = at.scope;
  const timers: Value[] = [];
  let settlesOtherwise = false;
  const settle = native(() => {
    const delay = run.table<string, Value | undefined>(newPromise).get('timer');
    if (delay) timers.push(delay);
    else settlesOtherwise = true;
    return unknown();
  });
  const steps = executor && run.steps ? run.collect(() => callValue(executor, [settle, settle], at)) : [];
  run.emit(...steps);
  if (effectsIn(steps).some(({ effect }) => effect.entry.kind === 'poll')) return pendingOf(run, [], recordBatch());
  const request = effectsIn(steps)
    .find(({ effect }) => effect.entry === NODE_HTTP)
    ?.within.findLast((step) => step.kind === 'spawn');
  // A request's own timer is set on it later, or ends it from outside.
  const isTimed = executor?.kind !== 'function' || /setTimeout|\.(destroy|abort)\(/.test(textOf(executor.fn));
  if (request && !isTimed) return pendingOf(run, request.body, unknown());
  const [delay] = timers;
  const isTimerAlone =
    executor?.kind === 'function' && executor.fn.body?.length === 1 && !(settlesOtherwise as boolean);
  return delay && isTimerAlone
    ? callLibrary(library(TIMERS), 'setTimeout', [delay], at)
    : pendingOf(run, [], executor?.kind === 'function' ? promisedClient(executor, at) : unknown());
};

/** Runs a timer's function as the catalog does, letting a promise that it settles know after how long. */
const setTimer: Intrinsic = ([action, delay], at) => {
  const table = at.scope.run.table<string, Value | undefined>(newPromise);
  if (!action || table.get('timer')) return undefined;
  table.set('timer', delay ?? constant(0, at.site));
  const handle = callLibrary(library('global'), 'setTimeout', [action], at);
  table.delete('timer');
  return handle;
};

const isTimer = (promise: Known): boolean => {
  const [only, ...more] = promise.kind === 'pending' ? effectsIn(promise.work) : [];
  return only?.effect.entry.kind === 'sleep' && more.length === 0;
};

/** The most that work can take, if each of its calls has a known limit. */
const boundOf = (promise: Known): number =>
  (promise.kind === 'pending' ? effectsIn(promise.work) : [undefined]).reduce((sum, reached) => {
    const { duration, timeout } = reached?.effect ?? {};
    return sum + ((duration ?? (timeout?.kind === 'set' ? timeout.duration : undefined))?.ms ?? Infinity);
  }, 0);

/** A race against a timer is a wait with that timeout, unless the work has a shorter one of its own. */
const race: Intrinsic = ([promises], at) => {
  const { run } = at.scope;
  const runners = itemsOf(promises).map(definite);
  const [timer, another] = runners.filter(isTimer);
  if (timer?.kind !== 'pending' || another) return pendingOf(run, [], unknown());
  const others = runners.filter((runner) => runner !== timer);
  if (others.every((other) => boundOf(other) < boundOf(timer)))
    return { ...allOf(run, others, unknown()), threaded: false };
  return callLibrary(library(RACE), 'race', effectsIn(timer.work)[0]?.effect.call.args ?? [], at);
};

const all: Intrinsic = ([promises], { scope }) => {
  const items = itemsOf(promises).map(force);
  const results = items.map((item) => (item.kind === 'pending' ? item.result : item));
  const given = promises && definite(promises);
  return {
    ...allOf(scope.run, items, list(results, given?.kind === 'list' ? given.extent : 'unknown')),
    threaded: false,
  };
};

/** It takes its promises' failures, as a catch that does nothing would. */
const allSettled: Intrinsic = (args, at, receiver) => {
  const joined = all(args, at, receiver);
  return joined?.kind === 'pending' && joined.work.length > 0
    ? { ...joined, work: caught(joined, [], at, 'allSettled') }
    : joined;
};

/** Runs a function for each item, and waits for them all. */
export const mapAll: Intrinsic = ([items, ...rest], at, receiver) => {
  const [action, ...more] = rest.filter(isCallable);
  return items && action && more.length === 0
    ? all([force(callMethod(resolved(items), 'map', [action], at))], at, receiver)
    : undefined;
};

/** At start-up it is known by the file that it names. In a handler it is a call that blocks. */
const readFile: Intrinsic = (args, at, receiver) =>
  at.scope.run.steps ? undefined : { ...library('fs'), madeBy: { ...at, receiver, name: 'readFileSync', args } };

const parsedFile: Intrinsic = ([text], at) =>
  text?.kind === 'library' && text.madeBy?.name === 'readFileSync' ? dataIn(text, at) : undefined;

const newMap: Intrinsic = ([pairs], at) => {
  const map = mapOf(at.scope.run, at.site);
  for (const pair of itemsOf(pairs))
    writeEntry(at.scope.run, map, itemOf(pair, constant(0, at.site), at), itemOf(pair, constant(1, at.site), at));
  return map;
};

const assign: Intrinsic = ([target, ...sources], { scope, site }) => {
  if (target?.kind !== 'map') return undefined;
  for (const source of sources) mergeInto(scope.run, target, source, site);
  return target;
};

const promisify: Intrinsic = ([fn]) =>
  fn?.kind === 'library' && fn.routes[0]?.path.at(-1) === 'setTimeout'
    ? native((args, later) => callLibrary(library(TIMERS), 'setTimeout', args, later))
    : fn;

/** Null stands for what is not a number. */
const numberOr = (value: Known | undefined, ifEmpty: 0 | null): Value =>
  value?.kind === 'constant' && value.value === '' ? { ...value, value: ifEmpty, derived: true } : toNumber(value);

const numberTest =
  (test: (value: number) => boolean): Intrinsic =>
  ([value], { site }) =>
    value?.kind === 'constant'
      ? computed(test(Number(value.value ?? NaN)), site, [value])
      : unknown(marksOf(value ? [value] : []));

const milliseconds: Intrinsic = ([text], { site }) => {
  const ms = text?.kind === 'constant' && typeof text.value === 'string' ? parseSpringDuration(text.value) : undefined;
  return text && ms !== undefined ? computed(ms, site, [text]) : unknown();
};

export const SCRIPT_INTRINSICS = new Map<string, Intrinsic>([
  ...named('global', ['Number', 'BigInt'], ([value]) => numberOr(value, 0)),
  ...named('global', ['parseInt', 'parseFloat', 'Number.parseInt', 'Number.parseFloat'], ([value]) =>
    numberOr(value, null),
  ),
  ...named('global', ['isNaN', 'Number.isNaN'], numberTest(Number.isNaN)),
  ...named('global', ['isFinite', 'Number.isFinite'], numberTest(Number.isFinite)),
  ...named('global.Number', ['isInteger', 'isSafeInteger'], numberTest(Number.isInteger)),
  ['ms.', milliseconds],
  ...SCHEMA_INTRINSICS,
  ...OPTION_INTRINSICS,
  ['global.String', ([value]) => toText(value)],
  ['global.JSON.parse', (args, at, receiver) => parsedFile(args, at, receiver) ?? unknown(marksOf(args))],
  ...['js-yaml.load', 'js-yaml.safeLoad', 'yaml.parse'].map((name): [string, Intrinsic] => [name, parsedFile]),
  ['fs.readFileSync', readFile],
  ['global.Bun.env=', (_, at) => environment(at)],
  ['global.process.env=', (_, at) => environment(at)],
  ['process.env=', (_, at) => environment(at)],
  ...mathOf('global.Math'),
  ...named('global', ['Date.now', 'Math.random', 'crypto.randomUUID'], fresh),
  ['global.Date.new', newDate],
  ...[
    'crypto.randomUUID',
    'crypto.randomBytes',
    'uuid.v1',
    'uuid.v4',
    'uuid.v7',
    'nanoid.nanoid',
    'ulid.ulid',
    '@paralleldrive/cuid2.createId',
  ].map((name): [string, Intrinsic] => [name, fresh]),
  ['global.Object.freeze', first],
  ['global.Object.assign', assign],
  ['global.Object.values', ([object]) => (object?.kind === 'map' ? valuesOf(object) : undefined)],
  [
    'global.Object.entries',
    ([object], { scope, site }) => (object?.kind === 'map' ? pairsOf(scope.run, object, site) : undefined),
  ],
  [
    'global.Array.isArray',
    ([value], { site }) =>
      value?.kind === 'list' || value?.kind === 'constant' ? constant(value.kind === 'list', site) : undefined,
  ],
  ...named('global', ['Set.new', 'Array.from'], ([from]) => (from ? concatenated([from]) : list([]))),
  ['global.Map.new', newMap],
  ['global.Promise.new', newPromise],
  [
    'global.Promise.resolve',
    ([value], { scope }) => (value?.kind === 'pending' ? value : pendingOf(scope.run, [], value ?? unknown())),
  ],
  ['global.Promise.all', all],
  ['bluebird.all', all],
  ['bluebird.promisifyAll', first],
  ...MAPPERS.map((name): [string, Intrinsic] => [name, mapAll]),
  ['global.Promise.allSettled', allSettled],
  ...named('global.Promise', ['race', 'any'], race),
  ['global.setTimeout', setTimer],
  ['timers.setTimeout', setTimer],
  ['util.promisify', promisify],
]);
