import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Environment } from '../../server/src/clients/spring/environment';
import { type Files, open, ROOT } from '../support/check';

/** Each as `[profile] addresses`. */
async function clustersOf(files: Files, profiles?: string[]) {
  const { service } = open(files, profiles);
  const { consumers, skipped } = await service.report();
  expect(skipped).toEqual([]);
  expect(consumers).toHaveLength(1);
  return service
    .clusters()
    .map(({ profile, bootstrapServers }) => `${profile ? `[${profile}] ` : ''}${bootstrapServers}`);
}

const resources = 'src/main/resources';
const boot = {
  'pom.xml': `<project><parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.3.0</version></parent></project>`,
  'src/main/java/Orders.java': `import org.springframework.kafka.annotation.KafkaListener;
    class Orders { @KafkaListener(topics = "orders", groupId = "orders") void on(String order) {} }`,
};
const withProperties = (text: string) => ({ ...boot, [`${resources}/application.properties`]: text });
const withFactory = (members: string, servers: string, config: string) => ({
  ...boot,
  [`${resources}/application.yml`]: config,
  'src/main/java/Config.java': `import java.util.*;
    import org.apache.kafka.clients.consumer.ConsumerConfig;
    import org.springframework.beans.factory.annotation.*;
    import org.springframework.boot.autoconfigure.kafka.KafkaProperties;
    import org.springframework.context.annotation.*;
    import org.springframework.kafka.core.*;
    @Configuration class Config {
      ${members}
      @Bean ConsumerFactory<Object, Object> consumerFactory() {
        Map<String, Object> props = new HashMap<>();
        props.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, ${servers});
        return new DefaultKafkaConsumerFactory<>(props);
      }
    }`,
});

describe('Spring', () => {
  test.each([
    ['spring.kafka.bootstrap-servers=a:1, b:2', ['a:1,b:2']],
    ['spring.kafka.bootstrapServers=SASL_SSL://a:1\r\n', ['a:1']],
    ['spring.kafka.bootstrap-servers[0]=a:1\nspring.kafka.bootstrap-servers[1]=[::1]:2', ['a:1,[::1]:2']],
    ['spring.kafka.bootstrap-servers=a:1\nspring.kafka.consumer.bootstrap-servers=own:2', ['own:2']],
    ['spring.kafka.bootstrap-servers=a:1\nspring.kafka.producer.bootstrap-servers=out:2', ['a:1']],
    ['spring.kafka.properties.bootstrap.servers=cloud:9092', ['cloud:9092']],
    ['spring.kafka.consumer.bootstrap-servers=a:1\nspring.kafka.consumer.properties.bootstrap.servers=b:2', ['b:2']],
    ['spring.kafka.bootstrap-servers=${KAFKA:fallback:9092}', ['fallback:9092']],
    ['spring.kafka.bootstrap-servers=${host}:${PORT:9093}\nhost=k', ['k:9093']],
    ['spring.kafka.bootstrap-servers=${KAFKA}', []],
    ['spring.kafka.bootstrap-servers=${HOST}:9092', []],
    ['spring.kafka.bootstrap-servers=kafka:', []],
    ['server.port=8080', ['localhost:9092']],
    ['spring.config.import=configserver:http://config', []],
  ])('%j', async (text, expected) => {
    expect(await clustersOf(withProperties(text))).toEqual(expected);
  });

  const profiled = {
    ...boot,
    [`${resources}/application.yml`]: 'spring:\n  kafka:\n    bootstrap-servers:\n      - a:1\n      - b:2\n',
    [`${resources}/application-prod.yml`]: 'spring.kafka.consumer.bootstrap-servers: prod:9093\n',
    [`${resources}/application-small.yml`]: 'spring.kafka.consumer.max-poll-records: 5\n',
  };

  test('names the profiles that lead elsewhere, with the chosen one first', async () => {
    expect(await clustersOf(profiled)).toEqual(['a:1,b:2', '[prod] prod:9093']);
    expect((await clustersOf(profiled, ['prod']))[0]).toBe('prod:9093');
    expect(await clustersOf(profiled, ['prod'])).toContain('a:1,b:2');
  });

  test('is not read for a report, which would then check each profile that changes only an address', async () => {
    const get = vi.spyOn(Environment.prototype, 'get');
    onTestFinished(() => get.mockRestore());
    const addressKeys = () => get.mock.calls.flat().filter((key) => key.includes('bootstrap'));
    const { service } = open(profiled);
    await service.report();
    expect(addressKeys()).toEqual([]);
    service.clusters();
    expect(addressKeys()).not.toEqual([]);
  });

  test('follows an edit', async () => {
    const { service } = open(profiled);
    await service.report();
    service.clusters();
    service.setText(`${ROOT}/${resources}/application-prod.yml`, 'spring.kafka.bootstrap-servers: moved:1\n');
    await service.report();
    expect(service.clusters()[1]).toEqual({ bootstrapServers: ['moved:1'], groupId: 'orders', profile: 'prod' });
  });

  test("follows a factory's own key into each profile", async () => {
    const config = 'app.kafka: a:1\n---\nspring.config.activate.on-profile: eu\napp.kafka: eu:1\n';
    const files = withFactory('@Value("${app.kafka}") String servers;', 'servers', config);
    expect(await clustersOf(files)).toEqual(['a:1', '[eu] eu:1']);
  });

  test("follows a factory that asks Boot's properties", async () => {
    const files = withFactory(
      '@Autowired KafkaProperties kafka;',
      'kafka.getBootstrapServers()',
      'spring.kafka.bootstrap-servers: a:1',
    );
    expect(await clustersOf(files)).toEqual(['a:1']);
  });
});

