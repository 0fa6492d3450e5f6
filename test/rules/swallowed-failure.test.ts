import { describe, expect, test } from 'vitest';
import { about } from '../support/check';
import { bootConfig, listener, loop, script } from '../support/failures';
import { COMMIT, kafkaGo, UPDATE } from '../support/go';
import { javaFile } from '../support/projects';
import { kafkaPython } from '../support/python';

const { check, expectMarked } = about('swallowed-failure');

const MARK = '//! swallowed-failure';
const SAVE = 'jdbc.update("UPDATE orders SET paid = 1 WHERE id = ?", record.key());';
const LOG = 'log.error("failed {}", record.offset(), e);';
const caught = (handler: string, work = SAVE, type = 'Exception') =>
  `try {\n${work}\n} catch (${type} e) { ${handler}\n}`;

/** Spring's default is information, and has tests of its own. */
async function warnings(files) {
  const { findings, consumers } = await check(files);
  expect(consumers).not.toEqual([]);
  return findings.filter(({ severity }) => severity !== 'information').map(({ message }) => message);
}

describe('a catch in a listener', () => {
  test.each([
    ['logs', caught(`${MARK}\n${LOG}`)],
    ['is empty', caught(MARK)],
    ['prints', caught(`${MARK}\ne.printStackTrace(); System.err.println(e.getMessage());`)],
    ['counts', caught(`${MARK}\nmetrics.counter("failed").increment(); errors++;`)],
    ['logs by a helper', caught(`${MARK}\nreport(record, e);`)],
    ['logs one way or another', caught(`${MARK}\nif (e instanceof IllegalStateException) log.warn("x"); else ${LOG}`)],
    ['names the store’s exception', caught(MARK, SAVE, 'DataAccessException')],
    [
      'covers a remote call',
      caught(MARK, 'http.postForObject("http://x", record.value(), String.class);', 'RestClientException'),
    ],
    ['covers a confirmed send', caught(MARK, 'template.send("out", record.value()).get();')],
    ['covers a send with a timeout', caught(MARK, 'template.send("out", record.value()).get(5, TimeUnit.SECONDS);')],
    ['covers a flag of its own', caught(MARK, `boolean vip = false; if (record.key() == null) vip = true; ${SAVE}`)],
    ['follows a look-up', `String rate = http.getForObject("http://x", String.class);\n${caught(MARK)}`],
    [
      'returns before the write',
      `${caught(`${MARK}\nreturn;`, 'http.getForObject("http://x", String.class);')}\n${SAVE}`,
    ],
    [
      'comes after a parser’s',
      `try { mapper.readTree(record.value()); ${SAVE} } catch (JsonProcessingException e) { ${LOG} }\ncatch (Exception e) { ${MARK}\n}`,
    ],
    ['takes what an inner one rethrows', caught(MARK, caught('throw new IllegalStateException(e);'))],
    ['is in each arm', `if (record.key() == null) { ${caught(MARK)} } else { ${caught(MARK)} }`],
  ])('loses the record when it %s', (_, body) =>
    expectMarked(
      listener(body, {
        members: 'int errors; void report(Object record, Exception e) { log.error("failed {}", record, e); }',
      }),
    ),
  );

  const members = `List<Object> failed = new ArrayList<>(); volatile boolean broken; @Autowired Recovery recovery; org.journal.Journal failureLog;
    void sort(Exception e) { if (e instanceof IllegalStateException) throw new RuntimeException(e); }
    void park(Object record) { failed.add(record); }
    void process(Object record) { System.out.println(record); }`;

  test.each([
    ['rethrows', caught(`${LOG} throw e;`)],
    ['rethrows some', caught(`if (e instanceof DataAccessException) throw e; ${LOG}`)],
    ['rethrows by a helper', caught('sort(e);')],
    ['forwards', caught('template.send("t-dlt", record.value()).join();')],
    ['stores the failure', caught('jdbc.update("INSERT INTO failures (body) VALUES (?)", record.value());')],
    ['keeps the record', caught('park(record);')],
    ['sets a flag', caught('broken = true;')],
    ['stops the process', caught('System.exit(1);')],
    ['writes to a journal', caught('failureLog.append(record, e);')],
    [
      'covers a call after unseen work',
      `recovery.apply(record); ${caught(LOG, 'http.postForObject("http://x", record.value(), String.class);')}`,
    ],
    ['calls what cannot be followed', caught('recovery.recover(record, e);')],
    ['is for a parser', caught(LOG, `mapper.readTree(record.value()); ${SAVE}`, 'JsonProcessingException')],
    ['is for a parser’s IOException', caught(LOG, `mapper.readTree(record.value()); ${SAVE}`, 'java.io.IOException')],
    ['is for duplicates', caught(LOG, SAVE, 'DuplicateKeyException')],
    [
      'is for an interrupt',
      caught('Thread.currentThread().interrupt();', `Thread.sleep(1); ${SAVE}`, 'InterruptedException'),
    ],
    ['covers only parsing', `${caught('return;', 'mapper.readTree(record.value());')} ${SAVE}`],
    ['covers only a query', caught(LOG, 'jdbc.queryForList("SELECT * FROM orders");')],
    ['covers only printing', caught(LOG, 'process(record);')],
    ['covers a send that is not waited for', caught(LOG, 'template.send("out", record.value());')],
    [
      'covers a step after the write',
      `${SAVE} ${caught(LOG, 'http.postForObject("http://x", record.value(), String.class);')}`,
    ],
    [
      'covers a look-up with a fallback',
      `String rate = "1"; ${caught(LOG, 'rate = http.getForObject("http://x", String.class);')} ${SAVE}`,
    ],
    [
      'stands beside one that rethrows',
      `try { ${SAVE} } catch (IllegalStateException e) { throw e; } catch (Exception e) { ${LOG} }`,
    ],
    [
      'gets only what another leaves',
      `try { ${SAVE} } catch (DataAccessException e) { park(record); } catch (Exception e) { ${LOG} }`,
    ],
    ['is a last resort', caught(caught(LOG, 'template.send("t-dlt", record.value()).join();'))],
    ['is in a retry', `for (int i = 0; i < 3; i++) { ${caught(LOG, `${SAVE} return;`)} }`],
    ['leaves a flag unset', `boolean ok = false; ${caught(LOG, `${SAVE} ok = true;`)} if (!ok) park(record);`],
  ])('keeps the record, or means to drop it, when it %s', async (_, body) => {
    expect(
      await warnings({
        ...listener(body, { members }),
        ...javaFile('interface Recovery { void recover(Object r, Exception e); void apply(Object r); }'),
      }),
    ).toEqual([]);
  });

  test.each([
    ['handle', ''],
    ['onEvent', ''],
    ['save', ''],
  ])('round an unseen %s goes by its name', (method, severity) =>
    expectMarked({
      ...listener(caught(MARK + severity, `orders.${method}(record);`), { members: '@Autowired Orders orders;' }),
      ...javaFile(`interface Orders { void ${method}(Object record); }`),
    }),
  );

  test('in another file, counts unless its caller reads the answer', async () => {
    const store = javaFile(
      `@Service class Store { @Autowired JdbcTemplate jdbc;
        boolean keep(ConsumerRecord<String, String> record) { ${caught('return false;', `${SAVE} return true;`)} } }`,
      ['org.springframework.jdbc.core.JdbcTemplate'],
    );
    const calling = (body: string) =>
      warnings({ ...store, ...listener(body, { members: `@Autowired Store store; ${members}` }) });
    expect(await calling('store.keep(record);')).toHaveLength(1);
    expect(await calling('if (!store.keep(record)) park(record);')).toEqual([]);
  });

  test('is not trusted to swallow a repository’s failure inside a transaction', async () => {
    const orders = javaFile('interface Orders extends JpaRepository<Object, String> {}', [
      'org.springframework.data.jpa.repository.JpaRepository',
    ]);
    const under = (annotation: string) =>
      warnings({
        ...orders,
        ...listener(caught(LOG, 'orders.save(record);'), { members: `@Autowired Orders orders; ${annotation}` }),
      });
    expect(await under('')).toHaveLength(1);
    expect(await under('@Transactional')).toEqual([]);
  });

  test('that leaves out the acknowledgement loses the record, unless it nacks', async () => {
    const manual = (handler: string, config = '') =>
      warnings({
        ...listener(caught(handler, `${SAVE} ack.acknowledge();`), { params: ', Acknowledgment ack' }),
        ...bootConfig(`spring.kafka.listener.ack-mode=manual\n${config}`),
      });
    expect(await manual(LOG)).toEqual([expect.stringContaining('the next commit passes it')]);
    expect(await manual('ack.nack(Duration.ofSeconds(1));')).toEqual([]);
    expect(await manual(LOG, 'spring.kafka.listener.async-acks=true')).toEqual([]);
  });

  test('is found once behind a million ways to it', async () => {
    const levels = Array.from(
      { length: 20 },
      (_, i) => `void step${i}(String id) { if (id.isEmpty()) step${i + 1}(id); else step${i + 1}(id); }`,
    );
    const last = `void step20(String id) { ${caught(MARK, 'jdbc.update("DELETE FROM t WHERE id = ?", id);')} }`;
    await expectMarked(listener('step0(record.key());', { members: [...levels, last].join('\n') }));
  });

  test('of a dead-letter topic has nowhere to send the record', () =>
    expectMarked(listener(caught(LOG), { topic: 'orders.DLT' })));
});

