import type { Step } from '../../program/steps';
import type { LibraryCall } from '../../program/values';
import type { Site } from '../../text/source';
import type { Remedy } from '../consumer';

export interface FailureFacts {
  failures: Failures;
}

/** What a client does with a record that fails. The functions may open files, so they are called only at need. */
export interface Failures {
  /** What follows when the handler throws; nothing where that is not known. */
  thrown(): Fate | undefined;
  /** The setting, if any, by which the client tries a failing record for ever. */
  endless?(): Endless | undefined;
  /** The deserializers whose failure nothing in the client gets past. */
  deserializers(): Deserializer[];
  /** What follows when a parser in the handler throws; absent where the client gets past that. A `wrapped` failure reaches it as another. */
  unparsed?(parse: LibraryCall, wrapped: boolean): Poisoning;
  /** What follows when a send that the handler waits for fails, as a clause, if not what follows any other failure. */
  unsent?: string;
  /** Whether the handler's sends and its offset are committed together. */
  isTransactional?(): boolean;
  /** Whether the application listens for the outcome of its sends, apart from the calls that make them. */
  hearsDeliveries?(): boolean;
  /** Where errors are returned, whether the call that gives a step drops its own. */
  dropsError?: (call: Site, step: Step) => boolean;
  /** The handler answers a request, so whoever sent that sees how it ended. */
  answersSender?: boolean;
  /** What the handler leaves unmarked when it returns is fetched again. */
  refetchesUnmarked?: boolean;
}

export type Fate =
  /** By the client's own default, the record is dropped. `advice` is a sentence. All that have one `cause` are mended at once, at `site` if code has it. */
  | { kind: 'skipped'; advice: string; cause?: string; site?: Site }
  /** The record is tried again, or given to code that the project chose for it. */
  | { kind: 'handled' }

  /** The exception is the consumer's own code's to deal with. */
  | { kind: 'raised' };

export interface Endless {
  site: Site;
  /** A clause. */
  why: string;
  /** A sentence. */
  advice: string;
  remedies(): Remedy[];
}

/** What a record that cannot be decoded does, and the way out. */
export interface Poisoning {
  /** A clause. */
  outcome: string;
  /** A sentence. */
  advice: string;
  remedies(): Remedy[];
}

export interface Deserializer extends Poisoning {
  name: string;
  /** Where it is chosen, or where it throws. */
  site: Site;
  /** Where it is the project's own, what it does with a record. A library's is known to throw. */
  steps?: Step[];
  /** Its remedies would harm this consumer, so none may be made where others share it. */
  barsRemedies?: boolean;
  /** Where `site` is not the place that chooses it, that place. */
  chosenAt?: Site;
}
