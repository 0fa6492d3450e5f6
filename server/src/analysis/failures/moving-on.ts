import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { holding, isOverRecords, isWithin, type Place } from './places';

/** Whether a record's offset is committed once `sequel` has followed the step at `place`, if only by a later record. */
export function movesOn({ offsets, failures, cycle }: Consumer, place: Place, sequel: Step[]): boolean {
  const { advance, fillsGaps } = offsets;
  if (advance?.on !== 'call') return advance !== undefined;
  const commits = holding((step) => offsets.commitAt(step) !== undefined);
  if (commits(sequel)) return true;
  const waitsForIt = fillsGaps === true || (failures.refetchesUnmarked === true && !isWithin(place, isOverRecords));
  return !waitsForIt && commits(cycle);
}
