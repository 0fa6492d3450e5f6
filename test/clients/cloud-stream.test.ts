import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applied, diff } from '../fixes/apply';
import { about, checkAll, consumersOf, expectMarks, type Files } from '../support/check';
import { bill, BINDER, BOUND, COMMON, KAFKA, linesOf, stream, streamProject } from '../support/frameworks';

const USUAL = ['spring-cloud-stream billing 500 300000'];
const UPDATE = 'jdbc.update("update orders set paid = true where id = ?", order);';
const DLQ = `${KAFKA}.consumer.enable-dlq=true`;
const MANUAL = `${KAFKA}.consumer.ack-mode=MANUAL`;
const ACK = 'Acknowledgment ack = order.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class);';
const SLEEP = 'java.util.concurrent.locks.LockSupport.parkNanos(1_000_000_000L);';

const marked = async (files: Files) => expectMarks(files, await checkAll(files));

/** Applies the first fix of the first finding, which must leave none. */
async function mended(files: Files) {
  const fixed = applied(files, (await checkAll(files)).findings[0].fixes()[0]);
  expect((await checkAll(fixed)).findings.map(({ message }) => message)).toEqual([]);
  return diff(files, fixed);
}

describe('finds', () => {
  test.each([
    ['a method reference', '@Configuration class A { @Bean Consumer<String> bill(Work work) { return work::run; } }'],
    [
      'a function',
      '@Configuration class A { @Bean Function<String, String> bill(Work work) { return x -> work.run(x); } }',
    ],
    [
      'a named bean',
      '@Configuration class A { @Bean("bill") Consumer<String> other(Work work) { return work::run; } }',
    ],
    [
      'an anonymous class',
      '@Configuration class A { @Bean Consumer<String> bill(Work work) { return new Consumer<>() { public void accept(String x) { work.run(x); } }; } }',
    ],
    [
      'a component',
      '@Component class Bill implements Consumer<String> { @Autowired Work work; void other(String x) {} public void accept(String x) { work.run(x); } }',
    ],
  ])('%s, and follows it', async (_, code) => {
    const files = streamProject(BOUND, [code, `@Service class Work { String run(String x) { ${SLEEP} return x; } }`]);
    expect(await consumersOf(files)).toEqual(USUAL);
    expect((await checkAll(files)).findings).toMatchObject([{ rule: 'poll-budget', severity: 'error' }]);
  });

  test('a composition, under its own binding', async () => {
    const config =
      'spring.cloud.function.definition=other;parse|bill\nspring.cloud.stream.bindings.parsebill-in-0.group=billing';
    const parse = '@Configuration class A { @Bean Function<String, String> parse() { return x -> x.trim(); } }';
    const { consumers, findings } = await checkAll(streamProject(config, [parse, bill(SLEEP)]));
    expect(consumers).toMatchObject([{ groupId: 'billing', topics: ['parsebill-in-0'] }]);
    expect(findings).toMatchObject([{ rule: 'poll-budget' }]);
  });

  test.each([
    [
      'a renamed binding',
      'spring.cloud.function.definition=bill\nspring.cloud.stream.function.bindings.bill-in-0=in\nspring.cloud.stream.bindings.in.group=billing',
    ],
    ['the only function, with no definition', `${COMMON}.group=billing`],
    ['a default group', 'spring.cloud.function.definition=bill\nspring.cloud.stream.default.group=billing'],
  ])('%s', async (_, config) => expect(await consumersOf(streamProject(config, [bill()]))).toEqual(USUAL));

  test('a @StreamListener', async () => {
    const code = `@Component class A { @StreamListener(Sink.INPUT) void on(String x) { ${SLEEP} } }`;
    const { consumers, findings } = await checkAll(
      streamProject('spring.cloud.stream.bindings.input.group=billing', [code]),
    );
    expect([consumers, findings]).toMatchObject([[{ groupId: 'billing' }], [{ rule: 'poll-budget' }]]);
  });

  test.each([
    ['spring.cloud.stream.default-binder=kafka', USUAL],
    [`${COMMON}.binder=main\nspring.cloud.stream.binders.main.type=kafka`, USUAL],
    [
      'spring.cloud.stream.default-binder=rabbit\n#---\nspring.config.activate.on-profile=k\nspring.cloud.stream.default-binder=kafka',
      USUAL,
    ],
    [`spring.cloud.stream.default-binder=kafka\n${COMMON}.binder=rabbit`, []],
    ['', []],
  ])('with two binders and %j', async (config, found) =>
    expect(await consumersOf(streamProject(`${BOUND}\n${config}`, [bill()], ['kafka', 'rabbit']))).toEqual(found),
  );

  test.each([
    ['another binder', streamProject(BOUND, [bill(SLEEP)], ['rabbit'])],
    ['no binder', streamProject('', [bill(SLEEP)], [])],
    ['a function that the definition leaves out', stream('spring.cloud.function.definition=other', SLEEP)],
    ['Kafka Streams', stream('', SLEEP, { takes: 'KStream<String, String>' })],
    [
      'two functions and no definition',
      streamProject(`${COMMON}.group=g`, [
        bill(),
        '@Configuration class A { @Bean Supplier<String> s() { return null; } }',
      ]),
    ],
  ])('nothing in %s', async (_, files) => expect(await consumersOf(files)).toEqual([]));
});

