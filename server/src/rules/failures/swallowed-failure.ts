import type { Assessment } from '../../analysis/assessment';
import { DROPPED } from '../../analysis/failures/dropped';
import { readsDeadLetters, type Swallowed, swallowedIn, uncaughtIn } from '../../analysis/failures/swallowed';
import type { Consumer } from '../../clients/consumer';
import { fixesOf } from '../../fixes/fix';
import { rethrow } from '../../fixes/failures/rethrow';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# swallowed-failure

A catch only logs the failure of a record's write, remote call or send, and the offset moves on. The record is lost, and
so is every other for as long as an outage lasts. Leaving out the commit does not help: the next record's covers it.
A \`Promise.allSettled\` whose results nothing reads is such a catch.
In Go, so is a call whose error is dropped. A catch inside a library's retry counts too, since the retry never sees the failure.
A call that is out of sight counts if its name says that it writes, sends or handles the record; a stub of such a name gives information.

A catch may also count the failure, note it for a status page, wait, close its connection, or leave at a shutdown.
Where the commit settings are out of sight, it counts in a loop that commits, and in a listener that cannot.

It stays silent where the catch does anything more, or anything that cannot be followed: rethrows, seeks, nacks,
forwards or stores the record, sets a flag, or stops the consumer. It is also silent on:

- a catch of chosen exceptions, such as a parser's or a duplicate key's, or one beside another that rethrows more than a record that cannot be read;
- a side step: other lasting work for the record comes before the \`try\`, or goes on after it (but for work after a database write whose failure is only logged too);
- work that has been retried, a last resort inside another catch (see [unchecked-forward](unchecked-forward.md)), and a consumer of a dead-letter topic.

## Example

\`\`\`java faulty
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  try {
    ledger.post(order);
  } catch (RuntimeException e) {
    log.error("Could not post {}", order, e);
  }
}
\`\`\`

Rethrown, the failure is retried, and then kept:

\`\`\`java mended
@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  try {
    ledger.post(order);
  } catch (RuntimeException e) {
    log.error("Could not post {}", order, e);
    throw e;
  }
}
\`\`\`

\`\`\`java mended
@Configuration
class KafkaDeadLetterConfig {
  /** A record that keeps failing goes to the dead-letter topic, in place of being skipped. */
  @Bean
  DefaultErrorHandler kafkaErrorHandler(KafkaTemplate<?, ?> template) {
    return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template));
  }
}
\`\`\`

## Spring's default

With no error handler, Spring tries a record ten times without a pause, then skips it. That is reported as information,
where a listener does work that can fail: once for each container factory, or for Boot's own at its first such listener.

\`\`\`java faulty name=default
@Autowired JdbcTemplate jdbc;

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  jdbc.update("UPDATE orders SET billed = 1 WHERE id = ?", order);
}
\`\`\`

\`\`\`java mended
@Configuration
class KafkaDeadLetterConfig {
  /** A record that keeps failing goes to the dead-letter topic, in place of being skipped. */
  @Bean
  DefaultErrorHandler kafkaErrorHandler(KafkaTemplate<?, ?> template) {
    return new DefaultErrorHandler(new DeadLetterPublishingRecoverer(template));
  }
}
\`\`\`

## In a poll loop

The failed record's commit is left out, and the next record's passes it:

\`\`\`java faulty
props.put("enable.auto.commit", "false");
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    try {
      ledger.post(record);
      var partition = new TopicPartition(record.topic(), record.partition());
      consumer.commitSync(Map.of(partition, new OffsetAndMetadata(record.offset() + 1)));
    } catch (RuntimeException e) {
      log.error("Could not post {}", record, e);
    }
  }
}
\`\`\`

\`\`\`java mended
props.put("enable.auto.commit", "false");
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) {
    try {
      ledger.post(record);
    } catch (RuntimeException e) {
      producer.send(new ProducerRecord<>("orders-dlt", record.key(), record.value())).get();
    }
  }
  consumer.commitSync();
}
\`\`\`

## In KafkaJS

\`\`\`js faulty
await consumer.run({
  eachMessage: async ({ message }) => {
    try {
      await ledger.post(message);
    } catch (error) {
      console.error(error);
    }
  },
});
\`\`\`

\`\`\`js mended
await consumer.run({
  eachMessage: async ({ message }) => {
    try {
      await ledger.post(message);
    } catch (error) {
      console.error(error);
      throw new Error('Could not handle the message', { cause: error });
    }
  },
});
\`\`\`

## Fixes

- **Rethrow**, where the client retries. KafkaJS then retries until the message succeeds. It is not offered in a poll loop,
  which an exception would end, or where the catch commits. Where the \`try\` also covers \`JSON.parse\`, its errors are still skipped.
- **Add a dead-letter handler**, where Boot's producer can write what the consumer reads. Create that topic if your
  brokers do not.
`;

function messageOf(
  { offsets: { advance }, failures, language }: Consumer,
  { work, wholeBatch, handler }: Swallowed,
): string {
  const how = advance && advance.on !== 'call' ? advance.how : 'the next commit passes it';
  const lost = wholeBatch ? 'the record is lost, with the rest of its batch' : 'the record is lost';
  const remedy = failures.thrown()?.kind === 'raised' ? 'Retry it' : 'Rethrow';
  const culprit = handler.impliedBy ?? `this ${language.catchName ?? 'catch'}`;
  const fault = culprit === DROPPED ? 'nothing reads this call’s error' : `${culprit} swallows the failure`;
  return `If ${work.name} fails, ${fault}, and ${lost}: ${how}. ${remedy}, or send the record to a dead-letter topic.`;
}

function byDefault(consumer: Consumer): Problem[] {
  const work = readsDeadLetters(consumer) ? undefined : uncaughtIn(consumer);
  const fate = work && consumer.failures.thrown();
  if (!work || fate?.kind !== 'skipped') return [];
  return [
    {
      severity: 'information',
      message: `If ${work.name} fails, ${consumer.failure}, and it is lost. ${fate.advice}`,
      site: fate.site ? shortened(fate.site) : consumer.site,
      cause: fate.cause,
      trail: [
        ...(fate.site ? trailFrom(consumer, []) : []),
        { site: shortened(work.site), message: `${work.name} can fail` },
      ],
      fixes: () => fixesOf([consumer.deadLetter?.() ?? []].flat()),
    },
  ];
}

function check({ consumer }: Assessment): Problem[] {
  const caught = swallowedIn(consumer).map((swallowed): Problem => ({
    severity: swallowed.matters ? 'warning' : 'information',
    message: messageOf(consumer, swallowed),
    site: swallowed.site,
    trail: trailFrom(consumer, swallowed.trail),
    settings: [{ site: shortened(swallowed.work.site), message: `${swallowed.work.name} can fail` }],
    fixes: () => rethrow(consumer, swallowed),
  }));
  return caught.length > 0 ? caught : byDefault(consumer);
}

export const swallowedFailure: Rule = {
  name: 'swallowed-failure',
  summary: 'A failure is only logged, and the offset moves on.',
  page,
  check,
};
