import type { Consumer } from '../../clients/consumer';
import type { Exit } from '../../program/form';
import type { Handler, StepOf } from '../../program/steps';
import { hopsTo, outwards } from '../../program/threads/placed';
import type { Site } from '../../text/source';
import type { Hop } from '../cost';
import { failureFlow, successFlow } from '../flow';
import { alwaysThrows, handlerFor, reactionOf, redelivers } from './catches';
import { droppedIn } from './dropped';
import { isNamedForward } from './forwards';
import { movesOn } from './moving-on';
import { tellsOutcome } from './outcomes';
import { isSpawn, type Place, sequelOf } from './places';
import { type Send, sendsIn } from './sends';
import { headOf, isRetryLoop } from './swallowed';
import { workIn } from './work';

/** A failed record that is passed on, by a send whose own failure is only logged. */
export interface LostForward extends Send {
  /** The head of the catch that takes the send's failure. */
  site: Site;
  trail: Hop[];
}

type Caught = [Place<StepOf<'try'>>, Handler];

/** Where a send's failure ends, unless it is tried again or leaves the cycle. */
function catchOf(consumer: Consumer, { place }: Send): Caught | undefined {
  const [work] = workIn([place.step]);
  const dropped = droppedIn(consumer);
  for (const { step, body, parent } of outwards(place)) {
    const implied = dropped.find((each) => each.step.body[0] === step);
    const around = implied ?? (parent?.step.kind === 'try' && parent.step.body === body ? parent : undefined);
    const handler = work && around?.step.kind === 'try' && handlerFor(work, around.step.catches);
    if (handler && !alwaysThrows(handler)) return [around as Caught[0], handler];
  }
  return undefined;
}

function isLost(consumer: Consumer, send: Send, [place, handler]: Caught): boolean {
  const levels = outwards(place);
  const inCatch = levels.slice(0, levels.findIndex(({ body }) => body === send.inCatch?.body) + 1);
  // A catch further out is there for other failures too.
  if (inCatch.length === 0) return false;
  if (levels.some(({ step }) => isSpawn(step)) || inCatch.some(({ step }) => isRetryLoop(step))) return false;
  if (reactionOf(consumer.run, handler) !== 'logs' || tellsOutcome(consumer, place, handler)) return false;
  // A catch that also stores the record does not rest on the send.
  if (workIn(send.inCatch?.body ?? []).some(({ dependency }) => dependency === 'database')) return false;
  const { may, always } = failureFlow.of(handler.steps);
  const exits: (Exit | undefined)[] = always ? [...may] : [...may, undefined];
  return exits.every((exit) => {
    const { steps, goesOn } = sequelOf(place, exit);
    if (!goesOn || redelivers(steps) || successFlow.of(steps).may.has('throw')) return false;
    return movesOn(consumer, place, [...handler.steps, ...steps]);
  });
}

/** A consumer's forwards share one cause, so the first stands for all. */
export function lostForwardsIn(consumer: Consumer): LostForward[] {
  const found = sendsIn(consumer.cycle).flatMap((send) => {
    const caught = send.inCatch && isNamedForward(send) ? catchOf(consumer, send) : undefined;
    if (!caught || !isLost(consumer, send, caught)) return [];
    return { ...send, site: headOf(caught[1]), trail: hopsTo(caught[0]) };
  });
  return found.length > 0 && consumer.failures.isTransactional?.() ? [] : found.slice(0, 1);
}
