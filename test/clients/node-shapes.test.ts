import { describe, expect, test } from 'vitest';
import { checkAll, consumersOf, expectMarked, expectMarks, type Files } from '../support/check';

const KAFKA = "import { Kafka } from 'kafkajs';\nconst kafka = new Kafka({ brokers: [] });\n";
const AXIOS = "import axios from 'axios';\n";
const HANG = "async () => {\n await axios.get('u'); //! blocking-call\n}";
const running = (group: string, session = '9000', handler = 'async () => {}') =>
  `await kafka.consumer({ groupId: ${group}, sessionTimeout: ${session} }).run({ eachMessage: ${handler} });`;

describe('settings', () => {
  const reading = (top: string, others: Files = {}) => ({
    'a.ts': `${KAFKA}${top}\n${running('env.G', 'env.S')}`,
    ...others,
  });
  const zod = (session: string, read = 'parse(process.env)') =>
    `import { z } from 'zod';\nconst env = z.object({ G: z.string().default('g') }).extend({ S: ${session} }).${read};`;
  const config = "import config from 'config';\nconst env = { G: config.get('kafka.group'), S: config.kafka.session };";
  const defaults = { 'config/default.json': '{ "kafka": { "group": "g", "session": 9000 } }' };
  const plain = (session: string, top = '') => reading(`${top}\nconst env = { G: 'g', S: ${session} };`);
  test.each([
    ['zod', reading(zod('z.coerce.number().min(1).default(9000)')), 'g null 9000'],
    ['zod and .env', reading(zod('z.coerce.number().default(9000)'), { '.env': 'S=7000\nG=e' }), 'e null 7000'],
    ['safeParse', reading(zod('z.number().default(9000)', 'safeParse(process.env).data')), 'g null 9000'],
    ['a transform', reading(zod("z.string().default('9').transform((s) => Number(s) * 1000)")), 'g null 9000'],
    ['a default past a transform', reading(zod('z.string().transform((s) => +s * 2).default(9000)')), 'g null 9000'],
    ['a required variable', reading(zod('z.coerce.number()')), 'g null null'],
    [
      'Joi',
      reading(
        "import Joi from 'joi';\nconst { value: env } = Joi.object().keys({ G: Joi.string().default('g'), S: Joi.number().default(9000) }).unknown().validate(process.env);",
      ),
      'g null 9000',
    ],
    [
      'envalid',
      reading(
        "import { cleanEnv, num, str } from 'envalid';\nconst env = cleanEnv(process.env, { G: str({ devDefault: 'g' }), S: num({ default: 9000 }) });",
      ),
      'null null 9000',
    ],
    ['env-var', plain("vars.get('S').default('9000').asIntPositive()", "import vars from 'env-var';"), 'g null 9000'],
    ['config', reading(config, defaults), 'g null 9000'],
    [
      'config in layers',
      reading(config, {
        ...defaults,
        'config/local.js': 'module.exports = { kafka: { session: 8000 } };',
        'config/production.json': '{ "kafka": { "session": 1 } }',
        'config/custom-environment-variables.yaml': 'kafka: { group: G, session: S }',
        '.env': 'G=e',
      }),
      'e null 8000',
    ],
    ['config without files', reading(config), 'null null null'],
    [
      'the service’s .env in shared code',
      {
        'app/a.ts': `${KAFKA}import { group } from '../lib/env';\n${running('group()')}`,
        'app/.env': 'G=e',
        'lib/env.ts': 'export const group = () => process.env.G;',
      },
      'e null 9000',
    ],
    [
      'convict',
      reading(
        "import convict from 'convict';\nconst all = convict({ k: { G: { default: 'g', env: 'G' }, S: { default: 9000 } } });\nconst env = all.get('k');",
        { '.env': 'G=e' },
      ),
      'e null 9000',
    ],
    [
      'a file that is read',
      reading(
        "import fs from 'fs';\nimport yaml from 'js-yaml';\nconst env = yaml.load(fs.readFileSync('a.yml', 'utf8'));",
        {
          'a.yml': 'G: g\nS: 9000',
        },
      ),
      'g null 9000',
    ],
    ['ms', plain("ms('9s')", "import ms from 'ms';"), 'g null 9000'],
    ['an empty text', plain("parseInt(process.env.S || '') || 9000"), 'g null 9000'],
    ['a test for a number', plain('Number.isFinite(n) ? n : 9000', 'const n = Number(process.env.S);'), 'g null 9000'],
    [
      'a package’s own aliases',
      reading("import { G } from '@lib/env';\nimport { S } from '#lib/env.js';\nconst env = { G, S };", {
        'package.json': '{ "_moduleAliases": { "@lib": "lib" }, "imports": { "#lib/*": "./lib/*" } }',
        'lib/env.js': "export const G = 'g', S = 9000;",
      }),
      'g null 9000',
    ],
  ])('%s', async (_, files, expected) => expect(await consumersOf(files)).toEqual([`kafkajs ${expected}`]));

  test('a schema’s default is assumed, so it gives no error', async () => {
    const sleep = 'async () => { await new Promise((wake) => setTimeout(wake, 20000)); }';
    await expectMarked({
      'a.ts': `${KAFKA}${zod('z.number().default(9000)')}\n${running('env.G', 'env.S', sleep)} //! poll-budget`,
    });
  });
});

