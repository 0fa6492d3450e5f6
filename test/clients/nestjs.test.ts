import { describe, expect, test } from 'vitest';
import { checkAll, consumersOf, expectMarks, type Files } from '../support/check';
import { kafkaTransport, nestFile, type NestParts, nestService, POST, sleepFor, WITH_CONTEXT } from '../support/nest';

const started = (start: string, parts: NestParts = {}) => nestService('', { ...parts, start });
const hybrid = (...transports: string[]) =>
  `const app = await NestFactory.create(AppModule);\n${transports.map((each) => `app.connectMicroservice(${each});`).join('\n')}`;
const configured = (options: string, parts: NestParts = {}) =>
  started(hybrid(kafkaTransport(options)).replace('\n', '\nconst config = app.get(ConfigService);\n'), parts);
const loading = (factory: string, root = 'load: [settings]'): NestParts => ({
  moduleTop: `const settings = ${factory};`,
  module: `imports: [ConfigModule.forRoot({ ${root} })], controllers: [Orders]`,
});
const RMQ = '{ transport: Transport.RMQ }';
const TCP = '{ transport: Transport.TCP }';
const wrapped = (decorator: string): Files => ({
  ...nestService('', { top: "import { On } from './on';", head: "@On('orders')" }),
  'src/on.ts': nestFile(`export const On = (topic: string) => ${decorator};`),
});
const marked = async (files: Files) => expectMarks(files, await checkAll(files));

describe('settings', () => {
  const session = (read: string) => `consumer: { groupId: 'g', sessionTimeout: ${read} }`;
  test.each([
    ['the suffix', nestService(''), 'g-server null 30000'],
    ['the default group', nestService('', { options: '' }), 'nestjs-group-server null 30000'],
    ['an empty suffix', nestService('', { options: `postfixId: '', ${session('9000')}` }), 'g null 9000'],
    ['an unset variable', nestService('', { options: 'consumer: { groupId: process.env.G }' }), 'null null 30000'],
    [
      '.env',
      { ...nestService('', { options: 'consumer: { groupId: process.env.G }' }), '.env': 'G=e' },
      'e-server null 30000',
    ],
    ['a hybrid application', started(hybrid(kafkaTransport(), '{ transport: Transport.GRPC }')), 'g-server null 30000'],
    [
      'a server made by hand',
      started(hybrid(`{ strategy: new ServerKafka({ ${session('8000')} }) }`)),
      'g-server null 8000',
    ],
    ['a default of ConfigService', configured(session("config.get('SESSION', 7000)")), 'g-server null 7000'],
    [
      'ConfigService and .env',
      { ...configured(session("+config.getOrThrow('SESSION')")), '.env': 'SESSION=8000' },
      'g-server null 8000',
    ],
    [
      'a factory',
      configured(
        session("config.get('kafka.session', { infer: true })"),
        loading('() => ({ kafka: { session: 9000 } })'),
      ),
      'g-server null 9000',
    ],
    [
      'a namespace',
      configured(
        "consumer: config.get('kafka')",
        loading("registerAs('kafka', () => ({ groupId: process.env.G ?? 'n' }))"),
      ),
      'n-server null 30000',
    ],
    [
      'a schema that may give a default',
      configured(session("config.get('SESSION', 7000)"), loading('{}', 'validationSchema: settings')),
      'g-server null null',
    ],
    [
      'a schema’s default',
      configured(
        session("config.get('SESSION', 7000)"),
        loading(
          "require('joi').object({ SESSION: require('joi').number().default(9000) })",
          'validationSchema: settings',
        ),
      ),
      'g-server null 9000',
    ],
    [
      'a class’s default',
      configured(
        session("config.get('SESSION')"),
        loading(
          "(given) => require('class-transformer').plainToInstance(Env, given);\nclass Env { SESSION = 9000 }",
          'validate: settings',
        ),
      ),
      'g-server null 9000',
    ],
    [
      'envFilePath',
      {
        ...configured(session("config.get('SESSION')"), loading("['a.env', 'b.env']", 'envFilePath: settings')),
        'a.env': 'SESSION=8000',
        'b.env': 'SESSION=9000',
      },
      'g-server null 8000',
    ],
    [
      'a namespace that is called',
      started(
        `const kafka = registerAs('kafka', () => ({ ms: 8000 }));\n${hybrid(kafkaTransport(session('kafka().ms')))}`,
      ),
      'g-server null 8000',
    ],
    [
      'a subclass of the server',
      started(`class Own extends ServerKafka {}\n${hybrid(`{ strategy: new Own({ ${session('8000')} }) }`)}`),
      'g-server null 8000',
    ],
    [
      'options from a factory',
      started(
        `await NestFactory.createMicroservice(AppModule, { inject: [ConfigService], useFactory: (config) => (${kafkaTransport(session("config.get('S') ?? 7000"))}) });`,
      ),
      'g-server null 7000',
    ],
    ['a server out of sight', started('', { params: WITH_CONTEXT }), 'null null 30000'],
  ])('%s', async (_, files, expected) => expect(await consumersOf(files)).toEqual([`nestjs ${expected}`]));
});

