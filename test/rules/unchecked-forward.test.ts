import { describe, expect, test } from 'vitest';
import { about, checkAll } from '../support/check';
import { bootConfig, listener, loop, script } from '../support/failures';

const { expectMarked } = about('unchecked-forward');

const MARK = '//! unchecked-forward';
const failing = (handler: string) =>
  `try { jdbc.update("UPDATE t SET a = ?", record.key()); } catch (RuntimeException e) {\n${handler}\n}`;
const SEND = 'template.send("t-dlt", record.value())';

describe('Spring', () => {
  const members = `@Value("\${failed.topic}") String deadLetterTopic; List<Object> pending = new ArrayList<>();
    CompletableFuture<?> forward(String topic, String value) { return template.send(topic, value); }`;

  test.each([
    `${SEND}; ${MARK}`,
    `template.send(record.topic() + ".DLT", record.value()); ${MARK}`,
    `template.send(deadLetterTopic, record.value()); ${MARK}`,
    `template.send(new ProducerRecord<>("t.retry.5s", record.value())); ${MARK}`,
    `template.send("t-errors", record.value()); ${MARK}`,
    `${SEND}.whenComplete((sent, failure) -> { if (failure != null) log.error("lost", failure); }); ${MARK}`,
    `var future = ${SEND}; ${MARK}\nfuture.whenComplete((sent, failure) -> log.info("sent"));`,
    `template.send("t-later", record.key(), record.value()); ${MARK}`,
    `template.send("payments", "refund " + record.key());`,
    `${SEND}.get();`,
    `${SEND}.join();`,
    `${SEND}.get(5, TimeUnit.SECONDS);`,
    `var future = ${SEND}; future.get(5, TimeUnit.SECONDS);`,
    `pending.add(${SEND});`,
    `${SEND}; template.flush();`,
    `${SEND}; throw e;`,
    `${SEND}.whenComplete((sent, failure) -> { if (failure != null) pending.add(record); });`,
    `forward("t-dlt", record.value()).get(5, TimeUnit.SECONDS);`,
    `template.send("audit", record.value());`,
    `template.send("alerts-error", "something failed");`,
  ])('%s', (handler) => expectMarked(listener(failing(handler), { members })));

  test('follows a future out of a helper', () =>
    expectMarked(listener(failing('forward("t-dlt", record.value());'), { members: `${members} ${MARK}` })));

  test('reports a spill outside any catch, and no ordinary send', () =>
    expectMarked(
      listener(
        `if (record.key() == null) template.send("t-overflow", record.value()); ${MARK}\nelse template.send("out", record.value());`,
      ),
    ));

  test('reports what a full queue leaves to a topic of any name', () =>
    expectMarked(
      listener(`if (!queue.offer(record)) template.send("t-later", record.value()); ${MARK}`, {
        members: 'BlockingQueue<Object> queue = new ArrayBlockingQueue<>(9);',
      }),
    ));

  test('trusts a transaction', () =>
    expectMarked({
      ...listener(failing(`${SEND};`)),
      ...bootConfig('spring.kafka.producer.transaction-id-prefix=tx-'),
    }));

  test('trusts a future that the container waits for', () =>
    expectMarked(listener(`return ${SEND};`, { returns: 'CompletableFuture<?>' })));

  test('under manual acknowledgement, depends on who acknowledges', async () => {
    const manual = (body: string) =>
      expectMarked({
        ...listener(body, { params: ', Acknowledgment ack' }),
        ...bootConfig('spring.kafka.listener.ack-mode=manual'),
      });
    await manual(`${failing(`${SEND}; ${MARK}`)} ack.acknowledge();`);
    await manual(`${SEND}.whenComplete((sent, failure) -> { if (failure == null) ack.acknowledge(); });`);
  });
});

describe('a poll loop', () => {
  const RECORD = 'new ProducerRecord<>("t-retry", record.value())';
  const polling = (handler: string, after = '') =>
    loop(
      `for (var record : consumer.poll(Duration.ofSeconds(1))) { ${failing(handler)} }\n${after} consumer.commitSync();`,
      { manual: true, members: 'volatile Exception failure;' },
    );

  test.each([
    [`producer.send(${RECORD}); ${MARK}`, ''],
    [`producer.send(${RECORD}, (sent, error) -> log.warn("sent", error)); ${MARK}`, ''],
    [`producer.send(${RECORD}, (sent, error) -> failure = error);`, ''],
    [`producer.send(${RECORD}).get();`, ''],
    [`producer.send(${RECORD});`, 'producer.flush();'],
    [`producer.send(${RECORD});`, 'producer.commitTransaction();'],
  ])('%s %s', (handler, after) => expectMarked(polling(handler, after)));
});

describe('KafkaJS', () => {
  const DEAD = `producer.send({ topic: 't.dlq', messages: [message] })`;
  const top = `async function bury(message) { await ${DEAD}; }`;
  const handler = (body: string) =>
    script(`try { await pool.query('DELETE FROM t'); } catch (e) {\n${body}\n}`, { top });

  test.each([
    `${DEAD}; ${MARK}`,
    `void ${DEAD}; ${MARK}`,
    `${DEAD}.catch(console.error); ${MARK}`,
    `producer.send({ topic: process.env.DLQ_TOPIC, messages: [message] }); ${MARK}`,
    `bury(message); ${MARK}`,
    `await ${DEAD};`,
    `return ${DEAD};`,
    `await bury(message);`,
    `await Promise.all([${DEAD}]);`,
  ])('%s', (body) => expectMarked(handler(body)));

  test('one cause gives one finding', async () => {
    for (const body of [`${DEAD};`, 'bury(message);'])
      expect((await checkAll(handler(body))).findings.map(({ rule }) => rule)).toEqual(['unchecked-forward']);
  });
});

describe('a forward whose own failure is caught', () => {
  const FAILS = 'jdbc.update("UPDATE t SET a = ?", record.key());';
  const members = (handler: string) => `List<Object> kept;
    boolean sendToDlq(String to, String text) { try { template.send(to, "failed: " + text).get(); return true; } catch (Exception e) { ${handler}\n} }`;

  test.each([
    ['sendToDlq(where, record.value());', 'log.error("lost", e); return false; //! unchecked-forward'],
    ['sendToDlq(where, record.value());', 'throw new IllegalStateException(e);'],
    ['sendToDlq(where, record.value());', 'kept.add(text); return false;'],
    ['if (!sendToDlq(where, record.value())) throw e;', 'return false;'],
  ])('%s %s', (forward, handler) =>
    expectMarked(
      listener(`try { ${FAILS} } catch (Exception e) { ${forward} }`, { members: `String where; ${members(handler)}` }),
    ),
  );
});
