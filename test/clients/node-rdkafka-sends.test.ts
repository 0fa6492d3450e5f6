import { expect, test } from 'vitest';
import { about, checkAll } from '../support/check';
import { confluentJs, inBatches, onData, rdKafka, SEND } from '../support/node-librdkafka';

const { expectMarked } = about('unchecked-forward', 'unbounded-buffer', 'blocking-call');
const PRODUCER = 'const producer = new Kafka.Producer({});';
const FORWARD = "producer.produce('orders.dlq', null, message.value);";
const failing = (then: string) => inBatches(`try { ${SEND} } catch {\n${then}\n}`);

test.each([
  [failing(`${FORWARD} //! unchecked-forward`), PRODUCER],
  [failing(`${FORWARD} await new Promise((done) => producer.flush(1000, done));`), PRODUCER],
  [failing(FORWARD), `${PRODUCER} producer.on('delivery-report', settle);`],
  [failing(FORWARD.replace(');', ', null, 0, settle);')), PRODUCER.replace('.', '.HighLevel')],
  [onData("producer.produce('shipments', null, message.value);"), PRODUCER],
  [inBatches("producer.produce('shipments', null, message.value);"), PRODUCER],
])("node-rdkafka's producer: %#", async (code, top) => {
  await expectMarked(rdKafka(code, { top }));
});

test("an application's end-to-end project is test code", async () => {
  const { 'src/consumer.ts': code, ...rest } = confluentJs(SEND);
  const { consumers } = await checkAll({
    ...rest,
    'apps/shop-e2e/src/support.ts': code,
    'apps/shop/src/main.ts': code,
  });
  expect(consumers.map(({ site }) => site.source.path)).toEqual(['/project/apps/shop/src/main.ts']);
});

test.each([
  ['await redis.incr(`fencing:${message.key}`);'],
  ['await redis.incr(fenceKey(message));'],
  ['await redis.incr(geoFenceKey(message)); //! missing-idempotency'],
])('a fencing token may be drawn twice: %s', async (body) => {
  const top = "import Redis from 'ioredis';\nconst redis = new Redis();";
  await about('missing-idempotency').expectMarked(confluentJs(body, { top }));
});
