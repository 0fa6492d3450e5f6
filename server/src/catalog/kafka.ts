import type { EffectEntry } from './model';

const CLIENTS = 'org.apache.kafka.clients';

export const JAVA_CONSUMER_TYPES = [`${CLIENTS}.consumer.KafkaConsumer`, `${CLIENTS}.consumer.Consumer`];

export const CONSUMER_CONFIG_TYPES = [`${CLIENTS}.consumer.ConsumerConfig`, `${CLIENTS}.CommonClientConfigs`];

export const SPRING_KAFKA = [/^org\.springframework\.kafka\./];

export const ACKNOWLEDGMENT = 'org.springframework.kafka.support.Acknowledgment';

/** What a SmallRye channel gives to a method that acknowledges by itself. */
export const CHANNEL_MESSAGES = [
  'org.eclipse.microprofile.reactive.messaging.Message',
  /^io\.smallrye\.reactive\.messaging\.kafka\.(Incoming)?KafkaRecord(Batch)?$/,
];

export const CONFLUENT_JS = '@confluentinc/kafka-javascript';

/** The packages that have KafkaJS's API. */
export const KAFKAJS_API = ['kafkajs', CONFLUENT_JS];

/** The type that Pollwise gives to the functions in a KafkaJS handler's argument. */
export const KAFKAJS_PAYLOAD = 'kafkajs payload';

export const CONSUMER_CALLS: readonly EffectEntry[] = [
  { kind: 'poll', library: 'consumer', types: JAVA_CONSUMER_TYPES, methods: ['poll'] },
  { kind: 'commit', library: 'consumer', types: JAVA_CONSUMER_TYPES, methods: ['commitSync', 'commitAsync'] },
  { kind: 'commit', library: 'Acknowledgment', types: [ACKNOWLEDGMENT], methods: ['acknowledge'] },
  { kind: 'commit', library: 'Message', types: CHANNEL_MESSAGES, methods: ['ack'] },
  {
    kind: 'commit',
    library: 'consumer',
    types: KAFKAJS_API,
    via: ['consumer', 'Consumer'],
    methods: ['commitOffsets'],
  },
  { kind: 'heartbeat', library: 'payload', types: [KAFKAJS_PAYLOAD], methods: ['heartbeat'] },
];

export interface Limits {
  since: string;
  batch?: { key: string; default: number };
  deadline: { key: string; default: number };
}

/** What bounds a poll in kafka-clients, newest first. Before 0.10.1 only `poll` itself sent heartbeats. */
export const JAVA_LIMITS: readonly Limits[] = [
  {
    since: '0.10.1',
    batch: { key: 'max.poll.records', default: 500 },
    deadline: { key: 'max.poll.interval.ms', default: 300_000 },
  },
  { since: '0', deadline: { key: 'session.timeout.ms', default: 30_000 } },
];

export const KAFKAJS_DEFAULTS = { sessionTimeout: 30_000, heartbeatInterval: 3000, maxBytesPerPartition: 1_048_576 };

/** The broker's default `group.max.session.timeout.ms`. */
export const MAX_SESSION_MS = 1_800_000;

/** The defaults of Spring's `ExponentialBackOff`. */
export const EXPONENTIAL_BACK_OFF = { initialMs: 2000, multiplier: 1.5, maxMs: 30_000 };

/** A release of Spring Kafka, and the first Boot to bring it. */
export interface SpringRelease {
  kafka: string;
  boot: string;
}

/** Earlier, the default error handler logged a failure and moved on. */
export const DEFAULT_RETRIES_SINCE: SpringRelease = { kafka: '2.5', boot: '2.3' };

/** The releases that keep polling during the delay between a batch's attempts. */
export const BATCH_RETRIES_POLL: readonly { since: SpringRelease; until?: SpringRelease }[] = [
  { since: { kafka: '3.2.9', boot: '3.3.12' }, until: { kafka: '3.3', boot: '3.4' } },
  { since: { kafka: '3.3.6', boot: '3.4.6' } },
];

export const BOOTSTRAP_SERVERS = 'bootstrap.servers';
/** What `KafkaProperties.bootstrapServers` starts as. */
export const BOOT_DEFAULT_SERVERS = 'localhost:9092';
