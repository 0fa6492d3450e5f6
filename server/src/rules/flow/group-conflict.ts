import { type Conflict, conflictsIn, titleOf } from '../../analysis/groups/conflicts';
import { ownGroup } from '../../fixes/groups';
import type { Problem } from '../rule';
import type { GroupRule } from './group-rule';

const page = `# group-conflict

Consumers with one group id share its partitions and its offsets. These combinations do harm:

| Members of one group                                         | What happens                                                          |
| ------------------------------------------------------------ | --------------------------------------------------------------------- |
| Two handlers do different things with one topic              | Each record goes to only one of them                                  |
| In KafkaJS, two consumers subscribe to different topics      | The leader shares out only its own topics, so some partitions go unread |
| One assigns itself partitions and commits; another subscribes | The broker refuses the first one's commits                            |
| Two have the same \`group.instance.id\`                        | The second to join fences the first                                   |

The Java client, and so Spring, copes with different subscriptions in one group. Handlers that make the same calls, or
whose names differ only by a number, are taken to share the work on purpose.

It needs evidence that the two run at once, on one cluster. In one application, that is the same address or the same
placeholder or variable for it. Across applications, it is the same address, and either a qualified host name or a Compose file that
builds both. It stays silent on two clusters, separate \`main\` programs, listeners under different profiles or conditions,
and listeners that do not start by themselves.

## Two handlers, one topic

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topics = "orders", groupId = "billing")
void book(String order) {
  ledger.post(order);
}
\`\`\`

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topics = "orders", groupId = "billing-book")
void book(String order) {
  ledger.post(order);
}
\`\`\`

## Different topics in KafkaJS

\`\`\`js faulty
await consumer.subscribe({ topics: ['orders'] });
await consumer.run({ eachMessage: ({ message }) => handle(message) });

const refunds = kafka.consumer({ groupId: 'billing' });
await refunds.subscribe({ topics: ['orders-refunded'] });
await refunds.run({ eachMessage: ({ message }) => ledger.post(message) });
\`\`\`

\`\`\`js mended
await consumer.subscribe({ topics: ['orders'] });
await consumer.run({ eachMessage: ({ message }) => handle(message) });

const refunds = kafka.consumer({ groupId: 'billing-orders-refunded' });
await refunds.subscribe({ topics: ['orders-refunded'] });
await refunds.run({ eachMessage: ({ message }) => ledger.post(message) });
\`\`\`

## Assigning beside a subscriber

\`\`\`java faulty name=assign
import org.springframework.kafka.annotation.TopicPartition;

@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topicPartitions = @TopicPartition(topic = "orders-refunded", partitions = "0"), groupId = "billing")
void refund(String order) {
  ledger.post(order);
}
\`\`\`

\`\`\`java mended name=assign
import org.springframework.kafka.annotation.TopicPartition;

@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topicPartitions = @TopicPartition(topic = "orders-refunded", partitions = "0"), groupId = "billing-orders-refunded")
void refund(String order) {
  ledger.post(order);
}
\`\`\`

## One instance id

Spring adds each thread's number to the id, but starts again from 0 for each listener.

\`\`\`java faulty name=instance
@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topics = "orders-refunded", groupId = "billing")
void refund(String order) {
  ledger.post(order);
}
\`\`\`

\`\`\`properties faulty name=instance
spring.kafka.consumer.properties.group.instance.id=billing-1
\`\`\`

\`\`\`java mended name=instance
@KafkaListener(topics = "orders", groupId = "billing")
void charge(String order) {
  handle(order);
}

@KafkaListener(topics = "orders-refunded", groupId = "billing-orders-refunded")
void refund(String order) {
  ledger.post(order);
}
\`\`\`

## Fixes

**Give it a group of its own.** A new group has no offsets, so it starts from \`auto.offset.reset\` (in KafkaJS,
\`fromBeginning\`) and skips or repeats what is in the topic. Copy the old group's offsets to it before you deploy.
`;

const listed = (topics: string[]): string => topics.map((topic) => `"${topic}"`).join(', ');

function messageOf({ kind, member: { consumer }, other, topics }: Conflict): string {
  const [group, peer] = [`group "${consumer.group.value ?? ''}"`, titleOf(other.consumer)];
  const { instanceId } = consumer.membership();
  switch (kind) {
    case 'fenced':
      return `This consumer and ${peer} join ${group} with the same ${instanceId?.name ?? 'instance id'}. Whichever joins second fences the first, which then stops. Give each its own id, or its own group.`;
    case 'refused':
      return `This consumer assigns itself partitions and commits to ${group}, in which ${peer} subscribes. The broker refuses its commits while that one runs, so it repeats or skips records at each restart. Give it a group of its own.`;
    case 'starved':
      return `This consumer reads ${listed(topics)} in ${group}, but ${peer} in the same group does not. ${other.consumer.membership().needsOneSubscription ?? ''}, so some partitions are read by nobody. Give each subscription a group of its own.`;
    case 'split':
      return `This consumer and ${peer} do different things with ${listed(topics)}, but share ${group}. Each record goes to only one of them, and with one partition the other gets none. Give each a group of its own.`;
  }
}

function problemOf(conflict: Conflict): Problem {
  const {
    kind,
    member: { consumer },
    other,
  } = conflict;
  const settings = [consumer.group, ...(kind === 'fenced' ? [consumer.membership().instanceId] : [])];
  return {
    severity: 'warning',
    message: messageOf(conflict),
    site: consumer.site,
    trail: [{ site: other.consumer.site, message: 'The other member' }],
    settings: settings.flatMap((setting) =>
      setting?.site ? { site: setting.site, message: `${setting.name} is set here` } : [],
    ),
    fixes: (context) => ownGroup(consumer, context, kind !== 'split'),
  };
}

export const groupConflict: GroupRule = {
  name: 'group-conflict',
  summary: 'Members of one group subscribe or assign in ways that starve or duplicate.',
  page,
  check: (members) =>
    conflictsIn(members).map((conflict) => ({ member: conflict.member, problem: problemOf(conflict) })),
};
