import { findCallback } from '../../catalog';
import type { Consumer } from '../../clients/consumer';
import type { FunctionDecl } from '../../program/form';
import type { Step } from '../../program/steps';
import { type Unbounded, unboundedBy } from '../../program/threads/capacity';
import { callIn, handlesFailure, hopsTo } from '../../program/threads/placed';
import { type CallSite, type LibraryCall, writtenCall } from '../../program/values';
import { callsNamed, functionAround } from '../../program/walk';
import { calledName, receiverOf, unitOf, variableAt } from '../../program/written';
import { contains, type Site, siteKey } from '../../text/source';
import { type HandOff, unfinished } from '../commits/hand-offs';
import type { Hop } from '../cost';
import { codeBefore, isHeldBack, nodesOf } from './brakes';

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

const TAKES = ['shift', 'poll', 'pollFirst', 'removeFirst', 'remove'];

/** The calls that take one item from the collection that a call adds to. A list emptied at once catches up at each flush. */
function takesFrom({ run }: Consumer, site: Site): Site[] {
  const collection = variableAt(run, receiverOf(site));
  return TAKES.flatMap((name) => callsNamed(unitOf(run, site), name)).filter(
    (call) => collection && variableAt(run, receiverOf(call)) === collection,
  );
}

function destinationOf(consumer: Consumer, { moment, to, site }: HandOff): Omit<Backlog, 'trail'> | undefined {
  const { step, body } = moment;
  if (to === 'list') return takesFrom(consumer, site).length > 0 ? { into: 'list', site, work: [] } : undefined;
  const spawn = step.kind === 'spawn' ? step : undefined;
  const by: CallSite | LibraryCall | undefined = spawn?.by ?? body.map(callIn).find((call) => call?.site === site);
  // Work that is put off on purpose is a job or a retry, not the run of the records.
  if (spawn && 'name' in spawn.by && spawn.by.name.startsWith('schedule')) return undefined;
  const into = by && unboundedBy(by);
  if (into) return { into, site: by.site, by, work: spawn?.body ?? [] };
  // Where the client commits on return, the missing `await` is named as the loss that it is.
  const isForgotten = to === 'promise' && consumer.offsets.advance?.on === 'call';
  const hasPool = spawn && 'receiver' in spawn.by && findCallback(spawn.by.receiver.routes, spawn.by.name)?.future;
  return isForgotten && spawn && !hasPool ? { into: 'promises', site, work: spawn.body } : undefined;
}

/** One brake mends all of a consumer's hand-offs, so only the first is given. */
export function backlogOf(consumer: Consumer): Backlog | undefined {
  // A method that polls once, and that no framework calls, may never be called again.
  const { ownsLoop, pausing, handler } = consumer;
  if (ownsLoop && !pausing.pass && !(handler as Partial<FunctionDecl>).annotations?.length) return undefined;
  const harmless = new Set<string>();
  for (const handOff of unfinished(consumer)) {
    const backlog = handlesFailure(handOff.moment) ? undefined : destinationOf(consumer, handOff);
    if (!backlog) continue;
    const { into, site } = backlog;
    const code = codeBefore(consumer, handOff.moment, site);
    // A pool or a queue that is made for one batch ends with it.
    const made = typeof into === 'string' ? undefined : into.made && writtenCall(into.made.site);
    if (made && code.some((each) => contains(each, made))) continue;
    // One helper's hand-off is often reached in very many ways.
    const key = [backlog.work.length === 0, ...[site, ...code].map(siteKey)].join();
    if (harmless.has(key)) continue;
    const takes = backlog.work.length === 0 ? takesFrom(consumer, site) : [];
    const calls = code.flatMap((each) => nodesOf(each, site));
    const isTakenHere = takes.some((take) => {
      const { name, async } = functionAround(unitOf(consumer.run, take), take);
      return calls.some((node) => node === take || (name !== '' && !async && calledName(node) === name));
    });
    if (!isTakenHere && !isHeldBack(consumer, code, site)) return { ...backlog, trail: hopsTo(handOff.moment) };
    harmless.add(key);
  }
  return undefined;
}
