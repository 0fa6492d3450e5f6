import { describe, expect, test } from 'vitest';
import { check, expectMarked } from '../support/check';
import { javaFile, kafkaJsHandler, pom, springListener } from '../support/projects';
import { describeRepeats, repeatsOf } from '../support/repeats';

const MAIL = 'org.springframework.mail.javamail.JavaMailSender';
const JDBC = 'org.springframework.jdbc.core.JdbcTemplate';
const INSERT = 'jdbc.update("INSERT INTO entries (ref) VALUES (?)", key);';

const service = (parameters: string) => (body: string) => ({
  'pom.xml': pom(),
  'src/main/resources/schema.sql': 'CREATE TABLE claims (ref TEXT PRIMARY KEY);',
  ...javaFile('@Data public class User { @Id Long id; String email; boolean welcomed; }', [
    'lombok.Data',
    'jakarta.persistence.Id',
  ]),
  ...javaFile(
    `public interface Users extends JpaRepository<User, String> {
      Optional<User> findByIdAndStatus(String id, String status);
      long countByEmail(String email);
    }`,
    ['org.springframework.data.jpa.repository.JpaRepository'],
  ),
  ...javaFile(
    'public interface Inbox { boolean isDuplicate(String key); void assertNotProcessed(String key); void validate(String key); }',
  ),
  ...javaFile(
    `@Component public class Listener {
      @Autowired JavaMailSender sender; @Autowired JdbcTemplate jdbc; @Autowired Users users; @Autowired Inbox inbox;
      @Autowired TransactionTemplate transaction; @Autowired ExecutorService pool;
      final Set<String> keys = ConcurrentHashMap.newKeySet();

      @KafkaListener(topics = "t", groupId = "g")
      public void on(${parameters}, Acknowledgment ack) { ${body} }

      void mail() { sender.send(sender.createMimeMessage()); }
      void claim(String key) { jdbc.update("INSERT INTO claims (ref) VALUES (?)", key); }
      boolean took(String key) { try { claim(key); return true; } catch (DuplicateKeyException e) { return false; } }
      boolean known(String key) { if (users.existsById(key)) { return true; } return false; }
      void refuseKnown(String key) { if (users.existsById(key)) throw new IllegalStateException(); }
      void enterOnce(String key) { if (users.existsById(key)) return; ${INSERT} }
      @Idempotent public void mailOnce() { mail(); }
    }`,
    [
      MAIL,
      JDBC,
      'org.springframework.kafka.support.Acknowledgment',
      'org.springframework.transaction.support.TransactionTemplate',
      'org.springframework.dao.DuplicateKeyException',
    ],
  ),
});

describeRepeats('seen-checks', service('String key'), {
  fires: [
    'if (users.existsById(key)) System.out.println("again"); mail();',
    'mail(); if (users.existsById(key)) return;',
    'User user = users.findById(key).orElseThrow(); mail();',
    'users.findById(key).ifPresent(user -> mail());',
    'var user = users.findById(key); if (user.isEmpty()) return; mail();',
    'User user = users.findById(key).orElse(null); if (user == null || user.getEmail() == null) return; mail();',
    'if (key.isEmpty()) return; mail();',
    'enterOnce(key); mail();',
    'inbox.validate(key); mail();',
    'pool.submit(() -> mail());',
  ],
  silent: [
    'if (users.existsById(key)) return; mail();',
    'if (users.countByEmail(key) == 0) mail();',
    'if (users.findById(key).isPresent()) return; mail();',
    'if (jdbc.queryForObject("SELECT count(*) FROM entries WHERE ref = ?", Integer.class, key) > 0) return; mail();',
    'if (known(key)) return; mail();',
    'refuseKnown(key); mail();',
    'org.springframework.util.Assert.isTrue(!users.existsById(key), "again"); mail();',
    'users.findById(key).ifPresent(user -> { throw new IllegalStateException(); }); mail();',
    'if (users.findById(key).orElseThrow().isWelcomed()) return; mail();',
    'if (users.findByIdAndStatus(key, "NEW").isEmpty()) return; mail();',
    'if (inbox.isDuplicate(key)) return; mail();',
    'inbox.assertNotProcessed(key); mail();',
    'if (keys.add(key)) mail();',
    'if (!users.existsById(key)) pool.submit(() -> mail());',
    'mailOnce();',
  ],
});

