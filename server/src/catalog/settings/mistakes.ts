/** What people write in place of a consumer's settings. */

/** The names that librdkafka, KafkaJS and the old Scala consumer have for a key of the Java client. */
export const OTHER_NAMES: Readonly<Record<string, string>> = {
  'auto.commit': 'enable.auto.commit',
  'auto.commit.enable': 'enable.auto.commit',
  'auto.commit.enabled': 'enable.auto.commit',
  'fetch.wait.max.ms': 'fetch.max.wait.ms',
  'fetch.message.max.bytes': 'max.partition.fetch.bytes',
  'fetch.max.size': 'fetch.max.bytes',
  'max.poll.size': 'max.poll.records',
};

/** The same for values, by key. */
export const OTHER_VALUES: Readonly<Record<string, Readonly<Record<string, string>> | undefined>> = {
  'auto.offset.reset': { smallest: 'earliest', beginning: 'earliest', largest: 'latest', end: 'latest', error: 'none' },
};

/** Advice for a wrong value that has no right spelling. */
export const MISCONCEPTIONS: readonly { key: string; value: RegExp; advice: string }[] = [
  {
    key: 'group.protocol',
    value: /^(coop|incremental)/i,
    advice: 'For cooperative rebalancing, use consumer, or classic with CooperativeStickyAssignor.',
  },
];

export const SERIALIZATION_PACKAGE = 'org.apache.kafka.common.serialization';

export const KAFKA_DESERIALIZERS = [
  ...['String', 'ByteArray', 'ByteBuffer', 'Bytes', 'Boolean', 'Short', 'Integer', 'Long', 'Float', 'Double'],
  ...['UUID', 'List', 'Void'],
].map((kind) => `${kind}Deserializer`);

/** Other libraries' serializers, each of which has a deserializer of the same name. */
export const LIBRARY_SERIALIZERS =
  /^(org\.springframework\.kafka\.support\.serializer\.(Jackson)?Json|io\.confluent\.kafka\.serializers\.(\w+\.)?Kafka\w+)Serializer$/;

/** Keys that Spring Kafka's deserializers read from the client's properties. */
export const SPRING_DESERIALIZER_KEYS = /^spring\.(json|deserializer)\./;

/** The KafkaJS option that does what a key of the Java client does. */
export const KAFKAJS_COUNTERPARTS: Readonly<Record<string, string | undefined>> = {
  'group.id': 'groupId',
  'session.timeout.ms': 'sessionTimeout',
  'heartbeat.interval.ms': 'heartbeatInterval',
  'enable.auto.commit': 'autoCommit',
  'auto.commit.interval.ms': 'autoCommitInterval',
  'fetch.min.bytes': 'minBytes',
  'fetch.max.bytes': 'maxBytes',
  'fetch.max.wait.ms': 'maxWaitTimeInMs',
  'max.partition.fetch.bytes': 'maxBytesPerPartition',
  'allow.auto.create.topics': 'allowAutoTopicCreation',
  'metadata.max.age.ms': 'metadataMaxAge',
  'client.rack': 'rackId',
};

/** What to do in KafkaJS about a key that has no counterpart there. */
export const KAFKAJS_INSTEAD: Readonly<Record<string, string | undefined>> = {
  'max.poll.interval.ms': 'A handler must finish, or call heartbeat(), within sessionTimeout.',
  'max.poll.records': 'It bounds a batch only in bytes, by maxBytesPerPartition.',
  'auto.offset.reset': 'Pass fromBeginning to subscribe().',
  'isolation.level': 'Use readUncommitted.',
  'partition.assignment.strategy': 'Use partitionAssigners.',
  'group.instance.id': 'It has no static membership.',
  'group.protocol': 'It speaks only the classic protocol.',
};

/** A broker's default `group.min.session.timeout.ms`. */
export const MIN_SESSION_MS = 6000;
