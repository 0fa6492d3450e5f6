import type { Assessment } from '../../analysis/assessment';
import { uncheckedCommits } from '../../analysis/commits/advancing';
import { fixesOf } from '../../fixes/fix';
import type { Problem, Rule } from '../rule';
import { warningAt } from './problems';

const page = `# unchecked-async-commit

\`commitAsync\` is not retried, and without a callback its failure is only logged by the client. The consumer goes on as if
its records were committed, and whoever has the partition next handles them again. The same holds for a KafkaJS
\`commitOffsets\` that is not awaited, except that a failure with no \`catch\` ends the process.

Any of these silences the rule: a callback that looks at the exception, a \`commitSync\` anywhere within reach (as at
shutdown, or in a rebalance listener), or auto-commit.

## A poll loop

\`\`\`java faulty
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    handle(record);
  }
  consumer.commitAsync();
}
\`\`\`

A synchronous commit is retried, and throws if it is refused:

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

To keep the speed of \`commitAsync\`, give it a callback, and call \`commitSync\` when partitions are revoked and on a clean stop.

## A promise that is dropped

\`\`\`ts faulty
await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    await handle(message);
    consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }]);
  },
});
\`\`\`

\`\`\`ts mended
await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    await handle(message);
    consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }])
      .catch((error) => consumer.logger().error('Commit failed', { error }));
  },
});
\`\`\`

## Fixes

- **Wait for the commit** makes it \`commitSync\`. That costs a round trip, and a failure then throws.
- **Log a failure of the commit**, in KafkaJS. A bare \`await\` is not offered: a commit refused after an eviction would stop the consumer for good.
`;

const check = ({ consumer }: Assessment): Problem[] =>
  uncheckedCommits(consumer).map((commit) => ({
    ...warningAt(consumer, commit.call.site, commit.moment),
    message: `Nothing waits for ${commit.name} or handles its failure, and no other commit backs it: if it fails, handled records come again. Check its result.`,
    fixes: () => fixesOf(commit.heard?.()),
  }));

export const uncheckedAsyncCommit: Rule = {
  name: 'unchecked-async-commit',
  summary: "An asynchronous commit's failure is never seen, and no synchronous commit backs it.",
  page,
  check,
};
