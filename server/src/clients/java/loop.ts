import type { CallExpr } from '../../program/form';
import type { MapValue } from '../../program/values';
import type { PollLoop } from '../loops/poll-loop';

/** A poll loop. */
export interface Loop extends PollLoop {
  /** Its call of `poll`. */
  call: CallExpr;
  properties: MapValue;
}
