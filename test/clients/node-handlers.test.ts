import { describe, expect, it } from 'vitest';
import { about } from '../support/check';

const { expectMarked, check } = about('blocking-call');

const SLOW = `await axios.post('http://ledger/entries', item); //! blocking-call`;
const HEAD = `import axios from 'axios';\nimport { Kafka } from 'kafkajs';
const consumer = new Kafka({ brokers: ['k:9092'] }).consumer({ groupId: 'billing' });`;

const handling = (top: string, body: string) => ({
  'main.ts': `${HEAD}\n${top}
    await consumer.run({ eachMessage: async ({ topic, message }) => {
      const event = JSON.parse(message.value.toString());
      ${body}
    } });`,
});
const POST = `async function post(item) {\n${SLOW}\n}`;

describe('work that a library runs for the handler', () => {
  it.each([
    [
      'p-limit',
      `import pLimit from 'p-limit'; const limit = pLimit(4);`,
      'await Promise.all(event.items.map((i) => limit(() => post(i))));',
    ],
    ['p-queue', `import PQueue from 'p-queue'; const queue = new PQueue();`, 'await queue.add(() => post(event));'],
    [
      'promise-pool',
      `import { PromisePool } from '@supercharge/promise-pool';`,
      'await PromisePool.withConcurrency(4).for(event.items).process(post);',
    ],
    ['promise-retry', `import promiseRetry from 'promise-retry';`, 'await promiseRetry(() => post(event));'],
    ['exponential-backoff', `import { backOff } from 'exponential-backoff';`, 'await backOff(() => post(event));'],
    [
      'async-mutex',
      `import { Mutex } from 'async-mutex'; const lock = new Mutex();`,
      'await lock.runExclusive(() => post(event));',
    ],
    [
      'bottleneck',
      `import Bottleneck from 'bottleneck'; const limiter = new Bottleneck();`,
      'await limiter.schedule(() => post(event));',
    ],
    ['bluebird', `import Bluebird from 'bluebird';`, 'await Bluebird.mapSeries(event.items, post);'],
    ['async', `import async from 'async';`, 'await async.eachLimit(event.items, 4, post);'],
    ['lodash', `import _ from 'lodash';`, 'await Promise.all(_.map(event.items, post));'],
    [
      'lodash’s chunks',
      `import { chunk } from 'lodash';`,
      'for (const part of chunk(event.items, 9)) await post(part);',
    ],
    [
      'newrelic',
      `import newrelic from 'newrelic';`,
      `await newrelic.startBackgroundTransaction('order', () => post(event));`,
    ],
  ])('is followed through %s', async (_, top, body) => {
    await expectMarked(handling(`${top}\n${POST}`, body));
  });
});

describe('an address that a library builds', () => {
  it.each([
    ['url-join', `import urljoin from 'url-join';`, `urljoin(process.env.LEDGER, event.id)`],
    ['URL', '', `new URL(event.id, process.env.LEDGER)`],
    ['URL’s text', '', `new URL(event.id, process.env.LEDGER).toString()`],
    ['config', `import config from 'config';`, `config.get('ledger')`],
    ['nconf', `import nconf from 'nconf';`, `nconf.get('ledger')`],
  ])('holds no timeout: %s', async (_, top, address) => {
    await expectMarked(handling(top, `await fetch(${address}); //! blocking-call`));
  });

  it('may hold one if it is a request', async () => {
    await expectMarked(
      handling(
        `import { sign } from 'signer';`,
        `await fetch(sign(new Request(event.url, { signal: AbortSignal.timeout(900) })));
      await fetch(new Request(event.url, { signal: AbortSignal.timeout(900) }));`,
      ),
    );
  });
});

