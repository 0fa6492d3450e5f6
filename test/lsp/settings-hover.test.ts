// Hovers, hints and the way between settings and consumers.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pom } from '../support/projects';
import { Client, eventually, scratch } from './client';
import { writeFiles } from './projects';
import { helpFrom, project } from './settings-support';

const [base, prod] = ['src/main/resources/application.yml', 'src/main/resources/application-prod.properties'];
const listeners = 'src/main/java/Listeners.java';

const boot = (version = '3.5.0') => ({
  'pom.xml': pom(version),
  [base]: `app.interval: 600000
spring:
  kafka:
    properties:
      max.poll.records: 900
      isolation.level: read_committed
      sasl.jaas.config: Login required password="hunter2";
    consumer:
      group-id: "*a* [b](c)"
      maxPollRecords: 200
      max-poll-interval: 10m
      fetch-min-size: 65536
      properties:
        "[max.poll.interval.ms]": \${app.interval}
        session.timeout.ms: \${SESSION:90000}
    listener:
      ack-mode: record
`,
  [prod]: 'spring.kafka.consumer.max-poll-records=50\nspring.kafka.consumer.fetch-max-wait=2000\n',
  [listeners]: `import org.springframework.kafka.annotation.KafkaListener;
@org.springframework.stereotype.Component class Listeners {
  @KafkaListener(topics = "a") void usual(String text) {}
  @KafkaListener(topics = "b", properties = { "max.poll.records=10", "fetch.max.bytes:1048576" })
  void careful(String text) {}
}`,
});

const loop = {
  'pom.xml': pom('2.5.0'),
  'src/main/resources/client.properties': 'max.poll.records=100\nfetch.max.wait.ms=1500\n',
  'src/main/java/Limits.java': 'class Limits { static final int INTERVAL = 600_000; }',
  'src/main/java/Loop.java': `import java.util.Properties;
import org.apache.kafka.clients.consumer.*;
class Loop {
  void run() throws Exception {
    Properties props = new Properties();
    props.load(Loop.class.getResourceAsStream("/client.properties"));
    props.put("group.id", "g");
    props.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 20);
    props.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, Limits.INTERVAL);
    props.setProperty("session.timeout.ms", "30000"); // props.put("request.timeout.ms", 60000);
    props.put("fetch.max.bytes", 5 * 1024 * 1024);
    producerProps.put("request.timeout.ms", 120000);
    var consumer = new KafkaConsumer<String, String>(props);
    while (true) consumer.poll(java.time.Duration.ofSeconds(1));
  }
}`,
};

test('a Spring setting: its meaning and default, and who overrides it where', async () => {
  const { hover } = await project(boot());
  expect((await hover(base, 'maxPoll‸Records'))?.split('\n\n')).toEqual([
    expect.stringMatching(/^max\.poll\.records: The most records that one poll returns/),
    'Default of kafka-clients in Spring Boot 3.5.0: 500.',
    [
      '| In force | From | For |',
      '| 200 | application.yml:10 | Listeners.usual |',
      '| 10 | Listeners.java:4, which overrides this | Listeners.careful |',
      '| 50 | application-prod.properties:1, which overrides this | Listeners.usual in profile prod |',
    ].join('\n'),
    'It overrides 900 in application.yml:5.',
  ]);
  expect(await hover(prod, 'records=5‸0')).toContain(
    'It overrides 900 in application.yml:5, 200 in application.yml:10.',
  );
  expect(await hover(prod, 'records=5‸0')).not.toContain('| 200 |');
  expect(await hover(listeners, '"max.poll.rec‸ords=10"')).toMatch(
    /\| 10 \| Listeners.java:4 \|.*\n\nIt overrides .*200 in/,
  );
  expect(await hover(base, 'max-poll-interval')).toContain(
    '| 600000 (10 min) | application.yml:1, which overrides this |',
  );
  expect(await hover(base, 'session.timeout.ms')).toMatch(/90000 \(90 s\).*assuming no override from SESSION/);
  expect(await hover(base, 'isolation.level')).toContain(
    "read-uncommitted | the default of Boot's own key, which overrides this",
  );
  expect(await hover(prod, 'fetch-max-wait')).toMatch(
    /\| 2000 \(2 s\) \| application-prod.properties:2 \| .* in profile prod \|/,
  );
  expect(await hover(base, 'ack-mode')).toMatch(
    /Default of Spring Kafka.*: batch.*\| record \| application.yml:17 \|/s,
  );
  expect(await hover(listeners, '@Kafka‸Listener(topics = "b"')).toMatch(/^Poll budget/);
  expect(await hover(base, 'spring:')).toBeUndefined();
});

test('a key that the version lacks says so, and a chosen profile is the only one', async () => {
  const { hover } = await project(boot('3.4.13'), { initializationOptions: { profiles: ['prod'] } });
  expect(await hover(base, 'max-poll-interval')).toContain(
    'It has no effect in Spring Boot 3.4.13: this key came in 3.5.',
  );
  const records = await hover(base, 'maxPollRecords');
  expect(records).toContain('| 50 | application-prod.properties:1, which overrides this | Listeners.usual |');
  expect(records).not.toContain('| 200 |');
});

