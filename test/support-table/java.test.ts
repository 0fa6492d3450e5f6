import { javaFile, kafkaJsHandler, springListener } from '../support/projects';
import { projectOf } from '../examples';
import { OWN_LOOP, RUNS_ON } from '../support/reasons';
import { fromPages, supports } from './row';

const proved = "The examples on the rules' pages are proved on a broker.";
const NO_CONTAINER = 'it has no listener container.';

const blocks = (...all: [language: string, code: string][]) =>
  projectOf(all.map(([language, code]) => `\`\`\`${language}\n${code}\n\`\`\``).join('\n\n')).files;

const pollLoop = (body: string, before = '') =>
  blocks([
    'java',
    `${before}
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    ${body}
  }
}`,
  ]);

const member = (name: string) =>
  javaFile(`class ${name} {
    void run() {
      Properties props = new Properties();
      props.put("bootstrap.servers", "kafka:9092");
      props.put("group.id", "g");
      KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
      consumer.subscribe(List.of("orders"));
      while (true) for (var record : consumer.poll(Duration.ofSeconds(1))) send${name}(record);
    }
  }`);

supports(
  { title: 'kafka-clients', language: 'Java', client: 'java', proved },
  {
    'poll-budget': pollLoop('Thread.sleep(1000);'),
    'blocking-call': pollLoop('Thread.sleep(10);'),
    'missing-idempotency': pollLoop('new redis.clients.jedis.Jedis().incr("orders");'),
    'unbounded-buffer': pollLoop(
      'pool.submit(() -> handle(record));',
      'ExecutorService pool = Executors.newFixedThreadPool(4);',
    ),
    'group-conflict': { ...member('Ledger'), ...member('Mail') },
    ...fromPages('java'),
    ...OWN_LOOP,
    'ack-mode-mismatch': NO_CONTAINER,
  },
);

const withSettings = (settings: string, files = springListener('ledger.post(record);')) => ({
  ...files,
  'src/main/resources/application.properties': settings,
});

const committing = (commit: string) =>
  withSettings('spring.kafka.listener.ack-mode=manual\nspring.kafka.consumer.max-poll-records=1', {
    ...springListener(''),
    ...javaFile(
      `@Component public class Listener {
        @KafkaListener(topics = "t", groupId = "g")
        public void on(ConsumerRecord<String, String> record, Consumer<?, ?> consumer) {
          ledger.post(record);
          ${commit}
        }
      }`,
      ['org.apache.kafka.common.TopicPartition'],
    ),
  });

supports(
  { title: 'Spring Kafka', language: 'Java', client: 'spring-kafka', proved },
  {
    'commit-off-by-one': committing(
      'consumer.commitSync(Map.of(new TopicPartition("t", 0), new OffsetAndMetadata(record.offset())));',
    ),
    'unchecked-async-commit': committing('consumer.commitAsync();'),
    'heartbeat-ratio': withSettings('spring.kafka.consumer.heartbeat-interval=30s'),
    'inflated-poll-interval': withSettings('spring.kafka.consumer.properties.max.poll.interval.ms=3600000'),
    'eager-rebalance': withSettings(
      'spring.kafka.consumer.properties.partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor',
    ),
    ...fromPages('spring'),
    ...RUNS_ON,
  },
);

supports(
  { title: 'KafkaJS', language: 'TypeScript, JavaScript', client: 'kafkajs', proved },
  {
    'missing-idempotency': kafkaJsHandler(`await new Redis().incr('orders');`, { top: `import Redis from 'ioredis';` }),
    'heartbeat-ratio': {
      'src/consumer.ts': kafkaJsHandler('')['src/consumer.ts'].replace(`groupId: 'g'`, '$&, heartbeatInterval: 20000'),
    },
    ...fromPages('kafkajs'),
    ...RUNS_ON,
    'ack-mode-mismatch': NO_CONTAINER,
    'consumer-thread-safety': 'it runs on one thread.',
    'inflated-poll-interval': 'it has no poll interval.',
    'eager-rebalance': 'it has no cooperative assignor.',
  },
);
