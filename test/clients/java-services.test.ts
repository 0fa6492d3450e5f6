import { describe, expect, test } from 'vitest';
import { about, consumersOf, type Files } from '../support/check';
import { javaFile, pom, springListener } from '../support/projects';
import { acking, loop, manualLoop } from '../rules/commits/support';

/** Shapes of real Java services. */

const JDBC = { members: 'JdbcTemplate jdbc;', imports: ['org.springframework.jdbc.core.JdbcTemplate'] };
const UPDATE = 'jdbc.update("update t set v = ? where k = 1", r.value());';

/** A poll loop that runs from `main`, after this code has filled `props`. */
const program = (setUp: string, imports: string[] = []): Files => ({
  'pom.xml': pom(),
  ...javaFile(
    `class Main {
  public static void main(String[] args) throws Exception {
    Properties props = new Properties();
    ${setUp}
    var consumer = new KafkaConsumer<String, String>(props);
    consumer.subscribe(List.of("t"));
    while (true) consumer.poll(Duration.ofSeconds(1)).forEach(System.out::println);
  }
}`,
    imports,
  ),
});

describe('groups', () => {
  const COMMONS = 'org.apache.commons.lang3.StringUtils';
  test.each([
    ['args.length > 1 ? args[1] : "g"', 'g'],
    ['args[0]', 'null'],
    ['Objects.toString(System.getenv("G"), "g")', 'g'],
    ['StringUtils.defaultIfBlank(System.getenv("G"), "g")', 'g'],
    ['StringUtils.defaultIfBlank(" ", "g")', 'g'],
    ['StringUtils.defaultIfBlank("own", "g")', 'own'],
    ['StringUtils.defaultIfBlank(args[0], "g")', 'null'],
    ['StringUtils.isBlank(System.getenv("G")) ? "g" : System.getenv("G")', 'g'],
    ['"a.b.c".replace(".", "-").substring(2)', 'b-c'],
  ])('%s', async (group, id) => {
    expect(await consumersOf(program(`props.put("group.id", ${group});`, [COMMONS]))).toEqual([
      `java ${id} 500 300000`,
    ]);
  });

  test.each([
    'for (String key : all.stringPropertyNames()) if (key.startsWith("in.")) props.put(key.substring("in.".length()), all.get(key));',
    'all.entrySet().stream().filter(e -> e.getKey().startsWith("in.")).forEach(e -> props.put(e.getKey().replace("in.", ""), e.getValue()));',
  ])('settings stripped of a prefix: %s', async (strip) => {
    const others = Array.from({ length: 15 }, (_, i) => `other.${i}=x\n`).join('');
    const files = {
      ...program(
        `Properties all = new Properties(); all.load(Main.class.getResourceAsStream("/app.properties")); ${strip}`,
      ),
      'src/main/resources/app.properties': `in.group.id=g\nin.max.poll.records=20\nmax.poll.records=3\n${others}`,
    };
    expect(await consumersOf(files)).toEqual(['java g 20 300000']);
  });

  test('a static field that a setter with @Value fills', async () => {
    const files = {
      ...program('props.put("group.id", Names.group);'),
      ...javaFile(
        '@Component class Names { static String group; @Value("${g}") void setGroup(String g) { group = g; } }',
      ),
      'src/main/resources/application.properties': 'g=billing',
    };
    expect(await consumersOf(files)).toEqual(['java billing 500 300000']);
  });

  test('the environment in SpEL', async () => {
    const listener = `@Component class L { @KafkaListener(topics = "t", groupId = "#{systemEnvironment['G'] ?: 'g'}") void on(String s) {} }`;
    expect(await consumersOf({ 'pom.xml': pom(), ...javaFile(listener) })).toEqual(['spring-kafka g 500 300000']);
  });
});

test('an endpoint that is built in code is a consumer, and its method is followed', async () => {
  const files = javaFile(
    `@Component class Endpoints {
  void configure(KafkaListenerEndpointRegistrar registrar) throws Exception {
    var endpoint = new MethodKafkaListenerEndpoint<String, String>();
    endpoint.setGroupId("g");
    endpoint.setTopics("t");
    endpoint.setBean(this);
    endpoint.setMethod(Endpoints.class.getMethod("on", String.class));
    registrar.registerEndpoint(endpoint); //! poll-budget:error
  }
  public void on(String text) throws Exception { Thread.sleep(1000); }
}`,
    ['org.springframework.kafka.config.*'],
  );
  const { consumers } = await about('poll-budget').expectMarked({ 'pom.xml': pom(), ...files });
  expect(consumers).toMatchObject([{ groupId: 'g', topics: ['t'] }]);
});

