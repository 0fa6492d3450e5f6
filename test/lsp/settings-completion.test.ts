import { describe, expect, test } from 'vitest';
import { pom } from '../support/projects';
import { project } from './settings-support';

const clients = (version: string) =>
  `<project><dependencies><dependency><artifactId>kafka-clients</artifactId><version>${version}</version></dependency></dependencies></project>`;

describe('a consumer’s own properties', () => {
  test('keys and values, in a file with nothing beside it', async () => {
    const { offers, labels } = await project({});
    const file = 'consumer.properties';
    expect((await offers(file, 'max.po‸')).get('max.poll.interval.ms')).toMatchObject({
      line: 'max.poll.interval.ms=',
      detail: 'default 5 min',
      documentation: { value: expect.stringContaining('from one poll to the next') },
    });
    const inWord = await offers(file, '# 消费者\r\ngroup.id=a\r\n\tmax.p‸ol = 5\r\n');
    expect(inWord.get('max.poll.records')?.line).toBe('max.poll.records = 5');
    expect(inWord.has('group.id')).toBe(false);
    expect(await labels(file, 'enable.auto.commit : ‸')).toEqual(['true', 'false']);
    const assignors = await offers(file, 'partition.assignment.strategy=a.B, Coop‸');
    expect([...assignors.values()][0].line).toMatch(/=a\.B, org\.apache\..*\.CooperativeStickyAssignor$/);
  });

  test('only what the version in use has', async () => {
    const { offers, labels } = await project({ 'old/pom.xml': clients('2.3.1'), 'new/pom.xml': clients('4.1.0') });
    const [old, recent] = [await offers('old/consumer.properties', '‸'), await offers('new/consumer.properties', '‸')];
    expect([old, recent].map((keys) => keys.has('group.protocol'))).toEqual([false, true]);
    expect([old, recent].map((keys) => keys.get('session.timeout.ms')?.detail)).toEqual([
      'default 10 s',
      'default 45 s',
    ]);
    expect(await labels('old/consumer.properties', 'auto.offset.reset=‸')).toEqual(['latest', 'earliest', 'none']);
    expect(await labels('new/consumer.properties', 'auto.offset.reset=e‸')).toContain('by_duration:PT1H');
    expect(String(await labels('old/consumer.properties', 'partition.assignment.strategy=‸'))).not.toContain('Coop');
  });

  test('nothing in comments, continued values, placeholders or other files', async () => {
    const { labels } = await project({});
    for (const [file, text] of [
      ['consumer.properties', 'group.id=a\n# max.‸'],
      ['consumer.properties', 'group.id=a\\\n  max‸'],
      ['consumer.properties', 'group.id=a\nenable.auto.commit=${‸'],
      ['consumer.properties', 'rocketmq.topic=a\n‸'],
      ['producer.properties', 'bootstrap.servers=a:1\n‸'],
      ['gradle.properties', 'group.id=com.acme\nmax‸'],
      ['application.properties', 'server.port=80\nspring.‸'],
      ['compose.yaml', 'services:\n  kafka:\n    ‸'],
    ])
      expect(await labels(file, text), text).toEqual([]);
  });
});

describe('Spring’s files', () => {
  const [properties, yaml] = ['src/main/resources/application.properties', 'src/main/resources/application.yml'];
  const under = (lines: string) => `server:\n  port: 80\nspring:\n  kafka:\n    # 消费者\n    consumer:\n${lines}`;

  test('properties', async () => {
    const { offers, labels } = await project({ 'pom.xml': pom('3.4.13') });
    const keys = await offers(properties, 'max-poll‸');
    expect(keys.has('spring.kafka.consumer.max-poll-interval')).toBe(false);
    expect(keys.get('spring.kafka.consumer.properties.max.poll.interval.ms')?.detail).toBe('default 5 min');
    expect(keys.get('spring.kafka.consumer.enable-auto-commit')?.detail).toBe('default false');
    expect((await offers(properties, 'spring.kafka.properties[sess‸')).get('session.timeout.ms')?.line).toBe(
      'spring.kafka.properties[session.timeout.ms]=',
    );
    expect((await offers(properties, 'spring.kafka.consumer.fet‸')).get('fetch-max-wait')).toMatchObject({
      line: 'spring.kafka.consumer.fetch-max-wait=',
      detail: 'default 500 ms',
    });
    expect(await labels(properties, 'spring.kafka.listener.ackMode=‸')).toContain('manual-immediate');
    expect(await labels(properties, 'spring.kafka.consumer.auto_offset_reset=‸')).toEqual([
      'latest',
      'earliest',
      'none',
    ]);
  });

  test('YAML, half typed', async () => {
    const { offers, labels } = await project({ 'pom.xml': pom('3.5.0') });
    const keys = await offers(
      yaml,
      under('      group-id: a\n      max-p‸\n      client-id: b\n').replaceAll('\n', '\r\n'),
    );
    expect(keys.get('max-poll-interval')?.line).toBe('max-poll-interval:');
    expect(['properties.session.timeout.ms', 'group-id', 'ack-mode'].filter((key) => keys.has(key))).toEqual([
      'properties.session.timeout.ms',
    ]);
    expect(await labels(yaml, under('      properties:\n        max:\n          poll:\n            ‸'))).toEqual([
      'records',
      'interval.ms',
    ]);
    expect((await offers(yaml, under('      properties:\n        "[max‸'))).get('max.poll.records')?.line).toBe(
      '"[max.poll.records]":',
    );
    expect(await labels(yaml, under('      isolation-level: "read‸"'))).toEqual(['read-committed', 'read-uncommitted']);
    for (const text of [`${under('')}logging:\n  ‸`, `${under('')}    producer:\n      ‸`, `${under('')}---\n‸`])
      expect(await labels(yaml, text), text).toEqual([]);
  });

  test('beside Spring Boot Tools, only the client’s own keys, which it lacks', async () => {
    const { labels } = await project({ 'pom.xml': pom() });
    const keys = await labels(yaml, under('      ‸'), 'spring-boot-properties-yaml');
    expect(keys).toContain('properties.max.poll.records');
    expect(keys.filter((key) => !key.startsWith('properties.'))).toEqual([]);
    const id = 'spring-boot-properties';
    expect(await labels(properties, 'spring.kafka.consumer.enable-auto-commit=‸', id)).toEqual([]);
    expect(await labels(properties, 'spring.kafka.consumer.properties.check.crcs=‸', id)).toEqual(['true', 'false']);
    expect(await labels('consumer.properties', 'check.crcs=‸', 'java-properties')).toEqual(['true', 'false']);
  });
});

