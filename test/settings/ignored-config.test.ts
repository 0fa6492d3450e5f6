import { describe, expect, test } from 'vitest';
import { consumersOf } from '../support/check';
import { javaFile, pom } from '../support/projects';
import { boot, bootYaml, check, fixes, kafkaJs, lone, loop, messages, RESOURCES, said } from './support';

describe("the client's keys", () => {
  test.each([
    ['max.poll.record=10', 'max.poll.records=10'],
    ['max-poll-records=10', 'max.poll.records=10'],
    ['max.poll.recrods=10', 'max.poll.records=10'],
    ['MAX_POLL_RECORDS_CONFIG=10', 'max.poll.records=10'],
    ['max.poll.interval=10m', 'max.poll.interval.ms=600000'],
    ['auto.commit.enable=false', 'enable.auto.commit=false'],
    ['auto.reset.offset=earliest', 'auto.offset.reset=earliest'],
    ['key.deserializer.class=a.B', 'key.deserializer=a.B'],
  ])('%s becomes %s', async (wrong, right) => {
    expect(await said(lone(wrong))).toEqual([`ignored-config:warning ${wrong.split('=')[0]}`]);
    expect(await fixes(lone(wrong))).toEqual([`-${wrong}\n+${right}`]);
  });

  test.each([
    ...['schema.registry.url', 'specific.avro.reader', 'basic.auth.user.info', 'spring.json.trusted.packages'],
    ...['key.serializer', 'value.serializer', 'acks', 'retries', 'metadata.max.idle.ms', 'value.deserializer.encoding'],
    ...['confluent.monitoring.interceptor.bootstrap.servers', 'oauth.client.id', 'topic', 'group.id2', 'client.ip'],
  ])('%s is somebody else’s', async (key) => {
    expect(await said(lone(`${key}=x`))).toEqual([]);
  });

  test("a key that the project's code or a placeholder reads is its own", async () => {
    const files = lone('request.timeout=5');
    expect(await said(files)).toHaveLength(1);
    for (const code of [
      'String t(Properties p) { return p.getProperty("request.timeout"); }',
      '@Value("${request.timeout}") int t;',
    ])
      expect(await said({ ...files, ...javaFile(`class Own { ${code} }`) })).toEqual([]);
    expect(await said(lone('request.timeout=5\nrequest.timeout.ms=${request.timeout}000'))).toEqual([]);
  });

  test('in code, by a literal or a constant, however often the slip was copied', async () => {
    const copy = javaFile('class Other { void fill(Properties p) { p.put("max.poll.record", 5); } }');
    expect(await said({ ...loop('props.put("max.poll.record", 10);'), ...copy })).toEqual([
      'ignored-config:warning "max.poll.record"',
    ]);
    const members = 'static final String BATCH = "max.poll.record";';
    expect((await fixes(loop('props.put(BATCH, 10);', { members })))[0]).toContain('BATCH = "max.poll.records"');
    expect(await said(loop('props.put(BATCH, 10); System.out.println(props.get(BATCH));', { members }))).toEqual([]);
    expect(await said(loop('props.putAll(Map.of("session.timeout", 9000));'))).toEqual([
      'ignored-config:warning "session.timeout"',
    ]);
  });

  test('no fix would make a second entry', async () => {
    expect(await fixes(lone('max.poll.record=10\nmax.poll.records=20'))).toEqual([]);
    expect(await said(lone('max.poll.record=10\nmax.poll.records=10'))).toEqual([]);
  });

  test('too new for the client, stated or brought by Boot', async () => {
    expect(await messages(lone('group.protocol=coop', '3.6.2'))).toEqual([
      expect.stringContaining('needs kafka-clients 3.7 and this is kafka-clients 3.6.2'),
    ]);
    expect(await said(lone('group.protocol=classic', '3.6.2'))).toEqual([]);
    expect(await said(boot('consumer.properties.group.protocol=consumer', { boot: '3.2.5' }))).toHaveLength(1);
    expect(await said(boot('consumer.properties.group.protocol=consumer', { boot: '3.3.2' }))).toEqual([]);
  });
});

test('no fix turns on a setting that would stop commits, or the start', async () => {
  expect(await fixes(loop('props.put("auto.commit.enable", "false");'))).toEqual([]);
  expect(await fixes(kafkaJs({ consumer: 'autoCommit: false' }))).toEqual([]);
  const members = '@KafkaListener(topics = "u", groupId = "h") void other(String value) {}';
  expect(await fixes(boot('consumer.auto-commit=true\nlistener.ack-mode=manual', { members }))).toEqual([]);
  const top = 'const done = (offsets) => consumer.commitOffsets(offsets);';
  const [finding] = (await check(kafkaJs({ consumer: 'autoCommit: false', top }))).findings;
  expect(finding.fixes()[0].title).toBe('Move autoCommit to run()');
});

