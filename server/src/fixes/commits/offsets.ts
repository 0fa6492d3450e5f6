import type { EarlyLeave } from '../../analysis/commits/advancing';
import type { WrongOffset } from '../../analysis/commits/offsets';
import type { Consumer } from '../../clients/consumer';
import { replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { type Fix, fixesOf, fixOf } from '../fix';

export const commitNext = ({ given, how }: WrongOffset): Fix[] =>
  how === 'ahead'
    ? []
    : fixOf(how === 'glued' ? 'Add to the offset as a number' : 'Commit the next offset', given.mend?.());

/** A loop that is left for a shutdown should mark what it has done. Any other should go on to the next record. */
export function keepTheRest({ offsets }: Consumer, { exit, forShutdown }: EarlyLeave): Fix[] {
  if (forShutdown) return fixesOf(offsets.markEach?.());
  const isBare = exit.how === 'return' && !exit.value;
  return fixOf(
    'Go on to the next record',
    isBare ? [replace(exit, textOf(exit).replace('return', 'continue'))] : undefined,
  );
}
