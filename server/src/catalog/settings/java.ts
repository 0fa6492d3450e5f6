import { JAVA_SECURITY_SETTINGS } from './java-security';
import { byName, spec } from './model';

const [int, long, flag, text, list, type] = [
  spec('int'),
  spec('long'),
  spec('boolean'),
  spec('string'),
  spec('list'),
  spec('class'),
];

export const ASSIGNOR_PACKAGE = 'org.apache.kafka.clients.consumer';
export const EAGER_ASSIGNORS = ['RangeAssignor', 'RoundRobinAssignor', 'StickyAssignor'];
export const COOPERATIVE_ASSIGNOR = { name: 'CooperativeStickyAssignor', since: '2.4' };

const RANGE = `${ASSIGNOR_PACKAGE}.RangeAssignor`;
const LOOKUPS = ['use_all_dns_ips', 'resolve_canonical_bootstrap_servers_only'];
const natural = { min: 0 };

/** The keys of kafka-clients' `ConsumerConfig`, from 2.0 on. */
export const JAVA_SETTINGS = byName([
  list('bootstrap.servers'),
  text('group.id'),
  type('key.deserializer'),
  type('value.deserializer'),
  int('max.poll.records', 500, { min: 1 }),
  int('max.poll.interval.ms', 300_000, { min: 1 }),
  int('session.timeout.ms', 45_000, { earlier: [{ before: '3.0', default: 10_000 }] }),
  int('heartbeat.interval.ms', 3000),
  flag('enable.auto.commit', true),
  int('auto.commit.interval.ms', 5000, natural),
  text('auto.offset.reset', 'latest', {
    values: ['latest', 'earliest', 'none'],
    pattern: /^by_duration:\+?[Pp][-+\d.,DHMSTdhmst]+$/,
    earlier: [{ before: '4.0', pattern: undefined }],
  }),
  text('isolation.level', 'read_uncommitted', { values: ['read_committed', 'read_uncommitted'] }),
  list('partition.assignment.strategy', `${RANGE},${ASSIGNOR_PACKAGE}.${COOPERATIVE_ASSIGNOR.name}`, {
    earlier: [{ before: '3.0', default: RANGE }],
  }),
  text('group.instance.id', undefined, { since: '2.3' }),
  text('group.protocol', 'classic', { since: '3.7', values: ['classic', 'consumer'], ignoresCase: true }),
  text('group.remote.assignor', undefined, { since: '3.7' }),
  text('share.acknowledgement.mode', 'implicit', { since: '4.1', values: ['implicit', 'explicit'] }),
  text('share.acquire.mode', 'BATCH_OPTIMIZED', {
    since: '4.2',
    values: ['batch_optimized', 'record_limit'],
    ignoresCase: true,
  }),

  int('fetch.min.bytes', 1, natural),
  int('fetch.max.bytes', 52_428_800, natural),
  int('fetch.max.wait.ms', 500, natural),
  int('max.partition.fetch.bytes', 1_048_576, natural),
  flag('check.crcs', true),
  flag('exclude.internal.topics', true),
  flag('allow.auto.create.topics', true, { since: '2.3' }),
  list('interceptor.classes'),
  list('config.providers'),

  text('client.id'),
  text('client.rack', undefined, { since: '2.3' }),
  text('client.dns.lookup', 'use_all_dns_ips', {
    since: '2.1',
    values: LOOKUPS,
    earlier: [
      { before: '2.6', default: 'default', values: ['default', ...LOOKUPS] },
      { before: '3.0', values: ['default', ...LOOKUPS] },
    ],
  }),
  int('request.timeout.ms', 30_000, natural),
  int('default.api.timeout.ms', 60_000, natural),
  long('bootstrap.resolve.timeout.ms', 0, { since: '4.4', min: 0 }),
  long('connections.max.idle.ms', 540_000),
  long('reconnect.backoff.ms', 50, natural),
  long('reconnect.backoff.max.ms', 1000, natural),
  long('retry.backoff.ms', 100, natural),
  long('retry.backoff.max.ms', 1000, { since: '3.7', min: 0 }),
  long('socket.connection.setup.timeout.ms', 10_000, { since: '2.7' }),
  long('socket.connection.setup.timeout.max.ms', 30_000, {
    since: '2.7',
    earlier: [{ before: '2.8', default: 127_000 }],
  }),
  int('send.buffer.bytes', 131_072, { min: -1 }),
  int('receive.buffer.bytes', 65_536, { min: -1 }),
  long('metadata.max.age.ms', 300_000, natural),
  flag('metadata.cluster.check.enable', true, { since: '4.4' }),
  long('metadata.recovery.rebootstrap.trigger.ms', 300_000, { since: '4.0', min: 0 }),
  text('metadata.recovery.strategy', 'rebootstrap', {
    since: '3.8',
    values: ['rebootstrap', 'none'],
    ignoresCase: true,
    earlier: [{ before: '4.0', default: 'none' }],
  }),

  list('metric.reporters', 'org.apache.kafka.common.metrics.JmxReporter', {
    earlier: [{ before: '4.0', default: undefined }],
  }),
  int('metrics.num.samples', 2, { min: 1 }),
  long('metrics.sample.window.ms', 30_000, natural),
  text('metrics.recording.level', 'INFO', {
    values: ['INFO', 'DEBUG', 'TRACE'],
    earlier: [{ before: '2.7', values: ['INFO', 'DEBUG'] }],
  }),
  flag('enable.metrics.push', true, { since: '3.7' }),
  flag('auto.include.jmx.reporter', true, { since: '3.4', until: '4.0' }),
  ...JAVA_SECURITY_SETTINGS,
]);

/** The constants of `ConsumerConfig` that do not spell their key. */
export const IRREGULAR_CONSTANTS: ReadonlyMap<string, string> = new Map([
  ['KEY_DESERIALIZER_CLASS_CONFIG', 'key.deserializer'],
  ['VALUE_DESERIALIZER_CLASS_CONFIG', 'value.deserializer'],
  ['METADATA_MAX_AGE_CONFIG', 'metadata.max.age.ms'],
  ['METRIC_REPORTER_CLASSES_CONFIG', 'metric.reporters'],
  ['RECEIVE_BUFFER_CONFIG', 'receive.buffer.bytes'],
  ['SEND_BUFFER_CONFIG', 'send.buffer.bytes'],
]);
