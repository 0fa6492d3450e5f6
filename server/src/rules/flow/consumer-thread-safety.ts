import { intrusionsOn } from '../../analysis/threads/intrusions';
import type { Consumer } from '../../clients/consumer';
import type { Intrusion } from '../../clients/facts/flow-facts';
import { fixesOf } from '../../fixes/fix';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# consumer-thread-safety

Only one thread at a time may use a \`KafkaConsumer\`. A call that overlaps another throws
\`ConcurrentModificationException\`, and a poll loop is nearly always inside \`poll\`. The rule finds:

- a commit, seek, pause or other call from a worker, a future's or a producer's callback, a scheduler or an endpoint;
- \`close\` from a shutdown hook, a \`@PreDestroy\` method or a \`stop()\` that does not wait for the loop;
- one consumer that several threads poll;
- in Spring, the listener's \`Consumer\` parameter or \`Acknowledgment.nack\` used off the listener's thread;
- in Python, a call on a kafka-python or aiokafka consumer from another thread.

It stays silent on \`wakeup\` and \`acknowledge\`, which any thread may call; where the poll and the other call both hold a
lock; where the other thread first waits for the loop to end; and where the poll thread waits for a lone worker.
Parallel streams are not followed.

## Closing from a shutdown hook

\`\`\`java faulty
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
Runtime.getRuntime().addShutdownHook(new Thread(consumer::close));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(5))) handle(record);
}
\`\`\`

The hook throws, so the last records are not committed and the next instance repeats them. \`wakeup\` ends the poll, and
the lock makes the hook wait for the loop:

\`\`\`java mended
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
Runtime.getRuntime().addShutdownHook(new Thread(() -> {
  consumer.wakeup();
  // The poll loop holds this lock until it has ended.
  synchronized (consumer) {
    consumer.close();
  }
}));
synchronized (consumer) {
  try {
    while (true) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(5))) handle(record);
    }
  } catch (WakeupException stopping) {
    // Another thread is closing the consumer.
  }
}
\`\`\`

## A nack from another thread

\`\`\`java faulty
private final ExecutorService worker = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1000));

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  worker.submit(() -> {
    try {
      handle(order);
      ack.acknowledge();
    } catch (RuntimeException failure) {
      ack.nack(Duration.ofSeconds(1));
    }
  });
}
\`\`\`

\`\`\`properties faulty
spring.kafka.listener.ack-mode=manual
\`\`\`

\`nack\` throws inside the task, where nobody sees it, and the next acknowledgement commits past the record. On the
listener's thread, a failure reaches the container's error handler:

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  handle(order);
  ack.acknowledge();
}
\`\`\`

## Fixes

**Wake the consumer, and close it once its loop has ended**, as above. It is not offered where the loop would swallow the
\`WakeupException\`, or calls \`System.exit\`. A commit from a worker has no quick fix: keep the finished offsets in a
concurrent collection, and commit their contiguous prefix from the poll loop.
`;

function messageOf({ kind, method, thread, harm }: Intrusion): string {
  if (kind === 'shares')
    return `Several threads poll one consumer, which is not thread-safe: ${harm}. Give each thread a consumer of its own.`;
  const advice =
    kind === 'closes'
      ? 'Wake the consumer instead, and close it once its loop has ended.'
      : 'Pass the result to the poll thread, and make the call there.';
  return `${method} is called on ${thread}, but only the poll thread may call it: ${harm}. ${advice}`;
}

function problemOf(consumer: Consumer, intrusion: Intrusion): Problem {
  const site = shortened(intrusion.site);
  const way = intrusion.way.map((each, i) => ({
    site: shortened(each),
    message: i === 0 ? 'The other thread begins here' : 'and calls this',
  }));
  return {
    severity: 'warning',
    message: messageOf(intrusion),
    site,
    trail: [...trailFrom(consumer, []), ...way],
    explains: ['out-of-order-commit', 'unbounded-retry'].map((rule) => ({ rule, site })),
    fixes: () => fixesOf(intrusion.remedies()),
  };
}

export const consumerThreadSafety: Rule = {
  name: 'consumer-thread-safety',
  summary: 'A consumer that is not thread-safe is used from a second thread.',
  page,
  check: ({ consumer }) => intrusionsOn(consumer).map((intrusion) => problemOf(consumer, intrusion)),
};
