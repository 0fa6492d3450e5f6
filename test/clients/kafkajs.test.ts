import { describe, expect, test } from 'vitest';
import { check, consumersOf, expectMarked } from '../support/check';

const manifest = (...libraries) =>
  JSON.stringify({ dependencies: Object.fromEntries(libraries.map((name) => [name, '*'])) });
const KAFKA = "import { Kafka } from 'kafkajs';\nconst kafka = new Kafka({ brokers: [] });\n";
const RUN = 'run({ eachMessage: async () => {} })';
const project = (code, more = {}) => ({ 'package.json': manifest('kafkajs'), 'src/a.ts': code, ...more });
const withOptions = (options, top = '', more = {}) =>
  project(`${KAFKA}${top}\nawait kafka.consumer(${options}).${RUN};`, more);

describe('settings', () => {
  test.each([
    ['a literal', withOptions("{ groupId: 'g', sessionTimeout: 2 * 60_000 }"), 'g null 120000'],
    [
      'the default, whatever Java keys say',
      withOptions("{ groupId: 'g', maxPollRecords: 5, maxPollInterval: 9 }"),
      'g null 30000',
    ],
    [
      'shorthand and spread',
      withOptions('{ ...base, groupId }', "const groupId = 'g', base = { groupId: 'x', sessionTimeout: 9000 };"),
      'g null 9000',
    ],
    ['a template', withOptions('{ groupId: `${NAME}-group` }', "const NAME = 'a';"), 'a-group null 30000'],
    [
      'an enum in another file',
      withOptions('{ groupId: Groups.A }', "import { Groups } from './b';", {
        'src/b.ts': "export enum Groups { A = 'a' }",
      }),
      'a null 30000',
    ],
    [
      'a config object in another file',
      withOptions('config.kafka', "import config from './b';", {
        'src/b.ts': "export default { kafka: { groupId: 'g', sessionTimeout: 7000 } } as const;",
      }),
      'g null 7000',
    ],
    [
      'a JSON file',
      withOptions('config.kafka', "import config from './b.json';", {
        'src/b.json': '{ "kafka": { "groupId": "g", "sessionTimeout": 7000 } }',
      }),
      'g null 7000',
    ],
    [
      'fallbacks of the environment',
      withOptions("{ groupId: process.env.G || 'g', sessionTimeout: Number(process.env.S ?? 8000) }"),
      'g null 8000',
    ],
    [
      'a fallback after parsing',
      withOptions(
        '{ groupId: G, sessionTimeout: parseInt(process.env.S, 10) || 8000 }',
        "const { G = 'g' } = process.env;",
      ),
      'g null 8000',
    ],
    [
      'a helper for the environment',
      withOptions(
        "{ groupId: env('G', 'g') }",
        'function env(name, fallback) { const value = process.env[name]; return value === undefined ? fallback : value; }',
      ),
      'g null 30000',
    ],
    [
      'variables with no fallback',
      withOptions('{ groupId: process.env.G, sessionTimeout: Number(process.env.S) }'),
      'null null null',
    ],
    ['options that cannot be seen', withOptions('load()', "import { load } from 'settings';"), 'null null 30000'],
  ])('%s', async (_, files, expected) => {
    expect(await consumersOf(files)).toEqual([`kafkajs ${expected}`]);
  });
});