describe('Spring’s default', () => {
  const severities = async (files) =>
    (await check(files)).findings.map(({ severity, message }) => `${severity}: ${message}`);

  test('is information where the listener’s work can fail', async () => {
    expect(await severities(listener(SAVE))).toEqual([
      expect.stringMatching(/^information: If JdbcTemplate.update fails, Spring skips the record after 10 failures/),
    ]);
  });

  test.each([
    ['nothing can fail', listener('System.out.println(record);')],
    ['a catch forwards', listener(caught('template.send("t-dlt", record.value()).join();'))],
    ['there are retry topics', listener(SAVE, { members: '@RetryableTopic' })],
    [
      'a bean sets up retry topics',
      listener(SAVE, { members: '@Bean RetryTopicConfiguration retries() { return null; }' }),
    ],
    [
      'there is an error handler',
      listener(SAVE, {
        members: '@Bean DefaultErrorHandler errors() { return new DefaultErrorHandler((r, e) -> {}); }',
      }),
    ],
    ['the listener names one', listener(SAVE, { elements: ', errorHandler = "errors"' })],
  ])('is not mentioned where %s', async (_, files) => expect(await severities(files)).toEqual([]));
});

describe('a catch in a poll loop', () => {
  const each = (body: string) =>
    `for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {\n${body}\n}`;

  test('loses the record under auto-commit', () => expectMarked(loop(each(caught(MARK)))));

  test('round the poll loses the rest of the batch, though it skips the commit', async () => {
    expect(
      await warnings(loop(caught('e.printStackTrace();', `${each(SAVE)} consumer.commitSync();`), { manual: true })),
    ).toEqual([expect.stringContaining('with the rest of its batch: the next commit passes it')]);
  });

  test.each([
    [
      'seeks back',
      each(caught('consumer.seek(new TopicPartition(record.topic(), record.partition()), record.offset()); break;')),
    ],
    ['leaves the loop', caught('e.printStackTrace(); break;', each(SAVE))],
    ['returns', each(caught(`${LOG} return;`))],
    ['is for a wakeup', caught('', each(SAVE), 'WakeupException')],
    [
      'covers housekeeping',
      `${each('System.out.println(record);')} ${caught('', 'jdbc.update("UPDATE pulse SET at = now()");')}`,
    ],
    ['covers the commit alone', `${each(SAVE)} ${caught('', 'consumer.commitSync();')}`],
  ])('is sound where it %s', (_, body) => expectMarked(loop(body)));

  test('loses nothing where nothing is ever committed', () => expectMarked(loop(each(caught(LOG)), { manual: true })));
});

