import { expect, test } from 'vitest';
import { checkAll } from '../support/check';
import { examplesOf, projectOf } from '.';
import { fenced } from './page';

const POLL = `var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) handle(consumer.poll(Duration.ofSeconds(1)));`;

test.each([
  ['statements', fenced('java', POLL), 'java 500'],
  ['members', fenced('java', `void run(Properties props) {\n${POLL}\n}`), 'java 500'],
  ['a consumer.properties', fenced('properties', 'group.id=billing\nmax.poll.records=7'), 'java 7'],
  ['an application.yml', fenced('yaml', 'spring.kafka.consumer.max-poll-records: 7'), 'spring-kafka 7'],
  ['a bean alone', fenced('java', '@Bean\nString name() {\n  return "";\n}'), 'spring-kafka 500'],
  [
    'a call of run',
    fenced('ts', 'await consumer.run({ eachMessage: ({ message }) => handle(message) });'),
    'kafkajs null',
  ],
])('Pollwise finds the one consumer in a project made from %s', async (_, markdown, expected) => {
  const { consumers } = await checkAll(projectOf(markdown).files);
  const found = consumers.map(
    ({ client, batchSize, groupId, topics }) => `${client} ${batchSize} ${groupId} ${topics}`,
  );
  expect(found).toEqual([`${expected} billing orders`]);
});

test('a mended form keeps the files that it does not show, and unmarked blocks are prose', () => {
  const examples = examplesOf(
    [
      fenced('java faulty', POLL),
      fenced('properties faulty kafka=3.9.1', 'max.poll.records=5m'),
      fenced('properties', 'unmarked=true'),
      fenced('properties mended', 'max.poll.records=5'),
      fenced('yaml faulty name=second', 'a: 1'),
      fenced('yaml mended', 'a: 2'),
    ].join(''),
  );
  expect(examples.map(({ name, mended }) => `${name} ${mended.version}`)).toEqual(['java 3.9.1', 'second 3.5.0']);
  const [{ faulty, mended }] = examples;
  expect(mended.files).toEqual({ ...faulty.files, 'src/main/resources/consumer.properties': 'max.poll.records=5\n' });
});

test("a block's own import or type wins over the usual one of that name", () => {
  const code = 'import java.util.function.Consumer;\nclass Example {\n  record Header(Consumer<Duration> next) {}\n}';
  const source = projectOf(fenced('java', code)).files['src/main/java/app/Example.java'];
  expect(source.match(/^import .*/gm)).toEqual(['import java.time.Duration;', 'import java.util.function.Consumer;']);
});
