import type { Assessment } from '../../analysis/assessment';
import { type Backlog, backlogOf } from '../../analysis/threads/backlog';
import { addBound } from '../../fixes/bounds';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# unbounded-buffer

The consumer hands its records to something with no bound, and nothing holds it back. Once the work is slower than the
topic, the backlog moves from the broker, where it is safe, into the process's memory.

These have no bound:

- the pools of \`Executors\`, the common \`ForkJoinPool\`, a thread for each record, and a \`ThreadPoolExecutor\` on an
  unbounded queue;
- Spring's default task executor, as \`@Async\` uses it, and a \`ThreadPoolTaskExecutor\` with no queue capacity;
- a \`LinkedBlockingQueue\` with no capacity, the other linked and priority queues, and a list that a worker takes from;
- \`p-queue\` and \`p-limit\`, which limit what runs and not what waits, and promises that are not awaited. Where offsets
  advance by themselves, such a promise is reported as \`auto-commit-loss\` alone.

It stays silent where the consumer pauses, takes a permit, waits for the work, or checks a size or a count; where Spring
holds back for it (\`asyncAcks\`, or a listener that returns a future); and where the making of the pool cannot be seen.

## Example

\`\`\`java faulty
import jakarta.annotation.PostConstruct;

private record Job(String order, Acknowledgment ack) {}

private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) throws InterruptedException {
  jobs.put(new Job(order, ack));
}

@PostConstruct
void startWorker() {
  Executors.newSingleThreadExecutor().submit(() -> {
    while (true) {
      Job job = jobs.take();
      handle(job.order());
      job.ack().acknowledge();
    }
  });
}
\`\`\`

\`\`\`properties faulty
spring.kafka.listener.ack-mode=manual
\`\`\`

With a capacity, \`put\` waits for the worker:

\`\`\`java mended
import jakarta.annotation.PostConstruct;

private record Job(String order, Acknowledgment ack) {}

private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>(100);

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) throws InterruptedException {
  jobs.put(new Job(order, ack));
}

@PostConstruct
void startWorker() {
  Executors.newSingleThreadExecutor().submit(() -> {
    while (true) {
      Job job = jobs.take();
      handle(job.order());
      job.ack().acknowledge();
    }
  });
}
\`\`\`

## In KafkaJS

\`\`\`js faulty
const backlog = [];

await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    backlog.push({ topic, partition, message });
    log.info(\`backlog: \${backlog.length}\`);
  },
});

while (true) {
  const { topic, partition, message } = backlog.shift() ?? {};
  if (!message) await new Promise((wake) => setTimeout(wake, 50));
  else {
    await handle(message);
    await consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }]);
  }
}
\`\`\`

Pause when it is full, and let the worker resume:

\`\`\`js mended
const backlog = [];

await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    backlog.push({ topic, partition, message });
    log.info(\`backlog: \${backlog.length}\`);
    if (backlog.length >= 100) consumer.pause([{ topic }]);
  },
});

while (true) {
  const { topic, partition, message } = backlog.shift() ?? {};
  if (backlog.length <= 50) consumer.resume([{ topic: 'orders' }]);
  if (!message) await new Promise((wake) => setTimeout(wake, 50));
  else {
    await handle(message);
    await consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }]);
  }
}
\`\`\`

## Fixes

Each makes the consumer keep pace with the work, and none drops a record. The time that it then waits counts towards its
deadline, so a pool gets none where a declared P99 shows that a batch would not fit. A pause has no such limit.

- **A fixed pool, or a \`ThreadPoolTaskExecutor\`**: queue 100 tasks, and let the caller run the next. That would reorder
  the work of a single thread, so it gets no fix.
- **A queue that is fed by \`put\`**: a capacity of 100. With one, \`add\` would throw and \`offer\` would drop the record.
- **\`p-queue\`**: \`await queue.onSizeLessThan(100)\` before \`add\`.

A bound does not make the commits right: see \`auto-commit-loss\` and \`out-of-order-commit\`.
`;

function whereOf({ into, work }: Backlog): string {
  if (into === 'promises')
    return 'Each record starts work that is not awaited, and nothing limits how much is under way';
  if (into === 'list') return 'Records go into a list that has no limit, and the consumer never pauses';
  if (work.length === 0) return `Records go into a ${into.name} that has no limit, and the consumer never pauses`;
  if (into.name === 'Thread' || into.name === 'goroutine')
    return `Work goes to a new ${into.name.toLowerCase()} each time, and the consumer never pauses`;
  return into.grows === 'threads'
    ? `Work goes to ${into.name}, which starts threads without limit, and the consumer never pauses`
    : `Work goes to ${into.name}, which queues without limit, and the consumer never pauses`;
}

function problemOf(assessment: Assessment, backlog: Backlog): Problem {
  const { consumer } = assessment;
  const { into, site, trail } = backlog;
  const pace =
    consumer.batch?.value === undefined
      ? 'it reads on at full speed'
      : `it takes up to ${consumer.batch.value} more records a poll`;
  const advice =
    into === 'promises'
      ? 'Await the work, or pause while too much is under way.'
      : 'Give it a bound, and wait or pause while it is full.';
  const made = typeof into === 'string' ? undefined : into.made;
  return {
    severity: 'warning',
    message: `${whereOf(backlog)}. When the work falls behind, ${pace}, until memory runs out. ${advice}`,
    site: shortened(site),
    trail: trailFrom(consumer, trail),
    settings: made && [{ site: shortened(made.site), message: 'It is made here, with no bound' }],
    fixes: () => addBound(assessment, backlog),
  };
}

export const unboundedBuffer: Rule = {
  name: 'unbounded-buffer',
  summary: 'The consumer feeds a pool or a queue with no bound, and never pauses.',
  page,
  check(assessment) {
    const backlog = backlogOf(assessment.consumer);
    return backlog ? [problemOf(assessment, backlog)] : [];
  },
};
