import { describe, expect, it } from 'vitest';
import { about, check, consumersOf, expectMarked } from '../support/check';
import { kotlinFile, kotlinListener } from '../support/kotlin';
import { javaFile, springListener } from '../support/projects';
import { resource } from './support';

describe('a return in the loop over the records', () => {
  const loop = (line: string, after = 'consumer.commitSync()') =>
    kotlinFile(
      'Loop',
      `class Loop(val jdbc: JdbcTemplate) {
    fun run() {
        val consumer = KafkaConsumer<String, String>(mapOf("group.id" to "g", "enable.auto.commit" to "false"))
        consumer.subscribe(listOf("t"))
        while (true) {
            store(consumer.poll(Duration.ofSeconds(1)))
            ${after}
        }
    }

    fun store(records: ConsumerRecords<String, String>) {
        records.forEach { record ->
            ${line}
            jdbc.update("delete from orders where id = ?", record.value())
        }
    }
}`,
      ['org.springframework.jdbc.core.JdbcTemplate'],
    );
  it.each([
    ['if (record.value() == null) return //! commit-before-processing'],
    ['if (record.value() == null) return@forEach'],
    ['if (Thread.interrupted()) return'],
    ['if (record.value() == null) return', 'consumer.seek(partition, 0)\nconsumer.commitSync()'],
  ])('%s %s', (line, after) => about('commit-before-processing').expectMarked(loop(line, after)));
});

it.each([
  ['Http', 'typealias Rest = RestTemplate\ntypealias Http = Rest', ' //! blocking-call'],
  ['Http', 'typealias Rest = Http\ntypealias Http = Rest', ''],
])('follows the type alias %s in %s', (name, aliases, mark) =>
  expectMarked({
    ...kotlinListener(`${name}().getForObject("http://a", String::class.java)${mark}`),
    ...kotlinFile('Aliases', aliases, ['org.springframework.web.client.RestTemplate']),
  }),
);

describe('JavaMail', () => {
  const { expectMarked } = about('blocking-call');
  it.each([
    ['', 'props', ' //! blocking-call'],
    ['', 'props, new Authenticator() {}', ' //! blocking-call'],
    ['props.put("mail.smtp.timeout", "900");', 'props', ''],
    ['props.putAll(Elsewhere.settings());', 'props', ''],
  ])('%s a session of %s', (more, args, mark) =>
    expectMarked(
      springListener(
        `Properties props = new Properties(); ${more}
    Transport.send(new MimeMessage(Session.getInstance(${args})));${mark}`,
        { imports: ['jakarta.mail.*', 'jakarta.mail.internet.MimeMessage'] },
      ),
    ),
  );
});

it.each([
  'try { handle(record); } catch (Exception e) { Thread.sleep(Delays.next()); throw e; }',
  'Thread.sleep(Delays.next()); //! blocking-call',
])('tells a back-off from a sleep of unknown length: %s', (line) => expectMarked(springListener(line)));

it("says once that a record's timeouts outlast the deadline, whatever a profile makes of them", async () => {
  const { findings } = await check({
    ...springListener('future.get(limit, TimeUnit.SECONDS);', {
      members: '@Value("${limit}") int limit; Future<String> future;',
    }),
    ...resource('application.properties', 'limit=400'),
    ...resource('application-test.properties', 'limit=500'),
  });
  expect(findings.map(({ rule, profile }) => [rule, profile])).toEqual([['poll-budget', undefined]]);
});

it('takes one handler of one group for one consumer, where only one caller shows its topics', async () => {
  const files = {
    ...javaFile(`class Watcher {
  final Collection<String> topics;
  Watcher(Collection<String> topics) { this.topics = topics; }
  void start() {
    var consumer = new KafkaConsumer<String, String>(Map.of("group.id", "g"));
    consumer.subscribe(topics);
    while (true) for (var record : consumer.poll(Duration.ofSeconds(1))) System.out.println(record);
  }
  public static void main(String[] args) { new Watcher(List.of("t")).start(); }
}`),
    ...javaFile('class Launcher { void launch() { new Watcher(Elsewhere.topics()).start(); } }'),
  };
  expect(await consumersOf(files)).toEqual(['java g 500 300000']);
});

describe('a subclass of KafkaConsumer', () => {
  const LOOP = 'while (true) for (var record : §poll(Duration.ofSeconds(1))) System.out.println(record);';
  const subclass = (members = '') =>
    javaFile(`class Orders extends KafkaConsumer<String, String> {
  Orders() { super(Map.of("group.id", "g", "max.poll.records", 7)); }
  ${members}
}`);
  it.each([
    subclass(`void run() { subscribe(List.of("t")); ${LOOP.replace('§', '')} }`),
    {
      ...subclass(),
      ...javaFile(
        `class Main { void run() { Orders it = new Orders(); it.subscribe(List.of("t")); ${LOOP.replace('§', 'it.')} } }`,
      ),
    },
  ])('is a consumer, %#', async (files) => expect(await consumersOf(files)).toEqual(['java g 7 300000']));
});

it.each([
  ['mapper.map(event, Row.class)', 'String name;', true],
  ['cn.hutool.core.bean.BeanUtil.toBean(event, Row.class)', 'String name; Long orderId;', true],
  ['mapper.map(event, Row.class)', 'String name; Long id;', false],
  ['mapper.map(event, Row.class)', 'String name; Long orderId;', false],
])('%s of %s gives a new row each time: %s', (row, fields, fires) =>
  expectMarked({
    ...javaFile(`@Component class Listener {
  @Autowired Rows rows;
  @Autowired org.modelmapper.ModelMapper mapper;
  @KafkaListener(topics = "t", groupId = "g")
  void on(Event event) { rows.save(${row}); } ${fires ? '//! missing-idempotency' : ''}
}`),
    ...javaFile(`class Event { ${fields} }`),
    ...javaFile('@Entity class Row { @Id @GeneratedValue Long id; String name; }', ['jakarta.persistence.*']),
    ...javaFile('interface Rows extends org.springframework.data.jpa.repository.JpaRepository<Row, Long> {}'),
  }),
);
