import { describe, expect, test } from 'vitest';
import { about } from '../support/check';
import { bootConfig, listener, loop, script, SPRING } from '../support/failures';
import { javaFile } from '../support/projects';

const { check, expectMarked } = about('unbounded-retry');

const MARK = '//! unbounded-retry';
const SAVE = 'jdbc.update("UPDATE t SET a = ?", record.key());';

describe('a back-off', () => {
  test.each([
    [`var backOff = new FixedBackOff(1000L, FixedBackOff.UNLIMITED_ATTEMPTS); ${MARK}`, ''],
    [`var backOff = new FixedBackOff(1000L, Long.MAX_VALUE); ${MARK}`, ''],
    [`var backOff = new FixedBackOff(); ${MARK}`, ''],
    [`var backOff = new ExponentialBackOff(1000L, 2); ${MARK}\nbackOff.setMaxInterval(9000);`, ''],
    ['var backOff = new FixedBackOff(1000L, 3);', ''],
    ['var backOff = new FixedBackOff(1000L, Long.getLong("tries"));', ''],
    ['var backOff = new FixedBackOff(); backOff.setMaxAttempts(3);', ''],
    ['var backOff = new ExponentialBackOff(); backOff.setMaxElapsedTime(60_000);', ''],
    ['var backOff = new ExponentialBackOff(); backOff.setMaxAttempts(5);', ''],
    ['var backOff = new ExponentialBackOffWithMaxRetries(5);', ''],
    ['var backOff = new ExponentialBackOff();', 'handler.defaultFalse();'],
  ])('%s %s', (backOff, more) =>
    expectMarked(
      listener(SAVE, {
        members: `@Bean DefaultErrorHandler errors() {\n${backOff}\nvar handler = new DefaultErrorHandler(backOff); ${more} return handler; }`,
      }),
    ),
  );
});

test('an endless back-off is meant where the listener lets only chosen failures reach it', () =>
  expectMarked(
    listener(`try { ${SAVE} } catch (NotYetException e) { throw e; } catch (Exception e) { log.error("x", e); }`, {
      members: '@Bean DefaultErrorHandler errors() { return new DefaultErrorHandler(new FixedBackOff()); }',
    }),
  ));

describe('a retry library', () => {
  const RETRY = 'org.springframework.retry';

  test.each([
    `maxAttempts = Integer.MAX_VALUE) ${MARK}\n`,
    'maxAttempts = 5)',
    'maxAttempts = Integer.MAX_VALUE, retryFor = IllegalStateException.class)',
  ])('@Retryable(%s', (rest) => expectMarked(listener(SAVE, { members: `@${RETRY}.annotation.Retryable(${rest}` })));

  test.each([
    ['infiniteRetry()', MARK],
    ['maxAttempts(3)', ''],
  ])('a template with %s', (limit, mark) =>
    expectMarked(
      listener(
        `${RETRY}.support.RetryTemplate.builder().${limit}.build().execute((context) -> { ${SAVE} return null; }); ${mark}`,
      ),
    ),
  );

  test.each([
    ['forever: true', MARK],
    ['retries: Infinity', MARK],
    ['retries: 4', ''],
  ])('async-retry with %s', (limit, mark) =>
    expectMarked(
      script(`await retry(async () => { await pool.query('DELETE FROM t'); }, { ${limit} }); ${mark}`, {
        top: `import retry from 'async-retry';`,
      }),
    ),
  );
});

test.each([
  [`store(record, n); ${MARK}\n`, ''],
  ['store(record, n + 1);', 'if (n > Integer.getInteger("most")) return;'],
  ['if (n == 0) store(record, 1);', ''],
])('a recursion: %s %s', (again, guard) =>
  expectMarked(
    listener('store(record, 0);', {
      members: `void store(ConsumerRecord<String, String> record, int n) { ${guard} try { ${SAVE} } catch (Exception e) { log.warn("again");\n${again} } }`,
    }),
  ),
);