describe('assign beside subscribe', () => {
  const [SUBSCRIBE, ASSIGN] = ['consumer.subscribe(List.of("t"));', 'consumer.assign(List.of(tp));'];
  const MARK = '//! invalid-config:error';
  test.each([
    `${SUBSCRIBE}\n${ASSIGN} ${MARK}`,
    `${ASSIGN}\n${SUBSCRIBE} ${MARK}`,
    `${SUBSCRIBE}\nif (replay) ${ASSIGN} ${MARK}`,
    `if (replay) ${ASSIGN} else ${SUBSCRIBE}`,
    `if (replay) { ${ASSIGN} } if (!replay) { ${SUBSCRIBE} }`,
    `${SUBSCRIBE} consumer.unsubscribe(); ${ASSIGN}`,
    `${SUBSCRIBE} consumer.assign(Collections.emptyList()); ${ASSIGN}`,
    `try { ${ASSIGN} } catch (RuntimeException e) { ${SUBSCRIBE} }`,
  ])('%s', async (before) => {
    const files = loop('records.forEach(this::handle);', { before, members: 'boolean replay;' });
    await about('invalid-config').expectMarked(files);
  });
});

describe("a record's own commit in finally", () => {
  const { expectMarked } = about('commit-before-processing');
  const MARK = '//! commit-before-processing';
  const COMMIT = 'consumer.commitSync(Map.of(tp, new OffsetAndMetadata(r.offset() + 1)));';
  test.each([
    `for (var r : records) try { ${UPDATE} } finally { ${COMMIT} } ${MARK}`,
    `for (var r : records) try { ${UPDATE} } catch (RuntimeException e) { throw e; } finally { ${COMMIT} } ${MARK}`,
    `for (var r : records) try { ${UPDATE} } catch (Exception e) { e.printStackTrace(); } finally { ${COMMIT} }`,
    `for (var r : records) try { ${UPDATE} } catch (Exception e) { jdbc.update("insert into failed values (?)", r.value()); throw e; } finally { ${COMMIT} }`,
    `for (var r : records) { boolean ok = false; try { ${UPDATE} ok = true; } finally { if (ok) ${COMMIT} } }`,
    `var done = new HashMap<TopicPartition, OffsetAndMetadata>();
     try { for (var r : records) { ${UPDATE} done.put(tp, new OffsetAndMetadata(r.offset() + 1)); } } finally { consumer.commitSync(done); }`,
    `long next = 0; try { for (var r : records) { ${UPDATE} next = r.offset() + 1; } } finally { consumer.commitSync(Map.of(tp, new OffsetAndMetadata(next))); }`,
  ])('%s', async (body) => {
    await expectMarked(manualLoop(body, JDBC));
  });

  const listener = (end: string) =>
    `void on(ConsumerRecord<String, String> r, Acknowledgment ack) { try { ${UPDATE} } finally { ${end}\n} }`;
  test.each([
    ['an acknowledgement', `ack.acknowledge(); ${MARK}`, ''],
    ['but not where a retry topic gets the record', 'ack.acknowledge();', '@RetryableTopic'],
  ])('%s', async (_, end, annotation) => {
    const imports = [...JDBC.imports, 'org.springframework.kafka.annotation.RetryableTopic'];
    await expectMarked(acking(`${annotation} ${listener(end)}`, { ...JDBC, imports }));
  });
});

