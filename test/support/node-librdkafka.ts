import type { Files } from './check';

const CONFLUENT = '@confluentinc/kafka-javascript';

const project = (name: string, version: string, code: string): Files => ({
  'package.json': JSON.stringify({ dependencies: { [name]: version } }),
  'src/consumer.ts': code,
});

/** A consumer on Confluent's KafkaJS-style API. Each part goes into the object of its name. */
export const confluentJs = (
  body: string,
  {
    block = '',
    outer = '',
    subscribe = '',
    run = '',
    each = 'eachMessage',
    top = '',
    mark = '',
    version = '1.11.1',
  } = {},
) =>
  project(
    CONFLUENT,
    version,
    `import { KafkaJS } from '${CONFLUENT}';
${top}
const kafka = new KafkaJS.Kafka({ kafkaJS: { brokers: ['localhost:9092'] } });
const consumer = kafka.consumer({ kafkaJS: { groupId: 'g', ${block} }, ${outer} });

export async function start() {
  await consumer.subscribe({ topic: 'orders', ${subscribe} });
  await consumer.run({ ${mark}
    ${run}
    ${each}: async ({ ${['topic', 'partition', 'message', 'batch', 'heartbeat', 'pause', 'commitOffsetsIfNecessary'].filter((name) => new RegExp(`(?<!\\.)\\b${name}\\b`).test(body)).join(', ')} }) => {
      ${body}
    },
  });
}
`,
  );

/** A `KafkaConsumer`, followed by this code. */
export const rdKafka = (code: string, { settings = '', top = '', from = 'node-rdkafka', version = '3.6.1' } = {}) =>
  project(
    from,
    version,
    `import * as Kafka from '${from}';
${top}
const consumer = new Kafka.KafkaConsumer({ 'group.id': 'g', 'bootstrap.servers': 'localhost:9092', ${settings} }, {});
consumer.connect();
${code}
`,
  );

/** A listener in flowing mode, or else under another call of `consume`. */
export const onData = (body: string, { mark = '', start = 'consumer.consume();' } = {}) => `consumer
  .on('ready', () => {
    consumer.subscribe(['orders']);
    ${start}
  })
  .on('data', ${body.includes('await') ? 'async ' : ''}(message) => { ${mark}
    ${body}
  });`;

/** A callback that asks for more once it is done. */
export const inBatches = (body: string, { count = 100, mark = '' } = {}) => `function poll() {
  consumer.consume(${count}, async (error, messages) => { ${mark}
    if (error) console.error(error);
    for (const message of messages) {
      ${body}
    }
    setImmediate(poll);
  });
}
consumer.on('ready', () => {
  consumer.subscribe(['orders']);
  poll();
});`;

export const SEND =
  "await fetch('http://ledger', { method: 'POST', body: message.value, signal: AbortSignal.timeout(100) });";
export const BY_HAND = { settings: "'enable.auto.commit': false" };