describe('a byte-order mark', () => {
  const load = 'props.load(Worker.class.getResourceAsStream("/consumer.properties"));';
  const loading = (text: string, group = true) => ({
    ...loop(load, { group }),
    [`${RESOURCES}/consumer.properties`]: text,
  });

  test('hides the first key from the consumer', async () => {
    const files = loading('\uFEFFmax.poll.records=10\r\n');
    expect(await said(files)).toEqual(['ignored-config:warning max.poll.records']);
    expect(await consumersOf(files)).toEqual(['java g 500 300000']);
    expect(await fixes(files)).toHaveLength(1);
  });

  test('is the one finding where it hides the group, or lies in a lone file', async () => {
    expect(await said(loading('\uFEFFgroup.id=g\n', false))).toEqual(['ignored-config:warning group.id']);
    expect(await said({ 'consumer.properties': '\uFEFFgroup.id=g\n' })).toEqual(['ignored-config:warning group.id']);
  });

  test("hides nothing before a comment, or in Boot's files", async () => {
    expect(await said(loading('\uFEFF# 消费者\nmax.poll.records=10\n'))).toEqual([]);
    expect(
      await said({
        ...boot(''),
        [`${RESOURCES}/application.properties`]: '\uFEFFspring.kafka.consumer.max-poll-records=10\n',
      }),
    ).toEqual([]);
  });
});

describe("Boot's keys", () => {
  test.each([
    ['consumer.session-timeout=30s', 'consumer.properties.session.timeout.ms=30000'],
    ['consumer.max-poll-interval-ms=600000', 'consumer.max-poll-interval=600000'],
    ['consumer.max.poll.records=10', 'consumer.max-poll-records=10'],
    ['consumer.max-poll-record=${BATCH:10}', 'consumer.max-poll-records=${BATCH:10}'],
    ['consumer.properties.max-poll-records=10', 'consumer.properties.max.poll.records=10'],
    ['consumer.spring.json.trusted.packages=*', 'consumer.properties.spring.json.trusted.packages=*'],
    ['consumer.listener.ack-mode=record', 'listener.ack-mode=record'],
    ['consumer.concurrency=3', 'listener.concurrency=3'],
    ['listener.max-poll-records=10', 'consumer.max-poll-records=10'],
    ['comsumer.max-poll-records=10', 'consumer.max-poll-records=10'],
    ['max-poll-records=10', 'consumer.max-poll-records=10'],
    ['properties.isolation.level=read_committed', 'consumer.isolation-level=read_committed'],
  ])('%s becomes %s', async (wrong, right) => {
    expect(await fixes(boot(wrong))).toEqual([`-spring.kafka.${wrong}\n+spring.kafka.${right}`]);
  });

  test.each([
    ...['consumer.topic=t', 'consumer.maxPollRecords=10', 'consumer.MAX_POLL_RECORDS=10', 'topic.name=t'],
    ...[
      'consumer2.group-id=g',
      'producer.max-poll-records=10',
      'consumer.bootstrap-servers[0]=a:1',
      'listener.enabled=true',
      'consumer.concurrency=1',
    ],
    ...['consumer.properties[max.poll.records]=10', 'consumer.ssl.keystore-location=a', 'properties.linger.ms=1'],
    ...['consumer.key-serializer=a.StringSerializer', 'properties.isolation.level=read_uncommitted'],
    'consumer.session-timeout=9000\nconsumer.properties.session.timeout.ms=9000',
  ])('%s is left alone', async (line) => {
    expect(await said(boot(line))).toEqual([]);
  });

  test.each([
    '@Value("${spring.kafka.consumer.session-timeout}") int t;',
    '@Value("${spring.kafka.consumer.sessionTimeout:1}") int t;',
    '@ConfigurationProperties("spring.kafka.consumer") static class Own { int sessionTimeout; }',
  ])('a key is the project’s own with %s', async (members) => {
    expect(await said(boot('consumer.session-timeout=9000', { members }))).toEqual([]);
  });

  test('or where a placeholder reads it, but not a comment', async () => {
    expect(
      await said(
        boot('consumer.session-timeout=9000\nproducer.properties.linger.ms=${spring.kafka.consumer.session-timeout}'),
      ),
    ).toEqual([]);
    const members = '// @Value("${spring.kafka.consumer.session-timeout}")';
    expect(await said(boot('consumer.session-timeout=9000', { members }))).toHaveLength(1);
  });

  test('too new for Boot', async () => {
    expect(await said(boot('consumer.max-poll-interval=10m'))).toEqual([]);
    expect(await said(boot('listener.async-acks=true', { boot: '2.7.18' }))).toHaveLength(1);
    expect(await fixes(bootYaml('consumer:\n  max-poll-interval: 10m\n  group-id: g', { boot: '3.4.13' }))).toEqual([
      '-      max-poll-interval: 10m\n+      properties:\n+        max.poll.interval.ms: 600000',
    ]);
  });

  test('a move in YAML joins its map, keeps its comment and takes its empty parents away', async () => {
    expect(
      await fixes(bootYaml('consumer:\n  session-timeout: 9s # short\n  properties:\n    fetch.min.bytes: 1')),
    ).toEqual(['-      session-timeout: 9s # short\n+        session.timeout.ms: 9000 # short']);
    expect(await fixes(bootYaml('consumer:\n  listener:\n    ack-mode: record\n  group-id: g'))).toEqual([
      '-      listener:\n-        ack-mode: record\n+    listener:\n+      ack-mode: record',
    ]);
  });

  test('a list in a properties map', async () => {
    const files = bootYaml('consumer:\n  properties:\n    interceptor.classes:\n      - a.B\n      - a.C');
    expect(await said(files)).toEqual(['ignored-config:warning interceptor.classes']);
  });

  test("a secret's value is in no message", async () => {
    const [message] = await messages(boot('consumer.sasl.jaas.config=Module required password="hunter2";'));
    expect(message).toContain('spring.kafka.consumer.properties.sasl.jaas.config');
    expect(message).not.toContain('hunter2');
  });

  test("a listener's properties", async () => {
    const listening = (elements: string) =>
      boot('', { members: `@KafkaListener(topics = "u", ${elements}) void other(String value) {}` });
    expect((await fixes(listening('groupId = "h", properties = "max-poll-records=5"')))[0]).toContain(
      '"max.poll.records=5"',
    );
    expect(await said(listening('properties = {"group.id=h"}'))).toEqual(['ignored-config:warning group.id']);
    expect(await said(listening('groupId = "h", properties = {"group.id=h"}'))).toEqual([]);
  });
});

