import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applied, diff } from '../fixes/apply';
import { about, checkAll, consumersOf, expectMarks, type Files } from '../support/check';
import { CHANNEL, CONNECTED, incoming, linesOf, quarkus, quarkusProject } from '../support/frameworks';

const USUAL = ['quarkus billing 500 300000'];
const AGE = `${CHANNEL}.throttled.unprocessed-record-max-age.ms`;
const LEDGER = '@RegisterRestClient interface Ledger { void post(String order); }';
const POST = 'ledger.post(order.toString());';
const MESSAGE = { takes: 'Message<String>', gives: 'CompletionStage<Void>' };
const DONE = 'return CompletableFuture.completedFuture(null);';

const marked = async (files: Files) => expectMarks(files, await checkAll(files));

const posting = (config: string, body: string, options: Parameters<typeof incoming>[1] = {}) =>
  quarkusProject(`${CONNECTED}\n${config}`, [
    incoming(body, { ...options, above: `@Inject Ledger ledger;\n${options.above ?? ''}` }),
    LEDGER,
  ]);

/** Applies the first fix of the first finding, which must leave none. */
async function mended(files: Files) {
  const fixed = applied(files, (await checkAll(files)).findings[0].fixes()[0]);
  expect((await checkAll(fixed)).findings.map(({ message }) => message)).toEqual([]);
  return diff(files, fixed);
}

describe('finds', () => {
  const GROUP = 'kafka.group.id=billing';
  const feeder = (member: string) => `@ApplicationScoped class Feeder { ${member} }`;
  test.each<[string, Files, string[]]>([
    ['a Kafka channel', quarkus(), USUAL],
    ["the build's only connector", quarkusProject(GROUP, [incoming()]), USUAL],
    ["the application's name as its group", quarkusProject('quarkus.application.name=billing', [incoming()]), USUAL],
    [
      'YAML',
      quarkusProject('"%prod":\n  kafka:\n    group:\n      id: billing\nkafka:\n  group.id: local', [incoming()]),
      USUAL,
    ],
    ["else its artifact's", quarkusProject('', [incoming()]), ['quarkus app 500 300000']],
    ['no channel of another connector', quarkus(`${CHANNEL}.connector=smallrye-amqp`), []],
    [
      'none where two connectors could have it',
      quarkusProject(GROUP, [incoming()], { connectors: ['kafka', 'amqp'] }),
      [],
    ],
    [
      'none that a method feeds',
      quarkusProject(GROUP, [incoming(), feeder('@Outgoing("orders") String next() { return ""; }')]),
      [],
    ],
    [
      'none that an emitter feeds',
      quarkusProject(GROUP, [incoming(), feeder('@Channel("orders") Emitter<String> out;')]),
      [],
    ],
    [
      'one beside an emitter',
      quarkusProject(GROUP, [incoming(), feeder('@Channel("bills") Emitter<String> out;')]),
      USUAL,
    ],
  ])('%s', async (_, files, found) => expect(await consumersOf(files)).toEqual(found));

  test('the most particular key, and a profile over none', async () => {
    const levels = ['kafka', 'mp.messaging.connector.smallrye-kafka', CHANNEL]
      .flatMap((prefix) => [prefix, `%prod,eu.${prefix}`])
      .map((prefix, i) => ({ line: `${prefix}.max.poll.records=${i + 1}`, value: i + 1 }));
    await fc.assert(
      fc.asyncProperty(
        fc.shuffledSubarray(levels, { minLength: 1 }),
        fc.constantFrom('\n', '\r\n'),
        async (set, end) => {
          const lines = [...set.map(({ line }) => line), `%dev.${CHANNEL}.max.poll.records=99`];
          const { consumers, findings } = await checkAll(quarkus(lines.join(end)));
          expect([consumers[0].batchSize, findings]).toEqual([Math.max(...set.map(({ value }) => value)), []]);
        },
      ),
      { seed: 7, numRuns: 20 },
    );
  });

  test('a fault of one profile, but none of dev or test', async () => {
    const { findings } = await checkAll(
      quarkus(['eu', 'dev', 'test'].map((name) => `%${name}.${AGE}=500`).join('\n'), 'Thread.sleep(1000);'),
    );
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^In profile eu: One record takes 1 s/),
    ]);
  });
});

