import type { Assessment } from '../../analysis/assessment';
import { choosesFailures, type EndlessRetry, endlessRetriesIn } from '../../analysis/failures/retries';
import { formatMs } from '../../budget/format';
import type { Consumer } from '../../clients/consumer';
import { fixesOf } from '../../fixes/fix';
import { eviction, type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# unbounded-retry

A record that always fails is tried for ever, by:

- a Spring error handler, or a subclass that only adds to it, whose back-off has no limit. \`ExponentialBackOff\` and \`new FixedBackOff()\` have none unless given one;
- a loop or a recursion that only success ends, or a retry library that is told never to give up;
- a catch of every failure that always seeks back or nacks;
- a catch that always sends the record back to the topic that it came from.

It stays silent where the code tests a count, a header or a deadline, and where only chosen failures are redelivered,
which waits out an outage on purpose. KafkaJS's own retries and restarts are not reported.

## Example

\`\`\`java faulty
@Bean
DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template) {
  var backOff = new ExponentialBackOff(10, 1.2);
  return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template), backOff);
}
\`\`\`

The dead-letter topic never gets a record, and the partition waits behind the one that fails. With a limit, it moves on:

\`\`\`java mended
@Bean
DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template) {
  var backOff = new ExponentialBackOff(10, 1.2);
  backOff.setMaxAttempts(9);
  return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template), backOff);
}
\`\`\`

## In a poll loop

\`\`\`java faulty
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    while (true) {
      try {
        ledger.post(record);
        break;
      } catch (RuntimeException e) {
        log.warn("Trying again", e);
      }
    }
  }
}
\`\`\`

\`\`\`java mended
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    for (int attempt = 1; attempt <= 3; attempt++) {
      try {
        ledger.post(record);
        break;
      } catch (RuntimeException e) {
        if (attempt == 3) producer.send(new ProducerRecord<>("orders-dlt", record.value())).get();
      }
    }
  }
}
\`\`\`

## Redelivered by a nack

\`\`\`properties faulty name=nack
spring.kafka.listener.ack-mode=manual
\`\`\`

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  try {
    ledger.post(order);
    ack.acknowledge();
  } catch (RuntimeException e) {
    ack.nack(Duration.ofMillis(10));
  }
}
\`\`\`

An error handler counts its attempts:

\`\`\`java mended
@Bean
DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template) {
  return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template), new FixedBackOff(10, 2));
}

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order, Acknowledgment ack) {
  ledger.post(order);
  ack.acknowledge();
}
\`\`\`

## Sent back to its own topic

\`\`\`js faulty
await consumer.run({
  eachMessage: async ({ topic, message }) => {
    try {
      await handle(message);
    } catch {
      await producer.send({ topic, messages: [{ value: message.value }] });
    }
  },
});
\`\`\`

A header counts the attempts:

\`\`\`js mended
await consumer.run({
  eachMessage: async ({ topic, message }) => {
    try {
      await handle(message);
    } catch {
      const attempts = Number(message.headers.attempts ?? 0) + 1;
      await producer.send({
        topic: attempts < 3 ? topic : 'orders-dlt',
        messages: [{ value: message.value, headers: { attempts: String(attempts) } }],
      });
    }
  },
});
\`\`\`

## Fixes

**Limit the back-off** to nine retries, as Spring's default does. The fix says what then becomes of the record. Code of
your own gets no fix, since only you know where the record should go.
`;

function harmOf(consumer: Consumer, retry: EndlessRetry): string {
  const { deadline } = consumer;
  switch (retry.by) {
    case 'loop': {
      const limit =
        deadline?.value === undefined
          ? ''
          : ` Past ${deadline.name} (${formatMs(deadline.value)}), ${eviction(consumer)}.`;
      return `${retry.work.name} is tried again with no limit, so a record that always fails holds the consumer for ever.${limit}`;
    }
    case 'redelivery':
      return `Each failure brings the record back by ${retry.call}, with no limit, so one that always fails blocks its partition for ever.`;
    case 'republishing':
      return `Each failure sends the record back to ${retry.topic === undefined ? 'its own topic' : `"${retry.topic}"`}, with no limit, so one that always fails goes round for ever.`;
  }
}

function byClient(consumer: Consumer): Problem[] {
  const fate = consumer.failures.endless?.();
  if (!fate || choosesFailures(consumer)) return [];
  return [
    {
      severity: 'warning',
      message: `${fate.why}, so a record that always fails blocks its partition for ever. ${fate.advice}`,
      site: shortened(fate.site),
      trail: trailFrom(consumer, []),
      fixes: () => fixesOf(fate.remedies()),
    },
  ];
}

const check = ({ consumer }: Assessment): Problem[] => [
  ...byClient(consumer),
  ...endlessRetriesIn(consumer).map((retry): Problem => ({
    severity: 'warning',
    message: `${harmOf(consumer, retry)} Count the attempts, and dead-letter the record after the last.`,
    site: shortened(retry.site),
    trail: trailFrom(consumer, retry.trail),
    fixes: () => [],
  })),
];

export const unboundedRetry: Rule = {
  name: 'unbounded-retry',
  summary: 'A failing record is tried again with no limit.',
  page,
  check,
};
