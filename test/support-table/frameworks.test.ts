import {
  bill,
  BOUND,
  CHANNEL,
  COMMON,
  CONNECTED,
  incoming,
  KAFKA,
  quarkus,
  quarkusProject,
  stream,
  streamProject,
} from '../support/frameworks';
import { RUNS_ON } from '../support/reasons';
import { supports } from './row';

const HANGS = 'new URL("http://ledger").openStream();';
const ASSIGNOR = 'partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor';
const IGNORE = { above: '// pollwise-ignore poll-budget: it is quick' };
const NO_OFFSETS = 'its code acknowledges records, and names no offsets.';

{
  const client = (setting: string) => stream(`${KAFKA}.consumer.configuration.${setting}`);
  const INSERT = 'jdbc.update("insert into bills (text) values (?)", order);';
  const HAND_OFF = stream('', `pool.submit(() -> { ${INSERT} });`);
  const MANUAL = `${KAFKA}.consumer.ack-mode=MANUAL`;
  const MESSAGE = { takes: 'Message<String>' };
  const ACK = 'Acknowledgment ack = order.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class);';
  const AUDIT = 'spring.cloud.stream.bindings.audit-in-0';
  supports(
    {
      title: 'Spring Cloud Stream',
      language: 'Java',
      client: 'spring-cloud-stream',
      proved: 'Its precedence, retries, skipping and dead letters are proved on a broker, with version 4.3.0.',
    },
    {
      'poll-budget': stream('', '', { above: '// pollwise: p99=1.85s' }),
      'blocking-call': stream('', HANGS),
      'missing-idempotency': stream('', INSERT),
      'auto-commit-loss': HAND_OFF,
      'commit-before-processing': stream(MANUAL, `${ACK} ack.acknowledge(); ${INSERT}`, MESSAGE),
      'out-of-order-commit': stream(MANUAL, `${ACK} pool.submit(() -> { ${INSERT} ack.acknowledge(); });`, MESSAGE),
      'commit-off-by-one': NO_OFFSETS,
      'never-committed': stream(MANUAL, INSERT),
      'unchecked-async-commit': 'the container commits.',
      'swallowed-failure': stream('', INSERT),
      'unchecked-forward': stream('', `try { ${INSERT} } catch (Exception e) { kafka.send("orders-dlq", order); }`),
      'ack-mode-mismatch': stream('', `${ACK} ack.acknowledge();`, MESSAGE),
      'poison-pill': client('value.deserializer=org.springframework.kafka.support.serializer.JsonDeserializer'),
      'unbounded-retry': stream(`${COMMON}.consumer.max-attempts=2147483647`, INSERT),
      'unbounded-buffer': HAND_OFF,
      'pause-without-resume': stream(
        '',
        'KafkaConsumer<?, ?> consumer = order.getHeaders().get(KafkaHeaders.CONSUMER, KafkaConsumer.class); consumer.pause(consumer.assignment());',
        MESSAGE,
      ),
      'consumer-thread-safety': stream(MANUAL, `${ACK} pool.submit(() -> ack.nack(Duration.ofSeconds(1)));`, MESSAGE),
      ...RUNS_ON,
      'group-conflict': streamProject(
        `${BOUND}\nspring.cloud.function.definition=bill;audit\n${AUDIT}.destination=orders\n${AUDIT}.group=billing`,
        [bill(INSERT), '@Configuration class Audit { @Bean Consumer<String> audit(Log log) { return log::save; } }'],
      ),
      'invalid-config': client('max.poll.interval.ms=5m'),
      'ignored-config': stream(`${KAFKA}.configuration.max.poll.records=10`),
      'heartbeat-ratio': client('heartbeat.interval.ms=30000'),
      'inflated-poll-interval': client('max.poll.interval.ms=3600000'),
      'eager-rebalance': client(ASSIGNOR),
      'unused-ignore': stream('', '', IGNORE),
    },
  );
}

{
  const INSERT =
    'var insert = db.prepareStatement("insert into bills (text) values (?)"); insert.setString(1, order.toString()); insert.executeUpdate();';
  const HAND_OFF = quarkus('', `pool.submit(() -> { ${INSERT} return null; });`);
  const MESSAGE = { takes: 'Message<String>', gives: 'CompletionStage<Void>' };
  const SAVE = 'bills.save(order.getPayload());';
  const APART = 'the connector keeps the client on a thread of its own.';
  supports(
    {
      title: 'Quarkus, SmallRye',
      language: 'Java',
      client: 'quarkus',
      proved:
        'Its deadline, commits and failures are proved on a broker, with SmallRye 4.28.0 on Weld. Quarkus itself is not run.',
    },
    {
      'poll-budget': quarkus('', 'Thread.sleep(70_000);'),
      'blocking-call': quarkus('', HANGS),
      'missing-idempotency': quarkus('', INSERT),
      'auto-commit-loss': HAND_OFF,
      'commit-before-processing': quarkus('', `order.ack(); ${SAVE} return null;`, MESSAGE),
      'out-of-order-commit': quarkus(
        `${CHANNEL}.commit-strategy=latest`,
        `pool.submit(() -> { ${SAVE} order.ack(); }); return null;`,
        MESSAGE,
      ),
      'commit-off-by-one': NO_OFFSETS,
      'never-committed': quarkus('', 'return null;', MESSAGE),
      'unchecked-async-commit': 'the connector commits.',
      'swallowed-failure': quarkus(`${CHANNEL}.failure-strategy=ignore`, INSERT),
      'unchecked-forward': quarkus(
        '',
        `try { ${INSERT} } catch (Exception e) { out.send(new ProducerRecord<>("orders-dlq", order)); }`,
        {
          above: '@Inject KafkaProducer<String, String> out;',
        },
      ),
      'ack-mode-mismatch': 'it has no listener container.',
      'poison-pill': quarkus('', 'new ObjectMapper().readTree(order);'),
      'unbounded-retry': quarkus(
        '',
        `while (true) { try { ${INSERT} return; } catch (Exception e) { Thread.sleep(100); } }`,
      ),
      'unbounded-buffer': HAND_OFF,
      'consumer-thread-safety': APART,
      'pause-without-resume': quarkus('', 'if (busy()) channels.getPausable("orders").pause();', {
        above: '@Inject io.smallrye.reactive.messaging.ChannelRegistry channels;',
      }),
      ...RUNS_ON,
      'group-conflict': quarkusProject(
        `${CONNECTED}\nkafka.group.id=billing\nmp.messaging.incoming.audit.topic=orders`,
        [
          incoming(INSERT),
          '@ApplicationScoped class Audit { @Incoming("audit") void audit(String x) { log.save(x); } }',
        ],
      ),
      'invalid-config': quarkus(`${CHANNEL}.max.poll.interval.ms=5m`),
      'ignored-config': quarkus(`${CHANNEL}.max-poll-records=10`),
      'heartbeat-ratio': quarkus(`${CHANNEL}.heartbeat.interval.ms=30000`),
      'inflated-poll-interval': APART,
      'eager-rebalance': quarkus(`${CHANNEL}.${ASSIGNOR}`),
      'unused-ignore': quarkus('', '', IGNORE),
    },
  );
}
