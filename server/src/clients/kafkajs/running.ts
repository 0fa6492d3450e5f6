import type { CallExpr, FunctionDecl } from '../../program/form';
import type { Scope } from '../../program/interpreter/scope';
import type { Step } from '../../program/steps';
import type { Known, MapValue } from '../../program/values';

/** A call of `consumer.run`. */
export interface Running {
  scope: Scope;
  call: CallExpr;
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
