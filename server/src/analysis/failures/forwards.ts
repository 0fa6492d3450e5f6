import { isErrorName, isForwardName, isReportName, speaksOfForwarding } from '../../catalog/failures';
import type { StepOf } from '../../program/steps';
import type { Consumer } from '../../clients/consumer';
import { marksOf } from '../../program/marks';
import { hopsTo, outwards } from '../../program/threads/placed';
import { writtenCall } from '../../program/values';
import { type Site, textOf } from '../../text/source';
import { handOffsOf } from '../commits/hand-offs';
import type { Hop } from '../cost';
import { successFlow } from '../flow';
import { redelivers } from './catches';
import { movesOn } from './moving-on';
import { type Place, placesOf, sequelOf } from './places';
import { callbackOnlyReports } from './reports';
import { isIgnored } from './results';
import { type Send, sendsIn } from './sends';
import { workIn } from './work';

/** A record passed on to be handled later, by a send that nothing waits for. */
export interface Unconfirmed extends Send {
  /** The call whose future is dropped: the send, or an asynchronous function round it. */
  dropped: Site;
  spawn: Place<StepOf<'spawn'>>;
  trail: Hop[];
}

export const isRepublished = ({ topics }: Consumer, { topic, toSource, inCatch }: Send): boolean =>
  inCatch !== undefined && (toSource || (topic !== undefined && topics.includes(topic)));

/** It is made on the answer of a queue that was offered the record. */
const followsRefusal = (place: Place): boolean =>
  outwards(place).some(
    ({ step, body, index }) =>
      step.kind === 'branch' &&
      body.slice(Math.max(0, index - 2), index).some((each) => each.kind === 'signal' && each.call.name === 'offer'),
  );

/** A call on the way from the catch says so, as `sendToDlq(record)` does. */
function isNamedOnTheWay({ place, inCatch }: Send): boolean {
  const levels = outwards(place);
  return levels
    .slice(0, inCatch ? levels.indexOf(inCatch) + 1 : 0)
    .some(({ step }) => step.kind === 'call' && speaksOfForwarding(textOf(step.site).replace(/"[^"]* [^"]*"/g, '')));
}

/** Its topic, or a call on the way to it, is named as a place for failed records. */
export const isNamedForward = (send: Send): boolean =>
  isForwardName(send.hint) || (!isReportName(send.hint) && isNamedOnTheWay(send));

function isForward(consumer: Consumer, send: Send): boolean {
  const { hint, inCatch, place } = send;
  const { args } = place.step.effect.call;
  const carriesRecord = marksOf(args).record === true;
  if (isRepublished(consumer, send) || (inCatch && isNamedForward(send))) return true;
  if (send.passesRecord && !isReportName(hint) && (inCatch || followsRefusal(place))) return true;
  return inCatch ? isForwardName(hint) || (carriesRecord && isErrorName(hint)) : isForwardName(hint) && carriesRecord;
}

/** A callback given to the send itself may store its failure, or commit. */
function hasCallbackThatActs({ run }: Consumer, { place }: Send): boolean {
  const { entry, call } = place.step.effect;
  const position = entry.reportsTo ?? (entry.library === 'KafkaProducer' ? 1 : call.name === 'Produce' ? 2 : Infinity);
  const callback = writtenCall(call.site)?.args[position];
  return callback !== undefined && callback.kind !== 'literal' && !callbackOnlyReports(run, callback);
}

function unconfirmed(consumer: Consumer, send: Send): Unconfirmed | undefined {
  const { run, offsets } = consumer;
  const spawns = outwards(send.place).filter((place): place is Place<StepOf<'spawn'>> => place.step.kind === 'spawn');
  const [spawn, outermost] = [spawns[0], spawns.at(-1)];
  // Where the record's other work is handed off with it, that is the fault.
  if (!spawn || !outermost || workIn(outermost.step.body).some(({ dependency }) => dependency !== 'kafka'))
    return undefined;
  const aroundCatch = send.inCatch ? outwards(send.inCatch).slice(outermost === spawn ? 1 : 0) : [];
  if (aroundCatch.includes(outermost)) return undefined;
  if (handOffsOf(consumer).some(({ moment }) => moment.step === outermost.step)) return undefined;
  const { site } = spawn.step.by;
  const byClient = offsets.awaitsResult === true || consumer.language.eventLoop;
  const settled = send.place.step.effect.entry.queuesFirst === true;
  if (hasCallbackThatActs(consumer, send) || !isIgnored(run, spawn, { site, settled, byClient })) return undefined;
  const { steps, goesOn } = sequelOf(outermost);
  const holdsBack = !goesOn || redelivers(steps) || successFlow.of(steps).may.has('throw');
  return !holdsBack && movesOn(consumer, outermost, steps)
    ? { ...send, dropped: site, spawn, trail: hopsTo(spawn) }
    : undefined;
}

export function unconfirmedIn(consumer: Consumer): Unconfirmed[] {
  const { cycle, failures } = consumer;
  const forwards = sendsIn(cycle).filter((send) => isForward(consumer, send));
  if (forwards.length === 0 || placesOf(cycle, 'signal').some(({ step }) => step.signal === 'flush')) return [];
  const found = forwards.flatMap((send) => unconfirmed(consumer, send) ?? []);
  return found.length > 0 && (failures.isTransactional?.() || failures.hearsDeliveries?.()) ? [] : found;
}
