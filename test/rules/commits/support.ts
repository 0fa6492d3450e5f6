import { about, type Files } from '../../support/check';
import { javaFile, pom } from '../../support/projects';

export const { check, expectMarked } = about(
  'auto-commit-loss',
  'commit-before-processing',
  'out-of-order-commit',
  'commit-off-by-one',
  'never-committed',
  'unchecked-async-commit',
  'ack-mode-mismatch',
);

const MEMBERS = `
  private final ExecutorService pool = Executors.newFixedThreadPool(4);

  void handle(Object record) {
    System.out.println(record);
  }`;

const IMPORTS = ['java.util.concurrent.atomic.*', 'org.apache.kafka.common.TopicPartition'];

const MANUAL = { 'enable.auto.commit': 'false' };

/** A poll loop whose body has `records`, `consumer`, `pool`, `tp` and `handle`. */
export const loop = (
  body: string,
  { settings = {}, members = '', before = '', after = '', imports = [], mark = '' } = {},
): Files => ({
  'pom.xml': pom(),
  ...javaFile(
    `public class Worker {
  private final TopicPartition tp = new TopicPartition("t", 0);
  ${members}
${MEMBERS}

  public void run() throws Exception {
    Properties props = new Properties();
    props.put("group.id", "g");
    ${Object.entries(settings)
      .map(([key, value]) => `props.put("${key}", "${value}");`)
      .join(' ')}
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
    ${before || 'consumer.subscribe(List.of("t"));'}
    ${after && 'try {'}
    while (true) {
      ConsumerRecords<String, String> records = consumer.poll(Duration.ofSeconds(1));${mark && ` //! ${mark}`}
      ${body}
    }
    ${after && `} finally {\n${after}\n}`}
  }
}`,
    [...IMPORTS, ...imports],
  ),
});

export const manualLoop: typeof loop = (body, options = {}) =>
  loop(body, { ...options, settings: { ...MANUAL, ...options.settings } });

/** A Boot service with one listener. `config` has lines under `spring.kafka`. */
export const listener = (
  method: string,
  { config = [], members = '', imports = [], boot = '3.5.0', mark = '', element = '' } = {},
): Files => ({
  'pom.xml': pom(boot),
  'src/main/resources/application.properties': ['consumer.group-id=g', ...config]
    .map((line) => `spring.kafka.${line}\n`)
    .join(''),
  ...javaFile(
    `@Component
public class Listener {
  ${members}
${MEMBERS}

  @KafkaListener(topics = "t"${element})${mark && ` //! ${mark}`}
  public ${method}
}`,
    [...IMPORTS, 'org.springframework.kafka.support.Acknowledgment', ...imports],
  ),
});

export const acking: typeof listener = (method, options = {}) =>
  listener(method, { ...options, config: ['listener.ack-mode=manual', ...(options.config ?? [])] });

/** A KafkaJS consumer that is run with these options. `handle` is out of sight, and `save` awaits it. */
export const running = (options: string, { top = '', mark = '', libraries = [] } = {}): Files => ({
  'package.json': JSON.stringify({
    dependencies: Object.fromEntries(['kafkajs', ...libraries].map((name) => [name, '*'])),
  }),
  'src/consumer.ts': `import { Kafka } from 'kafkajs';
${top}
export declare function handle(message: unknown): Promise<void>;
export async function save(message: unknown) {
  await handle(message);
}
export const kafka = new Kafka({ brokers: ['localhost:9092'] });
const consumer = kafka.consumer({ groupId: 'g' });

export async function start() {
  await consumer.run({${mark && ` //! ${mark}`}
    ${options}
  });
}
`,
});

export const eachMessage: typeof running = (body, options) =>
  running(`eachMessage: async ({ topic, partition, message }) => {\n${body}\n},`, options);

export const byHand: typeof running = (body, options) =>
  running(`autoCommit: false, eachMessage: async ({ topic, partition, message }) => {\n${body}\n},`, options);

export const eachBatch: typeof running = (body, options) =>
  running(`eachBatch: async ({ batch, resolveOffset, isRunning, isStale, heartbeat }) => {\n${body}\n},`, options);

/** Rows for `test.each`, in whose sources `//!` stands for a mark of this rule. */
export const rowsOf = (rule: string, cases: Record<string, Files>): [string, Files][] =>
  Object.entries(cases).map(([name, files]) => [
    name,
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path,
        text.replace(/\/\/!(?! (?:[a-z]+-)+[a-z]+)/g, `//! ${rule}\n`),
      ]),
    ),
  ]);
