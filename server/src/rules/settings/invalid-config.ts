import { problemOf, type SettingRule } from './setting-rule';

const page = `# invalid-config

The client, or Spring, refuses a value or a combination of settings, so the consumer never starts.

| Refused     | For example                                                                                                |
| ----------- | ---------------------------------------------------------------------------------------------------------- |
| A value     | \`group.protocol=coop\`, \`auto.offset.reset=Earliest\`, \`max.poll.records=0\`, a serializer as a deserializer    |
| A unit      | \`5m\` for one of the client's own keys; \`1.5s\` for one of Boot's                                            |
| A type      | A \`long\` or a \`Duration\` where the client takes an \`int\`                                                   |
| A comment   | \`100 # was 500\` in a .properties file, where the comment is part of the value                              |
| Two settings | A heartbeat that is not below the session timeout; a session timeout, heartbeat or assignor under \`group.protocol=consumer\` (from 4.0); auto-commit under a manual ack mode; \`@RetryableTopic\` on a batch listener |
| Two calls | \`assign\` after \`subscribe\` on one Java consumer, or the reverse, with no \`unsubscribe\` |
| An omission | No deserializer or no group, where all the consumer's settings are in sight                                |

It is an error, unless it rests on a placeholder's fallback or on settings that could not be read. A session timeout
outside 6 s to 30 min is a warning, because a broker can be told to allow it.

Values are judged by the version that the build states or that Spring Boot brings, and otherwise by the current one.
A config file is checked even where no consumer is seen to read it. A value that a template fills in is not.

## A comment after a value

\`\`\`properties faulty name=comment
group.id=billing
max.poll.records=100 # was 500
\`\`\`

\`\`\`properties mended
group.id=billing
# was 500
max.poll.records=100
\`\`\`

## A unit that only Boot understands

Boot converts its own keys. Those under \`properties\` go to the client as they are.

\`\`\`yaml faulty
spring:
  kafka:
    consumer:
      properties:
        max.poll.interval.ms: 10m
\`\`\`

\`\`\`yaml mended
spring:
  kafka:
    consumer:
      properties:
        max.poll.interval.ms: 600000
\`\`\`

## A setting that the protocol does not take

\`\`\`properties faulty name=protocol
group.id=billing
group.protocol=consumer
session.timeout.ms=30000
\`\`\`

\`\`\`properties mended
group.id=billing
group.protocol=consumer
\`\`\`

## A long for an int

\`\`\`java faulty name=long
props.put("max.poll.interval.ms", Duration.ofMinutes(10).toMillis());
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) handle(consumer.poll(Duration.ofSeconds(1)));
\`\`\`

\`\`\`java mended
props.put("max.poll.interval.ms", Math.toIntExact(Duration.ofMinutes(10).toMillis()));
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) handle(consumer.poll(Duration.ofSeconds(1)));
\`\`\`

## A session that the broker does not allow

\`\`\`properties faulty name=session
group.id=billing
session.timeout.ms=3600000
\`\`\`

\`\`\`properties mended
group.id=billing
session.timeout.ms=1800000
\`\`\`

## A unit in KafkaJS

\`\`\`js faulty name=unit
const consumer = kafka.consumer({ groupId: 'billing', sessionTimeout: '45s' });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`

\`\`\`js mended
const consumer = kafka.consumer({ groupId: 'billing', sessionTimeout: 45000 });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`

## A heartbeat as long as the session

\`\`\`ts faulty
const consumer = kafka.consumer({ groupId: 'billing', sessionTimeout: 9000, heartbeatInterval: 9000 });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`

\`\`\`ts mended
const consumer = kafka.consumer({ groupId: 'billing', sessionTimeout: 9000, heartbeatInterval: 3000 });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`
`;

export const invalidConfig: SettingRule = {
  name: 'invalid-config',
  summary: 'The client refuses a value, a unit or a combination of settings.',
  page,
  checkSettings: ({ refused }) =>
    refused.map((fault) => problemOf(fault, (fault.assumed ?? fault.dependsOnBroker) ? 'warning' : 'error')),
};
