import RETRYING_LISTENER from '../../../patterns/retry-tiers/RetryingListener.java?raw';
import { scopeAt } from '../../program/interpreter/modules';
import { insertLinesAbove } from '../../text/edit';
import { atLeast } from '../../workspace/versions';
import type { Remedy } from '../consumer';
import { annotated } from './annotations';
import { canRepublish } from './dead-letter';
import { libraryVersion, springSince } from './factories';
import type { Listening } from './listening';

const RETRYABLE_TOPIC = 'org.springframework.kafka.annotation.RetryableTopic';

/** Spring Kafka 4 has a back-off annotation of its own, in place of Spring Retry's. */
const BACK_OFF = {
  own: { type: 'org.springframework.kafka.annotation.BackOff', written: 'backOff = @BackOff' },
  springRetry: { type: 'org.springframework.retry.annotation.Backoff', written: 'backoff = @Backoff' },
};

/** Retry topics take the place of the error handler, and work with neither batches nor the container's transactions. */
function suits({ run, environment, container, batch, hasRetryTopics, assigned }: Listening): boolean {
  const isPlain = container.byBoot && container.errorHandler === 'default' && !batch && !hasRetryTopics && !assigned;
  const { workspace } = run.program;
  const inCode = { extensions: ['.java', '.kt'], modules: run.application.modules };
  return (
    isPlain &&
    ['BATCH', 'RECORD'].includes(container.ackMode ?? '') &&
    atLeast(libraryVersion(run, 'spring-boot'), '3.2') &&
    !environment.get('spring.kafka.producer.transaction-id-prefix') &&
    !environment.get('spring.kafka.retry.topic.enabled') &&
    canRepublish(run, environment, container) &&
    workspace.mentioning('RetryTopicConfigurationBuilder', inCode).length === 0
  );
}

export function retryTiers(listening: Listening): Remedy[] {
  const { run, site, handlers } = listening;
  const listener = handlers.length === 1 && handlers[0] ? annotated(handlers[0].fn, 'KafkaListener') : undefined;
  const { source } = site;
  const startsLine = source.lineAt(site.start).start + source.indentAt(site.start).length === site.start;
  const isWrittenHere = listener?.source === source && listener.start === site.start && startsLine;
  if (!isWrittenHere || !listener.elements.has('topics') || !suits(listening)) return [];
  const { unit, language } = scopeAt(run, site);
  const backOff = springSince(run, { kafka: '4.0', boot: '4.0' }) ? BACK_OFF.own : BACK_OFF.springRetry;
  const imports = language.writer.addImports(unit, [RETRYABLE_TOPIC, backOff.type]);
  const annotation = /@RetryableTopic.*\)/.exec(RETRYING_LISTENER)?.[0].replace(BACK_OFF.own.written, backOff.written);
  if (!imports || !annotation) return [];
  // Kotlin nests an annotation without its sign, and widens no whole number.
  const written = language.writer.fromJava
    ? annotation.replace('= @', '= ').replace(/multiplier = \d+/, '$&.0')
    : annotation;
  return [
    {
      title: 'Retry failures through retry topics, then a dead-letter topic (retried records lose their order)',
      keepsBehaviour: false,
      edits: [...imports, insertLinesAbove(site, [written])],
    },
  ];
}
