import { describe, expect, test } from 'vitest';
import { checkAll, expectMarks, type Files } from '../support/check';
import { sleepFor } from '../support/nest';
import { BY_HAND, confluentJs, inBatches, onData, rdKafka, SEND } from '../support/node-librdkafka';

/** Each consumer as `client group records deadline`. Its records are the budget's, as it has no `max.poll.records`. */
async function consumersOf(files: Files) {
  return (await checkAll(files)).consumers.map(({ client, groupId, headline, deadlineMs }) => {
    const records = /(\d+) records in/.exec(headline)?.[1] ?? null;
    return `${client} ${groupId} ${records} ${deadlineMs}`;
  });
}

const marked = async (files: Files) => expectMarks(files, await checkAll(files));
const refused = (option: string) => `\n${option}, //! invalid-config:error\n`;
const CHARGE = { top: "import Stripe from 'stripe';\nconst stripe = new Stripe('key');" };

describe("Confluent's KafkaJS-style API", () => {
  const BATCH = { each: 'eachBatch' };
  const forEach = (body: string) => `for (const each of batch.messages) { ${body} }`;
  test.each([
    ['defaults', confluentJs(''), 'g null 300000'],
    ['the block', confluentJs('', { block: 'rebalanceTimeout: 60000, sessionTimeout: 10000' }), 'g null 60000'],
    [
      'a property over the block',
      confluentJs('', { block: 'rebalanceTimeout: 60000', outer: "'max.poll.interval.ms': 90000, 'group.id': 'p'" }),
      'p null 90000',
    ],
    [
      'a consumer out of sight, by the package that its file loads',
      {
        'package.json': JSON.stringify({
          dependencies: { kafkajs: '2.2.4', '@confluentinc/kafka-javascript': '1.11.1' },
        }),
        'a.js':
          "require('@confluentinc/kafka-javascript');\nexports.read = (consumer) => consumer.run({ eachMessage() {} });",
      },
      'null null 300000',
    ],
    ['a batch', confluentJs('', BATCH), 'g 32 300000'],
    ['a batch of its own size', confluentJs('', { ...BATCH, outer: "'js.consumer.max.batch.size': 5" }), 'g 5 300000'],
    [
      'a batch without limit',
      confluentJs('', { ...BATCH, outer: "'js.consumer.max.batch.size': -1" }),
      'g null 300000',
    ],
  ])('reads %s', async (_, files, expected) => expect(await consumersOf(files)).toEqual([`librdkafka ${expected}`]));

  test.each([
    ['a message that outlasts only the session', confluentJs(`// pollwise: p99=40s\nawait handle(message);`)],
    [
      'a batch whose heartbeats do nothing',
      confluentJs(forEach(`${sleepFor(20_000)} await heartbeat();`), { ...BATCH, mark: '//! poll-budget:error' }),
    ],
    ['work that is awaited', confluentJs(SEND)],
    ['work that is not', confluentJs(`${SEND.replace('await ', '')} //! auto-commit-loss`)],
    ['no commit', confluentJs(SEND, { block: 'autoCommit: false', mark: '//! never-committed' })],
    [
      'a commit of what is stored',
      confluentJs(`${SEND} await consumer.commitOffsets();`, { block: 'autoCommit: false' }),
    ],
    [
      'a commit if necessary',
      confluentJs('await commitOffsetsIfNecessary();', { ...BATCH, block: 'autoCommit: false' }),
    ],
    ['a parser', confluentJs('console.log(JSON.parse(message.value)); //! poison-pill')],
    ['autoCommit in run', confluentJs('', { run: refused('autoCommit: false') })],
    ['fromBeginning in subscribe', confluentJs('', { subscribe: refused('fromBeginning: true') })],
    ['fromBeginning in the block', confluentJs('', { block: 'fromBeginning: true, retry: { retries: 3 }' })],
    ['an option outside the block', confluentJs('', { outer: refused('sessionTimeout: 9000') })],
    ['an unknown option in the block', confluentJs('', { block: refused('maxPollRecords: 5') })],
    ['storing by hand', confluentJs('', { outer: refused("'enable.auto.offset.store': false") })],
    ['an interval that is doubled past the session', confluentJs('', { block: 'rebalanceTimeout: 20000' })],
    ['one that is not', confluentJs('', { block: refused('rebalanceTimeout: 10000') })],
  ])('%s', (_, files) => marked(files));
});

