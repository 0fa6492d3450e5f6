import { CONFLUENT_JS } from './kafka';
import { type EffectEntry, ITERATE, type SignalEntry } from './model';

/** librdkafka's wrappers for Node. Confluent's has node-rdkafka's API beside KafkaJS's. */

export const RDKAFKA_PACKAGES = ['node-rdkafka', CONFLUENT_JS];

export const RDKAFKA_STREAMS = ['createReadStream', 'ConsumerStream'];

export const RDKAFKA_CONSUMER = { types: RDKAFKA_PACKAGES, via: ['KafkaConsumer', ...RDKAFKA_STREAMS] };

/** Its `produce` gives nothing to wait for. A `HighLevelProducer` takes a callback instead, and is not checked. */
export const RDKAFKA_PRODUCER = 'rdkafka Producer';
const PRODUCER = { types: RDKAFKA_PACKAGES, via: ['Producer'] };

const POLL = { kind: 'poll', library: 'consumer', gives: 'records' } as const;

export const NODE_KAFKA: readonly EffectEntry[] = [
  { ...POLL, ...RDKAFKA_CONSUMER, methods: ['consume', 'consumeAsync'] },
  // `promisify(consumer.consume.bind(consumer))`
  { ...POLL, types: RDKAFKA_PACKAGES, via: ['consume'], methods: [''] },
  {
    kind: 'poll',
    library: 'stream',
    types: RDKAFKA_PACKAGES,
    via: RDKAFKA_STREAMS,
    methods: [ITERATE],
    gives: 'record',
  },
  {
    kind: 'commit',
    library: 'consumer',
    ...RDKAFKA_CONSUMER,
    methods: /^(commit(Message)?(Sync)?|commitCb|offsetsStore)$/,
  },
  {
    kind: 'remote',
    library: RDKAFKA_PRODUCER,
    ...PRODUCER,
    methods: ['produce'],
    async: true,
    sends: true,
    timeout: { defaultMs: 'bounded' },
  },
];

export const NODE_KAFKA_SIGNALS: readonly SignalEntry<'seek' | 'pause' | 'resume' | 'flush'>[] = [
  ...(['seek', 'pause', 'resume'] as const).map((signal) => ({ signal, ...RDKAFKA_CONSUMER, methods: [signal] })),
  { signal: 'flush', ...PRODUCER, methods: ['flush', 'commitTransaction'] },
];

/** Newest first: from a wrapper's release on, the oldest librdkafka whose settings are the same. */
export const BUNDLED_RDKAFKA: Readonly<Record<string, readonly [since: string, librdkafka?: string][] | undefined>> = {
  'node-rdkafka': [['3.7'], ['2.13', '1.7'], ['0', '1.0']],
  [CONFLUENT_JS]: [['1.10'], ['0', '1.7']],
};

/** The options of Confluent's `kafkaJS` block that stand for a property. */
export const BLOCK_PROPERTIES: Readonly<Record<string, string>> = {
  brokers: 'bootstrap.servers',
  groupId: 'group.id',
  sessionTimeout: 'session.timeout.ms',
  heartbeatInterval: 'heartbeat.interval.ms',
  rebalanceTimeout: 'max.poll.interval.ms',
  autoCommit: 'enable.auto.commit',
  autoCommitInterval: 'auto.commit.interval.ms',
};

/** All that the block takes for a consumer. */
export const BLOCK_OPTIONS = [
  ...Object.keys(BLOCK_PROPERTIES),
  ...['clientId', 'sasl', 'ssl', 'requestTimeout', 'enforceRequestTimeout', 'connectionTimeout', 'retry', 'logLevel'],
  ...['authenticationTimeout', 'socketFactory', 'reauthenticationThreshold', 'logger', 'metadataMaxAge', 'rackId'],
  ...['partitionAssigners', 'partitionAssignors', 'allowAutoTopicCreation', 'maxBytesPerPartition', 'maxWaitTimeInMs'],
  ...['minBytes', 'maxBytes', 'readUncommitted', 'maxInFlightRequests', 'fromBeginning'],
];

export const BLOCK_SESSION_MS = 30_000;

export const CONFLUENT_BATCH = { key: 'js.consumer.max.batch.size', default: 32, settableSince: '1.7' };
