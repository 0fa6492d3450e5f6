// What a cycle says of its handler as a whole.
import type { Consumer } from '../clients/consumer';
import type { Latency } from '../config/project-settings';
import { bodiesOf, effectsIn, type Step, stepsIn } from '../program/steps';
import { type Site, siteKey } from '../text/source';

/** A handler's own P99 is sited on its consumer, wherever it is written. */
export const isOfHandler = (consumer: Consumer, { site }: { site: Site }): boolean =>
  siteKey(site) === siteKey(consumer.site);

/** Those of its group, its class and its functions. The longest wins. */
export const handlerLatencies = (consumer: Consumer): Latency[] =>
  stepsIn(consumer.cycle).flatMap((step) =>
    step.kind === 'declared' && isOfHandler(consumer, step) ? step.latency : [],
  );

/** The retry that a proxy puts round a record's handler. An error handler's retries are none: a poll comes between them. */
export function retryOfHandler(consumer: Consumer): (Step & { kind: 'retry' }) | undefined {
  let [steps, isForRecord] = [consumer.cycle, false];
  for (let [only] = steps; only && steps.length === 1; [only] = steps) {
    if (only.kind === 'retry') return isForRecord ? only : undefined;
    const bodies = bodiesOf(only);
    if (!['declared', 'loop', 'branch'].includes(only.kind) || bodies.length !== 1) break;
    isForRecord ||= only.kind === 'loop';
    steps = bodies.flat();
  }
  return undefined;
}

/** Whether each loop over the records that does any work also sends heartbeats. */
export function beatsForEachRecord({ cycle }: Consumer): boolean {
  const loops = stepsIn(cycle).flatMap((step) =>
    step.kind === 'loop' && typeof step.times === 'string' ? [effectsIn(step.body)] : [],
  );
  const busy = loops.filter((effects) => effects.length > 0);
  return busy.length > 0 && busy.every((effects) => effects.some(({ effect }) => effect.entry.kind === 'heartbeat'));
}
