import type { Files } from '../support/check';
import { appSettings, configured, MANUAL, POST, worker } from '../support/csharp';

/** Faulty C# projects, each with a rule that has a fix for it. */

const BOUND = configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()');
const HANDLE = `async Task HandleAsync(ConsumeResult<string, string> result, CancellationToken token)\n{\n    ${POST}\n}`;
const DECODE = 'var order = JsonSerializer.Deserialize<Order>(result.Message.Value)';
const ORDER = 'record Order(string Id);';
export const PAUSE = 'if (IsBusy())\n{\n    consumer.Pause(consumer.Assignment);\n}';
const STORED = { settings: 'EnableAutoOffsetStore = false,' };
export const timed = (files: Files) => ({ 'Worker.cs': files['Worker.cs'].replace('Consume(token)', 'Consume(100)') });
const tried = (handler: string) => `try\n{\n    ${POST}\n}\ncatch (Exception e)\n{\n    ${handler}\n}`;

const inserting = (sql: string) =>
  worker(
    `var order = JsonSerializer.Deserialize<Order>(result.Message.Value)!;\nawait db.ExecuteAsync(${sql}, order);`,
    { members: 'IDbConnection db = null!;\nrecord Order(string Id);' },
  );

const calling = (client: string) =>
  worker(`${client}\nawait client.GetAsync("http://a");`, { settings: 'MaxPollIntervalMs = 60_000,' });

export const CASES: [rule: string, what: string, Files][] = [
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
  ['poison-pill', 'a parser', worker(`${DECODE}!;\n${POST}`, { members: ORDER })],
  [
    'poison-pill',
    'a result that may be null',
    {
      'Shop.csproj': '<Project><PropertyGroup><Nullable>enable</Nullable></PropertyGroup></Project>',
      ...worker(`${DECODE};\nif (order is null) continue;\n${POST}`, { members: ORDER }),
    },
  ],
  [
    'unbounded-buffer',
    'a collection',
    worker('queue.Add(result);', {
      members: 'System.Collections.Concurrent.BlockingCollection<object> queue = new();',
    }),
  ],
  [
    'pause-without-resume',
    'a test in the loop',
    timed(worker(PAUSE, { members: 'bool IsBusy() => Random.Shared.Next() > 9;' })),
  ],
];
