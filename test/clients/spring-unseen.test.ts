import { expect, test } from 'vitest';
import { about, consumersOf, type Files } from '../support/check';
import { javaFile, pom, springListener } from '../support/projects';

const { check, expectMarked } = about('poll-budget', 'missing-idempotency', 'auto-commit-loss');
const others = about('missing-idempotency', 'blocking-call', 'pause-without-resume');

const RESOURCES = 'src/main/resources';
const APPLICATION = javaFile('@SpringBootApplication public class App {}');

test.each<[string, Files, string]>([
  ['no config file', APPLICATION, 'error'],
  ['an ignore file that names others', { '.gitignore': 'target/\ngradle.properties\n' }, 'error'],
  ['an ignored main file', { '.gitignore': 'application.yml\r\n' }, 'warning'],
  ['an empty main file', { ...APPLICATION, [`${RESOURCES}/application.properties`]: '' }, 'warning'],
  ['only an example', { [`${RESOURCES}/application.properties.sample`]: 'a=b\n' }, 'warning'],
])('a breach of the default budget, with %s', async (_, files, severity) => {
  const { findings } = await check({ ...springListener('Thread.sleep(1000);'), ...files });
  expect(findings.map((finding) => finding.severity)).toEqual([severity]);
});

const mailing = (body: string, method: string, mark = ''): Files => ({
  ...springListener(body, {
    members: `@Autowired JavaMailSender sender; @Autowired DedupStep dedup; @Autowired TrimStep trim;
      void ${method}() { sender.send(sender.createMimeMessage()); } ${mark}\n`,
    imports: ['org.springframework.mail.javamail.JavaMailSender'],
  }),
  ...javaFile(
    '@Component class DedupStep { @Autowired JdbcTemplate jdbc; void process(Object job) { jdbc.queryForList("SELECT 1"); } }',
    ['org.springframework.jdbc.core.JdbcTemplate'],
  ),
  ...javaFile('@Component class TrimStep { void process(Object job) { Store.mark(job); } }'),
});
const REPEATS = '//! missing-idempotency';

test.each<[string, Files]>([
  ['an alert of an error', mailing('sendErrorAlert();', 'sendErrorAlert')],
  ['word of a failed payment', mailing('sendPaymentError();', 'sendPaymentError', REPEATS)],
  ['a mail after a stage that drops repeats', mailing('dedup.process(record); mail();', 'mail')],
  ['a mail after another stage', mailing('trim.process(record); mail();', 'mail', REPEATS)],
])('a redelivery of %s', (_, files) => expectMarked(files));

test('a hand-off that begins with a look-up is named by the call that takes it', async () => {
  const { findings } = await check({
    ...springListener('pool.execute(() -> rows.findById(record.key()));', {
      members: '@Autowired Rows rows; final ExecutorService pool = Executors.newFixedThreadPool(2);',
    }),
    ...javaFile('interface Rows extends JpaRepository<Row, String> {}', [
      'org.springframework.data.jpa.repository.JpaRepository',
    ]),
  });
  expect(findings[0].message).toContain('the task given to execute runs on another thread');
});

const mapped = (id: string, mark = ''): Files => ({
  ...springListener(
    `Note note = new Note(${id}); Row row = new Row(); row.id = note.getId();\nrows.save(row); ${mark}\n`,
    { members: '@Autowired Rows rows;' },
  ),
  ...javaFile('class Note { String id; Note(String id) { this.id = id; } String getId() { return id; } }'),
  ...javaFile('@Entity class Row { @Id @GeneratedValue String id; }', ['jakarta.persistence.*']),
  ...javaFile('interface Rows extends JpaRepository<Row, String> {}', [
    'org.springframework.data.jpa.repository.JpaRepository',
  ]),
});

const asking = (options: string, mark = ''): Files =>
  springListener(`client.models.generateContent("m", record.value(), null); ${mark}\n`, {
    members: `final Client client = Client.builder()${options}.build();`,
    imports: ['com.google.genai.Client', 'com.google.genai.types.*'],
  });

const pausing = (condition: string, mark = ''): Files =>
  springListener(`if (${condition}) rest();`, {
    members: `@Autowired KafkaListenerEndpointRegistry registry; long lastOffset;
      void rest() { registry.getListenerContainers().forEach(MessageListenerContainer::pause); } ${mark}\n`,
    imports: ['org.springframework.kafka.config.*', 'org.springframework.kafka.listener.*'],
  });

test.each<[string, Files]>([
  ['a row mapped from a new domain object', mapped('null', REPEATS)],
  ["a row mapped from one with the record's key", mapped('record.key()')],
  ['a model asked with no timeout', asking('', '//! blocking-call')],
  ['a model asked with one', asking('.httpOptions(HttpOptions.builder().timeout(100).build())')],
  ['a pause at the end of a replay', pausing('record.offset() >= lastOffset')],
  ['a pause for another reason', pausing('record.value() == null', '//! pause-without-resume')],
])('%s', (_, files) => others.expectMarked(files));

const grouped = (properties: string): Files => ({
  'pom.xml': pom(),
  [`${RESOURCES}/application.properties`]: properties,
  ...javaFile(`@Component class Listener {
    @KafkaListener(topics = "t", groupId = "#{kafkaProperties.consumer.groupId}") void on(String text) {} }`),
});

test.each([
  ['acme.kafka.consumer.group-id=mail', 'mail'],
  ['acme.kafka.consumer.group-id=mail\nother.kafka.consumer.group-id=post', null],
])("a group from a library's properties bean, given %j", async (properties, group) => {
  const [consumer] = (await check(grouped(properties))).consumers;
  expect(consumer.groupId).toBe(group);
});

test('a Kotlin consumer from a function bean takes plain beans by name', async () => {
  const [consumer] = await consumersOf({
    'pom.xml': pom(),
    [`${RESOURCES}/application.properties`]: '',
    'src/main/kotlin/app/Worker.kt': `package app
import java.util.Properties
import org.apache.kafka.clients.consumer.KafkaConsumer
import org.springframework.context.annotation.*
import org.springframework.stereotype.Service

@Configuration
class Names {
  @Bean
  fun group() = "claims"
}

@Configuration
class Clients(private val group: String) {
  @Bean
  fun consumer(): () -> KafkaConsumer<String, String> = {
    KafkaConsumer<String, String>(Properties().apply { put("group.id", group) })
  }
}

@Service
class Worker(private val open: () -> KafkaConsumer<String, String>) {
  fun run() {
    val consumer = open()
    while (true) consumer.poll(java.time.Duration.ofSeconds(1)).forEach { println(it) }
  }
}
`,
  });
  expect(consumer).toBe('java claims 500 300000');
});
