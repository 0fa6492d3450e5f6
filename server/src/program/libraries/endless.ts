import type { Site } from '../../text/source';
import type { Run } from '../interpreter/run';
import { definite } from '../marks';
import type { Step } from '../steps';
import { numberOf, type Value } from '../values';

/** Whether a count is the way to write "no limit". */
export function isUnlimited(value: Value): boolean {
  const known = definite(value);
  if (known.kind !== 'library') return (numberOf(known) ?? 0) >= 2 ** 31 - 1;
  return (
    !known.madeBy &&
    /^(UNLIMITED_ATTEMPTS|MAX_VALUE|MAX_SAFE_INTEGER|Infinity)$/.test(known.routes[0]?.path.at(-1) ?? '')
  );
}

/** The work that a library retries with no limit, by the call or annotation that says so. It has no time to count. */
export const endlessRetries = (run: Run): Map<Site, Step[]> => run.table(endlessRetries);
