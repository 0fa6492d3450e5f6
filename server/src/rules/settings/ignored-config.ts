import { problemOf, type SettingRule } from './setting-rule';

const page = `# ignored-config

A setting has no effect. Clients start without complaint and use their default.

| The setting is | For example                                                                                              |
| -------------- | -------------------------------------------------------------------------------------------------------- |
| Misspelt       | \`max.poll.record\`, or \`max-poll-records\` where the client's own keys belong                              |
| Misplaced      | \`spring.kafka.consumer.session-timeout\`; \`group.id\` in a listener's \`properties\`; \`autoCommit\` given to KafkaJS's \`consumer()\` |
| Hidden         | The first key of a file with a byte-order mark, read by \`Properties.load\`                                |
| Too new        | \`max-poll-interval\` before Boot 3.5; \`group.protocol\` before kafka-clients 3.7                           |
| Overridden     | \`isolation.level\` or a deserializer in \`spring.kafka.properties\`, which Boot's own defaults replace      |
| Bypassed       | \`spring.kafka.*\` where every factory is built by hand; a \`ConsumerFactory<String, String>\` bean that Boot passes over |
| Never read     | All of \`spring.kafka.*\`, and every \`@KafkaListener\`, where a Boot 4 application has \`spring-kafka\` but not \`spring-boot-starter-kafka\` |

A key is reported only if it is close to one of the consumer's. Those of serializers, interceptors and vendors are left
alone, and so is any that the project's code or a placeholder reads. A bypassed key is reported only where the consumer
runs with another value.

## Misspelt

\`\`\`properties faulty name=misspelt
group.id=billing
max.poll.record=2
\`\`\`

\`\`\`properties mended
group.id=billing
max.poll.records=2
\`\`\`

## Hidden by a byte-order mark

This file was saved as "UTF-8 with BOM". Boot's own files are not affected.

\`\`\`properties faulty name=mark bom
max.poll.records=2
group.id=billing
\`\`\`

\`\`\`properties mended bom
# Keep this line first: Java reads the file's byte-order mark as part of it.
max.poll.records=2
group.id=billing
\`\`\`

## Too new

Under Boot 3.4:

\`\`\`properties faulty name=too-new boot=3.4.13
spring.kafka.consumer.max-poll-interval=10m
\`\`\`

\`\`\`properties mended
spring.kafka.consumer.properties.max.poll.interval.ms=600000
\`\`\`

## Bypassed

\`\`\`properties faulty name=bypassed
spring.kafka.consumer.max-poll-records=2
\`\`\`

\`\`\`java faulty
@Bean
ConsumerFactory<Object, Object> consumerFactory() {
  Map<String, Object> config = new HashMap<>();
  config.put("bootstrap.servers", "localhost:9092");
  config.put("key.deserializer", StringDeserializer.class);
  config.put("value.deserializer", StringDeserializer.class);
  return new DefaultKafkaConsumerFactory<>(config);
}

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

\`\`\`java mended
@Bean
ConsumerFactory<Object, Object> consumerFactory() {
  Map<String, Object> config = new HashMap<>();
  config.put("bootstrap.servers", "localhost:9092");
  config.put("key.deserializer", StringDeserializer.class);
  config.put("value.deserializer", StringDeserializer.class);
  config.put("max.poll.records", "2");
  return new DefaultKafkaConsumerFactory<>(config);
}

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

## Passed over by Boot

\`\`\`java faulty name=passed-over
@Bean
ConsumerFactory<String, String> consumerFactory() {
  Map<String, Object> config = Map.of("bootstrap.servers", "localhost:9092", "max.poll.records", 2);
  return new DefaultKafkaConsumerFactory<>(config, new StringDeserializer(), new StringDeserializer());
}

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

\`\`\`java mended
@Bean
ConsumerFactory<?, ?> consumerFactory() {
  Map<String, Object> config = Map.of("bootstrap.servers", "localhost:9092", "max.poll.records", 2);
  return new DefaultKafkaConsumerFactory<>(config, new StringDeserializer(), new StringDeserializer());
}

@KafkaListener(topics = "orders", groupId = "billing")
void on(String order) {
  handle(order);
}
\`\`\`

## Overridden by a default of Boot's

\`\`\`properties faulty name=overridden
spring.kafka.properties.isolation.level=read_committed
\`\`\`

\`\`\`properties mended
spring.kafka.consumer.isolation-level=read_committed
\`\`\`

## Given to the wrong method

\`\`\`ts faulty
const consumer = kafka.consumer({ groupId: 'billing', fromBeginning: true });
await consumer.subscribe({ topic: 'orders' });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`

\`\`\`ts mended
const consumer = kafka.consumer({ groupId: 'billing' });
await consumer.subscribe({ topic: 'orders', fromBeginning: true });
await consumer.run({ eachMessage: ({ message }) => handle(message) });
\`\`\`
`;

export const ignoredConfig: SettingRule = {
  name: 'ignored-config',
  summary: 'A setting has no effect.',
  page,
  checkSettings: ({ ignored }) => ignored.map((fault) => problemOf(fault, 'warning')),
};