describe('shapes', () => {
  test.each([
    [
      'CommonJS',
      {
        'package.json': manifest('kafkajs'),
        'a.js': `const { Kafka } = require('kafkajs');\nconst c = new Kafka({}).consumer({ groupId: 'g' });\n(async () => { await c.${RUN}; })();`,
      },
      ['g'],
    ],
    ['no manifest', { 'a.mjs': `${KAFKA}kafka.consumer({ groupId: 'g' }).${RUN};` }, ['g']],
    [
      'a singleton from another file',
      project(`import { consumer } from './b';\nexport const start = () => consumer.${RUN};`, {
        'src/b.ts': `${KAFKA}export const consumer = kafka.consumer({ groupId: 'g' });`,
      }),
      ['g'],
    ],
    [
      'a factory',
      project(
        `${KAFKA}async function make(groupId) { const c = kafka.consumer({ groupId }); await c.connect(); return c; }\nasync function start() { const c = await make('g'); await c.${RUN}; }`,
      ),
      ['g'],
    ],
    [
      'a field set by the constructor',
      project(
        `${KAFKA}class A { private c; constructor(group: string) { this.c = kafka.consumer({ groupId: group }); } async start() { await this.c.${RUN}; } }\nnew A('g').start();`,
      ),
      ['g'],
    ],
    [
      'a field set on connecting',
      project(
        `${KAFKA}class A { constructor() { this.c = null; } connect() { this.c = kafka.consumer({ groupId: 'g' }); } async start() { await this.c.${RUN}; } }`,
      ),
      ['g'],
    ],
    [
      'a variable set on connecting',
      project(
        `${KAFKA}let c;\nexport function connect() { c = kafka.consumer({ groupId: 'g' }); }\nexport async function start() { await c.${RUN}; }`,
      ),
      ['g'],
    ],
    [
      'a wrapper with two callers',
      project(
        `${KAFKA}export async function consume(groupId, eachMessage) { await kafka.consumer({ groupId }).run({ eachMessage }); }`,
        { 'src/b.ts': "import { consume } from './a';\nconsume('a', async () => {});\nconsume('b', async () => {});" },
      ),
      ['a', 'b'],
    ],
    [
      'two subclasses',
      project(
        `${KAFKA}abstract class Base { abstract group: string; start() { return kafka.consumer({ groupId: this.group }).${RUN}; } }\nclass A extends Base { group = 'a'; }\nclass B extends Base { group = 'b'; }`,
      ),
      ['a', 'b'],
    ],
    [
      'a typed parameter that nothing passes',
      project(`import type { Consumer } from 'kafkajs';\nexport const start = (c: Consumer) => c.${RUN};`),
      ['null'],
    ],
    [
      "Confluent's look-alike, once",
      {
        'package.json': manifest('@confluentinc/kafka-javascript'),
        'a.ts': `import { KafkaJS } from '@confluentinc/kafka-javascript';\nnew KafkaJS.Kafka({}).consumer({ kafkaJS: { groupId: 'g' } }).${RUN};`,
      },
      ['g'],
    ],
    ["not the project's own run", project(`${KAFKA}class Pump { run(options) {} }\nnew Pump().${RUN};`), []],
    [
      "not another library's run",
      project(`${KAFKA}import Database from 'better-sqlite3';\nnew Database().prepare('x').run({ a: 1 });`),
      [],
    ],
  ])('%s', async (_, files, groups) => {
    expect((await check(files)).consumers.map(({ groupId }) => String(groupId))).toEqual(groups);
  });

  test.each([
    ['beside the run', `const c = kafka.consumer({});\nawait c.subscribe({ topics: ['a', 'b'] });\nawait c.${RUN};`],
    [
      'in a loop',
      `async function start() { const c = kafka.consumer({});\nfor (const topic of ['a', 'b']) await c.subscribe({ topic });\nawait c.${RUN}; }`,
    ],
    [
      'in another method',
      `class A { c = kafka.consumer({}); async connect() { await this.c.subscribe({ topics: ['a', 'b'] }); } start() { return this.c.${RUN}; } }`,
    ],
  ])('topics subscribed %s', async (_, code) => {
    expect((await check(project(KAFKA + code))).consumers[0].topics).toEqual(['a', 'b']);
  });

  test('a handler supplied two layers up is followed', async () => {
    await expectMarked(
      project(
        `${KAFKA}export class Bus { async listen(handle) { await kafka.consumer({ groupId: 'g' }).run({ eachMessage: ({ message }) => handle(message) }); } }`,
        {
          'src/b.ts': "import { Bus } from './a';\nexport const onEvent = (handle) => new Bus().listen(handle);",
          'src/c.ts':
            "import axios from 'axios';\nimport { onEvent } from './b';\nonEvent((message) => axios.get(message.key)); //! blocking-call",
        },
      ),
    );
  });

  test('given both handlers, eachMessage wins', async () => {
    await expectMarked(
      project(
        `${KAFKA}import axios from 'axios';\nkafka.consumer({}).run({ eachBatch: () => axios.get('a'), eachMessage: async () => {} });`,
      ),
    );
  });
});
