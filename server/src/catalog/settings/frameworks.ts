import { BINDING_KEYS, COMMON_CONSUMER_KEYS, KAFKA_CONSUMER_KEYS } from './cloud-stream';
import { byName, type SettingSpec, spec } from './model';
import { CHANNEL_KEYS, KAFKA_CONNECTOR, RECORD_AGE } from './smallrye';

/** Spring Cloud Stream's and SmallRye's own keys, as an editor describes them. */

export const FRAMEWORK_MEANINGS: Readonly<Record<string, string>> = {
  destination: 'The topics to read, joined by commas. By default, the name of the binding.',
  group: 'The group whose members share the partitions. With none, each start has a new group, and reads from the end.',
  'max-attempts':
    'How often a record is tried, with no poll between the attempts, so that all of them count against max.poll.interval.ms.',
  'back-off-initial-interval': 'The delay before the second attempt, on the poll thread.',
  'back-off-max-interval': 'The longest delay between two attempts.',
  'back-off-multiplier': 'How much longer each delay is than the one before.',
  'default-retryable': 'Whether an exception that retryable-exceptions does not list is tried again.',
  'batch-mode': "Whether the function gets a whole poll as a list. The binder's retries are then off.",
  concurrency: 'How many consumers one instance runs. Each has its own polls and deadline.',
  'enable-dlq':
    'Whether a record goes to a dead-letter topic after its last attempt, and is not skipped. It needs a group.',
  'dlq-name': 'The dead-letter topic. By default, error.DESTINATION.GROUP.',
  'ack-mode': 'When offsets are committed. Only the manual modes give a message its Acknowledgment header.',
  'ack-each-record': 'Whether each record is committed by itself. ack-mode has replaced it.',
  'auto-commit-offset': 'Whether the binder commits for the function. ack-mode has replaced it.',
  'auto-rebalance-enabled':
    'Whether the group assigns partitions. Without it each instance takes its own, by its index.',
  'reset-offsets': 'Whether every start goes back to start-offset, whatever was committed.',
  'start-offset': 'Where a group with no committed offset starts. With no group, the default is latest.',
  'idle-between-polls': 'A pause before each poll, which is cut short to fit max.poll.interval.ms.',
  'common-error-handler-bean-name': "The error handler that gets a record once the binder's attempts are spent.",

  connector: 'What feeds the channel.',
  topic: 'The topic to read. By default, the name of the channel.',
  'commit-strategy': 'How acknowledged records become commits. With auto-commit on, the default is ignore.',
  'failure-strategy': 'What becomes of a record that is refused, or whose method throws.',
  [RECORD_AGE.key]:
    'How long a record may go unacknowledged under the throttled strategy before the channel fails. 0 sets no limit.',
  'dead-letter-queue.topic': 'The dead-letter topic. By default, dead-letter-topic-CHANNEL.',
  'fail-on-deserialization-failure':
    'Whether a record that cannot be decoded, and has no handler, stops the channel. Otherwise it is passed on as null.',
  'value-deserialization-failure-handler': 'The bean that decides about a value that cannot be decoded.',
  'key-deserialization-failure-handler': 'The bean that decides about a key that cannot be decoded.',
  'pause-if-no-requests': 'Whether the consumer pauses while its queue is full. Without that the queue has no bound.',
  'max-queue-size-factor': 'The queue is full at this many times max.poll.records.',
  'graceful-shutdown': 'Whether a stop waits for the records in hand.',
  'poll-timeout': 'How long one poll waits for records.',
  'retry-attempts': 'How often the connection to a broker is tried again; -1 sets no limit. It retries no record.',
  'retry-max-wait': 'The longest delay, in seconds, between two tries of the connection.',
  batch: 'Whether the method gets a whole poll at once, which must then fit the age of one record.',
};

const VALUES: Readonly<Record<string, readonly string[]>> = {
  'ack-mode': ['batch', 'record', 'time', 'count', 'count_time', 'manual', 'manual_immediate'],
  'start-offset': ['earliest', 'latest'],
  connector: [KAFKA_CONNECTOR],
  'commit-strategy': ['throttled', 'latest', 'ignore', 'checkpoint'],
  'failure-strategy': ['fail', 'ignore', 'dead-letter-queue', 'delayed-retry-topic'],
};

const MILLISECONDS = /-interval$|^(idle-between-polls|poll-timeout)$/;

const specsOf = (defaults: Readonly<Record<string, string | undefined>>): ReadonlyMap<string, SettingSpec> =>
  byName(
    Object.entries(defaults).map(([name, fallback]) =>
      spec(/^(true|false)$/.test(fallback ?? '') ? 'boolean' : 'string')(name, fallback, {
        values: VALUES[name],
        ...(MILLISECONDS.test(name) && { unit: 'ms' }),
      }),
    ),
  );

export const FRAMEWORK_SETTINGS = {
  binding: specsOf(Object.fromEntries(BINDING_KEYS.map((name) => [name, undefined]))),
  consumer: specsOf(COMMON_CONSUMER_KEYS),
  kafkaConsumer: specsOf(KAFKA_CONSUMER_KEYS),
  channel: specsOf({ connector: undefined, topic: undefined, ...CHANNEL_KEYS }),
};
