import { findEffect } from '../../catalog';
import { RETRY_OPTIONS } from '../../catalog/failures';
import type { CallbackEntry, RetryModel } from '../../catalog/model';
import { parseSpringDuration } from '../../text/duration';
import { simpleName } from '../../text/names';
import type { Site } from '../../text/source';
import { joinStep, spawnCall } from '../builtins/pending';
import { argumentOf } from '../interpreter/arguments';
import { callValue } from '../interpreter/calls';
import type { Run } from '../interpreter/run';
import { callMethod } from '../objects/members';
import {
  type CallSite,
  force,
  type FunctionValue,
  isCallable,
  type Known,
  type Library,
  type LibraryCall,
  native,
  numberOf,
  stringOf,
  unknown,
  type Value,
} from '../values';
import { Construction, durationOf } from './construction';
import { endlessRetries, isUnlimited } from './endless';

/** Functions that a library runs for the project: on another thread, in a transaction, or again and again. */

export type RetryPolicy = { attempts: number; backOffMs: number } | 'endless';

const MAX_ATTEMPTS = 1000;

/** `find` gives the arguments of the first of some names that is set. An unknown count gives no policy. */
export function retryPolicy(
  model: RetryModel,
  find: (names: readonly string[]) => Value[] | undefined,
): RetryPolicy | undefined {
  const [attemptsSet, retriesSet] = [find(model.attempts), find(model.retries ?? [])];
  const [count] = attemptsSet ?? retriesSet ?? [];
  if ((count && isUnlimited(count)) || stringOf(find(RETRY_OPTIONS.forever)?.[0]) === 'true')
    return find(RETRY_OPTIONS.narrowing) ? undefined : 'endless';
  const attempts = attemptsSet
    ? numberOf(attemptsSet[0])
    : retriesSet
      ? (numberOf(retriesSet[0]) ?? NaN) + 1
      : model.defaults.attempts;
  if (!attempts || attempts < 1 || attempts > MAX_ATTEMPTS) return undefined;
  const millis = (names: readonly string[], fallback: number): number => {
    const [given] = find(names) ?? [];
    return given ? (durationOf([given])?.ms ?? parseSpringDuration(stringOf(given) ?? '') ?? 0) : fallback;
  };
  const delay = millis(model.delay, model.defaults.delayMs);
  const maxDelay = millis(model.maxDelay, model.defaults.maxDelayMs ?? Infinity) || Infinity;
  const multiplier = Math.max(1, numberOf(find(model.multiplier)?.[0]) ?? model.defaults.multiplier);
  let backOffMs = 0;
  for (let retry = 0; retry < attempts - 1; retry++)
    backOffMs += Math.min(Math.max(delay, maxDelay), delay * multiplier ** retry);
  return { attempts, backOffMs };
}

export function retrying(run: Run, policy: RetryPolicy | undefined, site: Site, action: () => Value): Value {
  if (!policy) return action();
  let result: Value = unknown();
  const body = run.collect(() => (result = action()));
  const made = result as Value;
  if (policy === 'endless') {
    endlessRetries(run).set(site, made.kind === 'pending' && !made.threaded ? made.work : body);
    run.emit(...body);
    return made;
  }
  if (made.kind === 'pending' && !made.threaded && body.some((step) => step.kind === 'spawn')) {
    run.emit(...body);
    return { ...made, work: [{ kind: 'retry', ...policy, site, body: [joinStep([made])] }] };
  }
  run.emit({ kind: 'retry', ...policy, site, body });
  return made;
}

function policyOf(model: RetryModel, call: LibraryCall): RetryPolicy | undefined {
  const built = new Construction(() => true).add(call.receiver);
  for (const arg of call.args) if (!isCallable(arg)) built.add(arg);
  const isForever = built.calls.some(({ name, receiver }) =>
    RETRY_OPTIONS.forever.includes(name === 'new' ? simpleName(receiver.routes[0]?.type ?? '') : name),
  );
  if (isForever) return built.find(RETRY_OPTIONS.narrowing) ? undefined : 'endless';
  const configured = built.find([...model.attempts, ...(model.retries ?? [])]);
  return (configured ?? (built.roots.length === 0 && !built.unresolved))
    ? retryPolicy(model, (names) => built.find(names))
    : undefined;
}

