import type { Remedy } from '../../consumer';
import type { Loop } from '../loop';
import { shapeOf } from './shape';
import { stopByWakeup } from './wakeup';
import { addWatchdog } from './watchdog';
import { handToWorkerPool } from './worker-pool';

/** The patterns that a poll loop can be rewritten to. */
export function refactoringsOf(loop: Loop, deadlineMs: number | undefined): Remedy[] {
  const shape = shapeOf(loop);
  if (!shape) return [];
  return [handToWorkerPool(shape), stopByWakeup(shape), addWatchdog(shape, deadlineMs)].flatMap((each) => each ?? []);
}