describe('a handler that reaches a wrapper', () => {
  const wrapper = (members: string, call: string) => `import { Kafka } from 'kafkajs';
    export class Reader {
      consumer = new Kafka({ brokers: ['k:9092'] }).consumer({ groupId: 'billing' });
      ${members}
      async start() {
        await this.consumer.run({ eachMessage: async ({ topic, message }) => { ${call} } });
      }
    }`;
  const user = (wiring: string) => `import axios from 'axios';\nimport { Reader } from './reader';
    ${POST}
    async function main() {
      const reader = new Reader();
      ${wiring}
      await reader.start();
    }
    main();`;
  const owner = (wiring: string) => `import axios from 'axios';\nimport { Reader } from './reader';
    ${POST}
    export class Billing {
      constructor(private readonly reader: Reader) {}
      async onModuleInit() {
        ${wiring}
        await this.reader.start();
      }
    }`;
  const SHAPES = [
    ['a property', 'onMessage;', 'await this.onMessage(message);', 'reader.onMessage = post;'],
    [
      'a setter',
      'setHandler(handler) { this.handler = handler; }',
      'await this.handler(message);',
      'reader.setHandler(post);',
    ],
    [
      'a method',
      'onMessage(handler) { this.callback = handler; }',
      'await this.callback(message);',
      'reader.onMessage(post);',
    ],
    [
      'a map',
      'byTopic = new Map(); on(topic, fn) { this.byTopic.set(topic, fn); }',
      'await this.byTopic.get(topic)(message);',
      `reader.on('orders', post);`,
    ],
    [
      'a map of handlers',
      'handlers = new Map(); on(topic, fn) { this.handlers.set(topic, fn); }',
      'await this.handlers.get(topic)(message);',
      `reader.on('orders', post);`,
    ],
  ];

  it.each(SHAPES)('is followed through %s', async (_, members, call, wiring) => {
    const report = await expectMarked({ 'reader.ts': wrapper(members, call), 'main.ts': user(wiring) });
    expect(report.consumers).toHaveLength(1);
  });

  it.each(SHAPES)('is followed through %s of an injected wrapper', async (_, members, call, wiring) => {
    await expectMarked({ 'reader.ts': wrapper(members, call), 'billing.ts': owner(`this.${wiring}`) });
  });
});

describe('records that are passed on', () => {
  const loss = about('auto-commit-loss');
  const SAVE = `async function post(item) { await axios.post('http://ledger/entries', item); }`;
  it.each([
    ['async.queue', `import async from 'async'; const queue = async.queue(post, 4);`, 'queue.push(event);'],
    ['fastq', `import fastq from 'fastq'; const queue = fastq.promise(post, 4);`, 'queue.push(event);'],
    ['p-queue', `import PQueue from 'p-queue'; const queue = new PQueue();`, 'queue.add(() => post(event));'],
    ['forEach', '', 'event.items.forEach(async (item) => { await post(item); });'],
    [
      'an emitter',
      `import { EventEmitter } from 'events'; const bus = new EventEmitter(); bus.on('order', post);`,
      `bus.emit('order', event);`,
    ],
    [
      'a ClickHouse insert',
      `import { createClient } from '@clickhouse/client'; const db = createClient();`,
      `db.insert({ table: 'orders', values: [event] });`,
    ],
    [
      'an Elasticsearch index',
      `import { Client } from '@elastic/elasticsearch'; const es = new Client();`,
      `es.index({ index: 'orders', document: event });`,
    ],
  ])('can be lost in %s', async (_, top, body) => {
    await loss.expectMarked(handling(`${SAVE}\n${top}`, `${body} //! auto-commit-loss`));
  });

  it.each([
    [
      'a push that is awaited',
      `import fastq from 'fastq'; const queue = fastq.promise(post, 4);`,
      'await queue.push(event);',
    ],
    [
      'a push that tells of its end',
      `import async from 'async'; const queue = async.queue(post, 4);`,
      'await new Promise((done) => queue.push(event, done));',
    ],
    [
      'another emitter’s listener',
      `import { EventEmitter } from 'events'; const bus = new EventEmitter(); const other = new EventEmitter(); other.on('order', post);`,
      `bus.emit('order', event);`,
    ],
    [
      'listeners that are awaited',
      `import EventEmitter2 from 'eventemitter2'; const bus = new EventEmitter2(); bus.on('order', post);`,
      `await bus.emitAsync('order', event);`,
    ],
  ])('are not lost in %s', async (_, top, body) => {
    await loss.expectMarked(handling(`${SAVE}\n${top}`, body));
  });
});

