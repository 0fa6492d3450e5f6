import { findEffect } from '../../catalog';
import { callValue } from '../interpreter/calls';
import type { Run } from '../interpreter/run';
import { callLibrary } from '../libraries/library';
import { definite, marksOf } from '../marks';
import { shownBy } from '../records/shown';
import type { Step, Timing } from '../steps';
import { type CallSite, force, isCallable, library, type Pending, unknown, type Value } from '../values';

/** Promises and futures. */

export const resolved = (value: Value): Value => (value.kind === 'pending' ? value.result : value);

export const pendingOf = (run: Run, work: Step[], result: Value): Pending => ({
  kind: 'pending',
  work,
  result,
  waitsBefore: run.waits,
});

/** Starts work that takes no time of this thread's or task's unless it is waited for. */
export function spawn(by: CallSite, steps: Step[], result: Value, timing?: Timing): Pending {
  const { run } = by.scope;
  const work = run.steps && !steps.some(({ kind }) => kind === 'work') ? [...steps, ...shownBy(by)] : steps;
  if (work.length > 0) run.emit({ kind: 'spawn', body: work, by, ...timing });
  return pendingOf(run, work, result);
}

export function spawnCall(at: CallSite, action: () => Value, timing?: Timing): Pending {
  const { run } = at.scope;
  let result: Value = unknown();
  const work = run.with({ inTransaction: false }, () => run.collect(() => (result = action())));
  const chained = result as Value;
  const threaded = !at.scope.language.eventLoop;
  const pending = spawn(at, chained.kind === 'pending' ? [...work, joinStep([chained])] : work, resolved(chained), {
    threaded,
    ...timing,
  });
  return { ...pending, threaded };
}

export const joinStep = (all: Pending[], overlapped = false): Step => ({
  kind: 'join',
  works: all.map(({ work }) => work),
  overlapped,
  threads: all.some(({ threaded }) => threaded),
});

/** A query builder runs when it is awaited. */
function settle(run: Run, value: Value): Value {
  const known = definite(value);
  const isQuery = known.kind === 'library' && known.madeBy && findEffect(known.routes, 'then');
  return isQuery && known.madeBy ? waitFor(run, callLibrary(known, 'then', [], known.madeBy)) : value;
}

export function waitFor(run: Run, value: Value): Value {
  const pending = definite(value);
  if (pending.kind !== 'pending') return settle(run, value);
  if (pending.work.length > 0) {
    run.emit(joinStep([pending], run.waits > pending.waitsBefore));
    run.waits++;
  }
  return settle(run, pending.result);
}

/** One promise for several that run side by side. */
export function allOf(run: Run, values: readonly Value[], result: Value): Pending {
  const all = values.map(definite).filter((value) => value.kind === 'pending');
  const work = all.some((each) => each.work.length > 0) ? [joinStep(all)] : [];
  return {
    ...pendingOf(run, work, result),
    threaded: all.some(({ threaded }) => threaded) || all.length < values.length,
  };
}

/** Records a wait on the standard library's future, which the catalog describes. */
function emitWait(name: string, args: Value[], at: CallSite, type = 'java.util.concurrent.CompletableFuture'): void {
  callLibrary(library(type), name, args, at);
}

function block(pending: Pending, name: string, args: Value[], at: CallSite): Value {
  if (pending.settled) return pending.result;
  const limit = args.length > 0 ? args : pending.limit;
  pending.settled = true;
  if (limit) {
    emitWait('get', limit, at);
    return pending.result;
  }
  if (pending.threaded) emitWait(name, [], at, pending.type);
  return waitFor(at.scope.run, pending);
}

export const caught = ({ work }: Pending, steps: Step[], { site }: CallSite, impliedBy?: string): Step[] => [
  { kind: 'try', body: work, catches: [{ site, types: [], steps, duplicates: false, impliedBy }], finally: [] },
];

export function callOnPending(pending: Pending, name: string, args: Value[], at: CallSite): Value {
  const { run, language } = at.scope;
  if (language.classScoped && (name === 'get' || name === 'join')) return block(pending, name, args, at);
  // Code that asks does not wait until the answer is yes.
  if (name === 'isDone') pending.settled = true;
  if (name === 'orTimeout') return { ...pending, limit: args };
  if (name === 'completeOnTimeout') return { ...pending, limit: args.slice(1) };
  const fn = args.map(force).find(isCallable);
  if (!fn && name === 'catch' && args.length > 0) return { ...pending, work: caught(pending, [], at) };
  if (!fn) return /^(is|cancel|getNow)/.test(name) ? unknown(marksOf([pending])) : pending;
  const recovers = /^(catch|exceptionally|finally)/.test(name);
  const next = spawnCall(at, () => callValue(fn, [recovers ? unknown() : pending.result, unknown()], at), {
    after: pending.work,
  });
  const work = recovers && name !== 'finally' ? caught(pending, next.work, at) : [...pending.work, ...next.work];
  return { ...pending, work, result: recovers ? pending.result : next.result, waitsBefore: run.waits };
}
