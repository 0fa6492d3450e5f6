import { byName, type Details, type SettingSpec, type SettingType, spec } from './model';

export const BOOT_PREFIX = 'spring.kafka';

const [int, flag, duration] = [spec('int'), spec('boolean'), spec('duration', { unit: 'ms' })];

const consumer = (
  name: string,
  type: SettingType,
  clientKey?: string,
  details?: Partial<SettingSpec>,
): SettingSpec => ({
  ...spec(type)(`consumer.${name}`),
  unit: type === 'duration' ? 'ms' : type === 'size' ? 'bytes' : undefined,
  clientKey,
  ...details,
});

const since = (version: string): Details => ({ since: version });

const STRINGS = { default: 'org.apache.kafka.common.serialization.StringDeserializer' };

/** Spring Boot's keys for consumers and their containers, from 2.0 on, named from below `spring.kafka`. */
export const BOOT_SETTINGS = byName([
  consumer('bootstrap-servers', 'list', 'bootstrap.servers'),
  consumer('group-id', 'string', 'group.id'),
  consumer('client-id', 'string', 'client.id'),
  consumer('key-deserializer', 'class', 'key.deserializer', STRINGS),
  consumer('value-deserializer', 'class', 'value.deserializer', STRINGS),
  consumer('max-poll-records', 'int', 'max.poll.records'),
  consumer('max-poll-interval', 'duration', 'max.poll.interval.ms', since('3.5')),
  consumer('heartbeat-interval', 'duration', 'heartbeat.interval.ms'),
  consumer('enable-auto-commit', 'boolean', 'enable.auto.commit'),
  consumer('auto-commit-interval', 'duration', 'auto.commit.interval.ms'),
  consumer('auto-offset-reset', 'string', 'auto.offset.reset'),
  consumer('fetch-max-wait', 'duration', 'fetch.max.wait.ms'),
  consumer('fetch-min-size', 'size', 'fetch.min.bytes', { earlier: [{ before: '2.1', type: 'int' }] }),
  consumer('isolation-level', 'enum', 'isolation.level', {
    since: '2.2',
    default: 'read-uncommitted',
    values: ['read-committed', 'read-uncommitted'],
  }),
  consumer('properties', 'map'),
  consumer('security.protocol', 'string', 'security.protocol', since('2.3')),
  consumer('ssl.bundle', 'string', undefined, since('3.2')),
  consumer('ssl.protocol', 'string', 'ssl.protocol'),
  consumer('ssl.key-password', 'password', 'ssl.key.password'),
  consumer('ssl.key-store-type', 'string', 'ssl.keystore.type'),
  consumer('ssl.key-store-location', 'string', 'ssl.keystore.location'),
  consumer('ssl.key-store-password', 'password', 'ssl.keystore.password'),
  consumer('ssl.key-store-key', 'password', 'ssl.keystore.key', since('2.6')),
  consumer('ssl.key-store-certificate-chain', 'password', 'ssl.keystore.certificate.chain', since('2.6')),
  consumer('ssl.trust-store-type', 'string', 'ssl.truststore.type'),
  consumer('ssl.trust-store-location', 'string', 'ssl.truststore.location'),
  consumer('ssl.trust-store-password', 'password', 'ssl.truststore.password'),
  consumer('ssl.trust-store-certificates', 'password', 'ssl.truststore.certificates', since('2.6')),

  spec('enum')('listener.type', 'single', { values: ['single', 'batch'] }),
  spec('enum')('listener.ack-mode', 'batch', {
    values: ['record', 'batch', 'time', 'count', 'count-time', 'manual', 'manual-immediate'],
  }),
  int('listener.ack-count'),
  duration('listener.ack-time'),
  flag('listener.async-acks', undefined, since('3.0')),
  int('listener.concurrency', 1),
  spec('string')('listener.client-id'),
  duration('listener.poll-timeout'),
  duration('listener.idle-between-polls', 0, since('2.4')),
  duration('listener.idle-event-interval'),
  duration('listener.idle-partition-event-interval', undefined, since('2.7')),
  // A bare number here is in seconds.
  spec('duration')('listener.monitor-interval'),
  spec('double')('listener.no-poll-threshold'),
  duration('listener.auth-exception-retry-interval', undefined, since('3.5')),
  flag('listener.auto-startup', true, since('3.1')),
  flag('listener.immediate-stop', false, since('2.7')),
  flag('listener.missing-topics-fatal', false, since('2.2')),
  flag('listener.change-consumer-thread-name', undefined, since('3.2')),
  flag('listener.observation-enabled', false, since('3.2')),
  flag('listener.log-container-config'),
  flag('listener.only-log-record-metadata', true, { since: '2.5', until: '3.0' }),
]);

/** The kafka-clients that each line of Boot brings, newest first. */
export const CLIENTS_OF_BOOT: readonly (readonly [boot: string, clients: string])[] = [
  ['4.1', '4.2'],
  ['4.0', '4.1'],
  ['3.5', '3.9'],
  ['3.4', '3.8'],
  ['3.3', '3.7'],
  ['3.2', '3.6'],
  ['3.1', '3.4'],
  ['3.0', '3.3'],
  ['2.7', '3.1'],
  ['2.6', '3.0'],
  ['2.5', '2.7'],
  ['2.4', '2.6'],
  ['2.3', '2.5'],
  ['2.2', '2.3'],
  ['2.1', '2.0'],
  ['2.0', '1.0'],
  ['0', '0.10.1'],
];

/** The same for Spring Kafka without Boot. */
export const CLIENTS_OF_SPRING_KAFKA: typeof CLIENTS_OF_BOOT = [
  ['4.1', '4.2'],
  ['4.0', '4.1'],
  ['3.3', '3.8'],
  ['3.2', '3.7'],
  ['3.1', '3.6'],
  ['3.0', '3.3'],
  ['2.9', '3.2'],
  ['2.8', '3.0'],
  ['2.7', '2.7'],
  ['2.6', '2.6'],
  ['2.5', '2.5'],
  ['2.4', '2.4'],
  ['2.3', '2.3'],
  ['2.2', '2.0'],
  ['2.1', '1.0'],
  ['0', '0.10.1'],
];
