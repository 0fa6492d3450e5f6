/** The keys of SmallRye Reactive Messaging's Kafka connector, and what Quarkus adds. */

export const KAFKA_CONNECTOR = 'smallrye-kafka';
export const INCOMING = 'mp.messaging.incoming';
export const ALL_CHANNELS = `mp.messaging.connector.${KAFKA_CONNECTOR}`;

export const RECORD_AGE = { key: 'throttled.unprocessed-record-max-age.ms', default: 60_000 };

/** The connector's own keys that bear on commits, failures and flow, with their defaults. */
export const CHANNEL_KEYS: Readonly<Record<string, string | undefined>> = {
  'commit-strategy': 'throttled',
  'failure-strategy': 'fail',
  [RECORD_AGE.key]: String(RECORD_AGE.default),
  'dead-letter-queue.topic': undefined,
  'fail-on-deserialization-failure': 'true',
  'value-deserialization-failure-handler': undefined,
  'key-deserialization-failure-handler': undefined,
  'pause-if-no-requests': 'true',
  'max-queue-size-factor': '2',
  'graceful-shutdown': 'true',
  'poll-timeout': '1000',
  'retry-attempts': '-1',
  'retry-max-wait': '30',
  batch: 'false',
};

/** The rest of its own keys, some of which resemble the client's. */
export const OTHER_CHANNEL_KEYS =
  /^(connector|enabled|topics?|pattern|retry|requests|partitions|concurrency|broadcast|client-id-prefix|kafka-configuration|assign-seek)$|^(health|checkpoint|throttled|dead-letter-queue|delayed-retry-topic)[.-]/;

/** Libraries that bring a connector, which is named at their end. */
export const CONNECTOR_LIBRARY =
  /^(?:quarkus-(?:smallrye-reactive-)?|smallrye-reactive-)messaging-(?!api$|provider$|in-memory$|health$|otel$|kotlin$|kafka-)(.+)$|^quarkus-reactive-messaging-(.+)$/;

/** From this version on, Quarkus runs a method that returns no future on a worker. */
export const WORKERS_BY_DEFAULT_SINCE = '3.10';
export const EXECUTION_MODE = 'quarkus.messaging.blocking.signatures.execution.mode';
