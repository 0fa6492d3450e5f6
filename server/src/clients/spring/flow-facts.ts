import { isOfType } from '../../catalog';
import { ACKNOWLEDGMENT, JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { Variable } from '../../program/form';
import { originsOf } from '../../program/threads/origins';
import { callIn } from '../../program/threads/placed';
import type { LibraryCall } from '../../program/values';
import { assignmentsIn } from '../../program/walk';
import { receiverOf, variableAt } from '../../program/written';
import { simpleName } from '../../text/names';
import type { Confinement, FlowFacts, Intrusion } from '../facts/flow-facts';
import { confinedUsesOf, methodOf, THROWS } from '../java/confinement';
import type { Listening } from './listening';
import { membershipOf } from './membership';
import { pausingOf } from './pausing';

const consumerParameters = ({ handlers }: Listening): Variable[] =>
  handlers.flatMap(({ fn }) => fn.params.filter(({ type }) => /^(Kafka)?Consumer$/.test(simpleName(type?.name ?? ''))));

/** What other threads do with a field in which the listener keeps its `Consumer`. */
function intrusionsOn(listening: Listening): Intrusion[] {
  const { run, handlers } = listening;
  const parameters: (Variable | undefined)[] = consumerParameters(listening);
  if (parameters.length === 0) return [];
  return assignmentsIn(handlers.flatMap(({ fn }) => fn.body ?? []))
    .flatMap(({ target, value }) => (parameters.includes(variableAt(run, value)) && variableAt(run, target)) || [])
    .flatMap((field) => confinedUsesOf(run, field))
    .flatMap((use) =>
      originsOf(run, use)
        .slice(0, 1)
        .map(({ thread, start, way }) => ({
          kind: 'calls',
          site: use,
          method: methodOf(use),
          thread,
          harm: THROWS,
          way: ['nameSite' in start ? start.nameSite : start, ...way.slice(0, -1)],
          remedies: () => [],
        })),
    );
}

/** `isGiven` tells a call on the container's own `Consumer`. */
export const harmInContainer =
  (isGiven: (call: LibraryCall) => boolean): Confinement['harmOf'] =>
  ({ step }, beside) => {
    const call = callIn(step);
    if (!call) return undefined;
    const { receiver, name } = call;
    if (name === 'nack' && isOfType(receiver.routes, [ACKNOWLEDGMENT]))
      return 'it throws IllegalStateException, and the record is not redelivered';
    return beside === 'poll' && isOfType(receiver.routes, JAVA_CONSUMER_TYPES) && isGiven(call) ? THROWS : undefined;
  };

const confinementOf = (listening: Listening): Confinement => ({
  harmOf: harmInContainer(({ receiver, site }) => {
    const isInjected = (variableAt(listening.run, receiverOf(site))?.annotations.length ?? 0) > 0;
    return !receiver.madeBy && !receiver.parent && !isInjected && consumerParameters(listening).length > 0;
  }),
  intrusions: () => intrusionsOn(listening),
});

export const flowFacts = (listening: Listening): FlowFacts => ({
  membership: () => membershipOf(listening),
  pausing: pausingOf(listening),
  confinement: confinementOf(listening),
});
