import type { Assessment } from '../../analysis/assessment';
import { poisonIn } from '../../analysis/failures/decoding';
import { mendPoison } from '../../fixes/failures/remedies';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# poison-pill

One record that cannot be decoded blocks its partition for ever, or stops the consumer. It takes only one producer with
a bug, a new schema or a test message.

| Client      | Reported                                                                                      |
| ----------- | --------------------------------------------------------------------------------------------- |
| Spring      | A deserializer that throws, with no \`ErrorHandlingDeserializer\` around it                     |
| A poll loop | Such a deserializer, where nothing seeks past the record; a parser whose failure nothing catches |
| KafkaJS     | A parser whose failure nothing catches                                                        |

Deserializers that throw are those of JSON, Avro and Protobuf, any library's that has such a format in its name, and the project's own where a parser's
failure comes out of them. A catch that parses the record again, as for a dead letter, throws a second time.
It stays silent on those of strings, bytes and numbers, on one that catches, and under a Spring error handler of
the project's own. A parser inside a Spring listener is safe: the error handler gets its failure.

## Example

\`\`\`properties faulty
spring.kafka.consumer.value-deserializer=org.springframework.kafka.support.serializer.JsonDeserializer
spring.kafka.consumer.properties.spring.json.value.default.type=java.lang.String
\`\`\`

The container fetches the bad record again and again, and logs each failure. Wrapped, it goes to the error handler:

\`\`\`properties mended
spring.kafka.consumer.value-deserializer=org.springframework.kafka.support.serializer.ErrorHandlingDeserializer
spring.kafka.consumer.properties.spring.json.value.default.type=java.lang.String
spring.kafka.consumer.properties.spring.deserializer.value.delegate.class=org.springframework.kafka.support.serializer.JsonDeserializer
\`\`\`

## In a poll loop

\`\`\`java faulty
public class OrderDeserializer implements Deserializer<JsonNode> {
  private final ObjectMapper mapper = new ObjectMapper();

  @Override
  public JsonNode deserialize(String topic, byte[] data) {
    try {
      return mapper.readTree(data);
    } catch (IOException e) {
      throw new SerializationException(e);
    }
  }
}
\`\`\`

\`\`\`java faulty
var consumer = new KafkaConsumer<>(props, new StringDeserializer(), new OrderDeserializer());
consumer.subscribe(List.of("orders"));
while (true) {
  ConsumerRecords<String, JsonNode> records = consumer.poll(Duration.ofMillis(100));
  for (var record : records) handle(record.value().asText());
}
\`\`\`

\`\`\`java mended
var consumer = new KafkaConsumer<>(props, new StringDeserializer(), new OrderDeserializer());
consumer.subscribe(List.of("orders"));
while (true) {
  ConsumerRecords<String, JsonNode> records;
  try {
    records = consumer.poll(Duration.ofMillis(100));
  } catch (RecordDeserializationException e) {
    System.err.println("Skipping " + e.topicPartition() + "@" + e.offset() + ": " + e);
    consumer.seek(e.topicPartition(), e.offset() + 1);
    continue;
  }
  for (var record : records) handle(record.value().asText());
}
\`\`\`

A parser in the loop ends it in the same way:

\`\`\`java faulty name=parser
props.put("enable.auto.commit", "false");
var mapper = new ObjectMapper();
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
    JsonNode order = mapper.readTree(record.value());
    handle(order.asText());
  }
  consumer.commitSync();
}
\`\`\`

\`\`\`java mended
props.put("enable.auto.commit", "false");
var mapper = new ObjectMapper();
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
    JsonNode order;
    try {
      order = mapper.readTree(record.value());
    } catch (Exception e) {
      System.err.println("Skipping " + record.topic() + "-" + record.partition() + "@" + record.offset() + ": " + e);
      continue;
    }
    handle(order.asText());
  }
  consumer.commitSync();
}
\`\`\`

## In KafkaJS

KafkaJS does not restart after a \`SyntaxError\`. With nothing else to do, the process exits with status 0.

\`\`\`js faulty
await consumer.run({
  eachMessage: async ({ message }) => {
    const order = JSON.parse(message.value);
    await handle(order);
  },
});
\`\`\`

\`\`\`js mended
await consumer.run({
  eachMessage: async ({ message }) => {
    let order;
    try {
      order = JSON.parse(message.value);
    } catch (error) {
      console.error('Skipping a message that cannot be decoded', error);
      return;
    }
    await handle(order);
  },
});
\`\`\`

## Fixes

Each drops the bad record, with a log line. To keep it, send it to a dead-letter topic as well.

- **Wrap the deserializer** in an \`ErrorHandlingDeserializer\`, in config or in code. It is not offered where a batch listener
  uses that deserializer, since it would be given a null for the record.
- **Seek past the record**, from kafka-clients 3.0.
- **Catch the parser's failure**, where the handler or its loop over the records calls the parser itself.
`;

const check = ({ consumer }: Assessment): Problem[] =>
  poisonIn(consumer).map((poison) => {
    const { name, outcome, advice, site, chosenAt, trail } = poison;
    return {
      severity: 'warning',
      message: `If ${name} cannot decode one record, ${outcome}. ${advice}`,
      site: shortened(site),
      trail: trailFrom(consumer, trail),
      settings: chosenAt && [{ site: chosenAt, message: `${name} is chosen here` }],
      fixes: (context) => mendPoison(poison, context),
    };
  });

export const poisonPill: Rule = {
  name: 'poison-pill',
  summary: 'A record that cannot be decoded blocks its partition, or stops the consumer.',
  page,
  check,
};
