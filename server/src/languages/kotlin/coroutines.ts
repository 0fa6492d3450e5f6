import { allOf, pendingOf, spawnCall, waitFor } from '../../program/builtins/pending';
import { callLibrary } from '../../program/libraries/library';
import { definite } from '../../program/marks';
import { effectsIn, type Step } from '../../program/steps';
import {
  type CallSite,
  isCallable,
  type Known,
  library,
  list,
  type ListValue,
  type Pending,
  unknown,
  type Value,
} from '../../program/values';
import { callWithReceiver, receiversAround } from './receivers';

/** A suspending call is a plain call. A coroutine is work on another thread, which its scope, if in sight, waits for. */

const COROUTINE = 'kotlinx.coroutines.Job';

/** Each is the list of the coroutines that were launched in it. */
const scopes = new WeakMap<Value, { hasDispatcher: boolean }>();

export const isCoroutineScope = (value: Known): value is ListValue => scopes.has(value);

export function newScope(context: readonly Value[] = []): ListValue {
  const scope = list([]);
  scopes.set(scope, { hasDispatcher: context.length > 0 });
  return scope;
}

/** One wait for those that nothing has waited for yet. */
function together(all: readonly Value[], result: Value, { scope: { run } }: CallSite): Pending {
  const open = all.map(definite).filter((each): each is Pending => each.kind === 'pending' && !each.settled);
  for (const each of open) each.settled = true;
  return allOf(run, open, result);
}

export const childrenOf = (scope: Known | undefined, at: CallSite): Value =>
  together(scope && isCoroutineScope(scope) ? scope.items : [], unknown(), at);

function inOwnScope(block: Value, at: CallSite): Value {
  const scope = newScope();
  const result = callWithReceiver(block, scope, [], at);
  waitFor(at.scope.run, childrenOf(scope, at));
  return result;
}

const usesConsumer = (steps: Step[]): boolean =>
  effectsIn(steps).some(({ effect }) => ['poll', 'commit'].includes(effect.entry.kind));

/** `launch` and `async`. Without a scope, it is the receiver's, which may be one that a caller waits for. */
export function launch(scope: Known | undefined, args: Value[], at: CallSite): Value | undefined {
  const block = args.findLast(isCallable);
  if (!block) return undefined;
  if (!at.scope.run.steps) return unknown();
  const parent = scope ?? receiversAround(at.scope).find(isCoroutineScope);
  const { run } = at.scope;
  let pending = pendingOf(run, [], unknown());
  const steps = run.collect(() => (pending = { ...spawnCall(at, () => inOwnScope(block, at)), type: COROUTINE }));
  // With no dispatcher in sight, it may share the thread that polls.
  const staysHere =
    args.length === 1 && parent && scopes.get(parent)?.hasDispatcher === false && usesConsumer(pending.work);
  run.emit(...(staysHere ? pending.work : steps));
  if (staysHere) pending.settled = true;
  if (parent && isCoroutineScope(parent)) parent.items.push(pending);
  return pending;
}

/** `await`, `join`, `awaitAll` and `joinAll`. */
export function awaited(self: Known, name: string, at: CallSite): Value | undefined {
  const { run } = at.scope;
  if (self.kind === 'list' && /^(await|join)All$/.test(name)) {
    const results = self.items.map(definite).map((item) => (item.kind === 'pending' ? item.result : item));
    return waitFor(run, together(self.items, { ...self, items: results }, at));
  }
  if (self.kind !== 'pending' || !(name === 'await' || (name === 'join' && self.type === COROUTINE))) return undefined;
  if (self.settled) return self.result;
  self.settled = true;
  return waitFor(run, self);
}

/** A timeout ends only what suspends, so blocking calls in it last as long as they would. */
export function withTimeout(args: Value[], at: CallSite): Value | undefined {
  const block = args.findLast(isCallable);
  const limited = at.scope.run.table<'depth', number>(withTimeout);
  const depth = limited.get('depth') ?? 0;
  limited.set('depth', depth + 1);
  const result = block && inOwnScope(block, at);
  limited.set('depth', depth);
  return result;
}

/** Under a timeout, how long it lasts is not known. */
export const delay = (args: Value[], at: CallSite): Value =>
  at.scope.run.table(withTimeout).get('depth')
    ? unknown()
    : callLibrary(library('kotlinx.coroutines'), 'delay', args, at);
