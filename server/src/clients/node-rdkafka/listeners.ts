import { recordBatch } from '../../program/builtins/lists';
import { waitFor } from '../../program/builtins/pending';
import type { CallExpr, FunctionDecl, Unit } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import { constant, isCallable, type Known, numberOf, record, type Value } from '../../program/values';
import { callsNamed, nodesAround } from '../../program/walk';
import { calledName } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import { forEachRecord, withLatency } from '../cycle';
import { latencyAround } from '../scripts';
import { eachUse, type RdClient, unseenClient, type Use } from './clients';

/** A function that is given records: a listener for `data`, or the callback of `consume`. */
export interface Listener {
  use: Use;
  client: RdClient;
  site: Site;
  fn: FunctionDecl | undefined;
  /** It is given a list, and the call that it belongs to says how long. */
  batched: boolean;
  /** The next poll waits for its promise. */
  isAwaited: boolean;
  cycle: Step[];
}

const listensForData = ({ args: [event] }: CallExpr): boolean => event?.kind === 'literal' && event.value === 'data';

/** With a count, `consume` polls once. Without, it starts a thread that polls for ever. */
export const takesCount = ({ args: [first, second] }: Use): boolean =>
  second !== undefined || (first !== undefined && first.kind === 'constant');

const isOnTimer = (unit: Unit, call: CallExpr): boolean =>
  nodesAround(unit, call).some((node) => calledName(node) === 'setInterval');

/** Code that asks for one record at a time, and not on a timer, is taken to ask once it is done with the last. */
function pollsOneByOne(unit: Unit): boolean {
  const polls = callsNamed(unit, 'consume');
  return (
    polls.length > 0 && polls.every((call) => call.args[0] && textOf(call.args[0]) === '1' && !isOnTimer(unit, call))
  );
}

function listenerAt(use: Use, handler: Known | undefined): Listener[] {
  const { scope, call } = use;
  const client = use.client ?? unseenClient(use);
  if (!client || !handler || call.callee.kind !== 'member') return [];
  const { run, unit } = scope;
  const site = call.callee.nameSite;
  const isCallback = calledName(call) === 'consume';
  const fn = handler.kind === 'function' ? handler.fn : undefined;
  // A callback without a second parameter only hears of errors.
  if (isCallback && (!isCallable(handler) || (fn && fn.params.length < 2))) return [];
  const batched = isCallback && takesCount(use);
  const isAwaited = batched ? !isOnTimer(unit, call) : pollsOneByOne(unit);
  const given: Value = batched ? recordBatch() : { ...record(), polled: true };
  const steps = run.trace(() => {
    const result = callValue(handler, isCallback ? [constant(null, site), given] : [given], { scope, site });
    if (isAwaited) waitFor(run, result);
  });
  const cycle = withLatency(batched ? steps : forEachRecord(steps), latencyAround(scope, call), site);
  return [{ use, client, site, fn, batched, isAwaited, cycle }];
}

/** A client that is polled at two places is one member. The poll that takes more stands for it, or else the first. */
function isLesserPoll(each: Listener, other: Listener): boolean {
  const isOneClient = each.client.key !== undefined && each.client.key === other.client.key;
  if (!isOneClient || !each.batched || !other.batched || each.site === other.site) return false;
  const countOf = ({ use }: Listener): number => numberOf(use.args[0]) ?? Number.MAX_SAFE_INTEGER;
  const more = countOf(other) - countOf(each);
  return more > 0 || (more === 0 && other.site.start < each.site.start);
}

/** `runFor` gives each call a run of its own. */
export function listenersIn(unit: Unit, runFor: () => Run): Listener[] {
  const calls = [
    ...['on', 'addListener'].flatMap((name) => callsNamed(unit, name)).filter(listensForData),
    ...callsNamed(unit, 'consume').filter(({ args }) => args.length > 0),
  ];
  const all = calls.flatMap((call) => eachUse(runFor(), call, (use) => listenerAt(use, use.args.at(-1))));
  // A callback that polls again is given to `consume` at several places.
  const isRepeat = (each: Listener, other: Listener): boolean =>
    each.fn !== undefined &&
    each.fn === other.fn &&
    each.client.key === other.client.key &&
    other.site.start < each.site.start;
  const distinct = all.filter((each) => !all.some((other) => isRepeat(each, other)));
  return distinct.filter((each) => !distinct.some((other) => isLesserPoll(each, other)));
}

/** Whether anything shows that a call of `consume` with a count is made again. */
export const pollsAgain = (unit: Unit): boolean =>
  callsNamed(unit, 'consume').length > 1 || /\b(setInterval|setImmediate|while)\b|for \(;;/.test(unit.source.text);