describe('a catch in a KafkaJS handler', () => {
  const WRITE = `pool.query('UPDATE orders SET paid = 1 WHERE id = $1', [message.key])`;

  test.each([
    `try { await ${WRITE}; } catch (e) { console.error(e); } ${MARK}`,
    `try { await ${WRITE}; } catch { } ${MARK}`,
    `await ${WRITE}.catch((e) => console.error(e)); ${MARK}`,
    `await ${WRITE}.catch(console.error); ${MARK}`,
    `try { await producer.send({ topic: 'out', messages: [message] }); } catch (e) { console.error(e); } ${MARK}`,
    `try { await ${WRITE}; } catch (e) { if (e.code === '23505') return; console.error(e); } ${MARK}`,
    `try { await ${WRITE}; } catch (e) { await pool.query('ROLLBACK'); console.error(e); } ${MARK}`,
    `try { await ${WRITE}; } catch (e) { consumer.pause([{ topic }]); setTimeout(() => consumer.resume([{ topic }]), 99); } ${MARK}`,
    `try { await ${WRITE}; } catch (e) { if (e.code !== '23505') throw e; }`,
    `try { await ${WRITE}; } catch (e) { await producer.send({ topic: 't-dlq', messages: [message] }); }`,
    `try { await ${WRITE}; } catch (e) { consumer.seek({ topic, partition, offset: message.offset }); }`,
    `try { await ${WRITE}; } catch (e) { await consumer.disconnect(); }`,
    `try { await ${WRITE}; } catch (e) { process.exit(1); }`,
    `await ${WRITE}.catch((e) => { console.error(e); throw e; });`,
    `await ${WRITE}.catch((e) => Promise.reject(e));`,
    `const done = await ${WRITE}.catch(() => null); if (!done) failed.push(message);`,
    `try { ${WRITE}; } catch (e) { console.error(e); }`,
  ])('%s', (body) => expectMarked(script(body, { top: 'const failed = [];' })));

  test('in a task for each message loses that one', async () => {
    const tasks = `await Promise.all(batch.messages.map(async (message) => { try { await ${WRITE}; } catch (e) { console.error(e); } }));`;
    expect(await warnings(script(tasks, { batch: true }))).toEqual([
      expect.stringContaining('the record is lost: KafkaJS'),
    ]);
  });

  test('round a batch that it resolves itself leaves the rest to be fetched again', async () => {
    const batch = (body: string) => script(body, { batch: true, options: 'eachBatchAutoResolve: false,' });
    const work = `await ${WRITE}; resolveOffset(message.offset);`;
    await expectMarked(
      batch(`try { for (const message of batch.messages) { ${work} } } catch (e) { console.error(e); }`),
    );
    await expectMarked(
      batch(`for (const message of batch.messages) { try { ${work} } catch (e) { console.error(e); } } ${MARK}`),
    );
  });
});

