import type { RetryModel } from '../model';

/** Spring Cloud Stream's keys. A binding has some below `STREAM`, and those of its binder below `STREAM_KAFKA`. */

export const STREAM = 'spring.cloud.stream';
export const STREAM_KAFKA = `${STREAM}.kafka`;

/** Below `bindings.NAME`. */
export const BINDING_KEYS = ['destination', 'group'];

/** Below `bindings.NAME.consumer`, with their defaults. */
export const COMMON_CONSUMER_KEYS: Readonly<Record<string, string>> = {
  'max-attempts': '3',
  'back-off-initial-interval': '1000',
  'back-off-max-interval': '10000',
  'back-off-multiplier': '2.0',
  'default-retryable': 'true',
  'batch-mode': 'false',
  concurrency: '1',
};

/** Below `kafka.bindings.NAME.consumer`, with their defaults. */
export const KAFKA_CONSUMER_KEYS: Readonly<Record<string, string | undefined>> = {
  'enable-dlq': 'false',
  'dlq-name': undefined,
  'ack-mode': 'batch',
  'ack-each-record': 'false',
  'auto-commit-offset': 'true',
  'auto-rebalance-enabled': 'true',
  'reset-offsets': 'false',
  'start-offset': 'earliest',
  'idle-between-polls': '0',
  'common-error-handler-bean-name': undefined,
};

/** The client's keys that the binder takes only from a binding, with what it does where none sets them. */
export const BINDINGS_OWN: Readonly<Record<string, string | undefined>> = {
  'group.id': undefined,
  'enable.auto.commit': 'false',
};

export const BINDING_RETRY: RetryModel = {
  attempts: ['max-attempts'],
  delay: ['back-off-initial-interval'],
  multiplier: ['back-off-multiplier'],
  maxDelay: ['back-off-max-interval'],
  defaults: { attempts: 3, delayMs: 1000, multiplier: 2, maxDelayMs: 10_000 },
};

export const KAFKA_BINDER = /^spring-cloud-(stream-binder|starter-stream|starter-bus)-kafka(11)?$/;

/** The Streams binder is none of these: it takes only functions of `KStream`s and tables. */
export const OTHER_BINDER =
  /stream-binder-(?!kafka(-streams|-core|-test.*|11)?$|test)|starter-stream-(?!kafka)|(pubsub|solace)-stream|stream-solace|bus-amqp/;
