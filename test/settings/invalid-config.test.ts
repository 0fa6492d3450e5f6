import { describe, expect, test } from 'vitest';
import { springListener } from '../support/projects';
import { boot, bootYaml, check, fixes, kafkaJs, lone, loop, messages, plainPom, RESOURCES, said } from './support';

const KAFKAS = 'org.apache.kafka.common.serialization';
const ASSIGNORS = 'org.apache.kafka.clients.consumer';

describe("the client's values", () => {
  test.each([
    ['max.poll.interval.ms', '5m', '300000'],
    ['max.poll.interval.ms', '1m30s', '90000'],
    ['max.poll.interval.ms', '5 * 60 * 1000', '300000'],
    ['max.poll.interval.ms', '300_000', '300000'],
    ['max.poll.interval.ms', '300,000', '300000'],
    ['max.poll.interval.ms', '300000L', '300000'],
    ['fetch.max.wait.ms', '1.5s', '1500'],
    ['max.partition.fetch.bytes', '2MB', '2097152'],
    ['max.poll.records', '"100"', '100'],
    ['max.poll.records', '100;', '100'],
    ['auto.offset.reset', 'Earliest', 'earliest'],
    ['auto.offset.reset', 'lastest', 'latest'],
    ['isolation.level', 'read-committed', 'read_committed'],
    ['enable.auto.commit', 'flase', 'false'],
    ['value.deserializer', `${KAFKAS}.StringSerializer`, `${KAFKAS}.StringDeserializer`],
    ['value.deserializer', 'StringDeserializer', `${KAFKAS}.StringDeserializer`],
    ['value.deserializer', 'com.shop.OrderDeserializer.class', 'com.shop.OrderDeserializer'],
    ['partition.assignment.strategy', 'CooperativeStickyAssignor', `${ASSIGNORS}.CooperativeStickyAssignor`],
  ])('%s=%s becomes %s', async (key, wrong, right) => {
    const files = lone(`${key}=${wrong}`);
    expect(await said(files)).toEqual([`invalid-config:error ${wrong}`]);
    expect(await fixes(files)).toEqual([`-${key}=${wrong}\n+${key}=${right}`]);
  });

  test.each(['max.poll.records=0', 'max.poll.interval.ms=3000000000', 'max.poll.records=many', 'group.protocol=coop'])(
    '%s has no fix',
    async (line) => {
      expect(await said(lone(line))).toEqual([`invalid-config:error ${line.split('=')[1]}`]);
      expect(await fixes(lone(line))).toEqual([]);
    },
  );

  test('a message names the value, the consequence and the way out', async () => {
    expect(await messages(lone('group.protocol=coop'))).toEqual([
      'group.protocol is "coop" but must be classic or consumer, so the consumer fails to start. For cooperative rebalancing, use consumer, or classic with CooperativeStickyAssignor.',
    ]);
  });

  test.each([
    'max.poll.records =  100  ',
    'max.poll.records=',
    'max.poll.records=${file:/etc/kafka:batch}',
    'max.poll.records={{ batch }}',
    'max.poll.records=@batch@',
    'max.poll.records=$BATCH',
    'max.poll.records=<batch>',
    'max.poll.records=BATCH_SIZE',
    'enable.auto.commit=FALSE',
    'group.protocol=CONSUMER',
    'auto.offset.reset=by_duration:PT1H',
    'security.protocol=sasl_ssl',
    'ssl.truststore.password=top #secret',
    'sasl.jaas.config=Module required password="a #b";',
    'value.deserializer=com.shop.OrderSerializer',
    'partition.assignment.strategy=com.shop.RangeAssignor',
    'receive.buffer.bytes=-1',
  ])('%s is accepted', async (line) => {
    expect(await said(lone(line))).toEqual([]);
  });

  test('an entry that a backslash joins to it is not shown', async () => {
    expect(await messages(lone('auto.offset.reset=earliest\\\nssl.key.password=hunter2'))).toEqual([
      expect.not.stringContaining('hunter2'),
    ]);
  });

  test('the version decides', async () => {
    expect(await said(lone('auto.offset.reset=by_duration:PT1H', '3.9.1'))).toHaveLength(1);
    expect(await said(lone('client.dns.lookup=default', '2.8.2'))).toEqual([]);
    expect(
      await messages(lone(`partition.assignment.strategy=${ASSIGNORS}.CooperativeStickyAssignor`, '2.3.1')),
    ).toEqual([expect.stringContaining('before kafka-clients 2.4')]);
  });
});

