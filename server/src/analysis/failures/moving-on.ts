import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { holding, isOverRecords, isWithin, type Place } from './places';

/** Where the settings are out of sight: code that commits moves on under any, and so does a listener that cannot. */
export function movesOnAnyway({ offsets, cycle, ownsLoop }: Consumer): boolean {
  if (offsets.advance || offsets.standsAlone) return false;
  const commits = holding((step) => offsets.commitAt(step) !== undefined);
  return ownsLoop ? commits(cycle) : !commits(cycle) && !offsets.mentionsCommit();
}

/** Whether a record's offset is committed once `sequel` has followed the step at `place`, if only by a later record. */
export function movesOn({ offsets, failures, cycle }: Consumer, place: Place, sequel: Step[]): boolean {
  const { advance, fillsGaps } = offsets;
  if (advance?.on !== 'call') return advance !== undefined;
  const commits = holding((step) => offsets.commitAt(step) !== undefined);
  if (commits(sequel)) return true;
  const waitsForIt = fillsGaps === true || (failures.refetchesUnmarked === true && !isWithin(place, isOverRecords));
  return !waitsForIt && commits(cycle);
}
