import { findCallback } from '../../catalog';
import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { type Unbounded, unboundedBy } from '../../program/threads/capacity';
import { callIn, handlesFailure, hopsTo } from '../../program/threads/placed';
import { type CallSite, type LibraryCall, writtenCall } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { receiverOf, unitOf, variableAt } from '../../program/written';
import { contains, type Site } from '../../text/source';
import { type HandOff, unfinished } from '../commits/hand-offs';
import type { Hop } from '../cost';
import { codeBefore, isHeldBack } from './brakes';

/** A place where a consumer's records pile up, with nothing to stop them. */
export interface Backlog {
  /** `promises` are begun and not awaited; a `list` is one that other code takes from, one by one. */
  into: Unbounded | 'promises' | 'list';
  site: Site;
  by?: CallSite | LibraryCall;
  /** The work that is handed off, if it is not the bare record. */
  work: Step[];
  trail: Hop[];
}

/** A list that is emptied all at once catches up at each flush. */
function isTakenFrom({ run }: Consumer, site: Site): boolean {
  const list = variableAt(run, receiverOf(site));
  const takes = ['shift', 'poll', 'pollFirst', 'removeFirst'].flatMap((name) => callsNamed(unitOf(run, site), name));
  return list !== undefined && takes.some((call) => variableAt(run, receiverOf(call)) === list);
}

function destinationOf(consumer: Consumer, { moment, to, site }: HandOff): Omit<Backlog, 'trail'> | undefined {
  const { step, body } = moment;
  if (to === 'list') return isTakenFrom(consumer, site) ? { into: 'list', site, work: [] } : undefined;
  const spawn = step.kind === 'spawn' ? step : undefined;
  const by: CallSite | LibraryCall | undefined = spawn?.by ?? body.map(callIn).find((call) => call?.site === site);
  const into = by && unboundedBy(by);
  if (into) return { into, site: by.site, by, work: spawn?.body ?? [] };
  // Where the client commits on return, the missing `await` is named as the loss that it is.
  const isForgotten = to === 'promise' && consumer.offsets.advance?.on === 'call';
  const hasPool = spawn && 'receiver' in spawn.by && findCallback(spawn.by.receiver.routes, spawn.by.name)?.future;
  return isForgotten && spawn && !hasPool ? { into: 'promises', site, work: spawn.body } : undefined;
}

/** One brake mends all of a consumer's hand-offs, so only the first is given. */
export function backlogOf(consumer: Consumer): Backlog | undefined {
  for (const handOff of unfinished(consumer)) {
    const backlog = handlesFailure(handOff.moment) ? undefined : destinationOf(consumer, handOff);
    if (!backlog) continue;
    const { into, site } = backlog;
    const code = codeBefore(consumer, handOff.moment, site);
    // A pool or a queue that is made for one batch ends with it.
    const made = typeof into === 'string' ? undefined : into.made && writtenCall(into.made.site);
    if (made && code.some((each) => contains(each, made))) continue;
    if (!isHeldBack(consumer, code, site)) return { ...backlog, trail: hopsTo(handOff.moment) };
  }
  return undefined;
}