describe('a comment after a value', () => {
  test.each([
    ['max.poll.records = 100   # was 500', '+# was 500\n+max.poll.records = 100'],
    ['auto.offset.reset=earliest #从头开始', '+# 从头开始\n+auto.offset.reset=earliest'],
    ['enable.auto.commit=false // by hand', '+# by hand\n+enable.auto.commit=false'],
    ['bootstrap.servers=PLAINTEXT://a:9092 # local', '+# local\n+bootstrap.servers=PLAINTEXT://a:9092'],
  ])('%s', async (line, mended) => {
    expect(await fixes(lone(line))).toEqual([`-${line}\n${mended}`]);
  });

  test("counts in Boot's files, after a placeholder too, but not in YAML", async () => {
    expect(await fixes(boot('consumer.max-poll-records=${BATCH} # small'))).toHaveLength(1);
    expect(await fixes(boot('consumer.max-poll-records=${BATCH:10} # small'))).toHaveLength(1);
    expect(await said(boot('listener.ack-mode=record # each'))).toEqual(['invalid-config:error record # each']);
    expect(await said(bootYaml('consumer:\n  max-poll-records: 10 # small'))).toEqual([]);
  });
});

describe("Boot's keys", () => {
  test.each([
    ['consumer.heartbeat-interval', '1.5s', '1500ms'],
    ['consumer.max-poll-interval', '1m30s', '90000ms'],
    ['consumer.fetch-min-size', '1mb', '1048576'],
    ['consumer.auto-offset-reset', 'EARLIEST', 'earliest'],
    ['listener.ack-mode', 'recrod', 'record'],
    ['consumer.properties.session.timeout.ms', '30s', '30000'],
    ['properties[max.poll.interval.ms]', '10m', '600000'],
  ])('%s=%s becomes %s', async (key, wrong, right) => {
    expect(await fixes(boot(`${key}=${wrong}`))).toEqual([
      `-spring.kafka.${key}=${wrong}\n+spring.kafka.${key}=${right}`,
    ]);
  });

  test.each([
    'consumer.heartbeat-interval=3s',
    'consumer.heartbeatInterval=PT3S',
    'consumer.fetch-min-size=1KB',
    'consumer.isolation-level=READ_COMMITTED',
    'consumer.enable-auto-commit=off',
    'listener.ack-mode=COUNT_TIME',
    'consumer.max-poll-records=${BATCH}',
    'producer.properties.max.poll.records=x',
  ])('%s is accepted', async (line) => {
    expect(await said(boot(line))).toEqual([]);
  });

  test("a placeholder's fallback gives a warning, and its source an error where it is written", async () => {
    expect(await said(boot('consumer.max-poll-records=${BATCH:0}'))).toEqual(['invalid-config:warning 0']);
    const files = {
      ...springListener(''),
      [`${RESOURCES}/application.yml`]: 'wait: 10m\nspring.kafka.properties.max.poll.interval.ms: ${wait}\n',
    };
    expect(await said(files)).toEqual(['invalid-config:error 10m']);
  });

  test('every profile is checked, unless some are chosen', async () => {
    const files = {
      ...boot('consumer.group-id=g'),
      [`${RESOURCES}/application-prod.yml`]: 'spring.kafka.consumer.auto-offset-reset: oldest\n',
    };
    expect(await said(files)).toEqual(['invalid-config:error oldest']);
    expect(await said(files, ['prod'])).toHaveLength(1);
    expect(await said(files, ['dev'])).toEqual([]);
  });

  test('a file that many listeners read has one finding, which names them all', async () => {
    const members = '@KafkaListener(topics = "u", groupId = "h") void other(String value) {}';
    for (const line of ['consumer.max-poll-records=0', 'consumer.heartbeat-interval=1m']) {
      const { findings } = await check(boot(line, { members }));
      expect(findings.map(({ consumers }) => consumers.length)).toEqual([2]);
    }
  });
});

