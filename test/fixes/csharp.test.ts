import path from 'node:path';
import fc from 'fast-check';
import { Language, Parser } from 'web-tree-sitter';
import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { appSettings, configured, MANUAL, POST, worker } from '../support/csharp';
import { grammarFolder } from '../support/grammars';
import { applied, diff } from './apply';

const BOUND = configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()');
const HANDLE = `async Task HandleAsync(ConsumeResult<string, string> result, CancellationToken token)\n{\n    ${POST}\n}`;
const STORED = { settings: 'EnableAutoOffsetStore = false,' };
const timed = (files: Files) => ({ 'Worker.cs': files['Worker.cs'].replace('Consume(token)', 'Consume(100)') });
const tried = (handler: string) => `try\n{\n    ${POST}\n}\ncatch (Exception e)\n{\n    ${handler}\n}`;

const inserting = (sql: string) =>
  worker(
    `var order = JsonSerializer.Deserialize<Order>(result.Message.Value)!;\nawait db.ExecuteAsync(${sql}, order);`,
    { members: 'IDbConnection db = null!;\nrecord Order(string Id);' },
  );

const calling = (client: string) =>
  worker(`${client}\nawait client.GetAsync("http://a");`, { settings: 'MaxPollIntervalMs = 60_000,' });

const CASES: [rule: string, what: string, Files][] = [
  ['poll-budget', 'an initialiser', worker(`// pollwise: p99=200s\n${POST}\nconsumer.StoreOffset(result);`, STORED)],
  ['invalid-config', 'a property', worker('', { settings: 'MaxPollIntervalMs = 10_000,' })],
  ['invalid-config', 'a settings file', { ...appSettings({ GroupId: 'g', MaxPollIntervalMs: 10_000 }), ...BOUND }],
  [
    'invalid-config',
    'a key that the file lacks',
    { ...appSettings({ GroupId: 'g', SessionTimeoutMs: 400_000 }), ...BOUND },
  ],
  [
    'invalid-config',
    'a dictionary',
    configured('', 'new Dictionary<string, string> { { "group.id", "g" }, { "session.timeout.ms", "400000" } }'),
  ],
  [
    'invalid-config',
    'a misspelt key',
    configured('', 'new Dictionary<string, string> { ["group.id"] = "g", ["auto.ofset.reset"] = "latest" }'),
  ],
  ['ignored-config', 'a property', worker('', { settings: 'MaxPollRecords = 10,' })],
  ['heartbeat-ratio', 'a property', worker('', { settings: 'SessionTimeoutMs = 6000,' })],
  [
    'eager-rebalance',
    'an enum',
    worker('', { settings: 'PartitionAssignmentStrategy = PartitionAssignmentStrategy.Range,' }),
  ],
  ['auto-commit-loss', 'the defaults', worker(POST)],
  ['auto-commit-loss', 'a commit beside the timer', worker(`${POST}\nconsumer.Commit(result);`)],
  ['auto-commit-loss', 'a poll that may time out', timed(worker(`if (result is null) continue;\n${POST}`))],
  ['missing-idempotency', 'a verbatim string', inserting('@"INSERT INTO ""Orders"" (""OrderId"") VALUES (@Id)"')],
  [
    'missing-idempotency',
    'an interpolated string',
    inserting('$"INSERT INTO orders (\\"OrderId\\") VALUES ({order.Id})"'),
  ],
  [
    'missing-idempotency',
    'a string that is both',
    inserting('$@"INSERT INTO orders (""OrderId"") VALUES ({order.Id})"'),
  ],
  [
    'missing-idempotency',
    'a raw string',
    inserting('"""\n    INSERT INTO orders ("OrderId")\n    VALUES (@Id)\n    """'),
  ],
  ['blocking-call', 'a lifted limit', calling('HttpClient client = new() { Timeout = Timeout.InfiniteTimeSpan };')],
  [
    'blocking-call',
    'a limit lifted later',
    calling('var client = new HttpClient();\nclient.Timeout = Timeout.InfiniteTimeSpan;'),
  ],
  ['blocking-call', 'a default past the deadline', calling('var client = new HttpClient();')],
  ['blocking-call', 'an initialiser', calling('var client = new HttpClient { BaseAddress = new Uri("http://a") };')],
  [
    'missing-idempotency',
    'Stripe',
    {
      'Worker.cs': `using Stripe;\n${worker('var order = JsonSerializer.Deserialize<Order>(result.Message.Value)!;\nawait new RefundService().CreateAsync(new RefundCreateOptions { Charge = order.Id });', { members: 'record Order(string Id);' })['Worker.cs']}`,
    },
  ],
  ['never-committed', 'a loop', worker(POST, MANUAL)],
  ['commit-before-processing', 'a commit first', worker(`consumer.Commit(result);\n${POST}`, MANUAL)],
  [
    'commit-before-processing',
    'a dropped task',
    worker('_ = HandleAsync(result, token);\nconsumer.Commit(result);', { ...MANUAL, members: HANDLE }),
  ],
  [
    'commit-off-by-one',
    'an offset',
    worker(`${POST}\nconsumer.Commit([new TopicPartitionOffset(result.TopicPartition, result.Offset)]);`, MANUAL),
  ],
  [
    'missing-idempotency',
    'Dapper',
    worker(
      'var order = JsonSerializer.Deserialize<Order>(result.Message.Value)!;\nawait db.ExecuteAsync(@"INSERT INTO orders (order_id) VALUES (@Id)", new { order.Id });',
      { members: 'IDbConnection db = null!;\nrecord Order(string Id);' },
    ),
  ],
  [
    'unchecked-forward',
    'a send without a task',
    worker(`${tried('producer.Produce("orders.dlq", result.Message);')}\nconsumer.Commit(result);`, MANUAL),
  ],
  [
    'unchecked-forward',
    'a method that cannot await',
    worker('Handle(result);\nconsumer.Commit(result);', {
      ...MANUAL,
      members:
        'void Handle(ConsumeResult<string, string> result)\n{\n    producer.Produce("orders.retry", result.Message);\n}',
    }),
  ],
  [
    'unchecked-forward',
    'a dropped task',
    worker(`${tried('_ = producer.ProduceAsync("orders.dlq", result.Message);')}\nconsumer.Commit(result);`, MANUAL),
  ],
];

