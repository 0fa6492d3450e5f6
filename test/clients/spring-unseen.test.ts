import { expect, test } from 'vitest';
import { about, type Files } from '../support/check';
import { javaFile, springListener } from '../support/projects';

const { check, expectMarked } = about('poll-budget', 'missing-idempotency', 'auto-commit-loss');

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