describe('a factory built by hand', () => {
  const imports = [
    'org.springframework.kafka.core.*',
    'org.springframework.kafka.config.*',
    'org.apache.kafka.common.serialization.StringDeserializer',
  ];
  const factory = (statements: string, type = '<String, String>', params = '') => `
  @Bean ConsumerFactory${type} consumerFactory(${params}) {
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", "localhost:9092");
    ${statements}
    return new DefaultKafkaConsumerFactory<>(config, new StringDeserializer(), new StringDeserializer());
  }`;
  const CONTAINERS = `
  @Bean ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(ConsumerFactory<String, String> consumers) {
    var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
    factory.setConsumerFactory(consumers);
    return factory;
  }`;
  const byHand = (lines: string, statements = '', more = '') => ({
    ...boot(lines),
    ...javaFile(`@Configuration class Config { ${more} ${factory(statements)} ${CONTAINERS} }`, imports),
  });

  test('gives one finding for all that it misses', async () => {
    const files = byHand(
      'consumer.max-poll-records=10\nconsumer.auto-offset-reset=earliest\nconsumer.session-timeout=9s',
    );
    expect(await messages(files)).toEqual([
      expect.stringContaining(
        'max.poll.records is 500 and not 10, auto.offset.reset is latest and not earliest, session.timeout.ms is 45000 and not 9000',
      ),
    ]);
    expect((await fixes(files))[0].split('\n')).toHaveLength(3);
  });

  test.each([
    ['repeats the value', 'consumer.max-poll-records=10', 'config.put("max.poll.records", 10);', ''],
    ['has it by default', 'consumer.enable-auto-commit=false\nconsumer.group-id=x', '', ''],
    [
      'reads the key',
      'consumer.max-poll-records=10',
      '',
      '@Value("${spring.kafka.consumer.max-poll-records}") int batch;',
    ],
    ['takes what cannot be seen', 'consumer.max-poll-records=10', 'config.putAll(Library.settings());', ''],
    ['never hands a wrong value on', 'consumer.auto-offset-reset=oldest', '', ''],
  ])('is left alone where it %s', async (_, lines, statements, more) => {
    expect(await said(byHand(lines, statements, more))).toEqual([]);
  });

  test("is left alone where it starts from Boot's properties, or a binder reads them", async () => {
    const config = factory(
      'config.putAll(properties.buildConsumerProperties());',
      '<String, String>',
      'KafkaProperties properties',
    );
    const kafkaProperties = 'org.springframework.boot.autoconfigure.kafka.KafkaProperties';
    const files = byHand('consumer.max-poll-records=10');
    expect(
      await said({
        ...files,
        ...javaFile(`@Configuration class Config { ${config} ${CONTAINERS} }`, [...imports, kafkaProperties]),
      }),
    ).toEqual([]);
    expect(await said({ ...files, 'pom.xml': pom('3.5.0', 'spring-cloud-stream-binder-kafka') })).toEqual([]);
  });

  test("misses the container's keys too", async () => {
    expect(await messages(byHand('listener.concurrency=3\nlistener.ack-mode=record'))).toEqual([
      expect.stringContaining('listener.concurrency, listener.ack-mode have no effect'),
    ]);
    expect(await said(byHand('listener.concurrency=1\nlistener.ack-mode=batch'))).toEqual([]);
  });

  test("misses the container's keys even where it takes the client's from Boot", async () => {
    const config = factory(
      'config.putAll(properties.buildConsumerProperties());',
      '<String, String>',
      'KafkaProperties properties',
    );
    const files = javaFile(`@Configuration class Config { ${config} ${CONTAINERS} }`, [
      ...imports,
      'org.springframework.boot.autoconfigure.kafka.KafkaProperties',
    ]);
    expect(await said({ ...boot('listener.ack-mode=record'), ...files })).toEqual([
      'ignored-config:warning spring.kafka.listener.ack-mode',
    ]);
  });

  test('is passed over by Boot for its type arguments', async () => {
    const alone = (more = '') => ({
      ...boot(''),
      ...javaFile(`@Configuration class Config { ${factory('')} ${more} }`, imports),
    });
    expect((await fixes(alone()))[0]).toContain('+  @Bean ConsumerFactory<?, ?> consumerFactory()');
    expect(
      await said(alone('@Bean Object probe(ConsumerFactory<String, String> consumers) { return consumers; }')),
    ).toEqual([]);
  });
});