describe('values in code', () => {
  test.each([
    ['300000L', '', '300000'],
    ['Duration.ofMinutes(5).toMillis()', '', 'Math.toIntExact(Duration.ofMinutes(5).toMillis())'],
    ['Duration.ofMinutes(5)', '', 'Math.toIntExact(Duration.ofMinutes(5).toMillis())'],
    ['interval', 'long interval = 60_000;', 'Math.toIntExact(interval)'],
    ['"5m"', '', '"300000"'],
  ])('%s becomes %s', async (wrong, members, right) => {
    const put = (value: string) => `    props.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, ${value});`;
    expect(await fixes(loop(put(wrong).trim(), { members }))).toEqual([`-${put(wrong)}\n+${put(right)}`]);
  });

  test.each([
    'props.put("max.poll.interval.ms", (int) Duration.ofMinutes(5).toMillis());',
    'props.put("max.poll.interval.ms", String.valueOf(60000L));',
    'props.put("max.poll.interval.ms", 60000L + "");',
    'props.put("retry.backoff.ms", 100L);',
    'props.put("max.poll.records", "x"); props.put("max.poll.records", 5);',
    'props.put("max.poll.records", 0); props.remove("max.poll.records");',
    'props.put("max.poll.records", batch);',
    'props.put("enable.auto.commit", false);',
    'props.put("value.deserializer", org.apache.kafka.common.serialization.StringSerializer.class);',
    'props.put("group.protocol", "consumer"); if (flag) props.put("session.timeout.ms", 9000);',
  ])('%s is accepted', async (statements) => {
    expect(await said(loop(statements, { members: 'int batch = 0;' }))).toEqual([]);
  });

  test('a serializer in place of a deserializer', async () => {
    const statements =
      'props.put("key.deserializer", StringDeserializer.class);\n    props.put("value.deserializer", LongSerializer.class.getName());';
    const [fix] = await fixes(loop(statements, { args: 'props', imports: [`${KAFKAS}.LongSerializer`] }));
    expect(fix).toContain(`+import ${KAFKAS}.LongDeserializer;`);
  });

  test("a listener's properties", async () => {
    const members =
      '@KafkaListener(topics = "u", groupId = "h", properties = "max.poll.interval.ms:10m") void other(String value) {}';
    expect((await fixes(boot('', { members })))[0]).toContain('"max.poll.interval.ms:600000"');
  });

  test('what is missing, where all settings are in sight', async () => {
    expect(await messages(loop('', { args: 'props' }))).toEqual([
      expect.stringContaining('Nothing sets key.deserializer or value.deserializer'),
    ]);
    expect(await messages(loop('', { group: false }))).toEqual([
      expect.stringContaining('It subscribes with no group.id'),
    ]);
    expect(await said(loop('props.putAll(extra);', { args: 'props', group: false }))).toEqual([]);
    const members = 'void prepare(Properties p) { p.put(ConsumerConfig.GROUP_ID_CONFIG, "g"); }';
    expect(await said(loop('', { group: false, members }))).toEqual([]);
    expect(await said(loop('props.put("groupId", "g");', { group: false }))).toEqual([
      'ignored-config:warning "groupId"',
    ]);
  });
});

test('a file that is opened from the disk is as wrong as one that is packed with the code', async () => {
  const files = loop('props.load(new java.io.FileInputStream("consumer.properties"));');
  expect(await said({ ...files, ...lone('max.poll.records=0') })).toEqual(['invalid-config:error 0']);
});

test('an empty group, in the versions that refuse it', async () => {
  const files = loop('props.put("group.id", "");', { group: false });
  expect(await said({ ...files, 'pom.xml': plainPom('4.0.0') })).toEqual(['invalid-config:error ""']);
  expect(await said({ ...files, 'pom.xml': plainPom('3.9.1') })).toEqual([]);
  const named = loop('props.put("group.id", group);', { group: false, members: 'String group = "";' });
  expect(await said({ ...named, 'pom.xml': plainPom('4.0.0') })).toEqual([]);
  expect(await said(kafkaJs({ consumer: "groupId: ''" }))).toEqual(["invalid-config:error ''"]);
});

