import { describe, test } from 'vitest';
import { about, type Files } from '../support/check';
import { appSettings, configured, MANUAL, POST, worker } from '../support/csharp';

const cases = (rule: string, all: Record<string, Files>) =>
  describe(rule, () => {
    test.each(Object.entries(all))('%s', (_, files) => about(rule).expectMarked(files));
  });

const COMMIT = 'consumer.Commit(result);';
const HANDLE = `async Task HandleAsync(ConsumeResult<string, string> result, CancellationToken token)\n{\n${POST}\n}`;
const OVER = { mark: 'poll-budget:error' };

cases('poll-budget', {
  'a sleep': worker('Thread.Sleep(TimeSpan.FromMinutes(6));', OVER),
  'a delay past the tests for an empty poll': worker(
    'if (result is null || result.IsPartitionEOF) continue;\nif (result?.Message == null) continue;\nawait Task.Delay(new TimeSpan(0, 6, 0), token).ConfigureAwait(false);',
    OVER,
  ),
  'a helper that is waited for': worker('Slow().GetAwaiter().GetResult();', {
    ...OVER,
    members: 'static async Task Slow() => await Task.Delay(400_000);',
  }),
  'a delegate': worker('Func<int, Task> rest = ms => Task.Delay(ms);\nawait rest(400_000);', OVER),
  'a declared time': worker(`// pollwise: p99=400s\n${POST}`, OVER),
  'a short sleep': worker('Thread.Sleep(1000);'),
  'a delay that nothing waits for': worker('_ = Task.Delay(400_000);'),
  'a sleep only when idle': worker('if (result == null) { Thread.Sleep(400_000); }'),
  'a wait with a limit': worker('Task.Delay(400_000).Wait(TimeSpan.FromSeconds(1));'),
});

const NO_LIMIT = { members: 'static readonly HttpClient Patient = new() { Timeout = Timeout.InfiniteTimeSpan };' };
cases('blocking-call', {
  'a lifted limit': worker('await Patient.GetAsync("http://a"); //! blocking-call', NO_LIMIT),
  'a lifted limit beside a token': worker(
    'using var soon = new CancellationTokenSource(500);\nawait Patient.GetAsync("http://a", soon.Token);',
    NO_LIMIT,
  ),
  'the default limit': worker('await new HttpClient().GetAsync("http://a");'),
});

const ORDER = 'var order = JsonSerializer.Deserialize<Order>(result.Message.Value)!;\n';
const DB = { members: 'IDbConnection db;\nShopDb shop;\nrecord Order(string Id);' };
const INSERT = 'await db.ExecuteAsync("INSERT INTO orders (order_id) VALUES (@Id)", new { order.Id });';
const ADO =
  'using var command = db.CreateCommand();\ncommand.CommandText = "INSERT INTO orders (order_id) VALUES (@id)";\ncommand.Parameters.AddWithValue("@id", order.Id);\ncommand.ExecuteNonQuery();';
const KEYED = { 'schema.sql': 'CREATE TABLE orders (order_id text PRIMARY KEY);' };
const SHOP = {
  'ShopDb.cs':
    'using Microsoft.EntityFrameworkCore;\nclass ShopDb : DbContext { public DbSet<Seen> Inbox => Set<Seen>(); }',
};
cases('missing-idempotency', {
  Dapper: worker(`${ORDER}${INSERT} //! missing-idempotency`, DB),
  'ADO.NET': worker(`${ORDER}${ADO} //! missing-idempotency`, DB),
  'Dapper under a key': { ...KEYED, ...worker(ORDER + INSERT, DB) },
  'ADO.NET under a key': { ...KEYED, ...worker(ORDER + ADO, DB) },
  'an upsert': worker(ORDER + INSERT.replace('@Id)', '@Id) ON CONFLICT DO NOTHING'), DB),
  'a seen-check by EF Core': {
    ...SHOP,
    ...worker(`${ORDER}if (await shop.Inbox.AnyAsync(each => each.Id == order.Id)) continue;\n${INSERT}`, DB),
  },
  'a seen-check in memory': worker(`${ORDER}if (!ids.Add(order.Id)) continue;\n${INSERT}`, {
    members: `${DB.members}\nreadonly HashSet<string> ids = new();`,
  }),
});

