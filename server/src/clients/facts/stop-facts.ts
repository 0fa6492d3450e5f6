import type { Limit, Remedy } from '../consumer';

export interface StopFacts {
  /** Absent where no framework stops it: it then finishes its cycle, unless its own code leaves that. */
  stopping?(): Stopping;
}

/** What a framework does when the process is asked to stop. */
export interface Stopping {
  /** It leaves the rest of the poll, or may be set to. */
  afterRecord: boolean;
  /** How long it waits for the handler, before it lets the process end. */
  timeout?: Limit;
  /** Ways to make it leave the rest of the poll. */
  stopAfterRecord(): Remedy[];
}
