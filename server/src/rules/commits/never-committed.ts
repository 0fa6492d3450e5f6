import type { Assessment } from '../../analysis/assessment';
import { neglectedDuty } from '../../analysis/commits/advancing';
import { endsWithAllDone } from '../../analysis/commits/escaping';
import { fixesOf } from '../../fixes/fix';
import type { Problem, Rule } from '../rule';
import { assuming, warningAt } from './problems';

const page = `# never-committed

With automatic commits off, only the consumer's own code moves its group's offsets. If none does, all looks well while it
runs, but each restart or rebalance starts again from the reset position: \`earliest\` repeats everything, and \`latest\` skips
what came meanwhile.

The rule is silent where a commit is anywhere within reach (a rebalance listener, another method, a transaction), and for
consumers that need none: those that assign their own partitions, seek to offsets kept elsewhere, take a new group at each
start, or read only up to some end.

## A poll loop

\`\`\`java faulty
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    handle(record);
  }
}
\`\`\`

\`\`\`java mended
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    handle(record);
  }
  consumer.commitSync();
}
\`\`\`

## A listener that never acknowledges

\`\`\`properties faulty
spring.kafka.listener.ack-mode=manual
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  handle(order);
}
\`\`\`

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  handle(order);
  ack.acknowledge();
}
\`\`\`

## A batch that is never resolved

\`\`\`ts faulty
await consumer.run({
  eachBatchAutoResolve: false,
  eachBatch: async ({ batch }) => {
    for (const message of batch.messages) {
      await handle(message);
    }
  },
});
\`\`\`

KafkaJS fetches from the last resolved offset, so this handles the same batch again at once, for ever.

\`\`\`ts mended
await consumer.run({
  eachBatchAutoResolve: false,
  eachBatch: async ({ batch, resolveOffset }) => {
    for (const message of batch.messages) {
      await handle(message);
      resolveOffset(message.offset);
    }
  },
});
\`\`\`

## Fixes

They add the missing call after the work, or turn KafkaJS's \`autoCommit\` on. None is offered where work is handed off or
its failure is caught, since the commit would then cover records that were not handled.
`;

function check({ consumer }: Assessment): Problem[] {
  const duty = neglectedDuty(consumer);
  if (!duty) return [];
  return [
    {
      ...warningAt(consumer, consumer.site),
      trail: [],
      message: `Offsets are never committed: ${duty.because}, so ${duty.otherwise}. ${duty.advice}${assuming(consumer)}`,
      fixes: () => (endsWithAllDone(consumer) ? fixesOf(duty.remedies()) : []),
    },
  ];
}

export const neverCommitted: Rule = {
  name: 'never-committed',
  summary: "Nothing ever commits, acknowledges or resolves a consumer's records.",
  page,
  check,
};