test('the most particular of its keys wins', async () => {
  const levels = [
    'spring.kafka.consumer.max-poll-records',
    ...[
      `${BINDER}.configuration`,
      `${BINDER}.consumerProperties`,
      'spring.cloud.stream.kafka.default.consumer.configuration',
      `${KAFKA}.consumer.configuration`,
    ].map((prefix) => `${prefix}.max.poll.records`),
  ].map((key, i) => ({ line: `${key}=${i + 1}`, value: i + 1 }));
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(levels, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), async (set, end) => {
      const { consumers, findings } = await checkAll(stream(set.map(({ line }) => line).join(end)));
      expect([consumers[0].batchSize, findings]).toEqual([Math.max(...set.map(({ value }) => value)), []]);
    }),
    { seed: 7, numRuns: 20 },
  );
});

describe('the budget', () => {
  const p99 = (time: string, mark = '') => ({ above: `// pollwise: p99=${time}`, mark });

  test.each<[string, Files]>([
    ['a slow record', stream('', '', p99('1.85s', 'poll-budget:error'))],
    ['a quick one, with the retries that it has by default', stream('', '', p99('200ms'))],
    ['retries that are asked for', stream(`${COMMON}.consumer.max-attempts=5`, '', p99('200ms', 'poll-budget'))],
    ['delays that add up', stream(`${DLQ}\n${COMMON}.consumer.maxAttempts=40`, UPDATE, { mark: 'poll-budget' })],
    ['delays that fit', stream(`${DLQ}\n${COMMON}.consumer.max-attempts=20`, UPDATE)],
    ['delays that nothing brings about', stream(`${COMMON}.consumer.max-attempts=40`)],
    [
      'a batch, which is not retried in place',
      stream(`${DLQ}\n${COMMON}.consumer.max-attempts=40\n${COMMON}.consumer.batch-mode=true`, UPDATE, {
        takes: 'List<String>',
      }),
    ],
    [
      'a loop over a batch',
      stream(`${COMMON}.consumer.batch-mode=true`, `for (String each : order.getPayload()) ${SLEEP}`, {
        takes: 'Message<List<String>>',
        mark: 'poll-budget:error',
      }),
    ],
    ['partitions that it assigns itself', stream(`${KAFKA}.consumer.auto-rebalance-enabled=false`, SLEEP)],
    ['a reactive function', stream('', SLEEP, { takes: 'Flux<String>' })],
  ])('of %s', (_, files) => marked(files));

  test('is mended at its binding, whose name keeps its spelling', async () => {
    const config = `spring:
  cloud:
    function:
      definition: bill
    stream:
      defaultBinder: kafka
      bindings:
        bill-in-0:
          group: billing`;
    expect(await mended(streamProject(config, [bill('', p99('1.85s'))]))).toMatch(
      /bill-in-0:\n.*consumer:\n.*configuration:\n.*max.poll.records: 81/,
    );
  });
});