describe('the callback API', () => {
  const stream = (code: string) =>
    rdKafka('', {
      top: `const stream = Kafka.createReadStream({ 'group.id': 's', 'enable.auto.commit': false }, {}, { topics: ['orders'] });\n${code}`,
    });
  const PROMISED =
    'const take = (count) => new Promise((resolve, reject) => consumer.consume(count, (error, all) => (error ? reject(error) : resolve(all))));';
  const PROMISIFIED = 'const take = promisify(consumer.consume.bind(consumer));';
  const looping = (take: string, body = '') => `${take}
    export async function read() {
      consumer.subscribe(['orders']);
      while (true) for (const message of await take(100)) { ${body} }
    }`;
  const SUBCLASS = `export class Reader extends Kafka.KafkaConsumer {
    constructor() { super({ 'group.id': 'sub' }, {}); }
    start() { this.subscribe(['orders']); this.on('data', (message) => console.log(message)); this.consume(); }
  }`;
  test.each([
    ['flowing mode', rdKafka(onData('')), 'g null null'],
    ["Confluent's", rdKafka(onData(''), { from: '@confluentinc/kafka-javascript', version: '1.11.1' }), 'g null null'],
    [
      'a flowing callback',
      rdKafka("consumer.subscribe(['orders']); consumer.consume((error, message) => console.log(error, message));"),
      'g null null',
    ],
    [
      'a count on a timer',
      rdKafka(onData('', { start: 'setInterval(() => consumer.consume(10), 100);' })),
      'g 10 300000',
    ],
    ['a count with a callback', rdKafka(inBatches(''), { settings: "'max.poll.interval.ms': 60000" }), 'g 100 60000'],
    ['a stream', stream("stream.on('data', (message) => console.log(message));"), 's null 300000'],
    [
      'a loop over a stream',
      stream('export async function read() { for await (const message of stream) console.log(message); }'),
      's null 300000',
    ],
    ['a promise', rdKafka(looping(PROMISED)), 'g 100 300000'],
    ['a promisified call', rdKafka(looping(PROMISIFIED), { top: "import { promisify } from 'util';" }), 'g 100 300000'],
    ['a subclass', rdKafka(SUBCLASS), 'sub null null'],
  ])('finds %s', async (_, files, expected) => {
    expect(await consumersOf(files)).toEqual([`librdkafka ${expected}`]);
    expect((await checkAll(files)).consumers[0].topics).toEqual(['orders']);
  });

  test('takes no other stream or queue for a consumer', async () => {
    const files = rdKafka(
      "process.stdin.on('data', (line) => console.log(line));\nchannel.consume('q', (a, b) => a + b);",
    );
    expect(await consumersOf(files)).toEqual([]);
  });

  const STORES = { settings: "'enable.auto.offset.store': false" };
  const store = (plus: string) =>
    `consumer.offsetsStore([{ topic: message.topic, partition: message.partition, offset: message.offset${plus} }]);`;
  const PRINT = 'console.log(message.value);';
  test.each([
    ['a listener that only logs', rdKafka(onData(PRINT))],
    ['an asynchronous listener', rdKafka(onData(SEND, { mark: '//! auto-commit-loss' }))],
    [
      'a batch that is stored on delivery',
      rdKafka(
        inBatches('await stripe.charges.create({ amount: 1 }, { idempotencyKey: message.key });', {
          count: 1,
          mark: '//! auto-commit-loss',
        }),
        CHARGE,
      ),
    ],
    ['a batch that is stored afterwards', rdKafka(inBatches(SEND + store(' + 1')), STORES)],
    ['a slow batch', rdKafka(inBatches(sleepFor(4000) + store(' + 1'), { mark: '//! poll-budget:error' }), STORES)],
    ['a stored offset that is one short', rdKafka(inBatches(`${SEND}\n${store('')} //! commit-off-by-one`), STORES)],
    [
      'a message given to commit',
      rdKafka(inBatches(`${SEND}\nconsumer.commitSync(message); //! commit-off-by-one`), BY_HAND),
    ],
    [
      'a commit before the work',
      rdKafka(inBatches(`consumer.commitMessageSync(message); //! commit-before-processing\n${SEND}`), BY_HAND),
    ],
    ['a commit after it', rdKafka(inBatches(`${SEND} consumer.commitMessageSync(message);`), BY_HAND)],
    [
      'a commit whose failure is unheard',
      rdKafka(inBatches(`${SEND}\nconsumer.commitMessage(message); //! unchecked-async-commit`), BY_HAND),
    ],
    [
      'one with a callback',
      rdKafka(inBatches(`${SEND} consumer.commitMessage(message);`), {
        settings: `${BY_HAND.settings}, offset_commit_cb: true`,
      }),
    ],
    ['no commit', rdKafka(onData(PRINT, { mark: '//! never-committed' }), BY_HAND)],
    [
      'listeners that overtake one another',
      rdKafka(
        onData(`${SEND}\nconsumer.commitMessageSync(message); //! out-of-order-commit`, {
          mark: '//! unbounded-buffer',
        }),
        BY_HAND,
      ),
    ],
    [
      'a loop that commits',
      stream(
        `export async function read() { for await (const message of stream) { ${SEND} stream.consumer.commitMessageSync(message); } }`,
      ),
    ],
    [
      'a listener that asks for the next',
      rdKafka(
        onData(`${SEND} consumer.commitMessageSync(message); consumer.consume(1);`, { start: 'consumer.consume(1);' }),
        BY_HAND,
      ),
    ],
    [
      'a slow loop round a promise',
      rdKafka(
        looping(`${PROMISED} //! poll-budget:error`, `${sleepFor(4000)} consumer.commitMessageSync(message);`),
        BY_HAND,
      ),
    ],
    ['a quick one', rdKafka(looping(PROMISED, `${SEND} consumer.commitMessageSync(message);`), BY_HAND)],
    ['a parser', rdKafka(onData('console.log(JSON.parse(message.value)); //! poison-pill'))],
    ["Java's batch size", rdKafka(onData(PRINT), { settings: refused("'max.poll.records': 10") })],
    ['callbacks among the settings', rdKafka(onData(PRINT), { settings: 'event_cb: true, rebalance_cb: true' })],
  ])('%s', (_, files) => marked(files));
});

test.for([
  [90_000, 'warning'],
  [130_000, 'error'],
])("Confluent's client evicts for certain only at twice the limit: %i ms", async ([ms, severity]) => {
  await marked(confluentJs(sleepFor(ms), { block: 'rebalanceTimeout: 60000', mark: `//! poll-budget:${severity}` }));
});