describe('hand-offs', () => {
  const { check } = about('auto-commit-loss');
  const rulesOf = async (files: Files) => (await check(files)).findings.map(({ rule }) => rule);
  const IMPORTS = [
    ...JDBC.imports,
    'org.springframework.scheduling.annotation.*',
    'org.springframework.context.event.EventListener',
  ];
  const publishing = (parameter: string, application: string): Files => ({
    ...springListener('events.publishEvent(new Placed(record.value()));', {
      members: '@Autowired ApplicationEventPublisher events;',
      imports: ['org.springframework.context.ApplicationEventPublisher'],
    }),
    ...javaFile('record Placed(String value) {}'),
    ...javaFile('record PlacedLate(String value) {}'),
    ...javaFile(`${application} class App {}`, IMPORTS),
    ...javaFile(
      `@Component class Store { ${JDBC.members} @Async @EventListener public void on(${parameter} r) { ${UPDATE} } }`,
      IMPORTS,
    ),
  });
  test.each([
    ['Placed', '@SpringBootApplication @EnableAsync', ['auto-commit-loss']],
    ['PlacedLate', '@SpringBootApplication @EnableAsync', []],
    ['Placed', '@SpringBootApplication', []],
  ])('an @Async listener of %s in %s', async (parameter, application, rules) => {
    expect(await rulesOf(publishing(parameter, application))).toEqual(rules);
  });

  test.each([
    ['if (!autoCommit) consumer.commitSync();', ['auto-commit-loss']],
    ['if (false) consumer.commitSync();', []],
  ])('under settings out of sight, and %s', async (commit, rules) => {
    const files = javaFile(
      `class Worker { ${JDBC.members} ExecutorService pool;
  void run(Properties props) {
    boolean autoCommit = true;
    var consumer = new KafkaConsumer<String, String>(props);
    consumer.subscribe(List.of("t"));
    while (true) { for (var r : consumer.poll(Duration.ofSeconds(1))) pool.submit(() -> { ${UPDATE} }); ${commit} }
  }
}`,
      JDBC.imports,
    );
    expect(await rulesOf({ 'pom.xml': pom(), ...files })).toEqual(rules);
  });
});

describe('a row that a mapper fills', () => {
  const saving = (body: string, eventFields: string, mapping = ''): Files => ({
    'pom.xml': pom('3.5.0', 'spring-boot-starter-data-jpa'),
    ...javaFile('@Entity class Note { @Id @GeneratedValue Long id; String text; }', ['jakarta.persistence.*']),
    ...javaFile('interface Notes extends JpaRepository<Note, Long> {}', ['org.springframework.data.jpa.repository.*']),
    ...javaFile(`record Event(${eventFields}) {}`),
    ...javaFile(`@Mapper interface Mapping2 { ${mapping} Note toNote(Event event); }`, ['org.mapstruct.*']),
    ...javaFile(
      `@Component class L { @Autowired Notes notes; @Autowired Mapping2 mapper;
  @KafkaListener(topics = "t", groupId = "g") void on(Event event) { ${body} } }`,
      ['org.springframework.beans.BeanUtils'],
    ),
  });
  const MAP = 'notes.save(mapper.toNote(event));';
  const copy = (more = '') => `Note note = new Note(); BeanUtils.copyProperties(event, note${more}); notes.save(note);`;
  test.each([
    [1, MAP, 'String text', ''],
    [0, MAP, 'Long id, String text', ''],
    [0, MAP, 'Long key, String text', '@Mapping(target = "id", source = "key")'],
    [1, MAP, 'Long id, String text', '@Mapping(target = "id", ignore = true)'],
    [0, MAP, 'String text', '@InheritConfiguration'],
    [1, copy(), 'String text', ''],
    [0, copy(), 'Long id, String text', ''],
    [1, copy(', "id"'), 'Long id, String text', ''],
  ])('repeats %i times: %s of (%s) %s', async (count, body, fields, mapping) => {
    const { findings } = await about('missing-idempotency').check(saving(body, fields, mapping));
    expect(findings).toHaveLength(count);
  });
});

test.each([
  ['RecordMetadata', ''],
  ['String', '//! blocking-call'],
])('a future of %s from a library out of sight', async (type, mark) => {
  const files = springListener(`Future<${type}> sent = sender.send(record.value());\nsent.get(); ${mark}`, {
    members: 'com.acme.Sender sender;',
  });
  await about('blocking-call').expectMarked(files);
});

test.each([
  ['log.info("{}", outcome);', '//! swallowed-failure'],
  ['if (outcome.equals("failed")) throw new IllegalStateException();', ''],
])('a failure turned into a result, then %s', async (use, mark) => {
  const files = springListener(`String outcome = store(record); ${use}`, {
    members: `${JDBC.members} org.slf4j.Logger log;
  String store(ConsumerRecord<String, String> r) {
    try { ${UPDATE} return "stored"; } catch (Exception e) { return "failed"; } ${mark}
  }`,
    imports: JDBC.imports,
  });
  await about('swallowed-failure').expectMarked(files);
});

