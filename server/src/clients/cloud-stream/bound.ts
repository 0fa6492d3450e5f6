import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { MapValue, Value } from '../../program/values';
import type { Site } from '../../text/source';
import type { Input } from './functions';

/** A function at work on its binding. */
export interface Bound extends Input {
  run: Run;
  site: Site;
  properties: MapValue;
  /** Absent where it is anonymous, with a new group at each start. */
  group: Value | undefined;
  batch: boolean;
  /** It is given the whole stream, and what it does with a record is not followed. */
  isReactive: boolean;
  /** It assigns itself partitions. */
  assigned: boolean;
  /** The texts of the files whose code adjusts the binder's containers. */
  customizers: string[];
  cycle: Step[];
}
