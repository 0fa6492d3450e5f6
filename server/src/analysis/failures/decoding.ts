import { isDecodingException } from '../../catalog/failures';
import type { Consumer } from '../../clients/consumer';
import type { Deserializer, Poisoning } from '../../clients/facts/failure-facts';

import { marksOf } from '../../program/marks';
import type { Handler, Step, StepOf } from '../../program/steps';
import type { LibraryCall } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { hopsTo, outwards } from '../../program/threads/placed';
import { type Site, textOf } from '../../text/source';
import type { Hop } from '../cost';

import { alwaysThrows, clauseOf, isBroad, redelivers, typesOf } from './catches';
import { testsIn } from './retry-loops';
import { catchesAround, holding, isSpawn, isWithin, type Place, placesOf, preludeOf } from './places';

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

const takesUndecodable = (handler: Handler): boolean => isBroad(handler) || typesOf(handler).some(isDecodingException);

/** The catches that pass a parser's failure on, if it comes out of all the steps around it. It may stand in the catch `from`. */
function wayOut(place: Place, from?: Handler): Handler[] | undefined {
  if (isWithin(place, isSpawn)) return undefined;
  const passed = [];
  for (const { body, parent } of outwards(place)) {
    if (parent?.step.kind !== 'try' || body === from?.steps) continue;
    const handler = parent.step.catches.find(takesUndecodable);
    if (parent.step.body !== body || (handler && (!alwaysThrows(handler) || redelivers(handler.steps))))
      return undefined;
    if (handler) passed.push(handler);
  }
  return passed;
}

function throwsAnother(handler: Handler): boolean {
  const clause = clauseOf(handler);
  const last = clause?.body.at(-1);
  return last?.kind !== 'exit' || last.value?.kind !== 'name' || last.value.name !== clause?.name;
}

function mayThrow({ steps }: Deserializer): boolean {
  const parse = steps && firstParseIn(steps);
  return !steps || (parse !== undefined && wayOut(parse) !== undefined);
}

const nameOfParser = ({ site, name }: LibraryCall): string =>
  /^(new \w+|\w+\.\w+)\(/.exec(textOf(site).replace(/^this\.|^new (\w+)\(\)(?=\.)/, '$1'))?.[1] ?? name;

/** The catch of a parser's failure may parse the same record again, as for a dead letter. */
function uncaughtParseIn(cycle: Step[]): [Place<StepOf<'signal'>>, Handler[]] | undefined {
  const first = firstParseIn(cycle);
  if (!first) return undefined;
  const passed = wayOut(first);
  if (passed) return [first, passed];
  const handler = catchesAround(first).find(takesUndecodable);
  const again = placesOf(cycle, 'signal').find(
    (place) =>
      place.step.signal === 'decode' &&
      isFromRecord(place.step.call) &&
      nameOfParser(place.step.call) === nameOfParser(first.step.call) &&
      outwards(place).some(({ body }) => body === handler?.steps),
  );
  // A catch that tests which failure it has may keep this one from the second parser.
  const clause = handler && clauseOf(handler);
  const sorts =
    !clause ||
    testsIn(clause.body).some((test) =>
      nodesIn([test]).some((node) => node.kind === 'name' && node.name === clause.name),
    );
  const passedAgain = again && !sorts && wayOut(again, handler);
  return passedAgain ? [again, passedAgain] : undefined;
}

function inHandler({ cycle, failures, offsets }: Consumer): Poison[] {
  const [parse, passed] = (failures.unparsed && uncaughtParseIn(cycle)) ?? [];
  if (!parse || !passed) return [];
  // A record that is committed first does not come again.
  if (holding((step) => offsets.commitAt(step) !== undefined)(preludeOf(parse))) return [];
  const { call } = parse.step;
  const poisoning = failures.unparsed?.(call, passed.some(throwsAnother));
  return poisoning ? [{ ...poisoning, name: nameOfParser(call), site: call.site, trail: hopsTo(parse) }] : [];
}

export function poisonIn(consumer: Consumer): Poison[] {
  const deserializer = consumer.failures.deserializers().find(mayThrow);
  return deserializer ? [{ ...deserializer, trail: [] }] : inHandler(consumer);
}