describe('code', () => {
  const java = (code: string) => `import org.apache.kafka.clients.consumer.*;\nclass A {\n  // it's {\n${code}\n}`;

  test('Java’s strings and constants', async () => {
    const { offers, labels } = await project({ 'pom.xml': clients('3.6.2') });
    const lineFor = async (code: string, label: string) => (await offers('A.java', java(code))).get(label)?.line;
    expect(await lineFor('props.put("max.p‸', 'max.poll.records')).toBe('props.put("max.poll.records');
    expect(await lineFor('p.put("group.id", g);\np.put("‸")', 'check.crcs')).toBe('p.put("check.crcs")');
    expect(await lineFor('Map.of("group.id", f(a, b),\n"‸"', 'check.crcs')).toBe('"check.crcs"');
    expect(await lineFor('p.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,\n"ear‸");', 'earliest')).toBe('"earliest");');
    const constants = await labels('A.java', java('p.put(ConsumerConfig.MAX‸'));
    expect(constants).toEqual(expect.arrayContaining(['MAX_POLL_RECORDS_CONFIG', 'KEY_DESERIALIZER_CLASS_CONFIG']));
    expect(constants).not.toContain('GROUP_PROTOCOL_CONFIG');
    for (const code of [
      'totals.put("‸"',
      'producerProps.put("‸"',
      'log.info("max.‸")',
      '// props.put("‸',
      'ProducerConfig.‸',
    ])
      expect(await labels('A.java', java(code)), code).toEqual([]);
  });

  test('a listener’s properties', async () => {
    const { offers, labels } = await project({ 'pom.xml': pom() });
    const listener = (elements: string) => java(`@KafkaListener(topics = {"a", "b"}, ${elements}`);
    const keys = await offers('A.java', listener('properties = {"a=b",\n"max‸"})'));
    expect([keys.get('max.poll.records')?.line, keys.has('group.id')]).toEqual(['"max.poll.records="})', false]);
    expect(await labels('A.java', listener('properties = "check.crcs:‸'))).toEqual(['true', 'false']);
    expect(await labels('A.java', listener('properties = """\n  a=b\n  check.crcs=‸\n""")'))).toEqual([
      'true',
      'false',
    ]);
    expect(await labels('A.java', listener('groupId = "‸")'))).toEqual([]);
  });

  test('KafkaJS’s options, by the method that takes them', async () => {
    const { offers, labels } = await project({});
    const script = (code: string) => `import { Kafka } from 'kafkajs';\nconst consumer = ${code}`;
    const keys = await offers('a.ts', script("kafka.consumer({\n  groupId: `a{${b}`, // it's\n  sess‸"));
    expect(keys.get('sessionTimeout')).toMatchObject({ line: 'sessionTimeout:', detail: 'default 30 s' });
    expect([keys.has('groupId'), keys.has('autoCommit')]).toEqual([false, false]);
    expect(await labels('a.js', script('c;\nconsumer.subscribe({ topics: [a, b], ‸ })'))).toEqual([
      'topic',
      'fromBeginning',
    ]);
    expect(await labels('a.ts', script('c;\nthis.consumer!.run({ autoCommit: ‸ })'))).toEqual(['true', 'false']);
    for (const text of [
      script('c;\nconsumer.run({ eachMessage: async () => { ‸'),
      script('kafka.consumer({ retry: { ‸'),
      script('kafka.consumer({ // ‸'),
      script('c;\nclicks.subscribe({ ‸'),
      "import { KafkaJS } from '@confluentinc/kafka-javascript'; // like kafkajs\nkafka.consumer({ ‸",
    ])
      expect(await labels('a.ts', text), text).toEqual([]);
  });
});
