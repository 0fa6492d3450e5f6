import { FRAMEWORK_MEANINGS } from './frameworks';
import { JAVA_FAMILY_MEANINGS, JAVA_MEANINGS } from './java-meanings';
import type { SettingSpec } from './model';

/** What settings and their values do, in plain text. */

/** Boot's keys that set none of the client's. */
const BOOT_MEANINGS: Readonly<Record<string, string>> = {
  'consumer.properties':
    "The client's own keys, spelled with dots. They are passed on unconverted, and win over Boot's.",
  'consumer.ssl.bundle': 'The name of the SSL bundle that holds the keys and certificates.',
  'listener.type': 'Whether a listener is called with one record, or with all those of a poll.',
  'listener.ack-mode':
    'When the container commits. The manual modes wait for the listener to acknowledge, and refuse enable.auto.commit=true.',
  'listener.ack-count': 'The records between commits, in the ack modes count and count-time.',
  'listener.ack-time': 'The time between commits, in the ack modes time and count-time.',
  'listener.async-acks':
    'Lets records be acknowledged in any order. The consumer pauses until all of a poll are, so one that is missed stalls it.',
  'listener.concurrency':
    'How many consumers each listener runs, each on its own thread. It gives no one of them more time for its poll.',
  'listener.client-id': "The start of each consumer's client.id.",
  'listener.poll-timeout': 'How long a poll waits when there are no records. It does not limit the listener.',
  'listener.idle-between-polls':
    'A rest before each poll. The container shortens it, so that it cannot itself overrun max.poll.interval.ms.',
  'listener.idle-event-interval': 'How long without records before the container publishes an idle event.',
  'listener.idle-partition-event-interval': 'How long without records in one partition before an idle event for it.',
  'listener.monitor-interval':
    'How often the container checks that its consumer still polls. A bare number is seconds.',
  'listener.no-poll-threshold':
    'How many poll timeouts may pass with no poll before the container publishes an event. It stops nothing.',
  'listener.auth-exception-retry-interval':
    'The wait before polling again after the broker refused access. Unless it is set, a refusal stops the container.',
  'listener.auto-startup': 'Whether listeners start with the application.',
  'listener.immediate-stop': 'Whether a stop waits only for the record in hand, and not for the rest of the poll.',
  'listener.missing-topics-fatal': 'Whether a container refuses to start when one of its topics does not exist.',
  'listener.change-consumer-thread-name': "Whether a consumer's thread is named after its listener.",
  'listener.observation-enabled': 'Whether Micrometer observes each record, for traces and timers.',
  'listener.log-container-config': 'Whether each container logs its settings as it starts.',
  'listener.only-log-record-metadata': 'Whether a logged record shows only its topic, partition and offset.',
};

const KAFKAJS_MEANINGS: Readonly<Record<string, string>> = {
  groupId: 'The group whose members share the partitions and the committed offsets.',
  sessionTimeout:
    'How long the broker waits for a heartbeat before it drops the member. KafkaJS has no heartbeat timer, so one message, or one batch in eachBatch, must be handled within it unless the handler awaits heartbeat().',
  rebalanceTimeout: 'How long a rebalance waits for this member to finish its handler and join again.',
  heartbeatInterval:
    'The least time between heartbeats, which are sent after a message or batch and by no timer. It must be below sessionTimeout.',
  maxWaitTimeInMs: 'How long the broker holds a fetch while it has less than minBytes.',
  metadataMaxAge: 'How often the client asks again for topics and leaders when nothing has failed.',
  minBytes: 'How much data the broker gathers before it answers a fetch, for at most maxWaitTimeInMs.',
  maxBytes: 'The most data in one fetch from one broker.',
  maxBytesPerPartition:
    'The most data of one partition in one fetch. It bounds a batch: KafkaJS has no limit in records.',
  maxInFlightRequests: 'The most requests that may await an answer on one connection.',
  allowAutoTopicCreation: 'Whether asking about a missing topic creates it, where the broker allows that too.',
  readUncommitted: 'Whether records of open and aborted transactions are returned.',
  partitionAssigners: 'The assigners that this member offers. The built-in one is round-robin, and eager.',
  rackId: "The client's rack or zone, so that a broker can send it to a replica nearby.",
  retry:
    'How often a failed request or handler is tried again before the consumer crashes, and whether it then restarts.',
  topics: 'The topics to read, each a name or a regular expression.',
  topic: 'One topic to read, as a name or a regular expression.',
  fromBeginning: 'Whether a group with no committed offset starts at the oldest record, and not at the end.',
  eachMessage: 'Called with each message, whose offset is resolved when it has finished. It wins over eachBatch.',
  eachBatch: "Called with one partition's messages from one fetch.",
  autoCommit: 'Whether resolved offsets are committed, at the end of each batch at the latest.',
  autoCommitInterval: 'Also commits within a batch, once this long has passed since the last commit.',
  autoCommitThreshold: 'Also commits within a batch, once this many messages are resolved.',
  eachBatchAutoResolve:
    'Whether all of a batch counts as done when eachBatch returns, even early. Without it the handler must call resolveOffset.',
  partitionsConsumedConcurrently: 'How many partitions are handled at once. Each keeps its order.',
};

