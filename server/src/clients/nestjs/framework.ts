import { isOfType } from '../../catalog';
import { NEST_COMMON, NEST_CORE } from '../../catalog/nest';
import type { Framework } from '../../program/interpreter/run';
import type { LibraryCall, Value } from '../../program/values';
import { executeOnBus } from './buses';
import { callRegistered, readConfigService } from './config';
import { notePattern } from './patterns';
import { injectInto, instanceFor } from './providers';

/** `app.get(Service)`, and the promise for what `ClientKafka` has emitted. */
function resultOf({ receiver, name, args: [first], scope }: LibraryCall): Value | undefined {
  if (/^(first|last)ValueFrom$/.test(name) && first?.kind === 'pending') return first;
  const isLookUp = name === 'get' && isOfType(receiver.routes, [NEST_CORE, NEST_COMMON]);
  return isLookUp && (first?.kind === 'type' || first?.kind === 'library') ? instanceFor(scope.run, first) : undefined;
}

/** Nest's container. Its settings are code, and it wraps no method. */
export const nestFramework: Framework = {
  // Factories often make injectable classes by hand, with arguments that matter.
  manages: () => false,
  inject: injectInto,
  call(call) {
    notePattern(call);
    return readConfigService(call) ?? callRegistered(call) ?? executeOnBus(call) ?? resultOf(call);
  },
  choose: (_, types) => types,
  prepare: () => undefined,
  finish: () => undefined,
  executor: () => undefined,
  setting: () => undefined,
  addSetting: () => undefined,
  mistakes: [],
  interpolate: (_, value) => value,
};
