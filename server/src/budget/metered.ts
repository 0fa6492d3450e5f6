// A consumer as its metrics show it: what queries and alert rules are written from. It is plain JSON.
import type { Measurement } from './latency/measurement';

type Labels = Record<string, string>;

/** Spring's timer of one listener. */
interface ListenerTimer {
  /** Its container's id; null where Spring numbers it. */
  id: string | null;
  /** A timer that does not name the group can be told from those of the service's other listeners. */
  isDistinct: boolean;
  /** It times a whole batch, and not a record. */
  timesBatch: boolean;
}

export interface Metered {
  /** Such as `BillingListener.onCharge`. */
  name: string;
  groupId: string | null;
  topics: string[];
  /** Another handler has the same group. */
  sharesGroup: boolean;
  /** Where its P99 is saved, under `latency` in pollwise.yaml. */
  entry: readonly [section: 'groups' | 'calls', name: string] | null;
  timer: ListenerTimer | null;
  /** The pattern of its clients' ids, where they have the Java client's metrics. */
  clientIds: string | null;
  /** The dead-letter and spill topics that its code sends to. */
  setAside: string[];
  /** From `prometheus` in pollwise.yaml. */
  query: string | null;
  window: string;
  labels: Labels;
  /** Those that pick out its own service or listener, if the project gives any. */
  selector: Labels | null;
  exporterLabels: Labels;
}

/** When, and over how long, a P99 was measured. */
export interface Measured {
  /** Such as `2027-01-04`, in UTC. */
  date: string;
  /** Such as `7d`. */
  window: string;
}

export interface FetchedLatency extends Measured {
  p99Ms: number;
  /** Such as "Spring's listener timer". */
  source: string;
  /** Sentences on what the figure cannot show. */
  remarks: string[];
  /** Where a histogram tells more than the P99. */
  histogram: Measurement | null;
}
