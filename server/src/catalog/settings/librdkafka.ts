import { byName, spec } from './model';

const [int, flag, text] = [spec('int'), spec('boolean', { pattern: /^[01tf]$/i }), spec('string')];
const choice = spec('enum', { ignoresCase: true });

/** Properties whose values are not checked. A consumer takes a producer's too, with a warning. */
const OTHERS = `
  builtin.features client.id metadata.broker.list message.copy.max.bytes max.in.flight.requests.per.connection
  max.in.flight metadata.recovery.strategy metadata.recovery.rebootstrap.trigger.ms
  topic.metadata.refresh.interval.ms metadata.max.age.ms topic.metadata.refresh.fast.interval.ms
  topic.metadata.refresh.fast.cnt topic.metadata.refresh.sparse topic.metadata.propagation.max.ms topic.blacklist
  debug socket.timeout.ms socket.blocking.max.ms socket.send.buffer.bytes socket.receive.buffer.bytes
  socket.keepalive.enable socket.nagle.disable socket.max.fails broker.address.ttl broker.address.family
  socket.connection.setup.timeout.ms connections.max.idle.ms reconnect.backoff.jitter.ms reconnect.backoff.ms
  reconnect.backoff.max.ms statistics.interval.ms enabled_events error_cb throttle_cb stats_cb log_cb log_level
  log.queue log.thread.name enable.random.seed log.connection.close background_event_cb socket_cb connect_cb
  closesocket_cb open_cb resolve_cb opaque default_topic_conf internal.termination.signal api.version.request
  api.version.request.timeout.ms api.version.fallback.ms broker.version.fallback allow.auto.create.topics
  ssl.cipher.suites ssl.curves.list ssl.sigalgs.list ssl.key.location ssl.key.password ssl.key.pem ssl_key
  ssl.certificate.location ssl.certificate.pem ssl_certificate ssl.ca.location https.ca.location https.ca.pem
  ssl.ca.pem ssl_ca ssl.ca.certificate.stores ssl.crl.location ssl.keystore.location ssl.keystore.password
  ssl.providers ssl.engine.location ssl.engine.id ssl_engine_callback_data enable.ssl.certificate.verification
  ssl.endpoint.identification.algorithm ssl.certificate.verify_cb sasl.mechanisms sasl.mechanism
  sasl.kerberos.service.name sasl.kerberos.principal sasl.kerberos.kinit.cmd sasl.kerberos.keytab
  sasl.kerberos.min.time.before.relogin sasl.username sasl.password enable.sasl.oauthbearer.unsecure.jwt
  oauthbearer_token_refresh_cb plugin.library.paths interceptors group.remote.assignor coordinator.query.interval.ms
  queued.min.messages queued.max.messages.kbytes fetch.queue.backoff.ms fetch.message.max.bytes
  fetch.error.backoff.ms offset.store.method consume_cb rebalance_cb offset_commit_cb check.crcs client.rack
  share.acknowledgement.mode transactional.id transaction.timeout.ms enable.idempotence enable.gapless.guarantee
  queue.buffering.max.messages queue.buffering.max.kbytes queue.buffering.max.ms linger.ms message.send.max.retries
  retries retry.backoff.ms retry.backoff.max.ms queue.buffering.backpressure.threshold compression.codec
  compression.type batch.num.messages batch.size delivery.report.only.error dr_cb dr_msg_cb
  sticky.partitioning.linger.ms client.dns.lookup enable.metrics.push request.required.acks acks request.timeout.ms
  message.timeout.ms delivery.timeout.ms queuing.strategy produce.offset.report partitioner partitioner_cb
  msg_order_cmp compression.level auto.commit.enable offset.store.path offset.store.sync.interval.ms
  consume.callback.max.messages`;

/** The properties of librdkafka 2.15. */
export const RDKAFKA_SETTINGS = byName([
  text('group.id'),
  text('group.instance.id'),
  text('bootstrap.servers'),
  int('max.poll.interval.ms', 300_000, { min: 1, max: 86_400_000 }),
  int('session.timeout.ms', 45_000, { min: 1, max: 3_600_000, earlier: [{ before: '1.7', default: 10_000 }] }),
  int('heartbeat.interval.ms', 3000, { min: 1, max: 3_600_000 }),
  int('auto.commit.interval.ms', 5000, { min: 0, max: 86_400_000 }),
  int('fetch.wait.max.ms', 500, { min: 0, max: 300_000 }),
  int('fetch.min.bytes', 1, { min: 0 }),
  int('fetch.max.bytes', 52_428_800, { min: 0, max: 2_147_483_135 }),
  int('max.partition.fetch.bytes', 1_048_576, { min: 1, max: 1_000_000_000 }),
  int('message.max.bytes', 1_000_000, { min: 1000, max: 1_000_000_000 }),
  int('receive.message.max.bytes', 100_000_000, { min: 1000 }),
  int('max.poll.records', 500, { min: 1, since: '2.15' }),
  flag('enable.auto.commit', true),
  flag('enable.auto.offset.store', true),
  flag('enable.partition.eof', false),
  choice('auto.offset.reset', 'latest', {
    values: ['earliest', 'latest', 'error'],
    pattern: /^(smallest|beginning|largest|end)$/i,
  }),
  choice('isolation.level', 'read_committed', { values: ['read_committed', 'read_uncommitted'] }),
  choice('security.protocol', 'plaintext', { values: ['plaintext', 'ssl', 'sasl_plaintext', 'sasl_ssl'] }),
  choice('group.protocol', 'classic', { values: ['classic', 'consumer'] }),
  text('group.protocol.type', 'consumer'),
  text('partition.assignment.strategy', 'range,roundrobin'),
  ...OTHERS.trim()
    .split(/\s+/)
    .map((name) => text(name)),
]);

/** Families that grow with each release, and the prefix under which a topic's properties may be given. */
export const RDKAFKA_FAMILIES = /^(sasl\.oauthbearer|topic)\./;

export const RDKAFKA_ASSIGNORS = {
  eager: ['range', 'roundrobin'],
  cooperative: 'cooperative-sticky',
  cooperativeSince: '1.6',
};

/** What the broker decides under the consumer protocol. */
export const RDKAFKA_CLASSIC_ONLY = [
  'session.timeout.ms',
  'heartbeat.interval.ms',
  'partition.assignment.strategy',
  'group.protocol.type',
];

/** The Java client's keys that go by another name here. */
export const RDKAFKA_COUNTERPARTS: readonly [string, string][] = [['fetch.max.wait.ms', 'fetch.wait.max.ms']];
