import { stringOf, type Value } from '../../program/values';
import { literal } from '../../text/promql';

export interface MeterFacts {
  /** Absent where the client has no metrics under names that Pollwise knows. */
  meters?(): Meters;
}

/** How a consumer's own metrics are labelled. */
interface Meters {
  /** The pattern of its Java clients' ids; absent where that is not known. */
  clientIds?: string;
  /** Spring's timer. `id` is the container's: null where Spring numbers it, and absent where it is not known. */
  timer?: { id?: string | null; timesBatch: boolean };
}

/** Without a `client.id`, the Java client calls itself after its group, and a number or its instance id. */
export function clientIdsOf(
  given: Value | undefined,
  group: string | undefined,
  isStatic: boolean,
): string | undefined {
  const id = given && stringOf(given)?.trim();
  if (id) return String.raw`${literal(id)}(-\d+)?`;
  if ((given && id === undefined) || group === undefined) return undefined;
  return `consumer-${literal(group)}-${isStatic ? '.+' : String.raw`\d+`}`;
}
