import type { Files } from './check';
import { BOUND, CHANNEL, COMMON, CONNECTED, KAFKA, quarkusProject, streamProject } from './frameworks';
import { kotlinFile } from './kotlin';

/** For each rule, a Cloud Stream and a Quarkus project in Kotlin that has its fault. */

const HANGS = 'java.net.URL("http://ledger").openStream()';
const ASSIGNOR = 'partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor';
const POOL = 'val pool = Executors.newFixedThreadPool(4)';
const INSERT = 'jdbc.update("insert into bills (text) values (?)", order)';

const stream = (config: string, body = '', { takes = 'String', more = '' } = {}): Files => ({
  ...streamProject(`${BOUND}\n${config}`, []),
  ...kotlinFile(
    'Billing',
    `@Configuration\nclass Billing(val jdbc: JdbcTemplate, val kafka: KafkaTemplate<String, String>) {\n${POOL}\n@Bean\nfun bill(): (${takes}) -> Unit = { order ->\n${body}\n}\n${more}\n}`,
    ['jdbc.core.JdbcTemplate', 'kafka.core.KafkaTemplate', 'kafka.support.*', 'messaging.Message'].map(
      (name) => `org.springframework.${name}`,
    ),
  ),
});
const client = (setting: string) => stream(`${KAFKA}.consumer.configuration.${setting}`);
const MANUAL = `${KAFKA}.consumer.ack-mode=MANUAL`;
const acking = (config: string, body: string) =>
  stream(config, `val ack = order.headers.get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment::class.java)!!\n${body}`, {
    takes: 'Message<String>',
  });
const withConsumer = (body: string) =>
  stream('', `val consumer = order.headers[KafkaHeaders.CONSUMER] as Consumer<*, *>\n${body}`, {
    takes: 'Message<String>',
  });
const AUDIT = 'spring.cloud.stream.bindings.audit-in-0';

export const STREAM_FAULTS: Record<string, Files> = {
  'poll-budget': stream('', 'Thread.sleep(1000)'),
  'blocking-call': stream('', HANGS),
  'missing-idempotency': stream('', INSERT),
  'auto-commit-loss': stream('', `pool.execute { ${INSERT} }`),
  'commit-before-processing': acking(MANUAL, `ack.acknowledge()\n${INSERT}`),
  'out-of-order-commit': acking(MANUAL, `pool.execute {\n${INSERT}\nack.acknowledge()\n}`),
  'never-committed': stream(MANUAL, INSERT),
  'swallowed-failure': stream('', INSERT),
  'unchecked-forward': stream(
    '',
    `try {\n${INSERT}\n} catch (e: Exception) {\nkafka.send("orders-dlq", order)\nprintln(e)\n}`,
  ),
  'ack-mode-mismatch': acking('', 'ack.acknowledge()'),
  'poison-pill': client('value.deserializer=org.springframework.kafka.support.serializer.JsonDeserializer'),
  'unbounded-retry': stream(`${COMMON}.consumer.max-attempts=2147483647`, INSERT),
  'unbounded-buffer': stream('', `pool.execute { ${INSERT} }`),
  'pause-without-resume': withConsumer('consumer.pause(consumer.assignment())'),
  'consumer-thread-safety': withConsumer('pool.execute { consumer.commitSync() }'),
  'group-conflict': stream(
    `spring.cloud.function.definition=bill;audit\n${AUDIT}.destination=orders\n${AUDIT}.group=billing`,
    INSERT,
    { more: '@Bean\nfun audit(): (String) -> Unit = { println(it) }' },
  ),
  'invalid-config': client('max.poll.interval.ms=5m'),
  'ignored-config': stream(`${KAFKA}.configuration.max.poll.records=10`),
  'heartbeat-ratio': client('heartbeat.interval.ms=30000'),
  'inflated-poll-interval': client('max.poll.interval.ms=3600000'),
  'eager-rebalance': client(ASSIGNOR),
};

const quarkus = (config: string, body = '', { head = '(order: String)', more = '' } = {}): Files => ({
  ...quarkusProject(`${CONNECTED}\n${config}`, []),
  ...kotlinFile(
    'Billing',
    `@ApplicationScoped\nclass Billing(val db: java.sql.Connection, val out: KafkaProducer<String, String>, val channels: ChannelRegistry) {\n${POOL}\n@Incoming("orders")\nfun bill${head} {\n${body}\n}\n${more}\n}`,
    [
      'com.fasterxml.jackson.databind.ObjectMapper',
      'io.smallrye.reactive.messaging.ChannelRegistry',
      'jakarta.enterprise.context.ApplicationScoped',
      'org.apache.kafka.clients.producer.*',
      'org.eclipse.microprofile.reactive.messaging.*',
    ],
  ),
});
const SAVE =
  'val insert = db.prepareStatement("insert into bills (text) values (?)")\ninsert.setString(1, order.toString())\ninsert.executeUpdate()';
const byHand = (config: string, body: string) =>
  quarkus(config, `${body}\nreturn null`, { head: '(order: Message<String>): CompletionStage<Void>?' });

export const QUARKUS_FAULTS: Record<string, Files> = {
  'poll-budget': quarkus('', 'Thread.sleep(70_000)'),
  'blocking-call': quarkus('', HANGS),
  'missing-idempotency': quarkus('', SAVE),
  'auto-commit-loss': quarkus('', `pool.execute {\n${SAVE}\n}`),
  'commit-before-processing': byHand('', 'order.ack()\nbills.save(order.payload)'),
  'out-of-order-commit': byHand(
    `${CHANNEL}.commit-strategy=latest`,
    'pool.execute {\nbills.save(order.payload)\norder.ack()\n}',
  ),
  'never-committed': byHand('', 'println(order.payload)'),
  'swallowed-failure': quarkus(`${CHANNEL}.failure-strategy=ignore`, SAVE),
  'unchecked-forward': quarkus(
    '',
    `try {\n${SAVE}\n} catch (e: Exception) {\nout.send(ProducerRecord("orders-dlq", order))\n}`,
  ),
  'poison-pill': quarkus('', 'ObjectMapper().readTree(order)'),
  'unbounded-retry': quarkus(
    '',
    `while (true) {\ntry {\n${SAVE}\nreturn\n} catch (e: Exception) {\nThread.sleep(100)\n}\n}`,
  ),
  'unbounded-buffer': quarkus('', `pool.execute {\n${SAVE}\n}`),
  'pause-without-resume': quarkus('', 'if (order.isEmpty()) channels.getPausable("orders").pause()'),
  'group-conflict': quarkus('kafka.group.id=billing\nmp.messaging.incoming.audit.topic=orders', SAVE, {
    more: '@Incoming("audit")\nfun audit(order: String) = println(order)',
  }),
  'invalid-config': quarkus(`${CHANNEL}.max.poll.interval.ms=5m`),
  'ignored-config': quarkus(`${CHANNEL}.max-poll-records=10`),
  'heartbeat-ratio': quarkus(`${CHANNEL}.heartbeat.interval.ms=30000`),
  'eager-rebalance': quarkus(`${CHANNEL}.${ASSIGNOR}`),
};
