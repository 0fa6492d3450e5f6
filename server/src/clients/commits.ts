import { isOfType } from '../catalog';
import { ACKNOWLEDGMENT } from '../catalog/kafka';
import { bodiesOf, type Effect, type Step } from '../program/steps';

/** What the commits in a consumer's own code leave to be redelivered, once it has been put out of its group. */

export const REDELIVERED = {
  batch: 'the batch is redelivered',
  record: 'the record in hand is redelivered',
  uncommitted: 'uncommitted records are redelivered',
};

export interface Commit {
  /** `poll` is all that the last poll returned. Whether an `acknowledgement` commits is up to the container. */
  covers: 'poll' | 'offsets' | 'acknowledgement';
  perRecord: boolean;
  /** Nothing decides whether it happens. */
  certain: boolean;
  /** No work comes between the poll and it. */
  early: boolean;
}

function coverageOf({ call: { receiver, args } }: Effect): Commit['covers'] {
  if (isOfType(receiver.routes, [ACKNOWLEDGMENT])) return 'acknowledgement';
  const [first] = args;
  const isTimeoutOrCallback = !first || ['constant', 'function', 'native', 'instance'].includes(first.kind);
  return isTimeoutOrCallback ? 'poll' : 'offsets';
}

/** The commits that the poll thread makes while nothing fails, in order. */
export function commitsIn(cycle: Step[]): Commit[] {
  const commits: Commit[] = [];
  const seen = new Set<Step[]>();
  let early = true;
  const visit = (steps: Step[], perRecord: boolean, certain: boolean): void => {
    if (seen.has(steps)) return;
    seen.add(steps);
    for (const step of steps) {
      if (step.kind === 'effect' && step.effect.entry.kind === 'commit') {
        commits.push({ covers: coverageOf(step.effect), perRecord, certain, early });
      } else if (step.kind === 'try') {
        for (const body of [step.body, step.finally]) visit(body, perRecord, certain);
      } else if (step.kind !== 'spawn') {
        if (['effect', 'declared', 'work', 'unresolved'].includes(step.kind)) early = false;
        const overRecords = step.kind === 'loop' && step.times === 'records';
        const decides = (step.kind === 'branch' && !step.handlers) || (step.kind === 'loop' && !step.times);
        for (const body of bodiesOf(step)) visit(body, perRecord || overRecords, certain && !decides);
      }
    }
  };
  visit(cycle, false, true);
  return commits;
}

/** The consequence of an overrun, as a clause; nothing if these commits all wait for the end of the batch. */
export function overrunAfter(commits: Commit[]): string | undefined {
  const inTime = commits.filter(({ early, perRecord }) => early || perRecord);
  const certain = inTime.filter((commit) => commit.certain);
  if (certain.some(({ covers }) => covers === 'poll'))
    return 'nothing is redelivered once its first commit, which covers the whole batch, has gone through';
  if (certain.some(({ perRecord, early }) => perRecord && !early)) return REDELIVERED.record;
  return inTime.some(({ perRecord }) => perRecord) ? REDELIVERED.uncommitted : undefined;
}
