import { plural } from '../../budget/format';
import { catchesEverything } from '../../catalog/failures';
import { BINDING_RETRY, STREAM, STREAM_KAFKA } from '../../catalog/settings/cloud-stream';
import { retryPolicy, type RetryPolicy } from '../../program/libraries/callbacks';
import { bodiesOf, mayExit, type Step } from '../../program/steps';
import { constantOf, stringOf } from '../../program/values';
import { simpleName } from '../../text/names';
import { perNode } from '../../text/once';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { rewrite } from '../config/value-faults';
import type { Consumer, Remedy } from '../consumer';
import type { Deserializer, Endless, Fate } from '../facts/failure-facts';
import { deserializerOf, PARTS } from '../jvm-deserializers';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { says } from '../spring/container';
import type { Bound } from './bound';

type SetUp = Omit<Bound, 'cycle'>;

const isTransactional = ({ binding }: SetUp): boolean =>
  (binding.binder('transaction.transaction-id-prefix') ?? binding.kafka('transaction-manager')) !== undefined;

const hasOwnErrorHandler = ({ binding, customizers }: SetUp): boolean =>
  binding.kafka('common-error-handler-bean-name') !== undefined ||
  customizers.some((text) => /ErrorHandler|AfterRollback|WithDlqAndRetry/.test(text));

/** The retries that the binder makes with no poll between them. */
function policyOf(bound: SetUp): RetryPolicy | undefined {
  const { run, binding, batch, customizers } = bound;
  const isReplaced =
    customizers.some((text) => text.includes('retryAndDlqInBinding')) ||
    binding.common('consumer.retry-template-name') !== undefined ||
    textsWith(run, 'StreamRetryTemplate', JVM_EXTENSIONS).length > 0;
  if (batch || bound.isReactive || isReplaced || isTransactional(bound)) return undefined;
  return retryPolicy(BINDING_RETRY, ([name]) => {
    const value = name === undefined ? undefined : binding.common(`consumer.${name}`);
    return value && [value];
  });
}

/** Whether a failure can come out of steps. */
const mayFail: (steps: Step[]) => boolean = perNode((steps: Step[]) =>
  steps.some((step) => {
    if (step.kind === 'spawn') return false;
    if (step.kind === 'try') {
      const takesAll = step.catches.some(({ types }) => catchesEverything(types.map(({ name }) => simpleName(name))));
      return !takesAll || step.catches.some((handler) => mayExit(handler.steps, 'throw'));
    }
    if (step.kind === 'effect') return step.effect.entry.kind !== 'sleep';
    if (step.kind === 'exit') return step.how === 'throw';
    return ['work', 'unresolved', 'declared'].includes(step.kind) || bodiesOf(step).some(mayFail);
  }),
);

/** One record's steps, with all their attempts and delays. */
export function withRetries(bound: SetUp, body: Step[]): Step[] {
  const policy = mayFail(body) ? policyOf(bound) : undefined;
  if (typeof policy !== 'object' || policy.attempts === 1) return body;
  const written = [BINDING_RETRY.attempts, BINDING_RETRY.delay, BINDING_RETRY.maxDelay]
    .flat()
    .map((key) => constantOf(bound.binding.common(`consumer.${key}`)))
    .find((value) => value);
  return [{ kind: 'retry', ...policy, site: written?.site ?? bound.site, body, by: written ? 'settings' : 'default' }];
}

function hasDeadLetters({ binding }: Bound): boolean {
  const enabled = binding.kafka('enable-dlq');
  return enabled !== undefined && says(enabled, 'false') !== true;
}

const isHandledElsewhere = (bound: Bound): boolean =>
  hasOwnErrorHandler(bound) ||
  bound.binding.common('error-handler-definition') !== undefined ||
  textsWith(bound.run, '@ServiceActivator', JVM_EXTENSIONS).some((text) => /error/i.test(text));

function thrown(bound: Bound): Fate | undefined {
  if (bound.isReactive) return undefined;
  if (hasDeadLetters(bound) || isHandledElsewhere(bound) || policyOf(bound) === 'endless') return { kind: 'handled' };
  if (bound.binding.environment.remote) return undefined;
  return { kind: 'skipped', advice: 'Set enable-dlq for its binding.' };
}

function failureOf(bound: Bound): string {
  if (bound.isReactive) return 'the stream ends, unless it recovers';
  const unit = bound.batch ? 'batch' : 'record';
  const policy = policyOf(bound);
  if (policy === 'endless') return 'the record is tried again with no limit';
  // With no retries of the binder's, the container's error handler makes its own.
  const when = policy && policy.attempts > 1 ? plural(policy.attempts, 'attempt') : 'its attempts';
  if (hasDeadLetters(bound)) return `the ${unit} goes to the dead-letter topic after ${when}`;
  return isHandledElsewhere(bound)
    ? `its error handler gets the ${unit}`
    : `the binder skips the ${unit} after ${when}`;
}

/** The binder refuses dead letters with no group, and needs serializers for what a deserializer has decoded. */
function deadLetter(bound: Bound): Remedy | undefined {
  const { binding, properties, batch } = bound;
  const isDecoded = PARTS.some((part) => properties.entries.has(`${part}.deserializer`));
  if (thrown(bound)?.kind !== 'skipped' || !binding.common('group') || isDecoded || batch) return undefined;
  const edits = binding.environment.add(binding.pathOf(STREAM_KAFKA, 'consumer', 'enable-dlq'), 'true');
  return remedyOf('Send failed records to a dead-letter topic', edits)[0];
}

function endless(bound: Bound): Endless | undefined {
  const { binding } = bound;
  const attempts = constantOf(binding.common('consumer.max-attempts'));
  const isNarrowed =
    stringOf(binding.common('consumer.default-retryable')) === 'false' ||
    binding.environment.under(binding.pathOf(STREAM, 'consumer', 'retryable-exceptions').join('.')).size > 0;
  if (!attempts || isNarrowed || policyOf(bound) !== 'endless') return undefined;
  return {
    site: attempts.site,
    why: 'max-attempts is in effect no limit, and no poll comes between the attempts',
    advice: 'Allow a few attempts, and set enable-dlq.',
    remedies: () =>
      remedyOf('Dead-letter it after 3 attempts', hasDeadLetters(bound) ? rewrite(attempts, '3') : undefined),
  };
}

function deserializers(bound: Bound): Deserializer[] {
  const found = PARTS.flatMap((part) => deserializerOf(bound.run, part, bound.properties) ?? []);
  return (hasOwnErrorHandler(bound) ? [] : found).map((chosen) => ({
    ...chosen,
    outcome:
      'no retry or dead letter gets the record: the container fetches it again for ever, and its partition never moves',
    advice: 'Wrap it in an ErrorHandlingDeserializer.',
    remedies: () => [],
  }));
}

export const failureFacts = (bound: Bound): Pick<Consumer, 'failures' | 'failure' | 'deadLetter'> => ({
  failure: failureOf(bound),
  deadLetter: () => deadLetter(bound),
  failures: {
    thrown: () => thrown(bound),
    endless: () => endless(bound),
    deserializers: () => deserializers(bound),
    isTransactional: () => isTransactional(bound),
  },
});
