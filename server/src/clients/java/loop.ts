import type { CallExpr } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { Library, MapValue } from '../../program/values';
import type { Polling } from './polls';

/** A poll loop. */
export interface Loop {
  run: Run;
  /** Its call of `poll`. */
  call: CallExpr;
  polling: Polling;
  /** The `KafkaConsumer`. */
  client: Library;
  properties: MapValue;
  cycle: Step[];
}
