import { textOf } from '../../text/source';
import { callValue } from '../interpreter/calls';
import type { Intrinsic } from '../language';
import { type CallSite, force, isCallable, type Library, unknown, type Value } from '../values';
import { offsetIn } from './parts';
import { keepOffset } from './uses';

/** Atomic updates, which are followed only for the offsets that they hold. */

/** The offset that an update is given, or that its function returns. */
export function offsetGiven(given: Value | undefined, at: CallSite): Value | undefined {
  const { run } = at.scope;
  if (!given || !run.steps) return undefined;
  let value = given;
  if (isCallable(force(given)) && /offset/i.test(textOf(at.site)))
    run.collect(() => (value = callValue(given, [unknown(), unknown()], at)));
  return offsetIn(value) && value;
}

export const writeAtomic: Intrinsic = ([given], at, receiver) => {
  const offset = offsetGiven(given, at);
  if (!offset) return undefined;
  at.scope.run.table<Library, Value>(writeAtomic).set(receiver, offset);
  keepOffset(at, offset);
  return offset;
};

export const readAtomic: Intrinsic = (_, { scope }, receiver) =>
  scope.run.table<Library, Value>(writeAtomic).get(receiver);