describe('commits and failures', () => {
  const takes = 'Message<String>';
  test.each<[string, Files]>([
    ['a skipped record', stream('', UPDATE, { mark: 'swallowed-failure:information' })],
    ['a dead letter', stream(DLQ, UPDATE)],
    ['an error handler', stream(`${COMMON}.error-handler-definition=onError`, UPDATE)],
    [
      'a catch that logs',
      stream(DLQ, `try { ${UPDATE} }\ncatch (Exception e) { e.printStackTrace(); } //! swallowed-failure`),
    ],
    ['a hand-off', stream(DLQ, `pool.submit(() -> { ${UPDATE} }); //! auto-commit-loss unbounded-buffer`)],
    ['no acknowledgement', stream(`${DLQ}\n${MANUAL}`, UPDATE, { takes, mark: 'never-committed' })],
    ['an acknowledgement', stream(`${DLQ}\n${MANUAL}`, `${ACK} ${UPDATE} ack.acknowledge();`, { takes })],
    [
      'an early one',
      stream(`${DLQ}\n${MANUAL}`, `${ACK}\nack.acknowledge(); //! commit-before-processing\n${UPDATE}`, { takes }),
    ],
  ])('%s', (_, files) => marked(files));

  test('a skipped record gets a dead letter', async () =>
    expect(await mended(stream('', UPDATE))).toContain(`+${DLQ}`));

  test('an anonymous binding gets none, which the binder would refuse', async () => {
    const [finding] = (await checkAll(streamProject('spring.cloud.function.definition=bill', [bill(UPDATE)]))).findings;
    expect(finding.fixes().map(({ title }) => title)).toEqual(['Ignore swallowed-failure here, with a reason']);
  });
});

describe('ignored-config', () => {
  const { check } = about('ignored-config', 'invalid-config');
  const BATCH = `${KAFKA}.consumer.configuration.max.poll.records=10`;

  test.each([
    [`${KAFKA}.configuration.max.poll.records=10`, BATCH],
    [`${KAFKA}.consumer.max-poll-records=10`, BATCH],
    [`${KAFKA}.consumer.properties.max.poll.records=10`, BATCH],
    [`${KAFKA}.consumer.configuration.max-poll-records=10`, BATCH],
    [`${COMMON}.consumer.configuration.max.poll.records=10`, BATCH],
    [`${COMMON}.consumer.enableDlq=true`, DLQ],
    [`${KAFKA}.enable-dlq=true`, DLQ],
    [`${KAFKA}.consumer.max-attempts=1`, `${COMMON}.consumer.max-attempts=1`],
    [`${BINDER}.max.poll.records=10`, `${BINDER}.consumer-properties.max.poll.records=10`],
  ])('moves %s', async (line, home) => {
    expect(linesOf((await check(stream(line))).findings)).toEqual([line]);
    expect(await mended(stream(line))).toContain(`+${home}`);
  });

  test.each([
    `${COMMON}.consumer.maxAttempts=2\n${COMMON}.consumer.concurrency=3\n${COMMON}.content-type=text/plain`,
    `${KAFKA}.consumer.enableDlq=true\n${KAFKA}.consumer.startOffset=latest\n${KAFKA}.consumer.pollTimeout=100`,
    `${KAFKA}.consumer.configuration.schema.registry.url=x\n${KAFKA}.producer.configuration.retries=3`,
    `${KAFKA}.consumer.max-attempts=3`,
    `${KAFKA}.configuration.max.poll.records=10\n${BATCH}`,
    `${BINDER}.brokers=a:1\n${BINDER}.configuration.session.timeout.ms=20000\n${BINDER}.autoCreateTopics=false`,
    `${COMMON}.max-poll-records=10\n${KAFKA}.consumer.configuration.max.poll.records=\${${COMMON}.max-poll-records}0`,
  ])('leaves %s', async (config) => expect((await check(stream(config))).findings).toEqual([]));
});

