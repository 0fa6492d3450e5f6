import type { Assessment } from '../../analysis/assessment';
import { unconfirmedIn } from '../../analysis/failures/forwards';
import { lostForwardsIn } from '../../analysis/failures/lost-forwards';
import type { Consumer } from '../../clients/consumer';
import { confirm } from '../../fixes/failures/confirm';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# unchecked-forward

A record is passed to a spill, retry or dead-letter topic, and its offset is committed without waiting for that send.
If the send fails, or the process ends while it is in the producer's buffer, the record is in neither place.

The same goes for a send from a catch that is waited for, but whose own failure is only logged or dropped.

A send counts where the name of its topic, of the variable that holds it or of the helper that makes it says so, and where the record is
sent on from a catch, or because a queue refused it. A callback that only logs confirms nothing.

Otherwise it stays silent where the future is waited for, kept or returned to the container, where a callback does more than log,
where the producer is flushed or transactional, and on any other send.

## Example

\`\`\`java faulty
props.put("enable.auto.commit", "false");
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    try {
      handle(record);
    } catch (RuntimeException e) {
      producer.send(new ProducerRecord<>("orders-dlt", record.key(), record.value()));
    }
  }
  consumer.commitSync();
}
\`\`\`

Waited for, a failed send throws before the commit:

\`\`\`java mended
props.put("enable.auto.commit", "false");
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    try {
      handle(record);
    } catch (RuntimeException e) {
      producer.send(new ProducerRecord<>("orders-dlt", record.key(), record.value())).get();
    }
  }
  consumer.commitSync();
}
\`\`\`

## In Spring

\`\`\`java faulty
@Autowired KafkaTemplate<String, String> template;

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  try {
    handle(order);
  } catch (RuntimeException e) {
    template.send("orders-retry", order);
  }
}
\`\`\`

\`\`\`java mended
@Autowired KafkaTemplate<String, String> template;

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  try {
    handle(order);
  } catch (RuntimeException e) {
    template.send("orders-retry", order).join();
  }
}
\`\`\`

## In KafkaJS

\`\`\`js faulty
await consumer.run({
  eachMessage: async ({ message }) => {
    try {
      await handle(message);
    } catch {
      producer.send({ topic: 'orders-dlt', messages: [{ value: message.value }] });
    }
  },
});
\`\`\`

\`\`\`js mended
await consumer.run({
  eachMessage: async ({ message }) => {
    try {
      await handle(message);
    } catch {
      await producer.send({ topic: 'orders-dlt', messages: [{ value: message.value }] });
    }
  },
});
\`\`\`

## Fixes

**Wait for the send.** Its failure then reaches the client, and the fix says what becomes of the record. It is not offered
where another catch would take that failure, or in a poll loop under auto-commit, where closing the consumer commits the
record all the same.
`;

const notWaitedFor = (consumer: Consumer): Problem[] =>
  unconfirmedIn(consumer).map((forward) => {
    const { topic, dropped, place, trail } = forward;
    const site = shortened(dropped);
    return {
      severity: 'warning',
      message: `Nothing waits for this send${topic === undefined ? '' : ` to "${topic}"`} before the offset is committed. If it fails, or the process ends first, the record is lost. Wait for the send.`,
      site,
      trail: trailFrom(consumer, trail),
      explains: [site, shortened(place.step.effect.call.site)].map((each) => ({
        rule: 'auto-commit-loss',
        site: each,
      })),
      fixes: () => confirm(consumer, forward),
    };
  });

const onlyLogged = (consumer: Consumer): Problem[] =>
  lostForwardsIn(consumer).map(({ topic, site, place, trail }) => ({
    severity: 'warning',
    message: `If a failed record cannot be sent on${topic === undefined ? '' : ` to "${topic}"`}, its offset is committed all the same, and it is lost. Retry the send, or stop before the commit.`,
    site,
    trail: trailFrom(consumer, trail),
    settings: [{ site: shortened(place.step.effect.call.site), message: 'This send can fail' }],
    fixes: () => [],
  }));

function check({ consumer }: Assessment): Problem[] {
  const problems = notWaitedFor(consumer);
  return problems.length > 0 ? problems : onlyLogged(consumer);
}

export const uncheckedForward: Rule = {
  name: 'unchecked-forward',
  summary: 'A send to a retry or dead-letter topic is not confirmed before the commit.',
  page,
  check,
};
