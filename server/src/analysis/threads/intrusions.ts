import type { Consumer } from '../../clients/consumer';
import type { Intrusion } from '../../clients/facts/flow-facts';
import { actsIn, callIn, place, wayTo } from '../../program/threads/placed';
import { contains, siteKey } from '../../text/source';
import { goesOnAloneIn } from './threads';

/** The calls that a consumer's own cycle has another thread make. */
function inCycle({ cycle, confinement }: Consumer): Intrusion[] {
  if (actsIn(cycle).size === 0) return [];
  return place(cycle, () => true).flatMap((placed): Intrusion[] => {
    const call = placed.beside && callIn(placed.step);
    if (!call || !placed.beside) return [];
    const spawns = wayTo(placed).flatMap(({ step }) => (step.kind === 'spawn' ? step : []));
    const harm = confinement?.harmOf(placed, !spawns.some(goesOnAloneIn(cycle)));
    if (!harm) return [];
    const way = [placed.beside.by.site];
    const thread = placed.beside.after ? 'the thread that completes the future' : 'a worker thread';
    return [{ kind: 'calls', site: call.site, method: call.name, thread, harm, way, remedies: () => [] }];
  });
}

/** Each use of a consumer from a thread that may not use it. */
export function intrusionsOn(consumer: Consumer): Intrusion[] {
  const all = consumer.confinement ? [...inCycle(consumer), ...consumer.confinement.intrusions()] : [];
  // `consumer.pause(consumer.assignment())` is one mistake.
  const isInside = ({ site }: Intrusion): boolean =>
    all.some(({ site: other, kind }) => kind !== 'shares' && contains(other, site) && siteKey(other) !== siteKey(site));
  return all.filter((each) => !isInside(each));
}