describeRepeats('unique keys and commits', service('String key'), {
  fires: [
    'mail(); claim(key);',
    `jdbc.update("DELETE FROM drafts WHERE ref = ?", key); ${INSERT}`,
    `${INSERT} claim(key);`,
    'took(key); mail();',
    'try { claim(key); } catch (DuplicateKeyException e) { } mail();',
    'try { mail(); claim(key); } catch (DuplicateKeyException e) { return; }',
    `try { ${INSERT} } catch (RuntimeException e) { return; }`,
    'transaction.executeWithoutResult(status -> { mail(); claim(key); });',
    'mail(); ack.acknowledge();',
    'if (key == null) ack.acknowledge(); mail();',
  ],
  silent: [
    'claim(key); mail();',
    `jdbc.update("DELETE FROM entries WHERE ref = ?", key); ${INSERT}`,
    'users.deleteById(key); users.save(new User());',
    'if (took(key)) mail();',
    `try { ${INSERT} } catch (DuplicateKeyException e) { return; } mail();`,
    `try { ${INSERT} mail(); } catch (DuplicateKeyException e) { }`,
    `transaction.executeWithoutResult(status -> { ${INSERT} claim(key); });`,
    'ack.acknowledge(); mail();',
  ],
});

describeRepeats(
  'batches',
  (body) => ({
    ...service('List<String> batch')(body),
    'src/main/resources/application.properties': 'spring.kafka.listener.type=batch',
  }),
  {
    fires: [
      'for (String key : batch) mail();',
      'for (String key : batch) { if (users.existsById(key)) System.out.println(key); mail(); }',
      'batch.stream().filter(key -> key != null).forEach(key -> mail());',
      'users.saveAll(batch.stream().map(key -> new User()).toList());',
    ],
    silent: [
      'for (String key : batch) { if (users.existsById(key)) continue; mail(); }',
      'batch.stream().filter(key -> !users.existsById(key)).forEach(key -> mail());',
      'List<User> added = new ArrayList<>(); for (String key : batch) if (!users.existsById(key)) added.add(new User()); users.saveAll(added);',
      'var old = users.findAllById(batch); users.saveAll(batch.stream().filter(key -> !old.contains(key)).map(key -> new User()).toList());',
    ],
  },
);

describe('whose schema counts', () => {
  const listener = springListener(`String key = record.key(); ${INSERT}`, {
    members: '@Autowired JdbcTemplate jdbc;',
    imports: [JDBC],
  });
  const monorepo = {
    ...Object.fromEntries(Object.entries(listener).map(([path, text]) => [`billing/${path}`, text])),
    'audit/pom.xml': pom().replace('>app<', '>audit<'),
    ...javaFile('class Audit {}', [], 'audit/'),
  };

  test.each([
    ['billing/src/main/resources/schema.sql', 'ref', 0],
    ['db/schema.sql', 'ref', 0],
    ['audit/src/main/resources/schema.sql', 'ref', 1],
    ['db/schema.sql', 'id, ref', 1],
  ])('%s with a key on (%s)', async (path, key, count) => {
    const schema = `CREATE TABLE entries (id SERIAL, ref TEXT, UNIQUE (${key}));`;
    expect(await repeatsOf({ ...monorepo, [path]: schema })).toHaveLength(count);
  });
});

test.each([
  ['prisma.entry.create({ data: { n: 1 } })', 'is inserted into "entry" again'],
  ['prisma.stock.update({ where: {}, data: { left: { decrement: 1 } } })', 'changes stock.left again'],
  ['stripe.charges.create({})', 'Pass an idempotency key from the record.'],
  ['stripe.charges.create({}, { idempotencyKey: `${Date.now()}` })', 'Its idempotency key is new each time'],
])('the message for %s', async (call, words) => {
  const top = `import { PrismaClient } from '@prisma/client'; import Stripe from 'stripe';
    const prisma = new PrismaClient(); const stripe = new Stripe('key');`;
  expect(await repeatsOf(kafkaJsHandler(`await ${call};`, { top }))).toEqual([expect.stringContaining(words)]);
});

describe('waiting', () => {
  const mailer = (mark: string, sender = '@Autowired JavaMailSender mail;') =>
    springListener(`mail.send(mail.createMimeMessage()); //! ${mark}`, {
      members: sender,
      imports: [MAIL, `${MAIL}Impl`],
    });

  test('mail has no timeout of its own', () => expectMarked(mailer('missing-idempotency blocking-call')));

  test('nor has a sender built by hand', () =>
    expectMarked(mailer('missing-idempotency blocking-call', 'JavaMailSender mail = new JavaMailSenderImpl();')));

  test('a setting gives it one', () =>
    expectMarked({
      ...mailer('missing-idempotency'),
      'src/main/resources/application.properties': 'spring.mail.properties.mail.smtp.timeout=200',
    }));

  test('a database call is not flagged', async () => {
    const { findings } = await check(
      springListener('jdbc.queryForList("SELECT 1");', { members: '@Autowired JdbcTemplate jdbc;', imports: [JDBC] }),
    );
    expect(findings).toEqual([]);
  });
});