describe('the budget', () => {
  const FIELD = '@ConfigProperty(name = "pause", defaultValue = "70000") long pause;';
  test.each<[string, Files]>([
    ['a slow worker, which misses no poll', quarkus('', 'Thread.sleep(2000);', { above: '@Blocking' })],
    ['a worker by default', quarkus('', 'Thread.sleep(2000);')],
    ['a record that outlasts the age', quarkus('', 'Thread.sleep(70_000);', { mark: 'poll-budget:error' })],
    [
      'retries',
      posting('', POST, {
        above: '@org.eclipse.microprofile.faulttolerance.Retry(maxRetries = 7, delay = 10_000)',
        mark: 'poll-budget',
      }),
    ],
    ['an age that is off', quarkus(`${AGE}=0`, 'Thread.sleep(70_000);')],
    ['another strategy', quarkus(`${CHANNEL}.commit-strategy=latest`, 'Thread.sleep(70_000);')],
    ['a property', quarkus('pause=80000', 'Thread.sleep(pause);', { above: FIELD, mark: 'poll-budget:error' })],
    ["a property's default", quarkus('', 'Thread.sleep(pause);', { above: FIELD, mark: 'poll-budget' })],
    ['a property that fits', quarkus('pause=8', 'Thread.sleep(pause);', { above: FIELD })],
    [
      'a duration in bare seconds',
      quarkus('pause=80', 'Thread.sleep(pause.toMillis());', {
        above: '@ConfigProperty(name = "pause") Duration pause;',
        mark: 'poll-budget:error',
      }),
    ],
    [
      'a batch',
      quarkus('', 'for (String each : order) Thread.sleep(200);', { takes: 'List<String>', mark: 'poll-budget:error' }),
    ],
    [
      'a sleep on the event loop',
      quarkus('', 'Thread.sleep(200); //! blocking-call\nreturn null;', { gives: 'Uni<Void>' }),
    ],
    [
      'the same in an older Quarkus',
      quarkusProject(CONNECTED, [incoming('Thread.sleep(200); //! blocking-call')], { version: '3.2.9.Final' }),
    ],
    ['a call with no timeout', quarkus('', 'new URL("http://ledger").openStream(); //! blocking-call')],
  ])('of %s', (_, files) => marked(files));

  test('follows injected beans and producers', () =>
    marked(
      quarkusProject(CONNECTED, [
        incoming('work.run(order);', { above: '@Inject Work work;', mark: 'poll-budget:error' }),
        'class Work { final long ms; Work(long ms) { this.ms = ms; } void run(String x) throws Exception { Thread.sleep(ms); } }',
        'class Beans { @Produces Work work() { return new Work(90_000); } }',
      ]),
    ));

  test('is mended by a longer age', async () =>
    expect(await mended(quarkus('', '', { above: '// pollwise: p99=40s' }))).toContain(`+${AGE}=80000`));
});

describe('commits and failures', () => {
  const PARSE = 'new ObjectMapper().readTree(order);';
  test.each<[string, Files]>([
    ['a plain method', posting('', POST)],
    ['auto-commit', posting(`${CHANNEL}.enable.auto.commit=true`, POST, { mark: 'auto-commit-loss' })],
    [
      'an acknowledgement first',
      posting('', POST, { above: '@Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)', mark: 'auto-commit-loss' }),
    ],
    ['unordered workers', posting('', POST, { above: '@Blocking(ordered = false)' })],
    [
      'the same with the latest offset',
      posting(`${CHANNEL}.commit-strategy=latest`, POST, {
        above: '@Blocking(ordered = false)',
        mark: 'auto-commit-loss',
      }),
    ],
    ['a hand-off', posting('', `pool.submit(() -> { ${POST} }); //! auto-commit-loss unbounded-buffer`)],
    [
      'a future that it returns',
      posting('', `return CompletableFuture.runAsync(() -> { ${POST} }, pool);`, { gives: MESSAGE.gives }),
    ],
    ['a message that is acknowledged', posting('', 'ledger.post(order.getPayload()); return order.ack();', MESSAGE)],
    ['one that is passed on', posting('', 'return order.withPayload("x");', { ...MESSAGE, gives: 'Message<String>' })],
    [
      'one that is not',
      posting('', `ledger.post(order.getPayload()); ${DONE}`, { ...MESSAGE, mark: 'never-committed' }),
    ],
    [
      'an early ack',
      posting('', `order.ack(); //! commit-before-processing\nledger.post(order.getPayload()); ${DONE}`, MESSAGE),
    ],
    [
      'a nack',
      posting(
        '',
        'try { ledger.post(order.getPayload()); return order.ack(); } catch (Exception e) { return order.nack(e); }',
        MESSAGE,
      ),
    ],
    ['no commits', posting(`${CHANNEL}.commit-strategy=ignore`, POST, { mark: 'never-committed' })],
    [
      'a stream',
      posting('', 'return order.map(x -> x);', { takes: 'Multi<Message<String>>', gives: 'Multi<Message<String>>' }),
    ],
    [
      'ignored failures',
      posting(`${CHANNEL}.failure-strategy=ignore`, POST, { mark: 'swallowed-failure:information' }),
    ],
    [
      'a catch that logs',
      posting('', `try { ${POST} }\ncatch (Exception e) { e.printStackTrace(); } //! swallowed-failure`),
    ],
    ['a parser', quarkus('', `${PARSE} //! poison-pill`)],
    ['a parser with dead letters', quarkus(`${CHANNEL}.failure-strategy=dead-letter-queue`, PARSE)],
  ])('%s', (_, files) => marked(files));

  test.each([
    [posting('kafka.enable.auto.commit=true', POST), `+${CHANNEL}.enable.auto.commit=false`],
    [posting(`${CHANNEL}.failure-strategy=ignore`, POST), `+${CHANNEL}.failure-strategy=dead-letter-queue`],
    [quarkus(`${CHANNEL}.someName=x`, PARSE), `+${CHANNEL}.failure-strategy=dead-letter-queue`],
    [quarkus('', `order.getPayload();\n${DONE}`, MESSAGE), '+return order.ack();'],
  ])('fix %#', async (files, line) => expect(await mended(files)).toContain(line));
});

