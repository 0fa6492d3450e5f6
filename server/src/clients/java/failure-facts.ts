import { isOfType } from '../../catalog';
import { catchesEverything, isDecodingException } from '../../catalog/failures';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { Catch, Stmt } from '../../program/form';
import { Construction } from '../../program/libraries/construction';
import { writtenCall } from '../../program/values';
import { comparesOrder } from '../../program/comparisons';
import { simpleName } from '../../text/names';
import type { Deserializer, FailureFacts } from '../facts/failure-facts';
import { deserializerOf, PARTS } from '../jvm-deserializers';
import type { Loop } from './loop';
import { catchAround, seekPast } from './skip-undecodable';
import { callsNamed, nodesAround } from '../../program/walk';
import { unitOf } from '../../program/written';

/** Code that names the exception, or moves the position itself, may get past a bad record in ways that are not followed. */
const MAY_SKIP =
  /RecordDeserializationException|SerializationException[^]*\.seek\(|catch\s*\([^)]*\)\s*\{[^}]*\.seek\(/;

/** A poll in no loop, or in one that counts up to an end, is a tool's or a wrapper's, whose caller hears of a failure. */
const isLooped = ({ polling }: Loop): boolean =>
  polling.poll.within.some((step) => {
    const loop = step.kind === 'loop' ? (step.site as Stmt | undefined) : undefined;
    return loop?.kind === 'loop' && !(loop.test && comparesOrder(loop.test));
  });

/** Whether a `poll` that throws is called again, by a `try` inside its loop. */
function pollsAgain({ polling: { poll } }: Loop): boolean {
  const inLoop = poll.within.slice(poll.within.findIndex(({ kind }) => kind === 'loop') + 1);
  const handlers = inLoop.flatMap((step) => (step.kind === 'try' ? step.catches : []));
  return handlers.some(({ types, steps }) => {
    const names = types.map(({ name }) => simpleName(name));
    const leaves = steps.some((step) => step.kind === 'exit' && step.how !== 'continue');
    return (catchesEverything(names) || names.some(isDecodingException)) && !leaves;
  });
}

/** Whether its own file runs the function around it again after any failure. */
function isRestarted({ run, polling: { fn } }: Loop): boolean {
  const unit = unitOf(run, fn);
  return callsNamed(unit, fn.name).some((caller) => {
    const around = nodesAround(unit, caller);
    const loop = around.findIndex(({ kind }) => kind === 'loop');
    const goesOn = ({ types, body }: Catch): boolean =>
      catchesEverything(types.map(({ name }) => simpleName(name))) && body.at(-1)?.kind !== 'exit';
    return loop >= 0 && around.slice(loop).some((node) => node.kind === 'try' && node.catches.some(goesOn));
  });
}

function deserializers(loop: Loop): Deserializer[] {
  const { run, call, client, properties, polling } = loop;
  if (!isLooped(loop)) return [];
  if ([call, polling.fn].some(({ source }) => MAY_SKIP.test(source.text))) return [];
  const { calls } = new Construction(() => false).add(client);
  const made = calls.find(({ name, receiver }) => name === 'new' && isOfType(receiver.routes, JAVA_CONSUMER_TYPES));
  const written = made && writtenCall(made.site);
  // A framework's factory may have been given objects of its own.
  if (written?.kind !== 'new') return [];
  return PARTS.flatMap((part) => {
    const at = part === 'key' ? 1 : 2;
    const chosen = deserializerOf(run, part, properties, { value: made?.args[at], expr: written.args[at] });
    if (!chosen) return [];
    return {
      name: chosen.name,
      steps: chosen.steps,
      site: call,
      chosenAt: chosen.site,
      outcome:
        pollsAgain(loop) || isRestarted(loop)
          ? 'each later poll throws on the same record, so its partition never moves'
          : 'poll throws and the consumer stops, as it will on the same record after each restart',
      advice: 'Catch RecordDeserializationException and seek past the record.',
      remedies: () => seekPast(loop),
    };
  });
}

export const failureFacts = (loop: Loop): FailureFacts => ({
  failures: {
    thrown: () => ({ kind: 'raised' }),
    deserializers: () => deserializers(loop),
    unparsed: isLooped(loop)
      ? (parse) => ({
          outcome: `the exception ends the poll loop, ${isRestarted(loop) ? 'which is started again and may meet the same record' : 'and the consumer stops'}`,
          advice: 'Catch it, and skip or dead-letter the record.',
          remedies: () => catchAround(loop, parse),
        })
      : undefined,
  },
});
