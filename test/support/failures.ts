import type { Files } from './check';
import { javaFile, pom } from './projects';

/** Small projects for the rules on failures, with a store, a producer and a parser at hand. */

const CLIENT = [
  'com.fasterxml.jackson.core.JsonProcessingException',
  'com.fasterxml.jackson.databind.*',
  'org.apache.kafka.clients.producer.*',
  'org.apache.kafka.common.TopicPartition',
  'org.apache.kafka.common.serialization.*',
  'org.springframework.jdbc.core.JdbcTemplate',
];

export const SPRING = [
  ...CLIENT,
  'org.springframework.kafka.annotation.RetryableTopic',
  'org.springframework.kafka.config.*',
  'org.springframework.kafka.core.*',
  'org.springframework.kafka.listener.*',
  'org.springframework.kafka.support.*',
  'org.springframework.kafka.support.serializer.JsonDeserializer',
  'org.springframework.transaction.annotation.Transactional',
  'org.springframework.util.backoff.*',
  'org.springframework.web.client.RestTemplate',
];

const LOG = 'static final org.slf4j.Logger log = org.slf4j.LoggerFactory.getLogger("app");';

export const bootConfig = (text: string, name = 'application.properties'): Files => ({
  [`src/main/resources/${name}`]: `${text}\n`,
});

/** `members` may end with an annotation for the listener. */
export const listener = (
  body: string,
  { members = '', params = '', elements = '', topic = 't', returns = 'void', boot = '3.5.0' } = {},
): Files => ({
  'pom.xml': pom(boot),
  ...javaFile(
    `@Component
public class Listener {
  ${LOG}
  @Autowired JdbcTemplate jdbc;
  @Autowired KafkaTemplate<String, String> template;
  @Autowired ObjectMapper mapper;
  @Autowired RestTemplate http;
  ${members}
  @KafkaListener(topics = "${topic}", groupId = "g"${elements})
  public ${returns} on(ConsumerRecord<String, String> record${params}) throws Exception {
    ${body}
  }
}`,
    SPRING,
  ),
});

/** `body` is one pass of the loop, and polls `consumer`. */
export const loop = (
  body: string,
  { manual = false, members = '', deserializer = 'StringDeserializer.class', throws = ' throws Exception' } = {},
): Files => ({
  'pom.xml': pom(),
  ...javaFile(
    `public class Worker {
  ${LOG}
  JdbcTemplate jdbc;
  KafkaProducer<String, String> producer;
  final ObjectMapper mapper = new ObjectMapper();
  ${members}

  public void run()${throws} {
    Properties props = new Properties();
    props.put("group.id", "g");
    props.put("enable.auto.commit", "${!manual}");
    props.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, StringDeserializer.class);
    props.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ${deserializer});
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
    consumer.subscribe(List.of("t"));
    while (true) {
      ${body}
    }
  }
}`,
    CLIENT,
  ),
});

export const script = (body: string, { top = '', batch = false, options = '' } = {}): Files => ({
  'package.json': JSON.stringify({ dependencies: { kafkajs: '*', pg: '*' } }),
  'src/consumer.ts': `import { Kafka } from 'kafkajs';
import { Pool } from 'pg';

const kafka = new Kafka({ brokers: ['localhost:9092'] });
const consumer = kafka.consumer({ groupId: 'g' });
export const producer = kafka.producer();
export const pool = new Pool();
${top}

export async function start() {
  await consumer.subscribe({ topic: 't' });
  await consumer.run({
    ${options}
    ${batch ? 'eachBatch' : 'eachMessage'}: async ({ ${['topic', 'partition', batch ? 'batch' : 'message', 'resolveOffset'].filter((name) => new RegExp(`\\b${name}\\b(?!:)`).test(body)).join(', ')} }) => {
      ${body}
    },
  });
}
`,
});