const FLAGGED = ' //! missing-idempotency';
const SAVE = 'await shop.SaveChangesAsync(token);';
const ADD = 'shop.Sales.Add(new Sale { OrderId = order.Id });\n';
const saving = (body: string, id = 'public int Id { get; set; }', model = '') => ({
  'Sale.cs': `class Sale { ${id} public string OrderId { get; set; } }`,
  'ShopDb.cs': `using Microsoft.EntityFrameworkCore;\nclass ShopDb : DbContext { public DbSet<Sale> Sales { get; set; } ${model} }`,
  ...worker(ORDER + body, DB),
});
const modelled = (text: string) =>
  saving(
    ADD + SAVE,
    undefined,
    `protected override void OnModelCreating(ModelBuilder b) { b.Entity<Sale>().${text}; }`,
  );
const GUID = 'public Guid Id { get; set; }';
const paying = (call: string) => ({
  'Worker.cs': `using Stripe;\n${worker(ORDER + call, { members: `${DB.members}\nRefundService refunds;\nStripeClient stripe;\nRequestOptions given;` })['Worker.cs']}`,
});
const keyed = (key: string) => `new RequestOptions { IdempotencyKey = ${key} }`;
cases('missing-idempotency', {
  'a generated key': saving(ADD + SAVE + FLAGGED),
  'a fresh key': saving(
    `var sale = new Sale { Id = Guid.NewGuid() };\nawait shop.AddAsync(sale);\n${SAVE}${FLAGGED}`,
    GUID,
  ),
  'a key that is fresh by default': saving(ADD + SAVE + FLAGGED, `${GUID} = Guid.NewGuid();`),
  'a key from the record': saving(`shop.Add(new Sale { Id = Guid.Parse(order.Id) });\n${SAVE}`, GUID),
  'a key that the constructor sets': saving(
    `shop.Add(new Sale(order.Id));\n${SAVE}`,
    `${GUID} public Sale(string id) { Id = Guid.Parse(id); }`,
  ),
  'a key that is set later': saving(
    `var sale = new Sale();\nsale.Id = Guid.Parse(order.Id);\nshop.Add(sale);\n${SAVE}`,
    GUID,
  ),
  'a marked key': saving(ADD + SAVE, 'public int Id { get; set; } [Key]'),
  'a unique index': modelled('HasIndex(s => s.OrderId).IsUnique()'),
  'another key': modelled('HasKey(s => s.OrderId)'),
  'an inbox': saving(ADD + SAVE, undefined, 'public DbSet<InboxMessage> Inbox { get; set; }'),
  'a look-up first': saving(`if (await shop.Sales.AnyAsync(s => s.OrderId == order.Id)) continue;\n${ADD}${SAVE}`),
  'a look-up around the add': saving(`if (!shop.Sales.Any(s => s.OrderId == order.Id)) ${ADD}${SAVE}`),
  'a look-up around both': saving(
    `var old = await shop.Sales.Where(s => s.OrderId == order.Id).FirstOrDefaultAsync();\nif (old is null) {\n${ADD}${SAVE}\n}`,
  ),
  'a removal first': saving(`shop.Sales.RemoveRange(shop.Sales.Where(s => s.OrderId == order.Id));\n${ADD}${SAVE}`),
  'a row from a mapper': saving(`shop.Sales.Add(mapper.Map<Sale>(order));\n${SAVE}`),
  Stripe: paying(`new PaymentIntentService().Create(new() { Amount = 1 });${FLAGGED}`),
  'Stripe with a token': paying(`await refunds.CreateAsync(new(), cancellationToken: token);${FLAGGED}`),
  "Stripe's client": paying(`await stripe.V1.Refunds.CreateAsync(new(), null, token);${FLAGGED}`),
  'Stripe with a fresh key': paying(`refunds.Create(new(), ${keyed('Guid.NewGuid().ToString()')});${FLAGGED}`),
  'Stripe with a key': paying(`await refunds.CreateAsync(new(), ${keyed('order.Id')}, token);`),
  'Stripe with a key by name': paying(`refunds.Create(new(), requestOptions: ${keyed('order.Id')});`),
  'Stripe with a bare new': paying('refunds.Create(new(), new() { IdempotencyKey = order.Id });'),
  'Stripe with options out of sight': paying('refunds.Create(new(), given);'),
});

