import type { Assessment } from '../../analysis/assessment';
import { overtakings } from '../../analysis/commits/out-of-order';
import { fixesOf } from '../../fixes/fix';
import { type Problem, type Rule, shortened } from '../rule';
import { warningAt } from './problems';

const page = `# out-of-order-commit

A commit covers every earlier record of its partition. When workers run side by side and each commits, acknowledges or
notes its own offset, a quick one commits past a slow one, whose record is lost at a crash or a failure. Only the
contiguous prefix of finished records is safe to commit.

The rule is silent for a pool of one thread, an executor for each partition, one whose making is out of sight, workers
that are all joined before the commit, code that looks for the end of the contiguous run, and Spring's \`async-acks\`.

## The highest finished offset

\`\`\`java faulty
ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());
Map<TopicPartition, Long> done = new ConcurrentHashMap<>();
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    pool.execute(() -> {
      handle(record);
      done.merge(new TopicPartition(record.topic(), record.partition()), record.offset(), Math::max);
    });
  }
  Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
  done.forEach((partition, offset) -> next.put(partition, new OffsetAndMetadata(offset + 1)));
  consumer.commitSync(next);
}
\`\`\`

Keep the offsets that are still in hand, and commit the lowest. A full version also handles failures and rebalances.

\`\`\`java mended
import java.util.concurrent.ConcurrentSkipListSet;

ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());
Map<TopicPartition, ConcurrentSkipListSet<Long>> inHand = new HashMap<>();
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    ConcurrentSkipListSet<Long> offsets = inHand.computeIfAbsent(
        new TopicPartition(record.topic(), record.partition()), partition -> new ConcurrentSkipListSet<>());
    offsets.add(record.offset());
    pool.execute(() -> {
      handle(record);
      offsets.remove(record.offset());
    });
  }
  Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
  inHand.forEach((partition, offsets) -> {
    Long lowest = offsets.ceiling(0L);
    next.put(partition, new OffsetAndMetadata(lowest != null ? lowest : consumer.position(partition)));
  });
  consumer.commitSync(next);
}
\`\`\`

## Acknowledgements from a pool

\`\`\`properties faulty
spring.kafka.listener.ack-mode=manual
\`\`\`

\`\`\`java faulty
final ExecutorService pool = new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS,
    new ArrayBlockingQueue<>(500), new ThreadPoolExecutor.CallerRunsPolicy());

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  pool.execute(() -> {
    handle(order);
    ack.acknowledge();
  });
}
\`\`\`

With \`async-acks\` the container commits only up to the first gap, and pauses until the poll is all acknowledged:

\`\`\`properties mended
spring.kafka.listener.ack-mode=manual
spring.kafka.listener.async-acks=true
\`\`\`

## \`resolveOffset\` in concurrent promises

\`\`\`ts faulty
await consumer.run({
  eachBatch: async ({ batch, resolveOffset }) => {
    await Promise.all(batch.messages.map(async (message) => {
      await handle(message);
      resolveOffset(message.offset);
    }));
  },
});
\`\`\`

When one fails, KafkaJS commits the offset that was resolved last. Leave the batch to be resolved as a whole:

\`\`\`ts mended
await consumer.run({
  eachBatch: async ({ batch }) => {
    await Promise.all(batch.messages.map((message) => handle(message)));
  },
});
\`\`\`

## Fixes

In Spring Boot 3 and later, **commit only up to the first gap** sets \`async-acks\`, unless the application uses \`nack\`.
`;

const check = ({ consumer }: Assessment): Problem[] =>
  overtakings(consumer).map(({ commit, worker }) => ({
    ...warningAt(consumer, commit.call.site, commit.moment),
    message: `Workers finish out of order, so ${commit.name} can pass a record that is still in hand, which a crash or a failure then loses. Commit only up to the first unfinished record.`,
    settings: [{ site: shortened(worker.step.by.site), message: 'The workers start here' }],
    fixes: () => (commit.covers === 'offsets' ? [] : fixesOf(consumer.offsets.fillGaps?.())),
  }));

export const outOfOrderCommit: Rule = {
  name: 'out-of-order-commit',
  summary: 'Concurrent workers commit the latest finished offset, past records that are not finished.',
  page,
  check,
};