describe('ignored-config', () => {
  const { check } = about('ignored-config', 'invalid-config');
  test.each([
    [`${CHANNEL}.max-poll-records=10`, `${CHANNEL}.max.poll.records=10`],
    [`%prod.${CHANNEL}.consumer.max.poll.records=10`, `%prod.${CHANNEL}.max.poll.records=10`],
    [`${CHANNEL}.failure.strategy=dead-letter-queue`, `${CHANNEL}.failure-strategy=dead-letter-queue`],
    [`${CHANNEL}.throttled.unprocessed-record-max-age=90000`, `${AGE}=90000`],
    ['kafka.consumer.max.poll.records=10', 'mp.messaging.connector.smallrye-kafka.max.poll.records=10'],
  ])('moves %s', async (line, home) => {
    expect(linesOf((await check(quarkus(line))).findings)).toEqual([line]);
    expect(await mended(quarkus(line))).toContain(`+${home}`);
  });

  test.each([
    'kafka.max-poll-records=10\nkafka.topic.orders=x\nkafka.apicurio.registry.url=x',
    `${CHANNEL}.poll-timeout=10\n${CHANNEL}.retry=true\n${CHANNEL}.client-id-prefix=a\n${CHANNEL}.max_poll_records=1`,
    `${CHANNEL}.dead-letter-queue.value.serializer=x\n${CHANNEL}.throttled.ordered=key`,
    `${CHANNEL}.failure.strategy=fail`,
    `kafka.consumer.max.poll.records=10\n${CHANNEL}.fetch.min.bytes=\${kafka.consumer.max.poll.records}`,
  ])('leaves %s', async (config) => expect((await check(quarkus(config))).findings).toEqual([]));

  test('leaves a key that the code reads', async () => {
    const above = '@ConfigProperty(name = "kafka.consumer.max.poll.records") int size;';
    expect((await check(quarkus('kafka.consumer.max.poll.records=10', '', { above }))).findings).toEqual([]);
  });
});

describe('Panache', () => {
  const storing = (body: string) =>
    quarkusProject(CONNECTED, [
      incoming(body, { above: '@Inject Bills bills;' }),
      '@Entity class Bill { @Id @GeneratedValue Long id; String text; }',
      '@ApplicationScoped class Bills implements io.quarkus.hibernate.orm.panache.PanacheRepository<Bill> {}',
    ]);
  const PERSIST = 'Bill bill = new Bill(); bill.text = order; bills.persist(bill);';

  test('repeats an insert', () => marked(storing(`${PERSIST} //! missing-idempotency`)));
  test('but none after a look-up', () => marked(storing(`if (bills.count("text", order) > 0) return; ${PERSIST}`)));
});

test('says why a channel has no deadline', async () => {
  const { consumers } = await checkAll(quarkus(`${AGE}=0`));
  expect(consumers[0].headline).toBe(
    "billing · is polled by another thread, with no limit on a record's age: no deadline",
  );
});

test.each([
  ['${GROUP}', 'auto-commit-loss'],
  ['${quarkus.uuid}', ''],
])('minds its offsets in the group %s only if that outlasts a start', (group, mark) =>
  marked(posting(`kafka.enable.auto.commit=true\n${CHANNEL}.group.id=${group}`, POST, { mark })),
);

test('SmallRye without Quarkus has no kafka.* keys, and no workers by default', async () => {
  const files = {
    ...quarkus('kafka.max.poll.records=5', 'Thread.sleep(200); //! blocking-call'),
    'pom.xml':
      '<project><dependencies><dependency><artifactId>smallrye-reactive-messaging-kafka</artifactId></dependency></dependencies></project>',
  };
  expect((await marked(files)).consumers).toMatchObject([{ batchSize: 500 }]);
});