describe('which handlers are Kafka’s', () => {
  const feature = (imported: string): NestParts => ({
    moduleTop: '@Module({ controllers: [Orders] }) class Feature { static register() { return { module: Feature }; } }',
    module: `imports: [${imported}]`,
  });
  test.each([
    ['TCP by default', started('await NestFactory.createMicroservice(AppModule);'), 0],
    ['another transport', started(hybrid(RMQ)), 0],
    ['an unknown transport', started(hybrid('{ transport: pick() }')), 0],
    ['no server', started(''), 0],
    ['beside another transport', started(hybrid(kafkaTransport(), RMQ)), 0],
    ['beside another, with Kafka’s context', started(hybrid(kafkaTransport(), RMQ), { params: WITH_CONTEXT }), 1],
    [
      'beside another, by name',
      started(hybrid(kafkaTransport(), RMQ), { head: "@EventPattern('a', Transport.KAFKA)" }),
      1,
    ],
    ['an event beside TCP', started(hybrid(kafkaTransport(), TCP)), 1],
    ['a request beside TCP', started(hybrid(kafkaTransport(), TCP), { head: "@MessagePattern('a')" }), 1],
    ['behind a decorator', wrapped('EventPattern(topic)'), 1],
    ['behind composed decorators', wrapped("require('@nestjs/common').applyDecorators(MessagePattern(topic))"), 1],
    ['behind a decorator that applies it', wrapped('(a, b, c) => { EventPattern(topic)(a, b, c); }'), 1],
    ['behind a decorator for another', wrapped('EventPattern(topic, Transport.RMQ)'), 0],
    ['behind an unrelated decorator', wrapped('() => {};\nexport const other = EventPattern("a")'), 0],
    ['named for another', nestService('', { head: "@EventPattern('a', Transport.RMQ)" }), 0],
    ['in no module', nestService('', { module: '' }), 0],
    ['in an imported module', nestService('', feature('Feature')), 1],
    ['in a dynamic module', nestService('', feature('Feature.register()')), 1],
    [
      'in a module that is built',
      nestService('', {
        moduleTop: "import { Base } from 'built';\n@Module({ controllers: [Orders] }) class Feature extends Base {}",
        module: 'imports: [Feature.forRootAsync({})]',
      }),
      1,
    ],
    ['behind a forward reference', nestService('', feature('forwardRef(() => Feature)')), 1],
    [
      'where modules are out of sight',
      nestService('', { moduleTop: "import { all } from './gone';", module: 'imports: all' }),
      1,
    ],
    ['one of two applications', { ...nestService('', {}, 'a'), ...nestService('', { start: hybrid(RMQ) }, 'b') }, 1],
  ])('%s', async (_, files, count) => expect(await consumersOf(files)).toHaveLength(count));

  test('topics come from constants and lists', async () => {
    const files = nestService('', { top: "enum Topic { A = 'a' }", head: "@MessagePattern([Topic.A, 'b'])" });
    expect((await checkAll(files)).consumers.map(({ topics }) => topics)).toEqual([['a', 'b']]);
  });
});

