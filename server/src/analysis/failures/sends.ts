import { entryOf } from '../../clients/settings';
import { definite } from '../../program/marks';
import { partOf } from '../../program/records/parts';
import type { Step, StepOf } from '../../program/steps';
import { outwards } from '../../program/threads/placed';
import { type Known, type LibraryCall, stringOf, type Value, writtenCall } from '../../program/values';
import { textOf } from '../../text/source';
import { handlerOf, type Place, placesOf } from './places';

/** A record given to a Kafka producer. */
export interface Send {
  place: Place<StepOf<'effect'>>;
  /** Its name, where all of that is known. */
  topic?: string;
  /** What is known of its name, or else the code that gives it. */
  hint: string;
  /** The topic is the one that the record in hand came from. */
  toSource: boolean;
  /** What it sends is the record in hand, or is made straight from it. */
  passesRecord: boolean;
  /** The step of a catch from which it is made. */
  inCatch?: Place;
}

export const isSend = (step: Step): boolean => step.kind === 'effect' && step.effect.entry.sends === true;

interface Topic {
  value: Known;
  code: string;
}

function topicIn(given: Value | undefined, code: string): Topic | undefined {
  const value = given && definite(given);
  if (value?.kind === 'list') return topicIn(value.items[0], code);
  if (value?.kind === 'map') {
    const written = /\btopic\s*:([^,\r\n]*)/.exec(textOf(value.site))?.[1] ?? '';
    return topicIn(entryOf(value, 'topic') ?? entryOf(value, 'topicMessages'), written);
  }
  if (value?.kind !== 'library') return value && { value, code };
  // A `ProducerRecord` takes it first, and a `Message` as a header.
  for (let made = value.madeBy; made; made = made.receiver.madeBy) {
    const [first = '', second = ''] = writtenCall(made.site)?.args.map(textOf) ?? [];
    if (made.name === 'new') return topicIn(made.args[0], first);
    if (made.name === 'setHeader' && /\bTOPIC$/.test(first)) return topicIn(made.args[1], second);
  }
  return { value, code };
}

function topicOf({ name, args, site }: LibraryCall): Topic | undefined {
  const written = writtenCall(site)?.args[0];
  return name === 'sendDefault'
    ? undefined
    : topicIn(args[0], written?.kind === 'name' && args.length === 1 ? '' : written ? textOf(written) : '');
}

const knownPartsOf = (value: Known): string[] =>
  (value.kind === 'text' ? value.parts : [value]).flatMap((part) => stringOf(part) ?? []);

function isRecord(given: Value | undefined): boolean {
  const value = given && definite(given);
  if (value?.kind === 'list') return isRecord(value.items[0]);
  if (value?.kind === 'map') return isRecord(entryOf(value, 'messages') ?? entryOf(value, 'value'));
  // A `ProducerRecord` takes its value last, but for any headers.
  if (value?.kind === 'library') return value.madeBy?.name === 'new' && isRecord(value.madeBy.args.slice(0, 5).at(-1));
  return value?.kind === 'unknown' && value.marks.record === true && !value.marks.lookup && !value.part;
}

export const sendsIn = (cycle: Step[]): Send[] =>
  placesOf(cycle, 'effect')
    .filter(({ step }) => isSend(step))
    .map((place) => {
      const topic = topicOf(place.step.effect.call);
      const name = stringOf(topic?.value);
      return {
        place,
        topic: name,
        hint: name ?? (topic ? [...knownPartsOf(topic.value), topic.code].join(' ') : ''),
        toSource: partOf(topic?.value)?.name === 'topic',
        passesRecord: isRecord(place.step.effect.call.args.at(-1)),
        inCatch: outwards(place).find(handlerOf),
      };
    });
