// What the planner is filled in from. Every string is plain text, times are milliseconds, and `null` is unknown.
import type { Measured } from './metered';

/** How a client's records meet its deadline. */
export interface Model {
  /**
   * `batch`: a setting bounds the records between two polls. `one`: it signals life after each record.
   * `fetch`: a whole fetch passes between two signs of life, and only its bytes are bounded.
   */
  records: 'batch' | 'one' | 'fetch';
  /** Such as `max.poll.records`, where `records` is `batch`. */
  batchName: string | null;
  /** Such as `max.poll.interval.ms`. */
  deadlineName: string;
  /** The longest deadline that the client or broker accepts. */
  maxDeadlineMs: number | null;
}

export interface PlannedCall {
  /** It outlasts edits that only move the call, so that what was typed into its row stays. */
  id: string;
  name: string;
  /** Such as `SqlLedger.java:22`. */
  place: string;
  evidence: 'declared' | 'certain' | 'timeout' | 'unknown';
  /** Such as "no timeout", "database call" or "only on some paths". */
  remark: string;
  /** What one attempt adds to the P99 that the rules judge: a declared P99, or a certain wait. */
  p99Ms: number | null;
  /** The longest that the project lets one attempt take. */
  timeoutMs: number | null;
  /** How often it is made, retries apart: for each record, or else for each poll. */
  times: number;
  perRecord: boolean;
  /** The first included. */
  attempts: number;
  /** Before each retry. */
  backOffMs: number;
}

export interface Plan {
  /** It outlasts edits, and a restart of the server. */
  id: string;
  /** Such as `BillingListener.onCharge`. */
  name: string;
  groupId: string | null;
  client: string;
  model: Model;
  /** With the figures below, the budget that the rules judge. For `fetch`, the records that they assume. */
  records: number | null;
  deadlineMs: number | null;
  safetyFactor: number;
  perRecordMs: number | null;
  fixedMs: number;
  /** Such as `application.yml:15`, or `default of kafka-clients 3.9.1`. Empty where there is no such limit. */
  origins: { records: string; deadline: string };
  /** The handler as a whole: its own declared P99, which takes in its calls, and the retries round all of it. */
  handler: Pick<PlannedCall, 'id' | 'place' | 'p99Ms' | 'attempts' | 'backOffMs'>;
  calls: PlannedCall[];
  /** What follows an overrun, and what becomes of a record whose handler throws, each as a clause. */
  overrun: string;
  failure: string;
}

/** What to write to the project. A part that is absent stays as it is. */
export interface Change {
  records?: number;
  deadlineMs?: number;
  /** The time of a whole record, to be saved where it will win. */
  p99Ms?: number;
  /** Where that time comes from Prometheus. */
  measured?: Measured;
}

export interface Preview {
  /** Whole lines of each file, before and after. */
  hunks: { file: string; line: number; before: string[]; after: string[] }[];
  /** Sentences, such as which other consumers share a setting. */
  remarks: string[];
  /** Why it cannot be written. There are then no hunks. */
  problem?: string;
}

/** The consumer's group on a connected cluster. Rates are records a second. */
export interface Live {
  cluster: string;
  lag: number | null;
  produceRate: number | null;
  members: number | null;
  partitions: number;
  /** Only while its members have a backlog throughout, as idle time would count too. */
  meanMs: number | null;
}