const assigning = (handler: string, mark?: string) => ({
  'Worker.cs': worker(POST, { mark })['Worker.cs'].replace(
    '.Build()',
    `.SetPartitionsAssignedHandler((c, all) => ${handler}).Build()`,
  ),
});
cases('auto-commit-loss', {
  'a handler of partitions that logs': assigning('{ Console.WriteLine(all); }', 'auto-commit-loss'),
  'a handler that logs in one expression': assigning('logger.LogInformation("Got {All}", all)', 'auto-commit-loss'),
  'a handler that picks offsets': assigning('all.Select(each => new TopicPartitionOffset(each, Saved(each)))'),
  'work on a parsed number': worker('if (int.TryParse(result.Message.Value, out int id)) await Drop(id);', {
    members: 'async Task Drop(int id) { await http.DeleteAsync("http://a"); }',
    mark: 'auto-commit-loss',
  }),
});

const queued = (after: string, taker: string) =>
  worker(`queue.Enqueue(new Job(result.Message.Value));\n${after}`, {
    ...MANUAL,
    members: `record Job(string Text);\nstatic Queue<Job> queue = new();\n${taker}`,
  });
const TAKER = 'public void Work() { while (queue.Count > 0) { var job = queue.Dequeue(); Console.WriteLine(job); } }';
cases('commit-before-processing', {
  'a queue that another loop reads': queued(`${COMMIT} //! commit-before-processing`, TAKER),
  'a store beside the commit': queued(`${COMMIT} //! commit-before-processing\nconsumer.StoreOffset(result);`, TAKER),
  'a queue that is read first': queued(`Work();\n${COMMIT}`, TAKER),
  'a queue that is only trimmed': queued(COMMIT, 'public void Trim() { queue.Dequeue(); }'),
  'a commit first': worker(`${COMMIT} //! commit-before-processing\n${POST}`, MANUAL),
  'a commit last': worker(`${POST}\n${COMMIT}`, MANUAL),
  'a commit before a log line': worker(
    `${POST}\n${COMMIT}\nlogger.LogInformation("Done {Key}", result.Message.Key);\nConsole.WriteLine(result.Offset);`,
    MANUAL,
  ),
  'a commit after a task that is awaited': worker(`await Task.Run(() => HandleAsync(result, token));\n${COMMIT}`, {
    ...MANUAL,
    members: HANDLE,
  }),
  'a commit after a task that is waited for': worker(
    `var task = HandleAsync(result, token);\ntask.Wait(token);\n${COMMIT}`,
    { ...MANUAL, members: HANDLE },
  ),
  'a commit after tasks side by side': worker(
    `var tasks = new List<Task>();\ntasks.Add(HandleAsync(result, token));\nawait Task.WhenAll(tasks);\n${COMMIT}`,
    { ...MANUAL, members: HANDLE },
  ),
});

cases('commit-off-by-one', {
  "the record's own place": worker(
    `${POST}\nconsumer.Commit(new[] { result.TopicPartitionOffset }); //! commit-off-by-one`,
    MANUAL,
  ),
  'its offset': worker(
    `${POST}\nconsumer.Commit([new TopicPartitionOffset(result.TopicPartition, result.Offset)]); //! commit-off-by-one`,
    MANUAL,
  ),
  'the next': worker(
    `${POST}\nconsumer.Commit([new TopicPartitionOffset(result.Topic, result.Partition, new Offset(result.Offset.Value + 1))]);`,
    MANUAL,
  ),
});

cases('never-committed', {
  'no commit': worker(POST, { ...MANUAL, mark: 'never-committed' }),
  'a store': worker(`${POST}\nconsumer.StoreOffset(result);`, { settings: 'EnableAutoOffsetStore = false,' }),
  'a new group at each start': worker(POST, { settings: 'EnableAutoCommit = false, GroupId = $"a-{Guid.NewGuid()}",' }),
});

