import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { nestService, POST, sleepFor, WITH_CONTEXT } from '../support/nest';
import { BY_HAND, confluentJs, inBatches, onData, rdKafka } from '../support/node-librdkafka';
import { applied, diff } from './apply';
import { compile } from './compile';

const saved = (files: Files): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replaceAll('  ', '\t').replaceAll('\n', '\r\n')]),
  );

const warningsOf = async (files: Files) =>
  (await checkAll(files)).findings.filter(({ severity }) => severity !== 'information');

/** Each fix must clear its finding, add no other and compile. One of them must add this. */
async function expectFix(files: Files, rule: string, added: string) {
  const before = await warningsOf(files);
  const finding = before.find((each) => each.rule === rule);
  const rest = before.filter((each) => each !== finding).map((each) => each.rule);
  const outcomes = finding
    .fixes()
    .slice(0, -1)
    .map((fix) => applied(files, fix));
  for (const fixed of outcomes) {
    expect(
      (await warningsOf(fixed)).map((each) => each.rule),
      diff(files, fixed),
    ).toEqual(rest);
    expect(await compile(fixed), diff(files, fixed)).toEqual([]);
  }
  expect(outcomes.map((fixed) => diff(files, fixed)).join('\n')).toContain(added);
}

const WORK =
  'async function work(message: unknown) { await fetch(String(message), { signal: AbortSignal.timeout(10) }); }';

describe('NestJS', () => {
  const slow = `${sleepFor(40_000)}\n    return Promise.resolve(order);`;
  const options = (text: string) => nestService('console.log(order);', { options: text });
  test.each([
    ['poll-budget', nestService(slow), '@Ctx() context: KafkaContext'],
    ['poll-budget', saved(nestService(slow, { params: 'order: string' })), 'return await Promise.resolve(order)'],
    [
      'poll-budget',
      nestService(`console.log(context);\n    ${slow}`, { params: WITH_CONTEXT }),
      'context.getHeartbeat()',
    ],
    ['poll-budget', nestService(slow, { options: '' }), 'consumer: { sessionTimeout: '],
    [
      'blocking-call',
      nestService('await lastValueFrom(this.http.get(order));', { inject: 'private http: HttpService' }),
      'timeout: 5000',
    ],
    ['auto-commit-loss', nestService(POST.replace('await ', '')), 'await fetch'],
    ['poison-pill', nestService('const parsed = JSON.parse(order);\n    console.log(parsed);'), 'catch (error)'],
    ['never-committed', options('run: { autoCommit: false }'), 'autoCommit: true'],
    [
      'ignored-config',
      options("consumer: { groupId: 'g', fromBeginning: true }"),
      'subscribe: { fromBeginning: true }',
    ],
  ])('%s %#', (rule, files, added) => expectFix(files, rule, added));
});

describe("Confluent's KafkaJS-style API", () => {
  const slow = `for (const each of batch.messages) {\n// pollwise: p99=20s\nawait work(each);\n}`;
  test.each([
    ['poll-budget', confluentJs(slow, { each: 'eachBatch', top: WORK }), "'js.consumer.max.batch.size': 7"],
    ['poll-budget', confluentJs(sleepFor(40_000), { block: 'rebalanceTimeout: 30000' }), 'rebalanceTimeout: 8'],
    [
      'never-committed',
      confluentJs('await work(message);', { block: 'autoCommit: false', top: WORK }),
      'autoCommit: true',
    ],
    [
      'invalid-config',
      saved(confluentJs('', { subscribe: 'fromBeginning: true' })),
      "groupId: 'g', fromBeginning: true",
    ],
    ['invalid-config', confluentJs('', { run: 'autoCommitInterval: 100,' }), "groupId: 'g', autoCommitInterval: 100"],
    ['invalid-config', confluentJs('', { block: 'sesionTimeout: 9000' }), 'sessionTimeout: 9000'],
  ])('%s %#', (rule, files, added) => expectFix(files, rule, added));
});

describe('node-rdkafka', () => {
  const manual = { ...BY_HAND, top: WORK };
  const after = (commit: string) => rdKafka(inBatches(`await work(message);\n      consumer.${commit};`), manual);
  const place = '{ topic: message.topic, partition: message.partition, offset: message.offset }';
  test.each([
    [
      'never-committed',
      saved(rdKafka(onData('console.log(message);'), BY_HAND)),
      'consumer.commitMessageSync(message)',
    ],
    [
      'never-committed',
      rdKafka(onData('console.log(message);'), { settings: "'enable.auto.offset.store': false" }),
      'offset: message.offset + 1',
    ],
    ['commit-off-by-one', after('commitSync(message)'), 'commitMessageSync(message)'],
    ['commit-off-by-one', after(`commitSync(${place})`), 'message.offset + 1'],
    ['unchecked-async-commit', after('commitMessage(message)'), 'commitMessageSync(message)'],
    [
      'poll-budget',
      rdKafka(inBatches(`${sleepFor(4000)}\n      consumer.commitMessageSync(message);`), BY_HAND),
      'consume(37',
    ],
    ['poison-pill', rdKafka(onData('console.log(JSON.parse(String(message.value)));')), 'catch (error)'],
    [
      'invalid-config',
      rdKafka(onData('console.log(message);'), { settings: "'session.timeout': 9000" }),
      "'session.timeout.ms': 9000",
    ],
  ])('%s %#', (rule, files, added) => expectFix(files, rule, added));
});

describe('in any handler', () => {
  const plain = (head: string) => {
    const files = nestService('work(order);', { top: WORK });
    return { ...files, 'src/orders.ts': files['src/orders.ts'].replace('async on(@Payload() order: any)', head) };
  };
  test.each([
    ['auto-commit-loss', plain('on(@Payload() order: any)'), 'async on('],
    [
      'auto-commit-loss',
      plain('public on(@Payload() order: any): void'),
      'public async on(@Payload() order: any): Promise<void>',
    ],
    [
      'swallowed-failure',
      nestService(
        'try {\n      await work(JSON.parse(order));\n    } catch (error) {\n      console.error(error);\n    }',
        { top: WORK.replace('{ signal', "{ method: 'POST', signal") },
      ),
      'if (!(error instanceof SyntaxError)) throw',
    ],
  ])('%s', (rule, files, added) => expectFix(files, rule, added));

  test('a call that reports to a callback is not awaited', async () => {
    const top = "import mysql from 'mysql2';\nconst db = mysql.createPool({});";
    const files = nestService(
      "db.query('UPDATE t SET a = 1 WHERE id = ?', [order.id], (error) => console.log(error));",
      { top },
    );
    const [finding] = await warningsOf(files);
    expect([finding.rule, finding.fixes().length]).toEqual(['auto-commit-loss', 1]);
  });
});