await Parser.init();
const parser = new Parser().setLanguage(await Language.load(path.join(grammarFolder, 'tree-sitter-c_sharp.wasm')));

function parses(files: Files): boolean {
  const tree = parser.parse(files['Worker.cs']);
  const { hasError } = tree.rootNode;
  tree.delete();
  return !hasError;
}

const kindsIn = async (files: Files) =>
  (await checkAll(files)).findings.map(({ rule, severity }) => `${rule} ${severity}`);

/** No compiler runs here: NuGet has the client. Each result must parse, and be rid of its finding with no new one. */
async function outcomesOf(files: Files, rule: string) {
  const [{ findings }, before] = [await checkAll(files), await kindsIn(files)];
  const fixes = findings.find((each) => each.rule === rule).fixes();
  const outcomes = [];
  for (const fix of fixes.filter(({ title }) => !title.startsWith('Ignore'))) {
    const fixed = applied(files, fix);
    const told = `${fix.title}\n${diff(files, fixed)}`;
    if (fixed['appsettings.json']) JSON.parse(fixed['appsettings.json']);
    expect(parses(fixed), told).toBe(true);
    const left = await kindsIn(fixed);
    expect(
      left.filter((kind) => kind.startsWith(rule) || !(before.includes(kind) || kind.endsWith('information'))),
      told,
    ).toEqual([]);
    outcomes.push({ told, fixed });
  }
  return outcomes;
}

describe.each(CASES)('%s: %s', (rule, _, files) => {
  test('is mended', async () => {
    const outcomes = await outcomesOf(files, rule);
    expect(outcomes).not.toEqual([]);
    expect(outcomes.map(({ told }) => told).join('\n\n')).toMatchSnapshot();
  });

  test('is mended alike under CRLF and tabs', async () => {
    const saved = (all: Files) =>
      Object.fromEntries(
        Object.entries(all).map(([name, text]) => [
          name,
          name in files ? text.replaceAll('\n', '\r\n').replaceAll('    ', '\t') : text,
        ]),
      );
    const expected = (await outcomesOf(files, rule)).map(({ fixed }) => saved(fixed));
    expect((await outcomesOf(saved(files), rule)).map(({ fixed }) => fixed)).toEqual(expected);
  });
});

/** Ways to write the same code. */
const LAYOUTS: ((text: string) => string)[] = [
  (text) => text.replace(/;$/gm, '; // 注释 }'),
  (text) => text.replace(/,$/gm, ', // a, b'),
  (text) => text.replace(/,(\s*\};)/g, '$1'),
  (text) => text.replace(/\s*\n\s*\{$/gm, ' {'),
  (text) => text.replace(/\(result\b/g, '( /* ) */ result'),
  (text) => text.replace(/ = new /g, ' =\n    new '),
  (text) => text.replace(/(?<=[;{,])\n\s*/g, ' '),
  (text) => text.replaceAll('    ', '\t'),
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => `\uFEFF${text}`,
];

test('fixes leave code that parses, however it is laid out', async () => {
  let tried = 0;
  const property = fc.asyncProperty(fc.constantFrom(...CASES), fc.subarray(LAYOUTS), async ([, , clean], layouts) => {
    const files = { ...clean, 'Worker.cs': layouts.reduce((text, layout) => layout(text), clean['Worker.cs']) };
    fc.pre(parses(files));
    for (const fix of (await checkAll(files)).findings.flatMap((finding) => finding.fixes())) {
      const fixed = applied(files, fix);
      expect(parses(fixed), diff(files, fixed)).toBe(true);
      tried++;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
  expect(tried).toBeGreaterThan(80);
});

test.each<[string, Files]>([
  ['may be null', timed(worker(POST, MANUAL))],
  ['may be the end of a partition', worker(POST, { settings: 'EnableAutoCommit = false, EnablePartitionEof = true,' })],
  ['may leave early', worker(`if (result.Message.Key == "a") continue;\n${POST}`, MANUAL)],
])('no commit is added for a result that %s', async (_, files) => {
  expect(await outcomesOf(files, 'never-committed')).toEqual([]);
});