describe('ways to a handler', () => {
  const start = `async (group, handle) => { ${running('group', '9000', 'handle')} }`;
  const wrapper = (exported: string, imported: string) => ({
    'kafka.js': `${KAFKA}${exported}`,
    'b.js': `${AXIOS}${imported}('g', ${HANG});`,
  });
  const registry = (field: string, add: string, call: string) => ({
    'kafka.ts': `${KAFKA}class Bus { private handlers = ${field};
      on(topic, handle) { ${add}; }
      async start() { ${running("'g'", '9000', `async ({ topic }) => { ${call} }`)} } }
      export const bus = new Bus();\nexport const other = { on() {} };`,
    'b.ts': `${AXIOS}import { bus, other } from './kafka';\nbus.on('t', ${HANG});\nother.on('u', () => axios.get('v'));`,
  });
  test.each([
    ['a default export', wrapper(`export default ${start}`, "import begin from './kafka.js';\nbegin")],
    ['a whole module', wrapper(`module.exports = ${start}`, "const begin = require('./kafka');\nbegin")],
    ['a module called at once', wrapper(`module.exports = ${start}`, "require('./kafka')")],
    ['another key', wrapper(`const go = ${start};\nmodule.exports = { begin: go };`, "require('./kafka').begin")],
    ['a renamed import', wrapper(`export const go = ${start};`, "import { go as begin } from './kafka';\nbegin")],
    [
      'a map of handlers',
      registry('new Map()', 'this.handlers.set(topic, handle)', 'await this.handlers.get(topic)();'),
    ],
    ['an object of handlers', registry('{}', 'this.handlers[topic] = handle', 'await this.handlers[topic]();')],
    ['a list of handlers', registry('[]', 'this.handlers.push(handle)', 'for (const h of this.handlers) await h();')],
    [
      'a map of lists of handlers',
      registry(
        'new Map()',
        'if (!this.handlers.has(topic)) this.handlers.set(topic, []); this.handlers.get(topic).push(handle)',
        'for (const h of this.handlers.get(topic) ?? []) await h();',
      ),
    ],
    [
      'a consumer made in a retry loop',
      {
        'a.ts': `${KAFKA}${AXIOS}export async function start() { let consumer;
          while (true) { try { consumer = kafka.consumer({ groupId: 'g' }); await consumer.connect(); break; } catch {} }
          await consumer.run({ eachMessage: ${HANG} }); }`,
      },
    ],
    [
      'a dynamic module’s options',
      {
        'package.json': '{ "dependencies": { "kafkajs": "2", "@nestjs/common": "11" } }',
        'kafka.ts': `${KAFKA}${AXIOS}import { Inject, Module } from '@nestjs/common';
          class Orders { constructor(@Inject('OPTIONS') private options) {}
            async onModuleInit() { ${running('this.options.group', '9000', HANG)} } }
          @Module({}) export class Bus {
            static register(options) { return { module: Bus, providers: [{ provide: 'OPTIONS', useValue: options }, Orders] }; } }`,
        'app.ts': `import { Module } from '@nestjs/common';\nimport { Bus } from './kafka';
          @Module({ imports: [Bus.register({ group: 'g' })] }) export class App {}`,
      },
    ],
    [
      'a module’s map of handlers',
      {
        'kafka.ts': `${KAFKA}const handlers = new Map();\nexport function register(topic, handle) { handlers.set(topic, handle); }
          export async function start() { ${running("'g'", '9000', '({ topic }) => handlers.get(topic)?.()')} }`,
        'b.ts': `${AXIOS}import { register } from './kafka';\nregister('t', ${HANG});`,
      },
    ],
    [
      'a base class that is not declared abstract',
      {
        'base.js': `${KAFKA}export class Base { constructor(group) { this.group = group; } handle() {}
          async start() { ${running('this.group', '9000', '() => this.handle()')} } }`,
        'b.js': `${AXIOS}import { Base } from './base';
          class Orders extends Base { constructor() { super('g'); } handle() { return (${HANG})(); } }\nnew Orders().start();`,
      },
    ],
    [
      'a switch in the environment',
      { 'a.ts': `${KAFKA}${AXIOS}if (process.env.ON === 'true') ${running("'g'", '9000', HANG)}` },
    ],
    [
      'a list of definitions',
      {
        'a.ts': `${KAFKA}${AXIOS}const all = [{ group: 'g', handle: ${HANG} }];
          await Promise.all(all.map(async (each) => { ${running('each.group', '9000', 'each.handle')} }));`,
      },
    ],
  ])('%s', async (_, files) => {
    expect((await expectMarked(files)).consumers.map(({ groupId }) => groupId)).toEqual(['g']);
  });

  test('a chain of promises made by reduce is waited for', async () => {
    const chain = '() => [save, save].reduce(async (last, step) => step(await last), Promise.resolve())';
    const files = { 'a.ts': `${KAFKA}${AXIOS}const save = ${HANG};\n${running("'g'", '9000', chain)}` };
    expectMarks(files, await checkAll(files));
  });

  test('work that bluebird maps is waited for', async () => {
    const handler = running("'g'", '9000', `({ message }) => Bluebird.map(message.headers, ${HANG})`);
    const files = { 'a.ts': `${KAFKA}${AXIOS}import Bluebird from 'bluebird';\n${handler}` };
    expectMarks(files, await checkAll(files));
  });

  test('a lost consumer is neither of two that a file makes', async () => {
    const code = `${KAFKA}kafka.consumer({ groupId: 'a' });\nkafka.consumer({ groupId: 'b' });
      await pick().run({ eachMessage: async () => {} });`;
    expect(await consumersOf({ 'a.ts': code })).toEqual(['kafkajs null null 30000']);
  });

  test('each of a wrapper’s many users has its own group', async () => {
    const groups = Array.from({ length: 30 }, (_, i) => `g${i}`);
    const code = `${KAFKA}class Reader { constructor({ group }) { this.group = String(group); }
      async start() { ${running('this.group')} } }
      ${groups.map((group) => `export const ${group} = () => new Reader({ group: '${group}' });`).join('\n')}`;
    expect(await consumersOf({ 'a.ts': code })).toEqual(groups.map((group) => `kafkajs ${group} null 9000`));
  });

  test('a counter in a catch does not save the record', async () => {
    const handler = `async ({ message }) => { try { await pool.query('DELETE FROM t WHERE id = $1', [message.key]); }
      catch (error) { errors.labels('db').inc(); } //! swallowed-failure\n}`;
    const top = "import { Pool } from 'pg';\nimport { errors } from 'gauges';\nconst pool = new Pool();\n";
    const files = { 'a.ts': KAFKA + top + running("'g'", '9000', handler) };
    expectMarks(files, await checkAll(files));
  });

  test('a poll with two counts is one consumer', async () => {
    const code = `import { KafkaConsumer } from 'node-rdkafka';\nconst consumer = new KafkaConsumer({ 'group.id': 'g' });
      function read(count) { consumer.consume(count, (error, messages) => console.log(messages)); }\nread(1);\nread(50);`;
    expect((await checkAll({ 'a.js': code })).consumers).toMatchObject([
      { batchSize: null, headline: expect.stringContaining('g · 50 records in 300 s') },
    ]);
  });

  test('a required client needs no manifest', async () => {
    const code = `const { KafkaConsumer } = require("node-rdkafka");
      const consumer = new KafkaConsumer({ 'group.id': 'g' });\nconsumer.on('data', console.log);\nconsumer.consume();`;
    expect(await consumersOf({ 'a.js': code })).toEqual(['librdkafka g null null']);
  });
});
