import { findEffect } from '../../catalog';
import { ITERATE } from '../../catalog/model';
import { py } from '../../catalog/python/model';
import { environment, first, fresh, mathOf, named } from '../../program/builtins/intrinsics';
import { concatenated, sampleOf, sizeOf } from '../../program/builtins/lists';
import { callOnMap } from '../../program/builtins/map-methods';
import { copyOf, mergeInto, readEntry, writeEntry } from '../../program/builtins/maps';
import { dataIn } from '../../program/builtins/resources';
import { argumentOf, isNamed, positional } from '../../program/interpreter/arguments';
import { callValue } from '../../program/interpreter/calls';
import { computed, orElse, toNumber, toText } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { callLibrary } from '../../program/libraries/library';
import { marksOf } from '../../program/marks';
import { exportOf } from '../../program/interpreter/modules';
import { callMethod, itemOf, memberOf } from '../../program/objects/members';
import {
  assume,
  constant,
  type Known,
  list,
  native,
  numberOf,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { ASYNCIO } from './asyncio';
import { COMMAND_LINE } from './command-line';
import { CONFIG_PARSER } from './config-parser';
import { entered } from './methods';
import { textOf } from '../../text/source';
import { SETTING } from './models';
import { HARMLESS } from './names';
import { fieldsAsDict, methodsByPrefix } from './objects';

const BUILTINS = py('builtins');

const getenv: Intrinsic = (args, at) => {
  const fallback = argumentOf(args, 'default', 1);
  return callOnMap(
    environment(at),
    'get',
    [argumentOf(args, 'key', 0) ?? unknown(), ...(fallback ? [fallback] : [])],
    at,
  );
};

/** A variable that a library converts to its default's type. */
const setting: Intrinsic = (args, at) => {
  const [name, fallback = unknown()] = [stringOf(args[0]), argumentOf(args, 'default', 1)];
  if (name === undefined) return unknown();
  const given = readEntry(environment(at), name, at.site);
  const isFlag = given.kind === 'constant' && /^(true|false)$/i.test(String(given.value));
  return orElse(
    at.scope,
    isFlag ? { ...given, value: /^true$/i.test(String(given.value)) } : given,
    at.site,
    () => fallback,
  );
};

const ENV_READERS = ['', 'str', 'int', 'float', 'bool'].map((type) => `Env.new.${type}`);

const dict: Intrinsic = (args, at) => {
  const {
    scope: { run },
    site,
  } = at;
  const made = copyOf(run, undefined, args.find(isNamed)?.site ?? site);
  for (const arg of args) {
    if (arg.kind === 'list' && arg.extent === 'exact' && arg.items.length > 0)
      for (const pair of arg.items)
        writeEntry(run, made, itemOf(pair, constant(0, site), at), itemOf(pair, constant(1, site), at));
    else mergeInto(run, made, arg, site);
  }
  return made;
};

const SPANS = { days: 86_400_000, seconds: 1000, milliseconds: 1, minutes: 60_000, hours: 3_600_000 };

const timedelta: Intrinsic = ([spans, ...more], { site }) => {
  if (spans?.kind !== 'map' || more.length > 0) return undefined;
  const parts = Object.entries(SPANS).flatMap(([name, ms]) => {
    const count = spans.entries.get(name)?.value;
    return count ? [{ count, ms }] : [];
  });
  const total = computed(
    parts.reduce((sum, { count, ms }) => sum + (numberOf(count) ?? NaN) * ms, 0),
    site,
    parts.map(({ count }) => count),
  );
  return total.kind === 'constant' ? { ...total, duration: true } : total;
};

const partial: Intrinsic = ([fn, ...bound], { scope, site }) =>
  // All that a poll for one record takes is its timeout.
  fn?.kind === 'library' && findEffect(fn.parent?.routes ?? [], fn.routes[0]?.path.at(-1) ?? '')?.gives === 'record'
    ? fn
    : fn &&
      native((args, at) => {
        const all: Value[] = [...bound, ...args];
        const names = all.filter(isNamed);
        const merged = copyOf(scope.run, undefined, names[0]?.site ?? site);
        for (const each of names) mergeInto(scope.run, merged, each, site);
        return callValue(
          fn,
          [...positional(all), ...(names.length > 0 ? [{ ...merged, named: true as const }] : [])],
          at,
        );
      });

const isInstance: Intrinsic = ([value, type], { site }) => {
  const wanted = type?.kind === 'library' ? type.routes[0]?.path.at(-1) : undefined;
  const isText = value?.kind === 'constant' && typeof value.value === 'string';
  const actual =
    value?.kind === 'map'
      ? 'dict'
      : isText
        ? 'str'
        : value?.kind === 'constant' && value.value === null
          ? 'None'
          : undefined;
  return value && actual && wanted && ['dict', 'str', 'list'].includes(wanted)
    ? computed(actual === wanted, site, [value])
    : unknown();
};

/** A settings module that lacks the name gives the fallback. */
const getattr: Intrinsic = ([object, key, fallback], at) => {
  const name = stringOf(key);
  const methods = object && methodsByPrefix(object, key, at);
  if (methods) return methods;
  if (!object || name === undefined) return unknown(marksOf(object ? [object] : []));
  if (object.kind === 'module') return exportOf(object.scope, name) ?? assume(fallback ?? unknown(), name);
  return object.kind === 'library' && fallback ? unknown(object.marks) : memberOf(object, name, at);
};

/** Of a consumer, its next record. */
const next: Intrinsic = ([items], at) => {
  // `next(get_session())`
  if (items?.kind === 'function' && items.suspended && !/consum|poll/i.test(textOf(items.fn)))
    return entered(items, at);
  const polls = items?.kind === 'library' && findEffect(items.routes, ITERATE)?.kind === 'poll';
  const taken = polls ? callLibrary(items, ITERATE, [], at) : items;
  return taken?.kind === 'list' ? sampleOf(taken) : unknown();
};

/** Its futures are done, so `result` does not wait. With no timeout, this thread is held by their work. */
const asCompleted: Intrinsic = ([futures, timeout]) =>
  futures?.kind === 'list' && !timeout
    ? {
        ...futures,
        items: futures.items.map((each) => (each.kind === 'pending' ? { ...each, threaded: false } : each)),
      }
    : futures;

/** What is made from a record comes again with it, and is of no library's type. */
const derived = (args: Known[]): Value => unknown(marksOf(args));

const loadFile: Intrinsic = (args, at) => (args[0] && dataIn(args[0], at)) ?? derived(args);

export const PYTHON_INTRINSICS = new Map<string, Intrinsic>([
  ...named(BUILTINS, ['int', 'float'], ([value]) => toNumber(value)),
  [`${BUILTINS}.str`, ([value]) => toText(value)],
  ...named(BUILTINS, ['bool', 'iter', 'sorted', 'reversed'], first),
  [
    `${BUILTINS}.len`,
    ([items], { site }) => (items?.kind === 'list' ? sizeOf(items, site) : derived(items ? [items] : [])),
  ],
  ...named(BUILTINS, HARMLESS, derived),
  [`${BUILTINS}.next`, next],
  [`${py('contextlib')}.closing`, first],
  ...named(BUILTINS, ['list', 'set', 'frozenset', 'tuple'], ([from]) => (from ? concatenated([from]) : list([]))),
  [`${py('collections')}.deque`, () => list([])],
  [
    `${BUILTINS}.enumerate`,
    ([items]) =>
      items?.kind === 'list'
        ? list(
            items.items.map((item) => list([unknown(), item])),
            items.extent,
          )
        : derived(items ? [items] : []),
  ],
  [
    `${BUILTINS}.map`,
    ([fn, items, more], at) =>
      fn?.kind === 'function' && items && !more ? callMethod(items, 'map', [fn], at) : derived(items ? [items] : []),
  ],
  [`${BUILTINS}.dict`, dict],
  [`${py('types')}.SimpleNamespace.new`, dict],
  ...['dataclasses', 'attr', 'attrs'].flatMap((module) =>
    named(py(module), ['asdict'], ([object], at) => fieldsAsDict(object, at)),
  ),
  [`${py('dotenv')}.dotenv_values`, (_, at) => environment(at)],
  [`${py('starlette')}.config.Config.new.`, setting],
  [`${BUILTINS}.getattr`, getattr],
  [`${BUILTINS}.isinstance`, isInstance],
  [`${py('concurrent')}.futures.as_completed`, asCompleted],
  ...mathOf(BUILTINS),
  [`${py('os')}.environ=`, (_, at) => environment(at)],
  [`${py('os')}.getenv`, getenv],
  [`${BUILTINS}.${SETTING}`, setting],
  [`${py('decouple')}.config`, setting],
  ...named(py('environ'), ENV_READERS, setting),
  ...named(py('environs'), ENV_READERS, setting),
  [`${py('tqdm')}.tqdm`, first],
  ...named(py('copy'), ['copy', 'deepcopy'], ([value], { scope }) =>
    value?.kind === 'map' ? copyOf(scope.run, value, value.site) : value,
  ),
  ...['json', 'orjson', 'ujson'].flatMap((module) => [
    ...named(py(module), ['dumps'], derived),
    ...named(py(module), ['loads'], loadFile),
  ]),
  [`${py('json')}.load`, loadFile],
  ...named(py('yaml'), ['load', 'safe_load', 'full_load'], loadFile),
  ...named(py('uuid'), ['uuid1', 'uuid4', 'uuid7'], fresh),
  ...named(py('time'), ['time', 'time_ns', 'monotonic'], fresh),
  ...named(py('datetime'), ['datetime.now', 'datetime.utcnow'], fresh),
  ...named(py('random'), ['random', 'randint', 'uniform'], fresh),
  ...named(py('secrets'), ['token_hex', 'token_urlsafe'], fresh),
  [`${py('datetime')}.timedelta`, timedelta],
  [`${py('functools')}.partial`, partial],
  ...ASYNCIO,
  ...CONFIG_PARSER,
  ...COMMAND_LINE,
]);
