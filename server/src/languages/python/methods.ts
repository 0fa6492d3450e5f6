import { findEffect, isOfType } from '../../catalog';
import { FUTURES, POOLS } from '../../catalog/python/waits';
import { callOnList } from '../../program/builtins/lists';
import { callOnMap } from '../../program/builtins/map-methods';
import { copyOf, entriesOf, keyOf, mergeInto, pairsOf } from '../../program/builtins/maps';
import { handlersIn } from '../../program/objects/registries';
import { pendingOf, waitFor } from '../../program/builtins/pending';
import { membership } from '../../program/builtins/plain';
import { argumentOf, inOrderOf, positional } from '../../program/interpreter/arguments';
import { callValue, invoke } from '../../program/interpreter/calls';
import { concatenate, format } from '../../program/interpreter/operators';
import { callLibrary } from '../../program/libraries/library';
import { isPolled } from '../../program/marks';
import { findMethod } from '../../program/objects/members';
import { bodiesOf, effectsIn, type Step } from '../../program/steps';
import {
  type CallSite,
  type Constant,
  constant,
  force,
  type Known,
  library,
  type Library,
  list,
  type ListValue,
  type MapValue,
  native,
  type Pending,
  stringOf,
  unknown,
  type Value,
} from '../../program/values';
import { perNode } from '../../text/once';
import { textOf } from '../../text/source';
import { tasksOf } from './asyncio';
import { onConfigParser } from './config-parser';
import { fieldsAsDict } from './objects';

/** The methods of Python's own values, where they differ from the common models. */

function onDict(dict: MapValue, name: string, args: Value[], at: CallSite): Value | undefined {
  const { run } = at.scope;
  switch (name) {
    case 'update':
      for (const other of args) mergeInto(run, dict, other, at.site);
      return unknown();
    case 'setdefault':
      return callOnMap(dict, 'putIfAbsent', args, at);
    case 'items':
      return pairsOf(run, dict, at.site);
    case 'copy':
      return copyOf(run, dict, dict.site);
    case 'get':
    case 'pop': {
      const handlers = name === 'get' && run.steps && keyOf(args[0]) === undefined && handlersIn(dict);
      if (handlers) return handlers;
      const found = callOnMap(dict, 'get', positional(inOrderOf(['key', 'default'], args)), at);
      if (name === 'pop' && entriesOf(dict).some(([key]) => key === keyOf(args[0])))
        callOnMap(dict, 'remove', args, at);
      return found;
    }
    default:
      return undefined;
  }
}

function onList(self: ListValue, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === 'items' && self.extent === 'partitions')
    return list(
      self.items.map((records) => list([unknown(), records])),
      'partitions',
    );
  if (name === 'keys') return list([unknown()], self.extent);
  if (name === 'copy') return list([...self.items], self.extent);
  const common = { append: 'push', appendleft: 'push', extend: 'addAll', popleft: 'pop' }[name];
  return common === undefined ? undefined : callOnList(self, common, args, at);
}

function onText(text: Constant, name: string, args: Value[], { site }: CallSite): Value | undefined {
  const value = String(text.value);
  if (name === '__mod__') return format([text, ...args], site);
  if (name === 'encode' || name === 'decode') return text;
  if (name === 'lower' || name === 'upper')
    return { ...text, value: name === 'lower' ? value.toLowerCase() : value.toUpperCase() };
  const [first, second] = args.map(force);
  if (name === 'join' && first?.kind === 'list' && first.extent === 'exact' && first.items.length > 0)
    return concatenate(
      first.items.flatMap((item, i) => (i === 0 ? [item] : [text, item])),
      site,
    );
  const affix = args.length === 1 ? stringOf(first) : undefined;
  if (affix !== undefined && (name === 'startswith' || name === 'endswith'))
    return {
      ...constant(name === 'startswith' ? value.startsWith(affix) : value.endsWith(affix), site),
      assumed: text.assumed,
    };
  if (affix !== undefined && name === 'removeprefix')
    return value.startsWith(affix) ? { ...text, value: value.slice(affix.length), derived: true } : text;
  const [from, to] = [stringOf(first), stringOf(second)];
  if (name === 'replace' && args.length === 2 && from !== undefined && to !== undefined)
    return { ...text, value: value.replaceAll(from, () => to), derived: true };
  if (name !== 'format') return undefined;
  let next = 0;
  const filled = (hole: string): Value => argumentOf(args, hole, hole === '' ? next++ : Number(hole)) ?? unknown();
  const parts = value
    .split(/\{(\w*)[^{}]*\}/)
    .map((part, i) => (i % 2 === 0 ? { ...text, value: part } : filled(part)));
  return concatenate(parts, site);
}