describe('a loop', () => {
  test.each([
    `while (true) { ${MARK}\ntry { ${SAVE} break; } catch (Exception e) { Thread.sleep(100); } }`,
    `for (;;) { ${MARK}\ntry { ${SAVE} return; } catch (Exception e) { log.warn("again"); } }`,
    `boolean done = false;\nwhile (!done) { ${MARK}\ntry { ${SAVE} done = true; } catch (Exception e) { } }`,
    `long delay = 1; int attempt = 0;\nwhile (true) { ${MARK}\ntry { ${SAVE} return; } catch (Exception e) { attempt++; delay = Math.min(delay * 2, 9000);
      try { Thread.sleep(delay); } catch (InterruptedException stop) { Thread.currentThread().interrupt(); return; } } }`,
    `for (int i = 0; i < 3; i++) { try { ${SAVE} break; } catch (Exception e) { } }`,
    `for (int i = 0; i < Integer.getInteger("n"); i++) { try { ${SAVE} break; } catch (Exception e) { } }`,
    `int n = 0; while (true) { try { ${SAVE} break; } catch (Exception e) { if (++n > Integer.getInteger("n")) throw e; } }`,
    `while (true) { try { ${SAVE} break; } catch (Exception e) { if (System.nanoTime() > record.timestamp()) break; } }`,
    `boolean done = false; while (!done) { try { ${SAVE} done = true; } catch (Exception e) { done = policy.giveUp(); } }`,
    `while (policy.allows()) { try { ${SAVE} break; } catch (Exception e) { } }`,
    `while (true) { try { ${SAVE} break; } catch (Exception e) { policy.failed(e); } }`,
  ])('%s', (body) => expectMarked(listener(body)));

  test.each([`Thread.sleep(5); ${MARK}`, '{ if (System.nanoTime() > record.timestamp()) break; }'])(
    'on a helper’s answer: %s',
    (body) =>
      expectMarked(
        listener(`while (!store(record)) ${body}`, {
          members: `boolean store(ConsumerRecord<String, String> record) { try { ${SAVE} return true; } catch (Exception e) { return false; } }`,
        }),
      ),
  );

  test('a poll loop that catches is none', () =>
    expectMarked(
      loop(`try { for (var record : consumer.poll(Duration.ofSeconds(1))) { ${SAVE} } } catch (Exception e) { }`),
    ));

  test('in KafkaJS, names the deadline', async () => {
    const { findings } = await check(
      script(
        `while (true) { try { await pool.query('DELETE FROM t'); return; } catch { await new Promise((done) => setTimeout(done, 99)); } }`,
      ),
    );
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('Past sessionTimeout (30 s)')]);
  });
});

describe('a catch', () => {
  const failing = (handler: string, type = 'Exception') => `try { ${SAVE} } catch (${type} e) {\n${handler}\n}`;

  test.each([
    `template.send("t", record.value()).join(); ${MARK}`,
    `template.send(record.topic(), record.value()); ${MARK}`,
    `template.send(new ProducerRecord<>(record.topic(), record.key(), record.value())); ${MARK}`,
    'template.send("t-retry", record.value());',
    'template.send(record.topic() + "-retry", record.value());',
    'if (record.headers().lastHeader("n").value()[0] < 3) template.send("t", record.value());',
    'if (record.key().length() > 9) return; template.send("t", record.value());',
  ])('%s', (handler) => expectMarked(listener(failing(handler))));

  test('that republishes is bounded by a count tested earlier', () =>
    expectMarked(
      listener(
        `int n = record.headers().lastHeader("attempts").value()[0]; if (n > 2) return; ${failing('template.send("t", record.value());')}`,
      ),
    ));

  test('that republishes to a topic from a header', () =>
    expectMarked(
      listener(failing(`template.send(from, record.value()); ${MARK}`), {
        params: ', @Header(KafkaHeaders.RECEIVED_TOPIC) String from',
      }),
    ));

  test('a send to its own topic that follows no failure is none', () =>
    expectMarked(listener('template.send("t", "next page");')));

  test('that nacks every failure', async () => {
    const manual = (body: string) =>
      expectMarked({
        ...listener(body, { params: ', Acknowledgment ack' }),
        ...bootConfig('spring.kafka.listener.ack-mode=manual'),
      });
    await manual(failing(`ack.nack(Duration.ofSeconds(1)); ${MARK}`));
    await manual(failing('ack.nack(Duration.ofSeconds(1));', 'TransientDataAccessException'));
    await manual(failing('if (record.offset() % 2 == 0) ack.nack(Duration.ofSeconds(1));'));
  });

  test.each([`record.offset()); ${MARK}\n`, 'record.offset() + 1);'])('that seeks to %s', (offset) =>
    expectMarked(
      loop(
        `for (var record : consumer.poll(Duration.ofSeconds(1))) { ${failing(`consumer.seek(new TopicPartition("t", record.partition()), ${offset} break;`)} }`,
      ),
    ),
  );

  test.each([
    `{ topic, messages: [message] }); ${MARK}`,
    `{ topic: 't', messages: [message] }); ${MARK}`,
    '{ topic: `${topic}-retry`, messages: [message] });',
  ])('in KafkaJS sends %s', (rest) =>
    expectMarked(script(`try { await pool.query('DELETE FROM t'); } catch {\nawait producer.send(${rest}\n}`)),
  );
});

test.each([
  [
    `super(new ExponentialBackOff()); ${MARK}`,
    'System.err.println(e); super.handleRemaining(e, records, consumer, container);',
  ],
  ['super(new FixedBackOff(1000, 3));', 'super.handleRemaining(e, records, consumer, container);'],
  ['super(new ExponentialBackOff());', 'System.err.println(e);'],
])('a subclass of the error handler with %s', (made, handles) =>
  expectMarked({
    ...listener(SAVE),
    ...javaFile(
      `@Component class Errors extends DefaultErrorHandler {
        Errors() { ${made}
        }
        @Override public void handleRemaining(Exception e, List records, Consumer consumer, MessageListenerContainer container) { ${handles} }
      }`,
      [...SPRING, 'org.springframework.util.backoff.ExponentialBackOff'],
    ),
  }),
);
