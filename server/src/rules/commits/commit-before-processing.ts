import type { Assessment } from '../../analysis/assessment';
import { type Abandonment, abandonments } from '../../analysis/commits/abandoned';
import { type EarlyCommit, earlyCommits } from '../../analysis/commits/early';
import { failureAtClose } from '../../analysis/commits/escaping';
import type { Consumer } from '../../clients/consumer';
import { commitLater } from '../../fixes/commits/moves';
import { type Problem, type Rule, shortened } from '../rule';
import { warningAt, whereabouts } from './problems';

const page = `# commit-before-processing

A record whose offset is committed is not delivered again. This rule reports a commit, an acknowledgement or a
\`resolveOffset\` that covers a record before its work is done:

- it comes ahead of the work;
- it covers the whole poll, as \`commitSync()\` and a batch's \`acknowledge()\` do, but stands inside the loop over the records;
- it covers the whole poll, and stands in a \`finally\`. Around the poll loop itself, that is reported only if a database or remote call can end the loop;
- it covers one record, and stands in a \`finally\` that a failure comes to with nothing to keep the record;
- it covers the whole poll, after a \`return\` in the loop over the records has left the rest undone;
- it follows a hand-off to a thread, a promise, a queue or a buffer that nothing has waited for.

It is silent where the record is stored before the commit, where code picks the offsets or asks first whether the work is
done, and for a whole-poll commit inside the loop under \`max.poll.records=1\`. If at most once is what you want, say so in an ignore comment.

## A whole poll's commit inside the loop

\`\`\`java faulty
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
    handle(record);
    consumer.commitSync();
  }
}
\`\`\`

The first pass commits every record of the poll.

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

## A commit in \`finally\`

\`\`\`java faulty name=finally
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  ConsumerRecords<String, String> records = consumer.poll(Duration.ofSeconds(1));
  try {
    for (ConsumerRecord<String, String> record : records) handle(record);
  } finally {
    consumer.commitSync();
  }
}
\`\`\`

A failure commits the record that failed, and all after it.

\`\`\`java mended
props.put("enable.auto.commit", "false");
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  ConsumerRecords<String, String> records = consumer.poll(Duration.ofSeconds(1));
  for (ConsumerRecord<String, String> record : records) handle(record);
  consumer.commitSync();
}
\`\`\`

## An acknowledgement ahead of the work

\`\`\`properties faulty
spring.kafka.listener.ack-mode=manual_immediate
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  ack.acknowledge();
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

Under \`MANUAL\` the commit waits for the listener to end, but is made even if it throws, so only the retries in memory are left.

## \`resolveOffset\` ahead of the work

\`\`\`ts faulty
await consumer.run({
  eachBatch: async ({ batch, resolveOffset }) => {
    for (const message of batch.messages) {
      resolveOffset(message.offset);
      await handle(message);
    }
  },
});
\`\`\`

When the handler throws, KafkaJS commits what was resolved, and so never retries the message that failed.

\`\`\`ts mended
await consumer.run({
  eachBatch: async ({ batch, resolveOffset }) => {
    for (const message of batch.messages) {
      await handle(message);
      resolveOffset(message.offset);
    }
  },
});
\`\`\`

## Fixes

They move the commit after the work, after the loop or out of the \`finally\`, or await the work. A commit is not moved
past a write that a redelivery would repeat: make that idempotent first.
`;

function messageOf(early: EarlyCommit): string {
  const { name, kind, covers } = early.commit;
  switch (early.why) {
    case 'first': {
      const [what, them] = covers === 'poll' ? ['the whole poll', 'those records'] : ['the record', 'it'];
      const harm = kind === 'mark' ? 'a failure there commits' : 'a crash or a failure there loses';
      return `${name} covers ${what} before ${early.work.name || 'the work'} has run: ${harm} ${them}${kind === 'mark' ? ' all the same' : ''}. Call it after the work.`;
    }
    case 'in-loop':
      return `${name} covers the whole poll, not just this record: a crash or a failure later in the loop loses the rest. Call it after the loop.`;
    case 'in-finally':
      if (covers !== 'poll')
        return `${name} in a finally covers the record even when its work fails, so a restart does not bring it back. Call it only on success.`;
      return `${name} in a finally covers the whole poll even when the work fails, which loses the records not yet handled. Call it only on success.`;
    case 'handed-off':
      return `${name} covers work that is not done: ${whereabouts(early.handOff)}, so a crash loses the record. Finish the work first, or commit only what is done.`;
  }
}

function problemOf(consumer: Consumer, early: EarlyCommit): Problem {
  const base = warningAt(consumer, early.commit.call.site, early.commit.moment);
  const work = early.why === 'first' ? early.work.site : early.why === 'handed-off' ? early.handOff.site : undefined;
  return {
    ...base,
    message: messageOf(early),
    settings: [...(work ? [{ site: shortened(work), message: 'The work' }] : []), ...(base.settings ?? [])],
    explains: [{ rule: 'unchecked-async-commit', site: base.site }],
    fixes: () => commitLater(consumer, early),
  };
}

const abandonedBy = (consumer: Consumer, { exit, site, commit }: Abandonment): Problem => ({
  ...warningAt(consumer, site, exit),
  message: `This return skips the rest of the poll, not just this record, and ${commit.name} then covers them all, so they are lost. Go on to the next record instead.`,
  settings: [{ site: shortened(commit.call.site), message: 'The commit' }],
  fixes: () => [],
});

function check({ consumer }: Assessment): Problem[] {
  const problems = earlyCommits(consumer).map((early) => problemOf(consumer, early));
  if (problems.length === 0) problems.push(...abandonments(consumer).map((each) => abandonedBy(consumer, each)));
  const closing = problems.length === 0 ? failureAtClose(consumer) : undefined;
  if (!closing) return problems;
  const message = `If ${closing.work.name} fails, this commit covers the whole poll all the same, which loses the records not yet handled. Commit here only after a clean stop.`;
  return [{ ...warningAt(consumer, closing.site), message, fixes: () => [] }];
}

export const commitBeforeProcessing: Rule = {
  name: 'commit-before-processing',
  summary: 'A commit covers records that have not been handled.',
  page,
  check,
};
