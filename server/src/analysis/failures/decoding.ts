import { isDecodingException } from '../../catalog/failures';
import type { Consumer } from '../../clients/consumer';
import type { Deserializer, Poisoning } from '../../clients/facts/failure-facts';
import type { Run } from '../../program/interpreter/run';
import { marksOf } from '../../program/marks';
import type { Handler, Step } from '../../program/steps';
import type { LibraryCall } from '../../program/values';
import { type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';
import { failureFlow } from '../flow';
import { isBroad, reactionOf, typesOf } from './catches';
import { holding, isSpawn, isWithin, outwards, type Place, placesOf, preludeOf, type StepOf, trailTo } from './places';

/** Where a record that cannot be decoded throws, with nothing to get the consumer past it. */
export interface Poison extends Poisoning {
  /** The deserializer or parser. */
  name: string;
  site: Site;
  chosenAt?: Site;
  barsRemedies?: boolean;
  trail: Hop[];
}

const isFromRecord = ({ args, receiver, site }: LibraryCall): boolean =>
  args.slice(0, 1).every((arg) => arg.kind !== 'instance' && arg.kind !== 'map') &&
  marksOf(args.length > 0 ? args.slice(0, 1) : [receiver]).record === true &&
  marksOf(args).lookup === undefined &&
  !/stringify|writeValueAs|toJson|headers/i.test(textOf(site));

/** Later parsers see only what has passed the first. */
const firstParseIn = (steps: Step[]): Place<StepOf<'signal'>> | undefined =>
  placesOf(steps, 'signal').find(({ step }) => step.signal === 'decode' && isFromRecord(step.call));

function alwaysRethrows(run: Run, handler: Handler): boolean {
  const { always, may } = failureFlow.of(handler.steps);
  return always && may.size === 1 && may.has('throw') && reactionOf(run, handler) !== 'redelivers';
}

/** Whether a parser's failure comes out of all the steps around it. */
function escapes(run: Run, place: Place): boolean {
  if (isWithin(place, isSpawn)) return false;
  return outwards(place).every(({ body, outer }) => {
    if (outer?.step.kind !== 'try') return true;
    if (outer.step.body !== body) return false;
    const handler = outer.step.catches.find((each) => isBroad(each) || typesOf(each).some(isDecodingException));
    return !handler || alwaysRethrows(run, handler);
  });
}

function mayThrow(run: Run, { steps }: Deserializer): boolean {
  const parse = steps && firstParseIn(steps);
  return !steps || (parse !== undefined && escapes(run, parse));
}

const nameOfParser = ({ site, name }: LibraryCall): string =>
  /^(new \w+|\w+\.\w+)\(/.exec(textOf(site).replace(/^this\./, ''))?.[1] ?? name;

function inHandler({ run, cycle, failures, offsets }: Consumer): Poison[] {
  const parse = failures.unparsed && firstParseIn(cycle);
  if (!parse || !escapes(run, parse)) return [];
  // A record that is committed first does not come again.
  if (holding((step) => offsets.commitAt(step) !== undefined)(preludeOf(parse))) return [];
  const { call } = parse.step;
  const poisoning = failures.unparsed?.(call);
  return poisoning ? [{ ...poisoning, name: nameOfParser(call), site: call.site, trail: trailTo(parse) }] : [];
}

export function poisonIn(consumer: Consumer): Poison[] {
  const deserializer = consumer.failures.deserializers().find((each) => mayThrow(consumer.run, each));
  return deserializer ? [{ ...deserializer, trail: [] }] : inHandler(consumer);
}
