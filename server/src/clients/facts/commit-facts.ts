import type { Step } from '../../program/steps';
import type { LibraryCall, Value } from '../../program/values';
import type { Edit } from '../../text/edit';
import type { Site } from '../../text/source';
import type { Consumer, Remedy, Setting } from '../consumer';

export interface CommitFacts {
  offsets: Offsets;
}

/** Who moves a consumer's offsets on, and when. */
export interface Offsets {
  /** Absent where that is not known. */
  advance?: Advance;
  /** The settings that decide it. */
  settings: Setting<unknown>[];
  /** What could change them. */
  assumed?: string;
  /** What a step of the consumer's own code commits, acknowledges or marks. */
  commitAt(step: Step): Commit | undefined;
  /** It has no group, or picks its own partitions, so it may have no use for a group's offsets. */
  standsAlone?: boolean;
  /** Nothing shows that a record ever comes again: the poll commits it, or a reader without a group may start past it. */
  mayReadOnce?(): boolean;
  /** It stands alone, seeks to offsets of its own, or has a new group at each start. This may search files. */
  keepsOwnPlace(): boolean;
  /** Whether any code, traced or not, may commit for it. */
  mentionsCommit(): boolean;
  /** Whether any code may make a commit that throws when it fails. */
  mayCommitInSync?(): boolean;
  /** A commit of the whole poll that is made when the poll loop ends, even by a failure. */
  closingCommit?(): Site | undefined;
  /** The client waits for the future that the handler returns. */
  awaitsResult?: boolean;
  /** Records may be acknowledged in any order: the client commits none until those before it are done. */
  fillsGaps?: boolean;
  /** The handler and the settings disagree on who commits. */
  mismatch?(): Mismatch | undefined;
  /** Makes the client fill gaps. */
  fillGaps?(): Remedy[];
  /** Makes only the records that a batch's handler came to count as done. */
  markEach?(): Remedy[];
}

export type Advance =
  /**
   * The client takes a record as done: on `delivery`, before the code sees it; at the `next-poll`; or on the
   * handler's `return`. `how` says so as a clause: "auto-commit covers it at the next poll".
   */
  | { on: 'next-poll' | 'return'; how: string }
  /** `advice` is a sentence, and the remedies make it wait for the work. */
  | { on: 'delivery'; how: string; advice: string; remedies(): Remedy[] }
  /** Only a call of the consumer's own code does. */
  | { on: 'call'; duty: Duty };

/** The calls that a consumer's code must make, for its offsets to move. */
export interface Duty {
  /** Whether any code, traced or not, may make one. */
  mayBeDone(): boolean;
  /** Why it must and that it does not, as a clause. */
  because: string;
  /** What follows if it never does, as a clause. */
  otherwise: string;
  /** What to do, as a sentence. */
  advice: string;
  remedies(): Remedy[];
}

export interface Commit {
  call: LibraryCall;
  /** Such as `commitSync`. */
  name: string;
  /** All that the last `poll` returned, the `record` in hand, or the `offsets` that it is given. */
  covers: 'poll' | 'record' | 'offsets';
  /** The offsets that it is given, as far as they can be seen. */
  offsets: GivenOffset[];
  /** Whether it wants the offset of the `next` record to read, or of the last one `handled`. */
  wants: 'next' | 'handled';
  /**
   * A `sync` commit throws if it fails; an `async` one tells only its callback; a `mark` is committed later, by the
   * client.
   */
  kind: 'sync' | 'async' | 'mark';
  /** An `async` one has no callback, or one that never looks at the failure. */
  blind?: boolean;
  /** Offsets are text, so that `+` joins them. */
  takesText?: boolean;
  /** Makes its failure heard. */
  heard?(): Remedy[];
}

export interface GivenOffset {
  value: Value;
  /** The expression that gives it. */
  site?: Site;
  /** Code chose it from among others. */
  picked?: boolean;
  /** Turns a record's own offset into the next. */
  mend?(): Edit[] | undefined;
}

export interface Mismatch {
  site: Site;
  /** What is wrong and what follows, then the way out, as sentences. */
  message: string;
  /** The mode that would suit the handler as it is. */
  wants: string;
  /** Names the one setting whose change would mend every handler that it governs. */
  cause?: string;
  /** Records are handled, but not committed. Otherwise none is handled. */
  commitsNothing?: true;
  remedies(others: readonly Consumer[]): Remedy[];
}
