import { patterns, snippets } from '../../scripts/patterns.mjs';
import { type Project, projectOf } from '../examples';
import { fenced } from '../examples/page';

/** Each snippet in a project that starts it, for Pollwise to check and the proofs to run. */

export const forms = patterns.flatMap(({ forms }) => forms);

/** What an editor inserts when every placeholder is left as it is, and `work` is typed at the last. */
export function expanded(prefix: string, language: string, work?: string): string {
  const { body } = Object.values(snippets()).find((each) => each.prefix === prefix && each.scope === language);
  const unescaped = (text: string) => text.replace(/\\([\\$}])/g, '$1');
  return body
    .join('\n')
    .replace(/\\[\\$]|\$\{(\d+):((?:\\.|[^\\$}])*)\}/g, (escape, stop, text) =>
      stop === '0' && work ? work : unescaped(text ?? escape),
    );
}

const HANDLE = 'proof.Collaborators.handle(record);';

function plain(name: string, start: string, work = HANDLE, schema = ''): Project {
  const prefix = `kafka-${name}`;
  const project = projectOf(fenced('java', start) + (schema && fenced('sql', schema)));
  const { file } = forms.find((form) => form.prefix === prefix && form.language === 'java');
  project.files[`src/main/java/app/${file}`] = `package app;\n\n${expanded(prefix, 'java', work)}`;
  return project;
}

const SPRING_SETTINGS = fenced('properties', 'spring.kafka.consumer.group-id=billing\napp.topic=orders');

const spring = (prefix: string, boot: string): Project =>
  projectOf(fenced(`java boot=${boot}`, expanded(prefix, 'java', HANDLE)) + SPRING_SETTINGS);

function kafkaJs(): Project {
  const project = projectOf(
    fenced(
      'ts',
      `import { consumeWithRetries } from './retries';
await consumer.connect();
await consumeWithRetries(consumer, producer, 'orders', handle);`,
    ),
  );
  project.files['src/retries.ts'] = expanded('kafka-retry-tiers', 'typescript');
  return project;
}

const DEDUP_TABLE = /CREATE TABLE .*/.exec(expanded('kafka-dedup-table', 'java'))[0];

export const projects = {
  pool: plain('worker-pool', 'new PooledConsumer().run(props, "orders");'),
  spill: plain('spill-buffer', 'new SpillingConsumer().run(props, "orders", producer);'),
  retries: plain('retry-tiers', 'new RetryingConsumer().run(props, "orders", producer);'),
  retriesOnBoot3: spring('kafka-spring3-retry-tiers', '3.5.0'),
  retriesOnBoot4: spring('kafka-spring-retry-tiers', '4.1.3'),
  retriesOnKafkaJs: kafkaJs(),
  deserializer: plain(
    'safe-deserializer',
    `var bytes = new KafkaProducer<>(props, new ByteArraySerializer(), new ByteArraySerializer());
new DecodingConsumer<Integer>().run(props, "orders", new IntegerDeserializer(), bytes);`,
    'proof.Collaborators.handle(value);',
  ),
  dedup: plain(
    'dedup-table',
    'new DedupConsumer().run(props, "orders", dataSource);',
    `try (PreparedStatement insert = transaction.prepareStatement("INSERT INTO payments (name) VALUES (?)")) {
  insert.setString(1, record.value());
  insert.executeUpdate();
}
${HANDLE}`,
    `${DEDUP_TABLE};\nCREATE TABLE payments (name TEXT);`,
  ),
  rate: plain(
    'rate-limit',
    'new RateLimitedConsumer().run(props, "orders");',
    `try { ${HANDLE} } catch (IllegalStateException overloaded) { return false; }`,
  ),
  watchdog: plain(
    'watchdog',
    `var watched = new WatchedConsumer();
Runnable probe = () -> System.out.println("live: " + watched.isLive());
Executors.newSingleThreadScheduledExecutor().scheduleWithFixedDelay(probe, 0, 100, TimeUnit.MILLISECONDS);
watched.run(props, "orders", Duration.ofSeconds(4));`,
  ),
  shutdown: plain('clean-shutdown', 'new StoppableConsumer().run(props, "orders");'),
};

/** A plain loop for the refactorings to work on. */
export const loopProject = (settings: string, rest: string) =>
  projectOf(
    fenced(
      'java',
      `${settings}
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
  for (ConsumerRecord<String, String> record : records) {
    handle(record);
  }
  ${rest}
}`,
    ),
  );

export const listenerProject = () => projectOf(SPRING_SETTINGS);