const caught = (head: string, body: string) => worker(`try\n{\n${POST}\n}\ncatch ${head}\n{\n${body}\n}`);
cases('swallowed-failure', {
  'a log line': caught('(Exception e) //! swallowed-failure', 'logger.LogError(e, "Failed");'),
  'an outage': caught('(HttpRequestException e) //! swallowed-failure', 'Console.WriteLine(e);'),
  'all but a stop': caught('(Exception e) when (e is not OperationCanceledException) //! swallowed-failure', ''),
  'a rethrow': caught('(Exception e)', 'logger.LogError(e, "Failed");\nthrow;'),
  'a send before the poll': {
    'Worker.cs': worker('')['Worker.cs'].replace(
      'var result',
      'try { await producer.ProduceAsync("ping", new()); } catch { }\nvar result',
    ),
  },
  'a stop': caught('(OperationCanceledException)', 'break;'),
  'a filter': caught('(Exception e) when (IsPermanent(e))', 'logger.LogError(e, "Failed");'),
  'a seek': caught('', 'consumer.Seek(result.TopicPartitionOffset);'),
  'a dead letter': caught('', 'await producer.ProduceAsync("orders.dlq", result.Message);'),
});

cases('unchecked-forward', {
  'no handler': caught('', 'producer.Produce("orders.dlq", result.Message); //! unchecked-forward'),
  'a handler that acts': caught('', 'producer.Produce("orders.dlq", result.Message, report => Keep(report));'),
  'a flush': caught('', 'producer.Produce("orders.dlq", result.Message);\nproducer.Flush(token);'),
  'a result that is read': caught('', 'Console.WriteLine(producer.ProduceAsync("orders.dlq", result.Message).Result);'),
});

const PARSE = 'Console.WriteLine(JsonSerializer.Deserialize<int>(result.Message.Value));';
cases('poison-pill', {
  'a parser': worker(`${PARSE} //! poison-pill`),
  'a catch': worker(`try { ${PARSE} } catch (JsonException) { }`),
});

const retried = (head: string, mark = '') =>
  worker(
    `var attempt = 0;\nwhile (true)${mark}\n{\ntry { ${POST} break; }\ncatch ${head} { attempt++; await Task.Delay(100); }\n}`,
  );
cases('unbounded-retry', {
  'no limit': retried('(HttpRequestException)', ' //! unbounded-retry'),
  'a limit in the filter': retried('(HttpRequestException) when (attempt < 3)'),
});

const channel = (made: string, mark = '') =>
  worker(`await queue.Writer.WriteAsync(result, token);${mark}`, {
    members: `readonly System.Threading.Channels.Channel<object> queue = Channel.${made};`,
  });
cases('unbounded-buffer', {
  'a channel': channel('CreateUnbounded<object>()', ' //! unbounded-buffer'),
  tasks: worker('_ = Task.Run(() => HandleAsync(result, token)); //! unbounded-buffer', { members: HANDLE }),
  'a bounded channel': channel('CreateBounded<object>(100)'),
  'tasks under a semaphore': worker('await slots.WaitAsync(token);\n_ = Task.Run(() => HandleAsync(result, token));', {
    members: `${HANDLE}\nSemaphoreSlim slots = new(4);`,
  }),
  'tasks in waves': worker(
    'wave.Add(Task.Run(() => HandleAsync(result, token)));\nif (wave.Count > 9) await Task.WhenAll(wave);',
    { members: `${HANDLE}\nList<Task> wave = [];` },
  ),
});

cases('invalid-config', {
  'a short interval': worker('', { settings: 'MaxPollIntervalMs = 10_000, //! invalid-config:error' }),
  'a session under the new protocol': worker('', {
    settings: 'GroupProtocol = GroupProtocol.Consumer,\nSessionTimeoutMs = 10_000, //! invalid-config:error',
  }),
  'enums and keys of the wrapper': worker('', {
    settings:
      'SecurityProtocol = SecurityProtocol.SaslSsl, IsolationLevel = Confluent.Kafka.IsolationLevel.ReadCommitted, SaslMechanism = SaslMechanism.Plain, CancellationDelayMaxMs = 5, PartitionAssignmentStrategy = PartitionAssignmentStrategy.CooperativeSticky,',
  }),
  'a default that a binder may override': {
    'Tuning.cs': 'class Tuning { public int Ms { get; set; } = 5; } //! invalid-config',
    ...configured(
      'IOptions<Tuning> options',
      'new ConsumerConfig { GroupId = "g", MaxPollIntervalMs = options.Value.Ms }',
    ),
  },
  'a section with other things in it': {
    ...appSettings({
      GroupId: 'g',
      Topic: 'a',
      SecurityProtocol: 'SaslSsl',
      AutoOffsetReset: 1,
      EnableAutoCommit: 'True',
      SessionTimeoutMs: '#{session}#',
    }),
    ...configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()'),
  },
});
