import type { Consumer } from '../../clients/consumer';
import type { Company, Intrusion } from '../../clients/facts/flow-facts';
import type { Step } from '../../program/steps';
import { actsIn, callIn, place, type Spawn, wayTo } from '../../program/threads/placed';
import { functionAround } from '../../program/walk';
import { unitOf } from '../../program/written';
import { groupBy } from '../../text/group';
import { overtakes } from '../commits/executors';
import { runsBeside, timelineOf } from '../timeline';
import { goesOnAloneIn } from './threads';

function companyOf(spawns: Spawn[], cycle: Step[]): Company {
  if (spawns.some(goesOnAloneIn(cycle))) return 'poll';
  const joinedLater = timelineOf(cycle)
    .filter(runsBeside)
    .filter(({ step, joinedAt }) => joinedAt && spawns.includes(step));
  return joinedLater.some(({ step }) => !step.after && overtakes(step)) ? 'workers' : 'nothing';
}

/** The calls that a consumer's own cycle has another thread make. */
function inCycle({ cycle, confinement }: Consumer): Intrusion[] {
  if (actsIn(cycle).size === 0) return [];
  return place(cycle, () => true).flatMap((placed): Intrusion[] => {
    const call = placed.beside && callIn(placed.step);
    if (!call || !placed.beside) return [];
    const spawns = wayTo(placed).flatMap(({ step }) => (step.kind === 'spawn' ? step : []));
    const harm = confinement?.harmOf(placed, companyOf(spawns, cycle));
    if (!harm) return [];
    const way = [placed.beside.by.site];
    const thread = placed.beside.after ? 'the thread that completes the future' : 'a worker thread';
    return [{ kind: 'calls', site: call.site, method: call.name, thread, harm, way, remedies: () => [] }];
  });
}

/** Each use of a consumer from a thread that may not use it. */
export function intrusionsOn(consumer: Consumer): Intrusion[] {
  const all = consumer.confinement ? [...inCycle(consumer), ...consumer.confinement.intrusions()] : [];
  // The calls of one function are one mistake: the close if there is one, or else the outermost of the first.
  const byFunction = groupBy(all, (each) =>
    each.kind === 'shares' ? each : functionAround(unitOf(consumer.run, each.site), each.site),
  );
  const rank = ({ kind }: Intrusion): number => Number(kind !== 'closes');
  return [...byFunction.values()].flatMap((calls) =>
    calls.toSorted((a, b) => rank(a) - rank(b) || a.site.start - b.site.start).slice(0, 1),
  );
}
