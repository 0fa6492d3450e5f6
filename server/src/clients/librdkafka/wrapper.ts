import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { MapValue } from '../../program/values';
import type { Edit } from '../../text/edit';
import type { Site } from '../../text/source';
import type { Limit } from '../consumer';
import type { Commit } from '../facts/commit-facts';

/** How one consumer, written against some language's wrapper, maps onto librdkafka. */
export interface Wrapper {
  run: Run;
  cycle: Step[];
  /** Its properties, under librdkafka's own keys. */
  config: MapValue;
  /** Where the client is made, if it is given these properties and no more, so that a missing one is a fault. */
  madeAt?: Site;
  /** librdkafka's version; absent where it is the current one. */
  version?: string;
  /** How messages name the client, where `version` is only the oldest that behaves alike. */
  title?: string;
  /** Gives a limit the name and the default that the wrapper has for it. */
  adapt?(limit: Limit): Limit;
  /** librdkafka is given so many times the poll interval that is set. */
  intervalFactor?: number;
  /** Keys that the wrapper keeps for itself. */
  ownKeys?: RegExp;
  /** Changes a property where it is set, or adds it. */
  set(key: string, value: string | number | boolean): Edit[] | undefined;
  remove?(keySite: Site): Edit[] | undefined;
  /** It picks its own partitions. */
  assigns: boolean;
  /** A thread of the wrapper's polls, whatever the handler does. */
  pollsByItself?: boolean;
  /** The records of one call, where that may give several. */
  batch?: Limit;
  /**
   * What a step commits or stores. Storing is a `mark`. A commit without offsets covers the `poll`, or the `record` if a
   * poll gives only one, and has `ofStored` set.
   */
  commitAt(step: Step): (Commit & { ofStored?: boolean }) | undefined;
  /** Whether any code, traced or not, may make such a call. */
  mayCall(kind: 'commit' | 'sync-commit' | 'store' | 'seek'): boolean;
  /** It reads until it is stopped, not up to some end. */
  runsOn(): boolean;
  /** The wrapper's methods, for messages. */
  names: { commit: string; store: string };
  /** Adds such a call after each record's work. */
  afterWork?(kind: 'commit' | 'store'): Edit[] | undefined;
}
