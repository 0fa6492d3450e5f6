import type { Assessment } from '../../analysis/assessment';
import { automaticAdvance, earlyLeave, lostHandOffs, lostOnDelivery } from '../../analysis/commits/advancing';
import { endsWithAllDone } from '../../analysis/commits/escaping';
import { keepTheRest } from '../../fixes/commits/offsets';
import { fixesOf } from '../../fixes/fix';
import { waitForWork } from '../../fixes/commits/waits';
import type { Fix } from '../../fixes/fix';
import type { Problem, Rule } from '../rule';
import { assuming, warningAt, whereabouts } from './problems';

const page = `# auto-commit-loss

Auto-commit takes a poll's records as done at the next poll. Spring's container and KafkaJS take a record as done when
its handler returns. That is safe only if the work is finished by then. This rule reports work that is not:

- a task given to a pool, a thread or an \`@Async\` method, or a reactive pipeline that is only subscribed to;
- a promise that is not awaited, as in \`forEach(async …)\`;
- a record put in a queue, or in a buffer that is flushed by size or by a timer;
- the rest of a batch whose loop is left by \`break\` or \`return\`.

librdkafka and aiokafka take a record as done on delivery, so there even work that is done in place can be lost. That is
reported where the work changes a store or calls another service, or where the code commits as if nothing else did.

It is silent where the work is joined, or may be (a latch, a drained pool), and where a Spring listener returns its
future (Spring Kafka 3.2). Logs, metrics and sends to Kafka are not the record's work, nor is what is passed on once the
record is stored. Consumers that assign their own partitions, seek, or take a new group at each start are left alone.

## A pool in a poll loop

\`\`\`java faulty
ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    pool.submit(() -> handle(record));
  }
}
\`\`\`

A crash loses every record that the pool has not finished. Wait for them before the next poll:

\`\`\`java mended
ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  List<Future<?>> tasks = new ArrayList<>();
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    tasks.add(pool.submit(() -> handle(record)));
  }
  for (Future<?> task : tasks) task.get(60, TimeUnit.SECONDS);
}
\`\`\`

To keep polling while the pool works, turn auto-commit off and commit only the contiguous prefix of finished records.

## A Spring listener that starts a task

\`\`\`java faulty
final ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  CompletableFuture.runAsync(() -> handle(order), pool);
}
\`\`\`

Given the future, the container commits only when it completes:

\`\`\`java mended
final ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());

@KafkaListener(topics = "orders", groupId = "billing")
CompletableFuture<Void> on(String order) {
  return CompletableFuture.runAsync(() -> handle(order), pool);
}
\`\`\`

## A promise that is not awaited

\`\`\`ts faulty
await consumer.run({
  eachBatch: async ({ batch }) => {
    batch.messages.forEach(async (message) => {
      await handle(message);
    });
  },
});
\`\`\`

\`\`\`ts mended
await consumer.run({
  eachBatch: async ({ batch }) => {
    await Promise.all(batch.messages.map(async (message) => {
      await handle(message);
    }));
  },
});
\`\`\`

## A batch that is left early

\`\`\`ts faulty name=early
let stopping = false;
await consumer.run({
  eachBatch: async ({ batch }) => {
    for (const message of batch.messages) {
      if (stopping) break;
      await handle(message);
    }
  },
});
process.once('SIGTERM', () => {
  stopping = true;
  void consumer.disconnect();
});
\`\`\`

KafkaJS resolves the whole batch on return, so each shutdown skips the rest of one. Resolve only what was handled:

\`\`\`ts mended
let stopping = false;
await consumer.run({
  eachBatch: async ({ batch, resolveOffset }) => {
    for (const message of batch.messages) {
      if (stopping) break;
      await handle(message);
      resolveOffset(message.offset);
    }
  },
  eachBatchAutoResolve: false,
});
process.once('SIGTERM', () => {
  stopping = true;
  void consumer.disconnect();
});
\`\`\`

## Fixes

- **Wait for the work** awaits a dropped promise, or all of a \`forEach\`. Not offered if the work has a call with no timeout.
- **Resolve only the messages that were handled**, for a KafkaJS loop that is left at shutdown.
- **Go on to the next record** turns a \`return\` in a batch's loop into \`continue\`.
`;

function onDelivery({ consumer }: Assessment): Problem[] {
  const [work, { advance }] = [lostOnDelivery(consumer), consumer.offsets];
  if (!work || advance?.on !== 'delivery') return [];
  const message = `A crash during ${work.name || 'its work'} can lose the record: ${advance.how}. ${advance.advice}${assuming(consumer)}`;
  const fixes = (): Fix[] => (endsWithAllDone(consumer) ? fixesOf(advance.remedies()) : []);
  return [{ ...warningAt(consumer, consumer.site), trail: [], message, fixes }];
}

function check(assessment: Assessment): Problem[] {
  const { consumer } = assessment;
  const handOffs = lostHandOffs(consumer);
  const leave = earlyLeave(consumer);
  const how = handOffs.length > 0 || leave ? automaticAdvance(consumer) : undefined;
  const problems = handOffs.map((handOff): Problem => ({
    ...warningAt(consumer, handOff.site, handOff.moment),
    message: `A crash loses this record: ${whereabouts(handOff)}, but ${how}. Finish the work first, or commit only what is done.${assuming(consumer)}`,
    fixes: () => waitForWork(consumer, handOff),
  }));
  if (!leave) return problems.length > 0 ? problems : onDelivery(assessment);
  const message = `This skips the rest of the batch: a record that the loop has not come to is lost, as ${how}. Handle them all, or commit only what is done.`;
  return [...problems, { ...warningAt(consumer, leave.exit), message, fixes: () => keepTheRest(consumer, leave) }];
}

export const autoCommitLoss: Rule = {
  name: 'auto-commit-loss',
  summary: "Offsets move on by themselves while a record's work is not done.",
  page,
  check,
};
