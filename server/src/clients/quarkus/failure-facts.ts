import { constantOf } from '../../program/values';
import { rewrite } from '../config/value-faults';
import type { Consumer, Remedy } from '../consumer';
import type { Deserializer, Fate, Poisoning } from '../facts/failure-facts';
import { deserializerOf, PARTS } from '../jvm-deserializers';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { annotated } from '../spring/annotations';
import { acknowledgmentOf } from './commit-facts';
import { attributeOf, type Subscriber } from './subscriber';

const STRATEGY = 'failure-strategy';
const DEAD_LETTERS = 'dead-letter-queue';

const STOPS = 'the channel stops until a restart, which gets the same record';

const FAILURES = new Map([
  ['fail', STOPS],
  ['ignore', 'failure-strategy ignore logs that and commits the record'],
  [DEAD_LETTERS, 'the record goes to the dead-letter topic'],
  ['delayed-retry-topic', 'the record goes to the retry topic'],
]);

/** The connector works out a dead letter's serializers from the names of the deserializers. */
function deadLetter(subscriber: Subscriber): Remedy | undefined {
  const { attributes, fn } = subscriber;
  const set = constantOf(entryOf(attributes, STRATEGY));
  const takesText = /^(String|\[\])$/.test(fn.params[0]?.type?.name ?? '');
  const edits = takesText
    ? (attributes.configure?.(STRATEGY, DEAD_LETTERS) ?? (set && rewrite(set, DEAD_LETTERS)))
    : undefined;
  return remedyOf('Send failed records to a dead-letter topic', edits)[0];
}

function deserializers(subscriber: Subscriber): Deserializer[] {
  const { run, properties, attributes } = subscriber;
  if (attributeOf(subscriber, 'fail-on-deserialization-failure').value !== 'true') return [];
  return PARTS.filter((part) => !attributes.entries.has(`${part}-deserialization-failure-handler`))
    .flatMap((part) => deserializerOf(run, part, properties) ?? [])
    .map((chosen) => ({
      ...chosen,
      outcome: STOPS,
      advice: `Give the channel a ${chosen.part}-deserialization-failure-handler.`,
      remedies: () => [],
    }));
}

export function failureFacts(subscriber: Subscriber): Pick<Consumer, 'failures' | 'failure' | 'deadLetter'> {
  const { fn } = subscriber;
  const { value: strategy, assumed } = attributeOf(subscriber, STRATEGY);
  // Only then does the channel turn an exception into a refusal, which its strategy gets.
  const isRefused = acknowledgmentOf(fn) === 'POST_PROCESSING' && !annotated(fn, 'Fallback');
  const thrown = (): Fate | undefined => {
    if (!isRefused || strategy === undefined) return undefined;
    if (strategy === 'ignore') return { kind: 'skipped', advice: `Set ${STRATEGY} to ${DEAD_LETTERS}.` };
    return { kind: strategy === 'fail' ? 'raised' : 'handled' };
  };
  const unparsed = (): Poisoning => ({
    outcome: STOPS,
    advice: `Catch it, or set ${STRATEGY} to ${DEAD_LETTERS}.`,
    remedies: () => [deadLetter(subscriber) ?? []].flat(),
  });
  return {
    failure: (isRefused ? FAILURES.get(strategy ?? '') : undefined) ?? 'the record is not acknowledged',
    deadLetter: () => (thrown()?.kind === 'skipped' ? deadLetter(subscriber) : undefined),
    failures: {
      thrown,
      deserializers: () => deserializers(subscriber),
      unparsed: isRefused && strategy === 'fail' && !assumed ? unparsed : undefined,
    },
  };
}
