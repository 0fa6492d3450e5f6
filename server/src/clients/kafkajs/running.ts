import type { FunctionDecl } from '../../program/form';
import type { Scope } from '../../program/interpreter/scope';
import type { Step } from '../../program/steps';
import type { Known, MapValue } from '../../program/values';
import type { Site } from '../../text/source';

/** A call of `consumer.run`, or the call by which a framework comes to make one. */
export interface Running {
  scope: Scope;
  call: Site;
  /** The consumer. */
  receiver: Known;
  /** What was given to `run`, to `consumer` and to `new Kafka`. */
  options: Known;
  config: MapValue;
  client: Known | undefined;
  batched: boolean;
  /** The handler. */
  fn: FunctionDecl | undefined;
  cycle: Step[];
}