describe('a group id', () => {
  it.each([
    [
      'commander',
      `import { Command } from 'commander'; const program = new Command(); program.option('-g, --group-id <id>', 'Group', 'billing'); program.parse();`,
      'program.opts().groupId',
      'billing',
    ],
    [
      'a flag with no default',
      `import { Command } from 'commander'; const program = new Command(); program.option('--group <id>', 'Group');`,
      'program.opts().group',
      null,
    ],
    [
      'yargs',
      `import yargs from 'yargs'; const flags = yargs.option('group', { default: 'billing' }).argv;`,
      'flags.group',
      'billing',
    ],
    [
      'a deep merge',
      `import _ from 'lodash'; const all = _.merge({}, { a: { id: 'billing' } }, { a: { b: 1 } });`,
      `_.get(all, 'a.id', 'x')`,
      'billing',
    ],
    ['defaults', `import _ from 'lodash';`, `_.defaults({ id: 'billing' }, { id: 'x' }).id`, 'billing'],
    ['a clone', '', `structuredClone(Object.fromEntries([['id', 'billing']])).id`, 'billing'],
  ])('is read through %s', async (_, top, group, expected) => {
    const { consumers } = await check({
      'main.ts': `import { Kafka } from 'kafkajs';\n${top}
      new Kafka({ brokers: [] }).consumer({ groupId: ${group} }).run({ eachMessage: async () => {} });`,
    });
    expect(consumers.map(({ groupId }) => groupId)).toEqual([expected]);
  });
});

describe('a node-rdkafka client', () => {
  const MADE = `const client = new Kafka.KafkaConsumer({ 'group.id': 'billing' }, {});`;
  const groupsOf = async (factory: string, use: string) => {
    const { consumers } = await check({
      'package.json': '{ "dependencies": { "node-rdkafka": "3.0.0" } }',
      'make.js': `import Kafka from 'node-rdkafka';\nexport function make() { ${factory} }`,
      'main.js': `import { make } from './make.js';\nconst consumer = await make();\n${use}`,
    });
    return consumers.map(({ groupId, batchSize }) => `${groupId} ${batchSize}`);
  };

  it.each([
    `${MADE} return new Promise((resolve) => { client.on('ready', () => resolve(client)); });`,
    `return new Promise((resolve) => { ${MADE} client.on('ready', () => resolve(client)); });`,
  ])('is seen through the promise of %s', async (factory) => {
    expect(await groupsOf(factory, `consumer.on('data', (message) => console.log(message));`)).toEqual([
      'billing null',
    ]);
  });

  it('is one member though polled at two places', async () => {
    const polls = `consumer.consume(1, (error, first) => console.log(first));\nconsumer.consume(50, (error, all) => console.log(all));`;
    expect(await groupsOf(`${MADE} return client;`, polls)).toHaveLength(1);
  });
});

describe('a plain request', () => {
  it.each([
    ['`https://api.telegram.org/bot${process.env.TOKEN}/sendMessage`', '//! missing-idempotency'],
    [`'https://slack.com/api/chat.postMessage'`, '//! missing-idempotency'],
    [`'https://slack.com/api/users.info'`, ''],
  ])('to %s repeats only if it is a message', async (address, mark) => {
    await about('missing-idempotency').expectMarked(handling('', `await axios.post(${address}, event); ${mark}`));
  });
});

describe('an insert', () => {
  const MODEL = `import mongoose from 'mongoose'; const Order = mongoose.model('Order', new mongoose.Schema({ total: Number }));`;
  const { expectMarked: expectRepeats } = about('missing-idempotency');
  it.each([
    ['a whole record', MODEL, 'await Order.create(event);'],
    ['a spread record', MODEL, 'await new Order({ ...event, at: new Date() }).save();'],
    [
      'a database that a callback stores',
      `import { MongoClient } from 'mongodb'; let db; MongoClient.connect('x', (_, client) => { db = client.db(); });`,
      `await db.collection('orders').insertOne({ total: event.total });`,
    ],
    [
      'a promisified query',
      `import mysql from 'mysql'; import { promisify } from 'util'; const pool = mysql.createPool({}); const query = promisify(pool.query).bind(pool);`,
      `await query('INSERT INTO orders (total) VALUES (?)', [event.total]);`,
    ],
  ])('repeats with %s', async (_, top, body) => {
    await expectRepeats({
      'package.json': '{ "dependencies": { "mongodb": "6.0.0" } }',
      ...handling(top, `${body} //! missing-idempotency`),
    });
  });

  it.each([`Order.schema.index({ ref: 1 }, { unique: true });`, 'const idOf = (order) => order._id;'])(
    'of a whole record may be keyed beside %s',
    async (sign) => {
      await expectRepeats(handling(`${MODEL}\n${sign}`, 'await Order.create(event);'));
    },
  );
});