describe('KafkaJS', () => {
  test.each([
    [{ consumer: 'sessionTimeoutMs: 9000' }, 'sessionTimeout: 9000'],
    [{ consumer: "'session.timeout.ms': 9000" }, 'sessionTimeout: 9000'],
    [{ consumer: 'heartBeatInterval', top: 'const heartBeatInterval = 1000;' }, 'heartbeatInterval: heartBeatInterval'],
    [{ run: 'partitionConsumedConcurrently: 3' }, 'partitionsConsumedConcurrently: 3'],
    [{ consumer: 'autoCommitInterval: 100' }, 'async () => {}, autoCommitInterval: 100'],
    [{ client: 'sessionTimeout: 9000' }, "groupId: 'g', sessionTimeout: 9000"],
    [{ run: 'fromBeginning: true' }, "topic: 't', fromBeginning: true"],
  ])('%o becomes %s', async (options, mended) => {
    expect((await fixes(kafkaJs(options)))[0]).toContain(mended);
  });

  test('options that it lacks, and a second handler', async () => {
    expect(await messages(kafkaJs({ consumer: 'maxPollInterval: 600000, maxPollRecords: 5' }))).toEqual([
      expect.stringContaining('within sessionTimeout'),
      expect.stringContaining('maxBytesPerPartition'),
    ]);
    expect(await said(kafkaJs({ run: 'eachBatch: async () => {}' }))).toEqual(['ignored-config:warning eachBatch']);
  });

  test.each([
    { consumer: 'autoCommit: true' },
    { consumer: 'autoCommit: false', run: 'autoCommit: false' },
    { consumer: "name: 'billing', retry: { retries: 1 }" },
    { client: "clientId: 'a', retry: {}, requestTimeout: 1, connectionTimeout: 1" },
    { consumer: '...options', top: 'const options = { maxPollRecords: 5 }; console.log(options.maxPollRecords);' },
    { run: 'eachBatch: undefined' },
  ])('%o is left alone', async (options) => {
    expect(await said(kafkaJs(options))).toEqual([]);
  });
});