const TASK_METHODS = ['run', 'call', 'get'];

function isTask(value: Known): boolean {
  if (value.kind === 'instance')
    return (
      value.type.name === '' ||
      value.type.methods.some((fn) => TASK_METHODS.includes(fn.name) && fn.params.length === 0)
    );
  return isCallable(value);
}

const isLibraryFunction = (value: Known): boolean => value.kind === 'library' && !value.madeBy && !value.opaque;

const talksToGroup = ({ parent, routes }: Library): boolean =>
  ['poll', 'commit'].includes(findEffect(parent?.routes ?? [], routes[0]?.path.at(-1) ?? '')?.kind ?? '');

function onlyPolls({ fn: { body = [] } }: FunctionValue): boolean {
  const [only] = body;
  const result = body.length === 1 && only?.kind === 'exit' ? only.value : undefined;
  return (
    result?.kind === 'call' &&
    result.callee.kind === 'member' &&
    /^(poll|consume)$/.test(result.callee.name) &&
    result.args.every((arg) => arg.kind !== 'closure')
  );
}

function forwarded({ forwards }: CallbackEntry, { args }: LibraryCall, task: Known): Value[] {
  if (forwards === 'rest') return args.slice(args.indexOf(task) + 1);
  const [tuple, names] = [argumentOf(args, 'args', 1), argumentOf(args, 'kwargs')].map((each) => each && force(each));
  return [
    ...(tuple?.kind === 'list' ? tuple.items : []),
    ...(names?.kind === 'map' ? [{ ...names, named: true as const }] : []),
  ];
}

export function runCallback(entry: CallbackEntry, call: LibraryCall): Value | undefined {
  const target = entry.forwards && argumentOf(call.args, 'target');
  const task = target
    ? force(target)
    : call.args.find((arg) => isTask(arg) || (entry.forwards && isLibraryFunction(arg)));
  if (!task) return undefined;
  const { run } = call.scope;
  const start = (args: Value[], at: CallSite): Value => {
    const method =
      task.kind === 'instance'
        ? task.type.methods.find(
            (fn) => fn.kind === 'function' && (task.type.name === '' || TASK_METHODS.includes(fn.name)),
          )
        : undefined;
    return method
      ? callMethod(
          task,
          method.name,
          method.params.map(() => unknown()),
          at,
        )
      : callValue(task, args, at);
  };
  const given = entry.forwards
    ? forwarded(entry, call, task)
    : [entry.passesReceiver ? call.receiver : unknown(), unknown()];
  // A poll or a commit that is moved off an event loop is still the loop's own.
  if (task.kind === 'library' && talksToGroup(task)) return callValue(task, given, call);
  if (entry.forwards && task.kind === 'function' && onlyPolls(task)) return callValue(task, given, call);
  if (entry.runs === 'elsewhere') {
    // A search for a function's callers wants the arguments that it is handed over with.
    if (entry.forwards && task.kind === 'function' && run.intercept?.fn === task.fn) return start(given, call);
    if (!run.steps) return undefined;
    const pending = spawnCall(call, () => start(given, call), { timer: entry.repeats });
    return entry.future ? { ...pending, type: entry.future } : unknown();
  }
  const policy = entry.retry && policyOf(entry.retry, call);
  const perform = (args: Value[]): Value =>
    run.with({ inTransaction: run.inTransaction || entry.transaction === true }, () =>
      retrying(run, policy, call.site, () => start(args, call)),
    );
  if (entry.runs === 'decorates') return native(perform);
  return perform(given);
}