describe('work that the catalog does not know', () => {
  const helper = (body: string, call = 'bill(record);') =>
    warnings(
      listener(caught(LOG, call), {
        members: `org.ledger.Books orderStore; List<Object> seen; void bill(ConsumerRecord<String, String> record) { ${body} }`,
      }),
    );

  test.each([
    ['orderStore.create(record.value());', 1],
    ['orderStore.update(record.value());', 1],
    ['seen.add(record.key());', 0],
    ['System.out.println(record.value());', 0],
    ['try { orderStore.create(record.value()); } catch (Exception e) { seen.add(record); }', 0],
  ])('in a helper that does %s', async (body, count) => expect(await helper(body)).toHaveLength(count));
});

test('a catch inside a library’s retry hides the failure from it', () =>
  expectMarked(
    script(
      `await retry(async () => {
        try { await pool.query('UPDATE orders SET paid = 1 WHERE id = $1', [message.key]); } catch (e) { console.error(e); } ${MARK}
      }, { retries: 3 });`,
      { top: "import retry from 'async-retry';" },
    ),
  ));

test.each([
  ['#! swallowed-failure', ''],
  ['', '\nreport(text)'],
])('a catch may first put together what it logs %s', (mark, after) =>
  expectMarked(
    kafkaPython(
      `try:\n    requests.post("http://x", data=message.value)\nexcept Exception as e:  ${mark}\n    text = f"failed: {e}"\n    logging.error(text)${after}`,
    ),
  ),
);

describe('an error in Go', () => {
  const keep = (onError: string) =>
    `func keep(db *sql.DB, m kafka.Message) error {\n\tif _, err := ${UPDATE}; err != nil {\n\t\t${onError}\n\t}\n\treturn nil\n}`;

  test.each([
    [`${UPDATE} ${MARK}`, 'return err'],
    [`_, _ = ${UPDATE} ${MARK}`, 'return err'],
    [`keep(db, m) ${MARK}`, 'return err'],
    [`_ = keep(db, m) ${MARK}`, 'log.Println(err)\n\t\treturn err'],
    ['keep(db, m)', 'panic(err)'],
    [
      `if err := keep(db, m); err == nil { ${MARK}\n\tlog.Println("kept")\n} else {\n\tlog.Println(err)\n}`,
      'return err',
    ],
    [
      'ok := false\nif err := keep(db, m); err == nil {\n\tok = true\n} else {\n\tlog.Println(err)\n}\nsettle(ok)',
      'return err',
    ],
    ['if err := keep(db, m); err != nil {\n\treturn err\n}', 'return err'],
    ['err = keep(db, m)\nif err != nil {\n\treturn err\n}', 'return err'],
    ['db.Query("SELECT 1")', 'return err'],
    [`if err := keep(db, m); err != nil {\n\treturn err\n}\n${UPDATE}`, 'return err'],
  ])('%s, of a helper that does %s', (body, onError) =>
    expectMarked(kafkaGo(`${body}\n${COMMIT}`, { rest: keep(onError) })),
  );
});
