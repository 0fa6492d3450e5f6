import { MANUAL, POST, worker } from '../support/csharp';
import { supports } from './row';

const HANDLE = `async Task HandleAsync(ConsumeResult<string, string> result, CancellationToken token) { ${POST} }`;
const named = (name: string, topic: string) =>
  worker(POST)['Worker.cs'].replaceAll('Worker', name).replace('"orders"', `"${topic}"`);

supports(
  {
    title: 'Confluent.Kafka',
    language: 'C#',
    client: 'librdkafka',
    proved: 'C# is proved only through librdkafka, by the proofs of its other wrappers: no C# consumer is run.',
  },
  {
    'poll-budget': worker('Thread.Sleep(400_000);'),
    'blocking-call': worker('await new HttpClient { Timeout = Timeout.InfiniteTimeSpan }.GetAsync("http://a");'),
    'missing-idempotency': worker('db.Execute("UPDATE stock SET sold = sold + 1");', { members: 'IDbConnection db;' }),
    'auto-commit-loss': worker('_ = Task.Run(() => HandleAsync(result, token));', { members: HANDLE }),
    'commit-before-processing': worker(`consumer.Commit(result);\n${POST}`, MANUAL),
    'out-of-order-commit': worker(`_ = Task.Run(async () => { ${POST} consumer.Commit(result); });`, MANUAL),
    'commit-off-by-one': worker(`${POST}\nconsumer.Commit([result.TopicPartitionOffset]);`, MANUAL),
    'never-committed': worker(POST, MANUAL),
    'unchecked-async-commit': 'its commits are synchronous.',
    'swallowed-failure': worker(`try { ${POST} } catch { }`),
    'unchecked-forward': worker(`try { ${POST} } catch { _ = producer.ProduceAsync("orders.dlq", result.Message); }`),
    'ack-mode-mismatch': 'it has no listener container.',
    'poison-pill': worker('Console.WriteLine(JsonSerializer.Deserialize<int>(result.Message.Value));'),
    'unbounded-retry': worker(`while (true) { try { ${POST} break; } catch { await Task.Delay(1000); } }`),
    'unbounded-buffer': worker('queue.Add(result);', {
      members: 'System.Collections.Concurrent.BlockingCollection<object> queue = new();',
    }),
    'pause-without-resume': worker('if (Busy()) consumer.Pause(consumer.Assignment);'),
    'consume-loop': 'each `Consume` gives one record, and a rebalance ends nothing.',
    'consumer-thread-safety': 'librdkafka is thread-safe.',
    'group-conflict': {
      'Ledger.cs': named('Ledger', 'orders'),
      'Mail.cs': named('Mail', 'orders').replace(POST, 'Send(result);'),
    },
    'invalid-config': worker('', { settings: 'MaxPollIntervalMs = 10_000,' }),
    'ignored-config': worker('', { settings: 'MaxPollRecords = 10,' }),
    'heartbeat-ratio': worker('', { settings: 'HeartbeatIntervalMs = 30_000,' }),
    'inflated-poll-interval': 'a poll gives one record, so no batch can be smaller.',
    'eager-rebalance': worker('', { settings: 'PartitionAssignmentStrategy = PartitionAssignmentStrategy.Range,' }),
  },
);
