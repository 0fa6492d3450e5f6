import { asksToStop } from '../../catalog/work';
import type { Consumer } from '../../clients/consumer';
import type { Duty } from '../../clients/facts/commit-facts';
import { leavesOf } from '../../program/exits';
import type { StmtOf } from '../../program/form';
import { actsIn } from '../../program/threads/placed';
import { nodesAround } from '../../program/walk';
import { calledName, isCall, receiverOf, unitOf } from '../../program/written';
import { textOf } from '../../text/source';
import { encloses, isKind, timelineOf } from '../timeline';
import { commitsOf, type PlacedCommit, rewinds } from './commits';
import { droppedAt } from './futures';
import { type HandOff, unfinished } from './hand-offs';
import { workIn } from '../failures/work';
import { type Work, workOf } from './work';

/** Offsets that move on too soon by themselves, never move, or may not have moved. */

/** As a clause, how the client moves past a record by itself, where that matters. */
export function automaticAdvance({ offsets }: Consumer): string | undefined {
  const { advance, assumed } = offsets;
  if (!advance || advance.on === 'call' || offsets.awaitsResult || offsets.mismatch?.()) return undefined;
  // Code that commits by itself has most likely turned auto-commit off, in the settings that cannot be seen.
  return (assumed && offsets.mentionsCommit()) || offsets.keepsOwnPlace() ? undefined : advance.how;
}

export function lostHandOffs(consumer: Consumer): HandOff[] {
  const on = consumer.offsets.advance?.on;
  const all = on && on !== 'call' ? unfinished(consumer) : [];
  // One buffer stands for all, as they share a remedy.
  const buffers = all.filter(({ to }) => to === 'queue' || to === 'list');
  const lost = all.filter((each) => buffers.indexOf(each) < 1);
  return lost.length > 0 && automaticAdvance(consumer) ? lost : [];
}

/** Work that a crash would lose, since its record counts as done on delivery: a change to the world, or whatever a commit follows. */
export function lostOnDelivery(consumer: Consumer): Work | undefined {
  if (consumer.offsets.advance?.on !== 'delivery') return undefined;
  const all = workOf(consumer.cycle).filter(({ ofRecord }) => ofRecord);
  const lasting = workIn(consumer.cycle).filter(
    (each) => each.lasting && each.dependency && each.dependency !== 'kafka',
  );
  const work =
    all.find(({ site }) => lasting.some((each) => each.site === site)) ??
    (commitsOf(consumer).length > 0 ? all[0] : undefined);
  return work && automaticAdvance(consumer) ? work : undefined;
}

export interface EarlyLeave {
  exit: StmtOf<'exit'>;
  /** It asks whether the consumer is still running. */
  forShutdown: boolean;
}

/** Where a handler that is given a batch leaves its only loop over the records, though all count as done on its return. */
export function earlyLeave(consumer: Consumer): EarlyLeave | undefined {
  const { cycle, offsets, run } = consumer;
  if (offsets.advance?.on !== 'return' || rewinds(consumer) || actsIn(cycle).has('nack')) return undefined;
  const work = workOf(cycle).filter(({ ofRecord }) => ofRecord);
  const over = timelineOf(cycle)
    .filter(isKind('loop'))
    .find(
      (each) => each.step.times === 'records' && each.step.site && work.every(({ moment }) => encloses(each, moment)),
    );
  const site = work.length > 0 ? over?.step.site : undefined;
  const loop = site && nodesAround(unitOf(run, site), site).find((node) => node === site);
  if (loop?.kind !== 'each' && loop?.kind !== 'loop') return undefined;
  // A stale batch's offsets are not committed.
  const leave = leavesOf(loop.body).find(
    ({ guards }) => !guards.some((test) => /^[\w.]*isStale\(\)$/.test(textOf(test))),
  );
  if (!leave || !automaticAdvance(consumer)) return undefined;
  return { exit: leave.exit, forShutdown: leave.guards.some((test) => asksToStop(textOf(test))) };
}

/** What a consumer's code must do for its offsets to move, and nowhere does. */
export function neglectedDuty({ offsets }: Consumer): Duty | undefined {
  const duty = offsets.advance?.on === 'call' ? offsets.advance.duty : undefined;
  return duty && !duty.mayBeDone() && !offsets.mismatch?.() && !offsets.keepsOwnPlace() ? duty : undefined;
}

/** Whether a promise is let go with no handler of its failure, or with one that does nothing. */
function isUnheard({ run, language }: Consumer, { moment, call }: PlacedCommit): boolean {
  if (!language.eventLoop || droppedAt(run, moment, call.site) !== call.site) return false;
  const chain = nodesAround(unitOf(run, call.site), call.site).filter(isCall);
  return !chain.some((link) => {
    const handler = link.args[['catch', 'then'].indexOf(calledName(link))];
    const isEmpty =
      handler?.kind === 'closure' && !handler.fn.body?.some((stmt) => !/^(null|undefined)$/.test(textOf(stmt)));
    return handler && !isEmpty && receiverOf(link)?.start === call.site.start;
  });
}

/** The last asynchronous commit of a consumer that has no other kind, and never hears of their failure. */
export function uncheckedCommits(consumer: Consumer): PlacedCommit[] {
  const { offsets } = consumer;
  const commits = commitsOf(consumer).filter(({ kind }) => kind !== 'mark');
  if (commits.length === 0 || offsets.advance?.on !== 'call') return [];
  const allBlind = commits.every((commit) => commit.blind === true || isUnheard(consumer, commit));
  return allBlind && !offsets.mayCommitInSync?.() && !offsets.keepsOwnPlace() ? commits.slice(-1) : [];
}
