import type { Consumer } from '../../clients/consumer';
import type { GivenOffset } from '../../clients/facts/commit-facts';
import { actsIn, handlesFailure } from '../../program/threads/placed';
import type { RecordPart } from '../../program/values';
import { excludes, workersOf } from '../timeline';
import { commitsOf, type PlacedCommit, rewinds } from './commits';
import { handOffsOf } from './hand-offs';
import { workOf } from './work';

/** An offset that is not the one that its commit wants. */
export interface WrongOffset {
  commit: PlacedCommit;
  given: GivenOffset;
  /** It is `behind` or `ahead` by one, or is text with a digit `glued` on. */
  how: 'behind' | 'ahead' | 'glued';
}

function errorOf({ wants, takesText }: PlacedCommit, part: RecordPart | undefined): WrongOffset['how'] | undefined {
  if (!part?.certain) return undefined;
  if (takesText && part.rawSum) return 'glued';
  const by = part.plus - (wants === 'next' ? 1 : 0);
  return by === -1 && wants === 'next' ? 'behind' : by === 1 ? 'ahead' : undefined;
}

/** A record's own offset is the right one to commit where that record has failed, or is still to be done. */
function mayBeUndone(consumer: Consumer, { moment, keptAt, parts, offsets }: PlacedCommit): boolean {
  const places = [moment, ...keptAt];
  if (places.some(handlesFailure) || rewinds(consumer) || actsIn(consumer.cycle).has('nack')) return true;
  const work = workOf(consumer.cycle).filter((each) => !excludes(each.moment, moment));
  if (work.length > 0 && work.every((each) => each.moment.order > moment.order)) return true;
  const isLatest =
    parts.every((part) => part?.among === 'highest') || places.some((each) => workersOf(each).length > 0);
  const isPicked = offsets.some(({ picked }) => picked) || parts.some((part) => part?.among === 'others');
  return (
    handOffsOf(consumer).some(({ endsAt }) => endsAt > moment.order) && (!isLatest || (isPicked && keptAt.length === 0))
  );
}

export function wrongOffsets(consumer: Consumer): WrongOffset[] {
  const commits = commitsOf(consumer);
  // Beside a commit that moves past the record, one that stays on it is meant.
  const allStay = commits
    .filter(({ wants }) => wants === 'next')
    .every((commit) => commit.parts.length > 0 && commit.parts.every((part) => errorOf(commit, part) === 'behind'));
  return commits.flatMap((commit) =>
    commit.offsets.flatMap((given, i) => {
      const how = errorOf(commit, commit.parts[i]);
      return !how || (how === 'behind' && (!allStay || mayBeUndone(consumer, commit))) ? [] : { commit, given, how };
    }),
  );
}
