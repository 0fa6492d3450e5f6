import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { place, type Placed, type Spawn } from '../../program/threads/placed';
import { perNode } from '../../text/once';
import { runsBeside, timelineOf } from '../timeline';

/** Whether a spawn among some steps is never waited for. */
export const goesOnAloneIn = perNode((steps: Step[]): ((spawn: Spawn) => boolean) => {
  const alone = new Set(timelineOf(steps).flatMap((each) => (runsBeside(each) && !each.joinedAt ? each.step : [])));
  return (spawn) => alone.has(spawn);
});

export const placedIn = perNode((steps: Step[]): Placed[] => place(steps, goesOnAloneIn(steps)));

/** All that a consumer does between two polls, or would. */
export const passOf = ({ pausing, cycle }: Consumer): Step[] => pausing.pass ?? cycle;
