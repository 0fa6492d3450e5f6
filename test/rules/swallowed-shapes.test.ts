import { describe, expect, test } from 'vitest';
import { about, type Files } from '../support/check';
import { POST, worker } from '../support/csharp';
import { listener, loop, script } from '../support/failures';
import { COMMIT, kafkaGo, UPDATE } from '../support/go';
import { confluent, kafkaPython } from '../support/python';

const { check } = about('swallowed-failure');

/** Each case is a snippet, with the number of warnings that it gives. */
const cases = (title: string, project: (code: string) => Files, all: [string, number][]) =>
  describe(title, () => {
    test.each(all)('%s', async (code, count) => {
      const { findings, consumers } = await check(project(code));
      expect(consumers).not.toEqual([]);
      expect(findings.filter(({ severity }) => severity === 'warning')).toHaveLength(count);
    });
  });

const SAVE = 'jdbc.update("UPDATE orders SET paid = 1 WHERE id = ?", record.key());';
const CALL = 'http.postForObject("http://x", record.value(), String.class);';
const caught = (more = '', work = SAVE) => `try { ${work} } catch (Exception e) { ${more} log.error("failed", e); }`;
const members = `java.util.concurrent.atomic.AtomicLong errors, attempts; String lastErrorMessage; Exception lastError;
  boolean busy; volatile boolean running; org.shop.Orders orderService;`;

cases('in a listener', (code) => listener(code, { members }), [
  [caught('errors.incrementAndGet();'), 1],
  [caught('attempts.incrementAndGet();'), 0],
  [caught('lastErrorMessage = e.getMessage();'), 1],
  [caught('lastError = e;'), 0],
  [caught('', `busy = true; ${SAVE}`), 1],
  [caught('', `${SAVE} busy = false;`), 0],
  [caught('', 'orderService.createOrder(record.value());'), 1],
  [caught('', 'orderService.priceOf(record.value());'), 0],
  [`if (record.key() == null) { ${CALL} return; } ${caught()}`, 1],
  [`if (record.key() == null) { ${CALL} } ${caught()}`, 0],
  [`for (int i = 0; i < record.value().length(); i++) { ${caught()} }`, 1],
  [`${caught()} ${caught('', CALL)}`, 1],
  [`${caught()} ${caught('orderService.park(record);', CALL)}`, 0],
  [caught().replace('catch', 'catch (JsonProcessingException e) { throw e; } catch'), 1],
]);

cases(
  'in a poll loop',
  (code) => loop(`for (var record : consumer.poll(Duration.ofSeconds(1))) { ${code} }`, { members }),
  [
    [caught('if (!running) throw e;'), 1],
    [caught('if (running) throw e;'), 0],
  ],
);

cases('in KafkaJS', (work) => script(`try { ${work} } catch (e) { winston.error(e); }`), [
  ['await handlers[topic](message);', 1],
  ['await fn(message);', 1],
  ['await fn();', 0],
  ['await pool.query(statement, [message.key]);', 1],
  ['const { rows } = await pool.query(statement, [message.key]); console.log(rows.length + 1); seen = rows;', 0],
]);

const excepting = (work: string, more = 'pass') =>
  `try:\n    ${work}\nexcept Exception as e:\n    print(e)\n    ${more}`;
const POSTS = 'requests.post("http://x", data=message.value)';

cases('in Python', (code) => kafkaPython(code), [
  [excepting('cursor.execute(statement, message.value)'), 1],
  [excepting('session.add(message.value); session.commit()'), 1],
  [excepting(POSTS, 'db.close()'), 1],
  [excepting(POSTS, 'consumer.close()'), 0],
  [`${excepting(POSTS)}\nupdate_metrics(message)`, 1],
  [`${excepting(POSTS)}\nupdate_order(message)`, 0],
]);

cases('under settings that are out of sight', (code) => confluent(code, { settings: '"enable.auto.commit": ask(),' }), [
  [`${excepting(POSTS)}\nconsumer.commit(message)`, 1],
  [excepting(POSTS), 0],
]);

const checked = (more: string, between = '') =>
  `_, err = ${UPDATE}\n${between}\nif err != nil {\n${more}\nlog.Println(err)\n}`;

cases('in Go', (code) => kafkaGo(`${code}\n${COMMIT}`), [
  [checked('atomic.AddInt64(&failed, 1)'), 1],
  [checked('', 'took := time.Since(start)'), 1],
  [checked('if errors.Is(err, context.Canceled) {\nreturn nil\n}'), 1],
  [checked('if ctx.Err() != nil {\nreturn ctx.Err()\n}'), 1],
  [checked('if !errors.Is(err, context.Canceled) {\nreturn err\n}'), 0],
  [checked('if ctx.Err() == nil {\nreturn err\n}'), 0],
]);

cases('in C#', (code) => worker(`try { ${POST} } ${code}`), [
  ['catch (Exception) { Interlocked.Increment(ref failed); }', 1],
  ['catch (Exception) { activity?.SetStatus(ActivityStatusCode.Error); }', 1],
  ['catch (ConsumeException) { throw; } catch (Exception) { }', 1],
  ['catch (Exception e) when (e is FormatException || e is JsonException) { } catch (Exception) { }', 1],
  ['catch (Exception e) when (e is FormatException or JsonException) { }', 0],
  ['catch (TimeoutException) { throw; } catch (Exception) { }', 0],
]);

cases('round a poll', (code) => worker(code), [
  ['try { consumer.Consume(token); } catch (Exception) { continue; }', 0],
]);
