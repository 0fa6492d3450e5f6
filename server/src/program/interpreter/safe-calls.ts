import type { Step } from '../steps';
import type { Known } from '../values';

/** The consumer and its acknowledgment are there whenever a record is. */
const steersConsumer = (step: Step): boolean =>
  step.kind === 'signal' || (step.kind === 'effect' && ['poll', 'commit'].includes(step.effect.entry.kind));

/** The steps of `a?.f()`. An object that is known only by its declared type may be null all the same. */
export function unlessNull(receiver: Known, steps: Step[]): Step[] {
  if (receiver.kind === 'pending' || steps.every(steersConsumer)) return steps;
  return [{ kind: 'branch', arms: [steps, []].map((arm) => ({ steps: arm, unseen: false })) }];
}