test.each([
  ['seen.getIfPresent(record.key()) != null', 0],
  ['seen.getIfPresent("paused") != null', 1],
])('a cache that is asked %s', async (asks, count) => {
  const files = springListener(
    `if (${asks}) return; jdbc.update("update t set n = n + 1 where k = ?", record.key());`,
    {
      members: `${JDBC.members} com.github.benmanes.caffeine.cache.Cache<String, Boolean> seen;`,
      imports: JDBC.imports,
    },
  );
  expect((await about('missing-idempotency').check(files)).findings).toHaveLength(count);
});

test.each([
  ['', 1],
  ['.get()', 0],
])("a library's executeAsync%s", async (wait, count) => {
  const files = springListener(`var r = record; tenants.executeAsyncAs("a", () -> { ${UPDATE} })${wait};`, {
    members: `${JDBC.members} Tenants tenants;`,
    imports: [...JDBC.imports, 'org.acme.scope.Tenants'],
  });
  expect((await about('auto-commit-loss').check(files)).findings).toHaveLength(count);
});

test.each([
  ['', 1],
  ['topic=refunds', 2],
])('a shared listener in a service that names its topic, and one with "%s"', async (other, count) => {
  const uses = '<dependencies><dependency><artifactId>shared</artifactId></dependency></dependencies>';
  const listener = '@Component class L { @KafkaListener(topics = "${topic}", groupId = "g") void on(String s) {} }';
  const files = {
    'shared/pom.xml': '<project><artifactId>shared</artifactId></project>',
    ...javaFile(listener, [], 'shared/'),
    'a/pom.xml': `<project><artifactId>a</artifactId>${uses}</project>`,
    'a/src/main/resources/application.properties': `server.port=1\n${other}`,
    'b/pom.xml': `<project><artifactId>b</artifactId>${uses}</project>`,
    'b/src/main/resources/application.properties': 'topic=orders',
  };
  const { consumers } = await about().check(files);
  expect(consumers).toHaveLength(count);
  expect(consumers.map(({ topics }) => topics)).toContainEqual(['orders']);
});

test.each([
  ['optional:configserver:http://config:8888', '@EnableConfigServer', 'spring-kafka served 20 300000'],
  ['optional:configserver:http://config:8888', '', 'spring-kafka own 500 300000'],
  ['optional:file:none.yml', '@EnableConfigServer', 'spring-kafka own 500 300000'],
])('a service that imports %s, beside a module with "%s"', async (location, annotation, consumer) => {
  const served = 'config-server/src/main/resources/shared';
  const files = {
    'billing/pom.xml': pom(),
    ...javaFile('@Component class L { @KafkaListener(topics = "t") void on(String s) {} }', [], 'billing/'),
    'billing/src/main/resources/application.properties': `spring.application.name=billing\nspring.config.import=${location}\nspring.kafka.consumer.group-id=own`,
    'config-server/pom.xml': '<project><artifactId>server</artifactId></project>',
    ...javaFile(`${annotation} class Server {}`, [], 'config-server/'),
    [`${served}/application.yml`]: 'spring.kafka.consumer: { group-id: all, max-poll-records: 20 }',
    [`${served}/billing.yml`]: 'spring.kafka.consumer.group-id: served',
    [`${served}/shipping.yml`]: 'spring.kafka.consumer.group-id: other',
  };
  expect(await consumersOf(files)).toEqual([consumer]);
});

test.each([
  ['spring.config.import=configserver:http://config:8888', ''],
  ['server.port=1', '//! blocking-call'],
])('a timeout that a setting could give, under %s', async (setting, mark) => {
  const files = springListener(`mail.send(new SimpleMailMessage()); ${mark}`, {
    members: '@Autowired JavaMailSender mail;',
    imports: ['org.springframework.mail.SimpleMailMessage', 'org.springframework.mail.javamail.JavaMailSender'],
  });
  await about('blocking-call').expectMarked({ ...files, 'src/main/resources/application.properties': setting });
});
