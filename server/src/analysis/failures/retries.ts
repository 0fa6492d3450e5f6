import type { Consumer } from '../../clients/consumer';
import { callees } from '../../program/interpreter/callees';
import type { Run } from '../../program/interpreter/run';
import { writtenCall } from '../../program/values';
import { hopsTo, outwards } from '../../program/threads/placed';
import { type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { failureFlow } from '../flow';
import { alwaysThrows, isBroad, isForControl, isRedelivery } from './catches';
import { isRepublished } from './forwards';
import { handlerOf, type Place, placesOf, preludeOf, sequelOf } from './places';
import { sendsIn } from './sends';
import { failuresOf } from './work';
import { type EndlessLoop, endlessLoopsIn, weighsAttempts } from './retry-loops';

/** Code of the consumer's own that tries a failed record again, and never gives up. */
export type EndlessRetry =
  | EndlessLoop
  | ({ site: Site; trail: Hop[] } & ({ by: 'redelivery'; call: string } | { by: 'republishing'; topic?: string }));

const countsAttempts = (run: Run): boolean => [...callees(run).values()].some((fns) => [...fns].some(weighsAttempts));

/** Whether a step follows every failure that comes to the catch in whose body `entry` stands. */
const isUnconditional = (place: Place, entry: Place): boolean => {
  const levels = outwards(place);
  return levels
    .slice(0, levels.indexOf(entry) + 1)
    .every(({ step, body, index }) => step.kind !== 'branch' && failureFlow.of(body.slice(0, index)).may.size === 0);
};

function republishing(consumer: Consumer): EndlessRetry[] {
  return sendsIn(consumer.cycle).flatMap((send) => {
    const { place, inCatch, topic } = send;
    if (!inCatch || !isRepublished(consumer, send) || !isUnconditional(place, inCatch)) return [];
    return { by: 'republishing', topic, site: place.step.effect.call.site, trail: hopsTo(place) };
  });
}

/** A catch of chosen failures, or one beside others that take some away, waits out an outage on purpose. */
function redeliveries({ cycle }: Consumer): EndlessRetry[] {
  return placesOf(cycle, 'signal').flatMap((place) => {
    const entry = isRedelivery(place.step) ? outwards(place).find(handlerOf) : undefined;
    const [handler, around] = [entry && handlerOf(entry), entry?.parent?.step];
    if (!entry || !handler || around?.kind !== 'try' || !isBroad(handler) || !isUnconditional(place, entry)) return [];
    if (around.catches.some((other) => other !== handler && !isForControl(other))) return [];
    const { name, site } = place.step.call;
    const skips = name.startsWith('seekTo') || /\+\s*1/.test(textOf(writtenCall(site)?.argsSite ?? site));
    const mayFail = failuresOf(around.body).length > 0 || failureFlow.of(around.body).may.has('throw');
    return skips || !mayFail ? [] : { by: 'redelivery', call: name, site, trail: hopsTo(place) };
  });
}

/** Whether a catch of everything lets only chosen failures reach the client, to be retried for ever on purpose. */
export const choosesFailures = ({ cycle }: Consumer): boolean =>
  placesOf(cycle, 'try').some(
    (place) =>
      preludeOf(place).every((step) => failuresOf([step]).length === 0) &&
      failuresOf(sequelOf(place).steps).length === 0 &&
      place.step.catches.some((handler) => isBroad(handler) && !alwaysThrows(handler)),
  );

export function endlessRetriesIn(consumer: Consumer): EndlessRetry[] {
  const acrossDeliveries = [...republishing(consumer), ...redeliveries(consumer)];
  return [
    ...endlessLoopsIn(consumer),
    ...(acrossDeliveries.length > 0 && countsAttempts(consumer.run) ? [] : acrossDeliveries),
  ];
}