/** By setting, then by value in lower case with underscores; for a class, by its simple name. */
const VALUE_MEANINGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'auto.offset.reset': {
    earliest: 'Start at the oldest record that is kept.',
    latest: 'Start at the end, passing over all that is already there.',
    none: 'Throw from poll.',
  },
  'isolation.level': {
    read_committed: 'Leave out aborted transactions, and wait for open ones.',
    read_uncommitted: 'Return every record, those of aborted transactions too.',
  },
  'group.protocol': {
    classic: 'A member assigns partitions, eagerly or cooperatively as its assignors allow.',
    consumer: 'The broker assigns partitions, and only those that move are stopped. Ready for production from 4.0.',
  },
  'partition.assignment.strategy': {
    cooperativestickyassignor: 'Cooperative: only the partitions that move are stopped.',
    rangeassignor: "Eager. Each member gets a run of each topic's partitions.",
    roundrobinassignor: 'Eager. The partitions of all topics are dealt out in turn.',
    stickyassignor: 'Eager, although it gives most partitions back to their owners.',
  },
  'listener.ack-mode': {
    batch: "Commit after all of a poll's records.",
    record: 'Commit after each record. The whole poll must still fit max.poll.interval.ms.',
    time: 'Commit after a poll, once ack-time has passed.',
    count: 'Commit after a poll, once ack-count records are done.',
    count_time: 'Commit after a poll, once ack-count or ack-time is reached.',
    manual: "Commit what the listener acknowledged, after the poll's records.",
    manual_immediate: "Commit as the listener acknowledges: at once on the consumer's thread, and otherwise queued.",
  },
  'commit-strategy': {
    throttled: 'Commit, every few seconds, up to the first record that is not acknowledged.',
    latest: 'Commit each acknowledged offset, even past records that are not done.',
    ignore: "Commit nothing, and leave that to the client's auto-commit.",
    checkpoint: 'Keep offsets in a state store, with the state of the processing.',
  },
  'failure-strategy': {
    fail: 'Stop the channel. A restart gets the same record.',
    ignore: 'Log the failure and commit the record, which is lost.',
    dead_letter_queue: 'Send the record to the dead-letter topic, and commit it.',
    delayed_retry_topic: 'Send the record to a retry topic, and commit it.',
  },
  'listener.type': {
    single: 'Call the listener with each record.',
    batch: 'Call the listener with all the records of a poll.',
  },
};

export function meaningOf({ name, clientKey = name }: SettingSpec): string | undefined {
  const own = JAVA_MEANINGS[clientKey] ?? BOOT_MEANINGS[name] ?? KAFKAJS_MEANINGS[name] ?? FRAMEWORK_MEANINGS[name];
  return own ?? JAVA_FAMILY_MEANINGS.find(([prefix]) => clientKey.startsWith(prefix))?.[1];
}

export function meaningOfValue({ name, clientKey = name }: SettingSpec, value: string): string | undefined {
  const word = value.replace(/.*\./, '').toLowerCase().replaceAll('-', '_');
  return Object.entries(VALUE_MEANINGS[clientKey] ?? {}).find(([known]) => known === word)?.[1];
}

/** What Spring Kafka's containers use where nothing is set, with the kafka-clients of the first release that does. */
export const CONTAINER_DEFAULTS: Readonly<Record<string, { value: string; since?: string }>> = {
  'enable.auto.commit': { value: 'false', since: '2.3' },
  'listener.ack-mode': { value: 'batch' },
  'listener.concurrency': { value: '1' },
  'listener.poll-timeout': { value: '5000', since: '2.0' },
};