test.each([
  ['props.put("bootstrap.servers", "a:1,b:2")', ['a:1,b:2']],
  ['props.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, List.of("a:1", "b:2"))', ['a:1,b:2']],
  ['props.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "a:" + 1)', ['a:1']],
  ['props.put("bootstrap.servers", System.getenv().getOrDefault("KAFKA", "a:1"))', ['a:1']],
  ['props.put("bootstrap.servers", args.length > 0 ? args[0] : "a:1")', ['a:1']],
  ['props.put("bootstrap.servers", args[0])', []],
  ['props.put("bootstrap.servers", System.getenv("KAFKA"))', []],
  ['props.put("client.id", "a:1")', []],
])('kafka-clients: %s', async (statement, expected) => {
  const source = `import java.util.*;
    import org.apache.kafka.clients.CommonClientConfigs;
    import org.apache.kafka.clients.consumer.*;
    class Main { public static void main(String[] args) {
      Properties props = new Properties();
      props.put("group.id", "g");
      ${statement};
      var consumer = new KafkaConsumer<String, String>(props);
      while (true) consumer.poll(java.time.Duration.ofSeconds(1));
    } }`;
  expect(await clustersOf({ 'src/main/java/Main.java': source })).toEqual(expected);
});

test.each([
  [`['a:1', 'b:2']`, ['a:1,b:2']],
  [`[process.env.KAFKA ?? 'a:1']`, ['a:1']],
  [`(process.env.KAFKA || 'a:1,b:2').split(',')`, ['a:1,b:2']],
  [`(process.env.KAFKA || 'a:1, b:2').split(',').map((each) => each.trim())`, ['a:1,b:2']],
  [`process.env.KAFKA?.split(',') ?? ['a:1']`, ['a:1']],
  [`process.env.KAFKA ? process.env.KAFKA.split(',') : ['a:1']`, ['a:1']],
  ['[`${process.env.HOST}:9092`]', []],
  [`process.env.KAFKA.split(',')`, []],
])('KafkaJS: %s', async (brokers, expected) => {
  const source = `import { Kafka } from 'kafkajs';
    const consumer = new Kafka({ brokers: ${brokers} }).consumer({ groupId: 'g' });
    await consumer.run({ eachMessage: async () => {} });`;
  expect(await clustersOf({ 'main.ts': source })).toEqual(expected);
});
