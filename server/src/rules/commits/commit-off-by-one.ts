import type { Assessment } from '../../analysis/assessment';
import { type WrongOffset, wrongOffsets } from '../../analysis/commits/offsets';
import { commitNext } from '../../fixes/commits/offsets';
import type { Problem, Rule } from '../rule';
import { warningAt } from './problems';

const page = `# commit-off-by-one

A committed offset names the next record to read. Committing that of the record just handled makes each restart or
rebalance handle it again, and keeps the group's lag from reaching zero. The rule also reports an offset that is one too
high, which skips a record, and KafkaJS's \`message.offset + 1\`.

A record's own offset is right where that record has failed or is still in hand, so the rule is silent in a \`catch\`, beside
a seek, beside another commit that adds one, and for the lowest offset in flight.

## The handled offset

\`\`\`java faulty
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    handle(record);
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(record.offset())));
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
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(record.offset() + 1)));
  }
}
\`\`\`

## An offset that is text

\`\`\`ts faulty
await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    await handle(message);
    await consumer.commitOffsets([{ topic, partition, offset: message.offset + 1 }]);
  },
});
\`\`\`

KafkaJS's offsets are strings, so after offset 4 this commits 41. The broker accepts it, and the next start skips records
or falls back to an end of the topic.

\`\`\`ts mended
await consumer.run({
  autoCommit: false,
  eachMessage: async ({ topic, partition, message }) => {
    await handle(message);
    await consumer.commitOffsets([{ topic, partition, offset: String(Number(message.offset) + 1) }]);
  },
});
\`\`\`

## Fixes

**Commit the next offset** adds one, as a number.
`;

function messageOf({ commit: { name, wants }, how }: WrongOffset): string {
  if (how === 'glued')
    return `The offset is text, so + joins: after offset 4, ${name} is given 41, and a restart skips records. Convert it to a number first.`;
  if (how === 'behind')
    return `${name} is given the handled record's own offset, so each restart or rebalance handles that record again. Commit the offset plus one.`;
  return `${name} is given one more than the offset of the ${wants} record, so a record can be skipped. Take one off.`;
}

const check = ({ consumer }: Assessment): Problem[] =>
  wrongOffsets(consumer).map((wrong) => ({
    ...warningAt(consumer, wrong.given.site ?? wrong.commit.call.site, wrong.commit.moment),
    severity: wrong.how === 'glued' ? 'error' : 'warning',
    message: messageOf(wrong),
    fixes: () => commitNext(wrong),
  }));

export const commitOffByOne: Rule = {
  name: 'commit-off-by-one',
  summary: "A commit names the handled record's offset, not the next.",
  page,
  check,
};
