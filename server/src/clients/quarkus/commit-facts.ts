import { isOfType } from '../../catalog';
import { CHANNEL_MESSAGES } from '../../catalog/kafka';
import { entryAt } from '../../config/config-moves';
import type { FunctionDecl } from '../../program/form';
import type { Step } from '../../program/steps';
import { constantOf } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { type Edit, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { rewrite } from '../config/value-faults';
import type { Setting } from '../consumer';
import type { Advance, Commit, CommitFacts, Duty } from '../facts/commit-facts';
import { AUTO_COMMIT, flagIn } from '../jvm-commits';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { usesOf } from '../spring/ack-edits';
import { RESTARTS } from '../spring/acknowledgments';
import { annotated } from '../spring/annotations';
import { attributeOf, givesStream, type Subscriber, takesMessage, takesStream } from './subscriber';

const ON_RETURN: Advance = { on: 'return', how: 'the channel acknowledges it once the method returns' };

const autoCommitOf = ({ properties }: Subscriber): Setting<boolean> =>
  flagIn(properties, AUTO_COMMIT, false, 'SmallRye');

/** With auto-commit on, the connector leaves commits to the client. */
export function commitStrategyOf(subscriber: Subscriber): Setting<string> {
  const strategy = attributeOf(subscriber, 'commit-strategy');
  const { value, assumed } = autoCommitOf(subscriber);
  if (!strategy.defaultOf) return strategy;
  return {
    ...strategy,
    value: value === undefined ? undefined : value ? 'ignore' : 'throttled',
    assumed: strategy.assumed ?? assumed,
  };
}

/** Nothing where streams make it depend on more than the method. */
export function acknowledgmentOf(fn: FunctionDecl): string | undefined {
  const chosen = annotated(fn, 'Acknowledgment');
  if (chosen) return /\b(MANUAL|NONE|(PRE|POST)_PROCESSING)\b/.exec(textOf(chosen))?.[1];
  if (takesStream(fn) || givesStream(fn)) return undefined;
  return takesMessage(fn) ? 'MANUAL' : 'POST_PROCESSING';
}

/** Whether a method does more with its message than read it. */
function mayAcknowledge(fn: FunctionDecl): boolean {
  const [message] = fn.params;
  if (!message || !fn.body || !takesMessage(fn)) return takesStream(fn) || !fn.body;
  const reads = nodesIn(fn.body).flatMap((node) =>
    node.kind === 'member' && /^(get(?!Ack|Nack)[A-Z]\w*|payload|metadata|key|nack)$/.test(node.name)
      ? [node.object]
      : [],
  );
  return usesOf(fn, message).some((use) => !reads.some((read) => read === use));
}

function dutyOf({ run, fn }: Subscriber, isThrottled: boolean): Duty {
  return {
    because: takesMessage(fn) ? 'the method takes a Message and never calls ack' : 'nothing acknowledges its records',
    otherwise: isThrottled ? `the channel fails once a record has waited too long, and ${RESTARTS}` : RESTARTS,
    advice: takesMessage(fn)
      ? 'Return its ack() once the work is done, or take the payload.'
      : 'Remove @Acknowledgment.',
    mayBeDone: () =>
      mayAcknowledge(fn) ||
      ['IncomingInterceptor', 'Decorator', '@AroundInvoke', 'KafkaClientService'].some((word) =>
        textsWith(run, word, JVM_EXTENSIONS).some((text) => /\back\b|commit/.test(text)),
      ),
    remedies: () => remedyOf('Acknowledge at the end', acknowledgeLast(fn)),
  };
}

/** Where its only way out returns a future that is done already. */
function acknowledgeLast(fn: FunctionDecl): Edit[] | undefined {
  const exits = nodesIn(fn.body ?? [], false).filter((node) => node.kind === 'exit' && node.how === 'return');
  const [last, message] = [fn.body?.at(-1), fn.params[0]];
  const result = exits.length === 1 && last?.kind === 'exit' ? last.value : undefined;
  const isDone = result && /^CompletableFuture\.completed(Future|Stage)\(null\)$/.test(textOf(result));
  const fits = fn.returns?.name === 'CompletionStage' && takesMessage(fn);
  return isDone && fits && message ? [replace(result, `${message.name}.ack()`)] : undefined;
}

function byAutoCommit(subscriber: Subscriber): Advance {
  const set = constantOf(entryOf(subscriber.properties, AUTO_COMMIT));
  // Other channels may share the entry, and a method that acknowledges by itself may never do so.
  const isSafe =
    attributeOf(subscriber, 'commit-strategy').defaultOf && acknowledgmentOf(subscriber.fn) === 'POST_PROCESSING';
  const own = subscriber.properties.configure?.(AUTO_COMMIT, 'false');
  return {
    on: 'delivery',
    how: 'another thread polls ahead of the method, and auto-commit covers all that it has polled',
    advice: `Set ${AUTO_COMMIT} to false, so that only acknowledged records are committed.`,
    remedies: () => remedyOf('Turn auto-commit off', isSafe ? (own ?? (set && rewrite(set, 'false'))) : undefined),
  };
}

const early = (how: string, advice: string): Advance => ({ on: 'delivery', how, advice, remedies: () => [] });

function advanceOf(subscriber: Subscriber, strategy: string | undefined): Advance | undefined {
  const { run, fn } = subscriber;
  const auto = autoCommitOf(subscriber).value;
  if (auto) return byAutoCommit(subscriber);
  if (strategy === 'ignore' && auto === false) {
    const duty: Duty = {
      because: 'commit-strategy is ignore and auto-commit is off',
      otherwise: RESTARTS,
      advice: 'Remove commit-strategy.',
      mayBeDone: () =>
        textsWith(run, 'KafkaClientService', JVM_EXTENSIONS).length +
          textsWith(run, 'KafkaTransactions', JVM_EXTENSIONS).length >
        0,
      remedies: () => [],
    };
    return { on: 'call', duty };
  }
  if (strategy !== 'throttled' && strategy !== 'latest') return undefined;
  const acknowledgment = acknowledgmentOf(fn);
  if (acknowledgment === 'PRE_PROCESSING')
    return early('PRE_PROCESSING acknowledges it before the method runs', 'Use POST_PROCESSING.');
  const ordered = annotated(fn, 'Blocking')?.elements.get('ordered');
  if (strategy === 'latest' && ordered && textOf(ordered) === 'false')
    return early(
      'unordered workers finish later records first, and commit-strategy latest commits past this one',
      'Use the throttled strategy.',
    );
  if (acknowledgment === 'POST_PROCESSING') return ON_RETURN;
  return acknowledgment === undefined ? undefined : { on: 'call', duty: dutyOf(subscriber, strategy === 'throttled') };
}

function acknowledgementAt(step: Step): Commit | undefined {
  const call = step.kind === 'effect' ? step.effect.call : undefined;
  if (call?.name !== 'ack' || !isOfType(call.receiver.routes, CHANNEL_MESSAGES)) return undefined;
  return { call, name: call.name, covers: 'record', offsets: [], wants: 'handled', kind: 'mark' };
}

export function commitFacts(subscriber: Subscriber, isQuarkus: boolean): CommitFacts {
  const { fn, attributes, properties } = subscriber;
  const [strategy, auto] = [commitStrategyOf(subscriber), autoCommitOf(subscriber)];
  const assigned = attributes.entries.has('assign-seek');
  // Quarkus names a group after the application; SmallRye alone makes a new one at each start.
  const keySite = properties.entries.get('group.id')?.writings?.at(-1)?.keySite;
  const isThrowaway = keySite ? /uuid|random/i.test(entryAt(keySite)?.entry.value ?? '') : !isQuarkus;
  return {
    offsets: {
      advance: advanceOf(subscriber, strategy.value),
      settings: auto.value ? [auto] : [strategy],
      assumed: auto.value ? auto.assumed : strategy.assumed,
      commitAt: acknowledgementAt,
      standsAlone: assigned,
      keepsOwnPlace: () => assigned || isThrowaway || properties.entries.has('consumer-rebalance-listener.name'),
      mentionsCommit: () => takesMessage(fn),
      fillsGaps: strategy.value !== 'latest',
    },
  };
}