/** Whether all that some work is seen to do has a time limit, so that a wait for it needs none. */
const endsByItself = perNode((work: Step[]): boolean => effectsIn(work).length > 0 && isBounded(work));

const isBounded = perNode((steps: Step[]): boolean =>
  steps.every((step) => {
    if (step.kind === 'effect') return step.effect.timeout.kind !== 'none';
    const isEndless = step.kind === 'loop' && step.site !== undefined && textOf(step.site).startsWith('while');
    return step.kind !== 'unresolved' && !isEndless && bodiesOf(step).every(isBounded);
  }),
);

function onFuture(future: Pending, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === 'done') future.settled = true;
  if (!['result', 'get', 'join'].includes(name)) return undefined;
  if (future.settled) return future.result;
  future.settled = true;
  if (future.threaded && (args.length > 0 || !endsByItself(future.work))) callLibrary(library(FUTURES), name, args, at);
  // With a timeout, the wait takes no longer than that, whatever the work does.
  return future.threaded && args.length > 0 ? future.result : waitFor(at.scope.run, future);
}

/** What `with` binds. What a context manager's generator does around its `yield` is not followed. */
export function entered(manager: Known, at: CallSite): Value {
  if (manager.kind !== 'function' || !manager.suspended) return manager;
  const { suspended } = manager;
  let value: Value | undefined;
  const yields = native(([given]) => ((value ??= given), unknown()));
  at.scope.run.quietly(() => invoke({ ...manager, yields }, suspended, at));
  return value ?? unknown();
}

const isAsyncProducer = ({ routes }: Library): boolean => routes.some(({ path }) => path.includes('AIOKafkaProducer'));

function exited(manager: Known, at: CallSite): Value {
  if (manager.kind !== 'library') return unknown();
  if (manager.routes.some(({ path }) => path.includes('TaskGroup'))) return tasksOf(manager, at);
  if (isAsyncProducer(manager)) return callLibrary(manager, 'stop', [], at);
  if (
    isOfType(manager.routes, POOLS.types) &&
    manager.routes.some(({ path }) => path.some((name) => POOLS.via.test(name)))
  )
    at.scope.run.emit({ kind: 'work', site: at.site, name: 'shutdown', waits: true });
  return unknown();
}

export function callBuiltin(self: Known, name: string, args: Value[], at: CallSite): Value | undefined {
  if (name === '__call__' && self.kind !== 'instance') return callValue(self, args, at);
  if (self.kind === 'instance' && /^(model_dump|dict|_asdict)$/.test(name) && args.length === 0)
    return findMethod(self, name, undefined, at) ? undefined : fieldsAsDict(self, at);
  if (self.kind === 'instance' || self.kind === 'choice') return undefined;
  if (/^__a?enter__$/.test(name)) return entered(self, at);
  if (/^__a?exit__$/.test(name)) return exited(self, at);
  switch (self.kind) {
    case 'map':
      return onConfigParser(self, name, args, at) ?? onDict(self, name, args, at);
    case 'list':
      return onList(self, name, args, at);
    case 'library':
      return findEffect(self.routes, name)?.queuesFirst
        ? pendingOf(at.scope.run, [], callLibrary(self, name, args, at))
        : undefined;
    case 'pending':
      return onFuture(self, name, args, at);
    case 'constant':
      if (name === 'total_seconds' && self.duration)
        return { ...self, value: Number(self.value) / 1000, duration: undefined, derived: true };
      return typeof self.value === 'string' ? onText(self, name, args, at) : undefined;
    case 'unknown':
      if (name === 'error' && isPolled(self)) return constant(null, at.site);
      return name === 'has' && !self.marks.record ? membership(name, args.map(force)) : undefined;
    default:
      return undefined;
  }
}
