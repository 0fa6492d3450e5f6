import type { Consumer } from '../../clients/consumer';
import type { Commit } from '../../clients/facts/commit-facts';
import { offsetIn } from '../../program/records/parts';
import { actsIn, hopsTo } from '../../program/threads/placed';
import type { RecordPart } from '../../program/values';
import { perNode } from '../../text/once';
import { contains, type Site, siteKey, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { isKind, type Moment, timelineOf } from '../timeline';
import type { StmtOf } from '../../program/form';
import { functionAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { callsTo } from './futures';

export interface PlacedCommit extends Commit {
  moment: Moment;
  /** What is known of each of its offsets. */
  parts: (RecordPart | undefined)[];
  /** Where they were put by, on their way to it. */
  keptAt: Moment[];
}

/** The commits of a consumer's own code, in order and on any thread. */
export const commitsOf = perNode(({ cycle, offsets }: Consumer): PlacedCommit[] => {
  const acts = actsIn(cycle);
  if (!acts.has('commit') && !acts.has('resolve')) return [];
  const timeline = timelineOf(cycle);
  return timeline.flatMap((moment) => {
    const commit = offsets.commitAt(moment.step);
    if (!commit) return [];
    const parts = commit.offsets.map(({ value }) => offsetIn(value));
    const reads = new Set(parts.flatMap((part) => (part ? siteKey(part.site) : [])));
    const keptAt = timeline.filter(isKind('keep')).filter(({ step }) => {
      const kept = offsetIn(step.value);
      return kept && reads.has(siteKey(kept.site));
    });
    return { ...commit, moment, parts, keptAt };
  });
});

/** Whether it is seen to take in the record in hand, or all of the poll. */
export function coversRecord({ covers, parts, wants }: PlacedCommit): boolean {
  const least = wants === 'next' ? 1 : 0;
  return covers !== 'offsets' || (parts.length > 0 && parts.every((part) => part && part.plus >= least));
}

const ASKS_OF_WORKERS =
  /flight|active|outstanding|busy|idle|pending(?!Offset|Commit)|is(Done|Finished|Complete)|\.(done|finished|completed)\b(?![.(])|\.get\(\)\s*(==|>)\s*0/i;

/** Whether an `if` before a commit may be asking whether the workers are done. */
export const asksFirst = ({ run }: Consumer, { moment, call }: PlacedCommit): boolean =>
  [call.site, ...callsTo(moment)].some((site) =>
    nodesIn(functionAround(unitOf(run, site), site).body ?? [], false).some(
      (node) =>
        node.kind === 'if' &&
        node.start < site.start &&
        isBefore(node, site) &&
        ASKS_OF_WORKERS.test(textOf(node.test)),
    ),
  );

/** The call is inside it, or is not reached if it leaves. */
const isBefore = (test: StmtOf<'if'>, site: Site): boolean => contains(test, site) || test.then.at(-1)?.kind === 'exit';

/** A seek takes the position back, so that a commit may cover less than it seems to. */
export const rewinds = ({ cycle }: Consumer): boolean => actsIn(cycle).has('seek');

export const trailTo = (moment: Moment): Hop[] => hopsTo(moment);