test('a secret is hidden, and a value is no markup', async () => {
  const { hover, client, path } = await project(boot());
  expect(await hover(base, 'sasl.jaas.config')).toContain('| hidden |');
  expect(await hover(base, 'hunter2')).not.toContain('hunter2');
  const position = client.find(path(base), 'group-id').start;
  expect(JSON.stringify(await client.ask('hover', path(base), { position }))).toContain(String.raw`\\*a\\* \\[b\\](c)`);
});

test('beside Spring Boot Tools, a key of Boot’s keeps only what that does not say', async () => {
  const { hover, client, path } = await project(boot());
  await client.open(path(base), undefined, 'spring-boot-properties-yaml');
  expect(await hover(base, 'maxPollRecords')).toMatch(/^max\.poll\.records\n\nDefault of .*: 500.*In force/s);
  expect(await hover(base, 'session.timeout.ms')).toContain('waits for a heartbeat');
});

test('Spring: hints, and from a setting to its consumers and back', async () => {
  const { hints, places } = await project(boot());
  expect((await hints(base)).sort()).toEqual([
    '${SESSION:90000} → 90 s',
    '${app.interval} → 10 min',
    '600000 → 10 min',
    '65536 → 64 KiB',
  ]);
  expect(await hints(listeners)).toEqual(['"fetch.max.bytes:1048576 → 1 MiB']);
  const both = ['Listeners.java:3', 'Listeners.java:4'];
  expect(await places('references', base, 'maxPollRecords')).toEqual(both);
  expect(await places('definition', base, 'app.interval')).toEqual(both);
  expect(await places('references', base, 'ack-mode')).toEqual(both);
  expect(await places('references', prod, 'fetch-max-wait')).toEqual(both);
  expect(await places('references', listeners, 'fetch.max.bytes')).toEqual(['Listeners.java:4']);
  const settings = await places('references', listeners, '@KafkaListener(topics = "a"');
  expect(settings).toEqual(expect.arrayContaining(['application.yml:10', 'application-prod.properties:1']));
  expect(settings).not.toContain('application.yml:5');
});

test('a poll loop: constants, strings and a file that it loads', async () => {
  const { hover, hints, places } = await project(loop);
  const [code, file] = ['src/main/java/Loop.java', 'src/main/resources/client.properties'];
  expect(await hover(code, 'session.timeout.ms')).toContain(
    'Default of kafka-clients in Spring Boot 2.5.0: 10000 (10 s).',
  );
  expect(await hover(code, 'MAX_POLL_RECORDS')).toContain(
    '| 20 | Loop.java:8 | Loop.run |\n\nIt overrides 100 in client.properties:1.',
  );
  expect(await hover(file, 'max.poll.records')).toContain('| 20 | Loop.java:8, which overrides this | Loop.run |');
  expect(await hover(code, '"request.timeout.ms", 120000')).toBeUndefined();
  expect(await hints(code)).toEqual(['Limits.INTERVAL → 10 min', '"30000" → 30 s', '1024 → 5 MiB']);
  expect(await hints(file)).toEqual(['1500 → 1.5 s']);
  expect(await hints('src/main/java/Limits.java')).toEqual(['600_000 → 10 min']);
  expect(await places('references', file, 'fetch.max.wait.ms')).toEqual(['Loop.java:14']);
  expect(await places('definition', code, 'consumer.po‸ll')).toEqual(
    expect.arrayContaining(['Limits.java:1', 'Loop.java:8', 'client.properties:2']),
  );
});

test('a hint follows an edit in another file, and the editor is told', async () => {
  const capabilities = { workspace: { inlayHint: { refreshSupport: true } } };
  const { client, path, hints } = await project(loop, { capabilities });
  await client.open(path('src/main/java/Loop.java'));
  expect((await hints('src/main/java/Loop.java'))[0]).toBe('Limits.INTERVAL → 10 min');
  await client.replace(path('src/main/java/Limits.java'), '600_000', '120_000');
  await eventually(() => client.all('workspace/inlayHint/refresh')).toHaveLength(1);
  expect((await hints('src/main/java/Loop.java'))[0]).toBe('Limits.INTERVAL → 2 min');
});

test('so does a setting that no rule reads', async () => {
  const { client, path, hints } = await project({
    ...boot(),
    'src/main/java/Limits.java': 'class Limits { static final int IDLE = 60_000; }',
    'src/main/java/Loop.java': loop['src/main/java/Loop.java']
      .replace('Limits.INTERVAL', '1')
      .replace('"fetch.max.bytes", 5 * 1024 * 1024', '"connections.max.idle.ms", Limits.IDLE'),
  });
  expect(await hints('src/main/java/Loop.java')).toContain('Limits.IDLE → 1 min');
  for (const [from, to, label] of [
    ['60_000', '180_000', '3 min'],
    ['180_000', '5_000', '5 s'],
  ]) {
    await client.replace(path('src/main/java/Limits.java'), from, to);
    expect(await hints('src/main/java/Loop.java')).toContain(`Limits.IDLE → ${label}`);
  }
});