describe('combinations', () => {
  test('a heartbeat that is not below the session, by the default of the version', async () => {
    expect(await fixes(lone('heartbeat.interval.ms=45000'))).toEqual([
      '-heartbeat.interval.ms=45000\n+heartbeat.interval.ms=15000',
    ]);
    expect(await said(lone('heartbeat.interval.ms=10000'))).toEqual([]);
    expect(await said(lone('heartbeat.interval.ms=10000', '2.8.2'))).toEqual(['invalid-config:error 10000']);
    expect(await said(boot('consumer.heartbeat-interval=10s', { boot: '2.5.15' }))).toEqual([
      'invalid-config:error 10s',
    ]);
  });

  test('is judged with what the code adds to a file', async () => {
    const load = 'props.load(Worker.class.getResourceAsStream("/consumer.properties"));';
    const file = { [`${RESOURCES}/consumer.properties`]: 'group.id=g\nheartbeat.interval.ms=50000\n' };
    expect(await said({ ...loop(load), ...file })).toEqual(['invalid-config:error 50000']);
    expect(await said({ ...loop(`${load} props.put("session.timeout.ms", 150000);`), ...file })).toEqual([]);
  });

  test('a session outside the limits of a default broker', async () => {
    expect(await said(lone('session.timeout.ms=5000'))).toEqual(['invalid-config:warning 5000']);
    expect(await said(lone('session.timeout.ms=30'))).toEqual(['invalid-config:error 30']);
    expect(await fixes(lone('session.timeout.ms=30'))).toEqual(['-session.timeout.ms=30\n+session.timeout.ms=30000']);
    expect(await fixes(lone('session.timeout.ms=3600000'))).toEqual([
      '-session.timeout.ms=3600000\n+session.timeout.ms=1800000',
    ]);
  });

  test('the keys of the other protocol, from the version that refuses them', async () => {
    const lines = 'group.protocol=consumer\nsession.timeout.ms=9000\nheartbeat.interval.ms=9000';
    expect(await fixes(lone(lines))).toEqual(['-session.timeout.ms=9000\n-heartbeat.interval.ms=9000']);
    expect(await said(lone(lines, '3.9.1'))).toEqual([]);
    expect(await said(lone('group.remote.assignor=range'))).toEqual(['invalid-config:error group.remote.assignor']);
    expect(await said(lone('group.remote.assignor=range', '3.8.1'))).toEqual([]);
  });

  test('auto-commit under a manual ack mode', async () => {
    expect(await said(boot('consumer.enable-auto-commit=true\nlistener.ack-mode=manual'))).toEqual([
      'invalid-config:error true',
    ]);
    expect(await said(boot('consumer.enable-auto-commit=true\nlistener.ack-mode=batch'))).toEqual([]);
  });

  test('a profile that changes only the heartbeat is named', async () => {
    const files = {
      ...boot('consumer.group-id=g'),
      [`${RESOURCES}/application-prod.yml`]: 'spring.kafka.consumer.heartbeat-interval: 1m\n',
    };
    expect(await messages(files)).toEqual([expect.stringMatching(/^In profile prod: heartbeat.interval.ms \(60000\)/)]);
  });
});

describe('KafkaJS', () => {
  test.each([
    ['heartbeatInterval: 30000', 'heartbeatInterval: 10000'],
    ['sessionTimeout: 30', 'sessionTimeout: 30000'],
    ["sessionTimeout: '45s'", 'sessionTimeout: 45000'],
  ])('%s becomes %s', async (consumer, mended) => {
    expect((await fixes(kafkaJs({ consumer })))[0].split('\n')[1]).toContain(mended);
  });

  test('no group', async () => {
    const without = (text: string) => {
      const files = kafkaJs({});
      return { ...files, 'src/consumer.js': files['src/consumer.js'].replace("groupId: 'g'", text) };
    };
    expect(await said(without(''))).toEqual(['invalid-config:error {  }']);
    expect(await said(without('groupId: process.env.GROUP'))).toEqual([]);
    expect(await said(without('...options()'))).toEqual([]);
    expect(await said(without("groupID: 'g'"))).toEqual(['ignored-config:warning groupID']);
  });
});
