import type { Files } from '../support/check';
import { javaFile, pom } from '../support/projects';

export const PROPERTIES = `static Properties props() {
    Properties props = new Properties();
    props.put("bootstrap.servers", "localhost:9092");
    props.put("group.id", "g");
    return props;
  }`;

/** A class with a `consumer` field, `handle(record)`, and these members. */
export const worker = (members: string, { head = 'public class Worker', imports = [] } = {}): Files => ({
  'pom.xml': pom(),
  ...javaFile(
    `${head} {
  private final KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props());
  volatile boolean running = true;
  volatile boolean busy;

  ${members}

  void handle(ConsumerRecord<String, String> record) {
    System.out.println(record.value());
  }

  ${PROPERTIES}
}`,
    imports,
  ),
});

export const POLL = 'ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));';
export const EACH = 'for (ConsumerRecord<String, String> record : records)';

/** A worker whose loop has this body. */
export const loop = (body: string, members = '', options = {}): Files =>
  worker(
    `${members}

  public void run() throws Exception {
    consumer.subscribe(List.of("t"));
    while (running) {
      ${body}
    }
  }`,
    options,
  );

export const script = (code: string, file = 'src/consumer.ts', more: Files = {}): Files => ({
  'package.json': JSON.stringify({ dependencies: { kafkajs: '*' } }),
  [file]: `import { Kafka } from 'kafkajs';
const kafka = new Kafka({ brokers: ['localhost:9092'] });
${code}
`,
  ...more,
});

export const inCrlfAndTabs = (files: Files): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      text.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)).replaceAll('\n', '\r\n'),
    ]),
  );
