import { isOfType } from '../../catalog';
import { definite } from '../../program/marks';
import { type LibraryCall, writtenCall } from '../../program/values';
import type { Deserializer, Endless, FailureFacts, Fate } from '../facts/failure-facts';
import { deserializerOf, type Given, type Part, PARTS } from '../jvm-deserializers';
import { annotated } from './annotations';
import { beansOfType } from './beans';
import { endlessBackOff } from './endless-back-off';
import { wrapDeserializer } from './error-handling-deserializer';
import type { Listening } from './listening';

const STOCK_HANDLERS = [
  /^org\.springframework\.kafka\.listener\.(Default|SeekToCurrent(Batch)?|RecoveringBatch)ErrorHandler$/,
];

/** Beans that take a listener's failures, beside the one that the container's own description has. */
const OTHER_HANDLERS = [
  'RetryTopicConfiguration',
  'ErrorHandler',
  'SeekToCurrentErrorHandler',
  'BatchErrorHandler',
  'AfterRollbackProcessor',
  'DefaultAfterRollbackProcessor',
];

function isHandledElsewhere({ run, environment, handlers, container, hasRetryTopics }: Listening): boolean {
  const annotations = handlers
    .flatMap(({ fn }) => [fn, fn.owner ?? []].flat())
    .map((on) => annotated(on, 'KafkaListener'));
  return (
    hasRetryTopics === true ||
    container.setUp.some(({ name }) =>
      /^set(RetryTemplate|RecoveryCallback|AfterRollbackProcessor|AdviceChain)$/.test(name),
    ) ||
    annotations.some((annotation) => annotation?.elements.has('errorHandler')) ||
    environment.get('spring.kafka.retry.topic.enabled') !== undefined ||
    beansOfType(run, ...(container.byBoot ? OTHER_HANDLERS : OTHER_HANDLERS.slice(0, 1))).length > 0
  );
}

function isStock({ container: { errorHandler } }: Listening): boolean {
  const known = errorHandler === 'default' ? undefined : definite(errorHandler);
  return !known || (known.kind === 'library' && !known.opaque && isOfType(known.routes, STOCK_HANDLERS));
}

function thrown(listening: Listening): Fate | undefined {
  const { errorHandler } = listening.container;
  if (errorHandler !== 'default' || isHandledElsewhere(listening)) return { kind: 'handled' };
  return { kind: 'skipped', advice: 'Give the container an error handler with a back-off and a dead-letter topic.' };
}

function endless(listening: Listening): Endless | undefined {
  const {
    container: { errorHandler },
    hasRetryTopics,
  } = listening;
  return errorHandler === 'default' || hasRetryTopics || !isStock(listening)
    ? undefined
    : endlessBackOff(listening, errorHandler);
}

/** A factory takes deserializers by a setter, or after its properties in its constructor. */
function givenTo(calls: readonly LibraryCall[], part: Part): Given | undefined {
  const setter = calls.find(({ name }) => new RegExp(`^set${part}Deserializer(Supplier)?$`, 'i').test(name));
  const call = setter ?? calls.find(({ name }) => name === 'new');
  const at = setter ? 0 : part === 'key' ? 1 : 2;
  return call && { value: call.args[at], expr: writtenCall(call.site)?.args[at] };
}

/** An error handler of the project's own may seek past such a record; Spring's cannot. */
function deserializers(listening: Listening): Deserializer[] {
  const { run, container } = listening;
  const found = PARTS.flatMap(
    (part) => deserializerOf(run, part, container.properties, givenTo(container.consumerFactory, part)) ?? [],
  );
  if (found.length === 0 || !isStock(listening)) return [];
  if (container.byBoot && beansOfType(run, 'ErrorHandler', 'ContainerAwareErrorHandler').length > 0) return [];
  return found.map((chosen) => ({
    ...chosen,
    // A batch listener would be given a null for each such record.
    barsRemedies: listening.batch,
    outcome:
      'no error handler gets the record: the container fetches it again at once, for ever, and its partition never moves',
    advice:
      chosen.as === 'object' && container.properties.entries.has(`${chosen.part}.deserializer`)
        ? `This object wins over ${chosen.part}.deserializer, so wrap it in an ErrorHandlingDeserializer here.`
        : 'Wrap it in an ErrorHandlingDeserializer.',
    remedies: () => wrapDeserializer(listening, chosen),
  }));
}

function isTransactional({ run, environment }: Listening): boolean {
  const inCode = { extensions: ['.java', '.kt'], modules: run.application.modules };
  return (
    environment.get('spring.kafka.producer.transaction-id-prefix') !== undefined ||
    ['KafkaTransactionManager', 'setTransactionIdPrefix', 'TRANSACTIONAL_ID_CONFIG'].some(
      (word) => run.program.workspace.mentioning(word, inCode).length > 0,
    )
  );
}

export const failureFacts = (listening: Listening): FailureFacts => ({
  failures: {
    thrown: () => thrown(listening),
    endless: () => endless(listening),
    deserializers: () => deserializers(listening),
    isTransactional: () => isTransactional(listening),
  },
});