test.each([
  ['${GROUP}', 'never-committed'],
  ['${random.uuid}', ''],
])('minds its offsets in the group %s only if that outlasts a start', (group, mark) =>
  marked(stream(`${DLQ}\n${MANUAL}\n${COMMON}.group=${group}`, UPDATE, { mark })),
);

describe('an acknowledgement with no manual mode', () => {
  const acknowledging = (config: string, call: string) =>
    stream(`${DLQ}\n${config}`, `${ACK} ${UPDATE}\n${call}`, { takes: 'Message<String>' });

  test('throws', () => marked(acknowledging('', 'ack.acknowledge(); //! ack-mode-mismatch:error')));
  test("whatever Boot's listeners have", () =>
    marked(acknowledging('spring.kafka.listener.ack-mode=manual', 'ack.acknowledge(); //! ack-mode-mismatch:error')));
  test('unless it is guarded', () => marked(acknowledging('', 'if (ack != null) ack.acknowledge();')));
  test('is mended', async () => expect(await mended(acknowledging('', 'ack.acknowledge();'))).toContain(`+${MANUAL}`));
  test('is one finding with a misplaced mode', async () => {
    const { findings } = await checkAll(acknowledging(`${COMMON}.consumer.ack-mode=MANUAL`, 'ack.acknowledge();'));
    expect(findings.map(({ rule }) => rule)).toEqual(['ignored-config']);
  });
});

test.each([
  ['spring.cloud.stream.bindings.bill.group=billing', 1],
  ['spring.cloud.stream.bindings.bill-in.group=billing', 1],
  [`${BINDER}.consumer-properties.group.id=billing`, 1],
  ['spring.cloud.stream.bindings.bill.destination=out', 0],
  ['spring.cloud.stream.bindings.bill-out-0.group=billing', 0],
])('an anonymous binding, beside %s', async (line, count) => {
  const { findings } = await checkAll(streamProject(`spring.cloud.function.definition=bill\n${line}`, [bill()]));
  expect(linesOf(findings)).toEqual(Array(count).fill(line));
});

test("a function's class that a @Bean method makes is followed", async () => {
  const files = streamProject(BOUND, [
    `class Biller implements Consumer<String> { public void accept(String x) { ${SLEEP} } }`,
    '@Configuration class Beans { @Bean\nBiller bill() { return new Biller(); } } //! poll-budget:error',
  ]);
  await marked(files);
});

describe('settings that are easily misread', () => {
  test('a placeholder that is escaped for Gradle', async () => {
    const config = `spring:
  cloud.function.definition: bill
  cloud.stream.bindings.bill-in-0.group: '\\\${GROUP:billing}'
  cloud.stream.kafka.binder.configuration.max.poll.records: "\\\${BATCH:\\\${ALL:20}}"`;
    const escaped = streamProject(config, [bill()]);
    expect((await checkAll(escaped)).findings).toEqual([]);
    expect(await consumersOf(escaped)).toEqual(['spring-cloud-stream billing 20 300000']);
  });

  test.each([
    ['spring.cloud.stream.kafka.binders.bill-in-0.consumer.configuration.max.poll.records=20', true],
    ['spring.cloud.stream.binding.bill-in-0.consumer.max-attempts=1', true],
    ['spring.cloud.stream.binder.configuration.max.poll.records=20', true],
    ['spring.cloud.stream.binder.brokers=kafka:9092', true],
    ['spring.cloud.stream.binder.brokers=localhost:9092', false],
    ['spring.cloud.stream.binders.bill-in-0.type=kafka', false],
  ])('%s is not read: %s', async (line, isReported) => {
    const { findings } = await checkAll(stream(line));
    expect(linesOf(findings.filter(({ rule }) => rule === 'ignored-config'))).toEqual(isReported ? [line] : []);
  });
});
