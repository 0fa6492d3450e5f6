import { isOfType } from '../../catalog';
import type { SpringRelease } from '../../catalog/kafka';
import type { FunctionDecl } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { objectOf } from '../../program/objects/typed';
import { type Library, type LibraryCall, type Value, writtenCall } from '../../program/values';
import { textOf } from '../../text/source';
import type { Deserializer, Endless, FailureFacts, Fate } from '../facts/failure-facts';
import { deserializerOf, type Given, type Part, PARTS } from '../jvm-deserializers';
import { annotated } from './annotations';
import { beansOfType } from './beans';
import { endlessBackOff } from './endless-back-off';
import { wrapDeserializer } from './error-handling-deserializer';
import { springSince } from './factories';
import type { Listening } from './listening';

const WRAPPER_SINCE: SpringRelease = { kafka: '2.2', boot: '2.1' };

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

/** An override that calls the method that it replaces, and moves no offset, only adds to it. */
const keepsBehaviour = (fn: FunctionDecl): boolean =>
  !/^(handle|seeksAfter|isAckAfter)/.test(fn.name) ||
  (textOf(fn).includes(`super.${fn.name}(`) && !/\.(seek|stop|commit|pause)|\breturn\b(?! super)/.test(textOf(fn)));

/** Spring's own handler, or that part of a subclass which leaves its behaviour as it is. */
function stockOf(run: Run, handler: Value): Library | undefined {
  const known = objectOf(handler);
  if (known.kind === 'instance' && !known.base) run.quietly(() => known.construct?.());
  const isPlain = known.kind === 'instance' && known.type.methods.every(keepsBehaviour);
  const own = isPlain ? known.base : known;
  return own?.kind === 'library' && !own.opaque && isOfType(own.routes, STOCK_HANDLERS) ? own : undefined;
}

const isStock = ({ run, container: { errorHandler } }: Listening): boolean =>
  errorHandler === 'default' || stockOf(run, errorHandler) !== undefined;

function thrown(listening: Listening): Fate | undefined {
  const { errorHandler, setUp, byBoot } = listening.container;
  if (errorHandler !== 'default' || isHandledElsewhere(listening)) return { kind: 'handled' };
  const remedy = 'with a back-off and a dead-letter topic';
  if (byBoot) {
    const advice = `One DefaultErrorHandler bean, ${remedy}, mends all the listeners on Boot's container factory.`;
    return { kind: 'skipped', advice, cause: `Boot's factory in ${listening.run.application.modules[0]?.folder}` };
  }
  const site = setUp.find(
    ({ name, receiver }) => name === 'new' && isOfType(receiver.routes, [/ContainerFactory$/]),
  )?.site;
  const advice = `Give ${site ? 'this container factory' : 'the container'} an error handler ${remedy}.`;
  return { kind: 'skipped', advice, site };
}

function endless(listening: Listening): Endless | undefined {
  const {
    container: { errorHandler },
    hasRetryTopics,
  } = listening;
  const stock = errorHandler === 'default' || hasRetryTopics ? undefined : stockOf(listening.run, errorHandler);
  return stock && endlessBackOff(listening, stock);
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
  const canWrap = springSince(run, WRAPPER_SINCE);
  return found.map((chosen) => ({
    ...chosen,
    // A batch listener would be given a null for each such record.
    barsRemedies: listening.batch,
    outcome:
      'no error handler gets the record: the container fetches it again at once, for ever, and its partition never moves',
    advice: !canWrap
      ? 'Catch its failure in a deserializer of your own: this version of Spring Kafka has no ErrorHandlingDeserializer.'
      : chosen.as === 'object' && container.properties.entries.has(`${chosen.part}.deserializer`)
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
