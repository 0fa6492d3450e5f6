import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { actOf, callIn, place, type Placed, type Spawn } from '../../program/threads/placed';
import { perNode } from '../../text/once';
import { type Moment, runsBeside, timelineOf, workersOf } from '../timeline';

/** A wait with a timeout gives no join, so it is not known whose it is. */
const waitsForFuture = (moment: Moment): boolean =>
  actOf(moment.step) === 'wait' && callIn(moment.step)?.name === 'get' && workersOf(moment).length === 0;

/** Whether a spawn among some steps is never waited for. */
export const goesOnAloneIn = perNode((steps: Step[]): ((spawn: Spawn) => boolean) => {
  const timeline = timelineOf(steps);
  const later = timeline.slice(timeline.findLastIndex(waitsForFuture) + 1);
  const alone = new Set(later.flatMap((each) => (runsBeside(each) && !each.joinedAt ? each.step : [])));
  return (spawn) => alone.has(spawn);
});

export const placedIn = perNode((steps: Step[]): Placed[] => place(steps, goesOnAloneIn(steps)));

/** All that a consumer does between two polls, or would. */
export const passOf = ({ pausing, cycle }: Consumer): Step[] => pausing.pass ?? cycle;