describe('rules', () => {
  const SLOW = "@EventPattern('orders') //! poll-budget:error";
  const REQUEST = { head: "@MessagePattern('orders')" };
  const HTTP = { inject: 'private readonly http: HttpService' };
  const MANUAL = { options: "consumer: { groupId: 'g' }, run: { autoCommit: false }", params: WITH_CONTEXT };
  const commit = (offset: string) =>
    `await context.getConsumer().commitOffsets([{ topic: context.getTopic(), partition: context.getPartition(), offset: ${offset} }]);`;
  const LEDGER = (call: string) => `@Injectable() export class Ledger { async post(order) {\n${call}\n} }`;
  const CLIENT = { inject: "@Inject('KAFKA') private readonly client: ClientKafka" };
  const caught = (reaction: string) => `try { ${POST} } catch (error) {${reaction}\n}`;
  const options = (text: string) => nestService('', { options: text });
  test.each([
    ['a sleep past the session', nestService(sleepFor(40_000), { head: SLOW })],
    [
      'heartbeats on a timer',
      nestService(
        `const timer = setInterval(context.getHeartbeat(), 3000);\n${sleepFor(40_000)} clearInterval(timer);`,
        { params: WITH_CONTEXT },
      ),
    ],
    [
      'heartbeats from an interceptor',
      {
        ...nestService(sleepFor(40_000)),
        'src/alive.ts':
          'export class Alive { intercept(c, next) { setInterval(c.switchToRpc().getContext().getHeartbeat(), 3000); return next.handle(); } }',
      },
    ],
    [
      'HttpService with no timeout',
      nestService("await lastValueFrom(this.http.get('http://ledger')); //! blocking-call", HTTP),
    ],
    ['an observable that is returned', nestService("return this.http.get('http://ledger'); //! blocking-call", HTTP)],
    ['HttpService with a timeout', nestService("return this.http.get('http://ledger', { timeout: 1000 });", HTTP)],
    [
      'a forgotten await',
      nestService('this.ledger.post(order); //! auto-commit-loss', {
        top: LEDGER(POST),
        inject: 'private ledger: Ledger',
      }),
    ],
    [
      'a returned promise',
      nestService('return this.ledger.post(order);', { top: LEDGER(POST), inject: 'private ledger: Ledger' }),
    ],
    [
      'a provider under a token',
      {
        ...nestService('await this.ledger.post(order);', {
          inject: "@Inject('LEDGER') private ledger: any",
          moduleTop: "import { Ledger } from './ledger';",
          module: "controllers: [Orders], providers: [{ provide: 'LEDGER', useClass: Ledger }]",
        }),
        'src/ledger.ts': nestFile(LEDGER("await fetch('http://ledger'); //! blocking-call")),
      },
    ],
    ['no commit', nestService(POST, { ...MANUAL, head: "@EventPattern('orders') //! never-committed" })],
    [
      'a commit of the next offset',
      nestService(POST + commit('String(Number(context.getMessage().offset) + 1)'), MANUAL),
    ],
    [
      'a commit of its own offset',
      nestService(`${POST}\n${commit('context.getMessage().offset')} //! commit-off-by-one`, MANUAL),
    ],
    ['a parser in an event handler', nestService('console.log(JSON.parse(order)); //! poison-pill')],
    [
      'a parser under a filter',
      nestService('console.log(JSON.parse(order));', { head: "@UseFilters(Skip) @EventPattern('orders')" }),
    ],
    ['a parser in a request', nestService('return JSON.parse(order);', REQUEST)],
    ['a logged failure', nestService(caught(' //! swallowed-failure\nconsole.error(error);'))],
    ['a logged failure in a request', nestService(`${caught('console.error(error);')} return 'done';`, REQUEST)],
    [
      'a dead letter that is not waited for',
      nestService(caught("\nthis.client.emit('orders.dlq', order); //! unchecked-forward"), CLIENT),
    ],
    [
      'a dead letter that is',
      nestService(caught("await lastValueFrom(this.client.emit('orders.dlq', order));"), CLIENT),
    ],
    ['an event that is emitted in passing', nestService(`${POST} this.client.emit('billed', order);`, CLIENT)],
    ['a misplaced option', options("consumer: { groupId: 'g',\nautoCommit: false //! ignored-config\n}")],
    ['a refused heartbeat', options("consumer: { groupId: 'g',\nheartbeatInterval: 30000 //! invalid-config:error\n}")],
    ['no group of its own', options('consumer: { sessionTimeout: 60000 }')],
    [
      'two handlers of one server',
      nestService('', { head: "@EventPattern('refunds') refund() {}\n@EventPattern('orders')" }),
    ],
    [
      'two services in one group',
      { ...nestService('', {}, 'a'), ...nestService('', { head: "@EventPattern('mail') //! group-conflict" }, 'b') },
    ],
  ])('%s', (_, files) => marked(files));

  test('a file as people save it gives the same', async () => {
    const files = nestService(`// 等待\n${sleepFor(40_000)}`, { head: SLOW });
    const saved = (text: string) => `\uFEFF${text.replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`;
    await marked(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, saved(text)])));
  });
});

test('a command runs its own handler', async () => {
  const handler = (command: string, mark = '') => `class ${command} {}
    @CommandHandler(${command}) class On${command} { async execute() {
      await axios.get('u'); ${mark}
    } }`;
  const top = `import axios from 'axios';\nimport { CommandBus, CommandHandler } from '@nestjs/cqrs';
    ${handler('Ship', '//! blocking-call')}\n${handler('Cancel')}`;
  await marked(nestService('await this.bus.execute(new Ship());', { top, inject: 'private bus: CommandBus' }));
});

test('each application of one package has its own configuration', async () => {
  const app = (name: string) =>
    nestService(
      '',
      {
        start: hybrid(kafkaTransport("consumer: app.get(ConfigService).get('kafka')")),
        ...loading(`() => ({ kafka: { groupId: '${name}' } })`),
      },
      name,
    );
  expect(await consumersOf({ ...app('a'), ...app('b') })).toEqual([
    'nestjs a-server null 30000',
    'nestjs b-server null 30000',
  ]);
});