test('keys of the project’s own: those that code passes on, and those that end in the client’s', async () => {
  const { hover, hints } = await project({
    'pom.xml': pom(),
    [prod]: 'app.kafka.orders[fetch.max.bytes]=2048\napp.kafka.producer.request.timeout.ms=9000\napp.wait=${WAIT:4000}',
    [base]: 'spring.profiles.active: prod',
    [listeners]: `import org.springframework.kafka.annotation.KafkaListener;
@org.springframework.stereotype.Component class Listeners {
  @KafkaListener(topics = "a", properties = "fetch.max.wait.ms=\${app.wait}") void on(String text) {}
}`,
  });
  expect(await hints(prod)).toEqual(['2048 → 2 KiB', '${WAIT:4000} → 4 s']);
  expect(await hints(listeners)).toEqual(['${app.wait} → 4 s, assumed']);
  expect(await hover(prod, 'app.wait')).toMatch(/^fetch\.max\.wait\.ms: .*\| Listeners\.on \|$/s);
  expect(await hover(prod, 'orders')).toMatch(/^fetch\.max\.bytes: .*\(50 MiB\)\.$/s);
});

test('huge files are answered', async () => {
  const comment = `/*${' long'.repeat(100_000)} */`;
  const { hints } = await project({
    'a.ts': `import 'kafkajs';\nf(a, ${comment});\nk.consumer({ maxBytes: 2048, ${comment} });`,
    'A.java': `import org.apache.kafka.clients.consumer.*;\nclass A {{ p.put("fetch.max.bytes", 2048); ${comment}${'\n'.repeat(1000)}
      ${'p.put("fetch.min.bytes", size);\n'.repeat(5000)} s = "${' '.repeat(100_000)}"; }}`,
    'consumer.properties': `group.id=a\nfetch.max.bytes=2048${'\nfetch.min.bytes=1'.repeat(5000)}`,
    [prod]: `spring.kafka.consumer.fetch-min-size=2048${'\napp.kafka.key=1'.repeat(5000)}`,
  });
  for (const file of ['a.ts', 'A.java', 'consumer.properties', prod])
    expect(await hints(file)).toEqual(['2048 → 2 KiB']);
}, 30_000);

test('KafkaJS', async () => {
  const { hover, hints, places } = await project({
    'package.json': '{ "dependencies": { "kafkajs": "2.2.4" } }',
    'limits.ts': 'export const limits = { sessionTimeout: 45_000, maxBytes: 2_000_000 };',
    'main.ts': `import { Kafka } from 'kafkajs';
import { limits } from './limits';
const consumer = new Kafka({ brokers: [] }).consumer({ groupId: 'g', ...limits, sessionTimeout: 120000 });
await consumer.run({ autoCommitInterval: 5000, eachMessage: async () => { const maxBytes = 4096; } });`,
  });
  expect(await hover('main.ts', 'sessionTimeout')).toMatch(
    /no heartbeat timer.*Default of KafkaJS 2: 30000 \(30 s\).*overrides 45000/s,
  );
  expect(await hover('limits.ts', 'sessionTimeout')).toContain('| 120000 (2 min) | main.ts:3, which overrides this |');
  expect(await hints('main.ts')).toEqual(['120000 → 2 min', '5000 → 5 s']);
  expect(await hints('limits.ts')).toEqual(['45_000 → 45 s', '2_000_000 → ≈ 1.91 MiB']);
  expect(await places('references', 'limits.ts', 'maxBytes')).toEqual(['main.ts:4']);
  expect(await places('references', 'main.ts', 'autoCommitInterval')).toEqual(['main.ts:4']);
});

test('files with no consumer: outside every folder, ignored by git, or alone', async () => {
  const outside = writeFiles(scratch(), {
    'c.properties':
      '# 消费者\r\ngroup.id=a\r\nmax.poll.interval.ms=60000\r\nmax.poll.interval.ms : 300000\r\nfetch.max.wait.ms=5m\r\n',
  });
  const lone = helpFrom(await Client.start([]), outside);
  await lone.client.open(join(outside, 'c.properties'));
  expect(await lone.hints('c.properties')).toEqual(['60000 → 1 min', '300000 → 5 min']);
  expect(await lone.hover('c.properties', '60000')).toMatch(
    /the current kafka-clients.*300000 \(5 min\) \| c.properties:4, which/s,
  );

  const files = { ...boot(), [listeners]: '' };
  const local = 'src/main/resources/application-local.properties';
  const { client, path, hover } = await project({ ...files, '.gitignore': '*-local.*', [local]: files[prod] });
  expect(await hover(base, 'maxPollRecords')).toContain('| 50 | application-prod.properties:1, which overrides this |');
  await client.open(path(local));
  expect(await hover(local, 'fetch-max-wait')).toContain('Spring Boot 3.5.0: 500.');
});
