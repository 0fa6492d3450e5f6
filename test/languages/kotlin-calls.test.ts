import { describe, expect, test } from 'vitest';
import { about, check } from '../support/check';
import { kotlinListener } from '../support/kotlin';

const severities = async (files) =>
  (await check(files)).findings.filter(({ rule }) => rule === 'poll-budget').map(({ severity }) => severity);

describe('a safe call', () => {
  const top =
    'class Pace {\nfun rest() = Thread.sleep(2000)\nfun take(x: Any) = x\n}\nfun String.rest() = Thread.sleep(2000)';
  const listener = (body: string) => kotlinListener(body, { top, given: 'val pace: Pace?' });
  test.each([
    'pace?.rest()',
    'record.key()?.rest()',
    'pace?.take(Thread.sleep(2000))',
    'val p: Pace? = find()\np?.rest()',
  ])('may not be made: %s', async (body) => expect(await severities(listener(body))).not.toContain('error'));
  test.each(['pace!!.rest()', 'Pace().rest()?.toString()'])('leaves certain %s', async (body) =>
    expect(await severities(listener(body))).toEqual(['error']),
  );
  test('of an acknowledgment is made', () =>
    about('commit-before-processing', 'never-committed').expectMarked({
      ...kotlinListener(
        'ack?.acknowledge() //! commit-before-processing\njdbc.update("update t set v = ?", record.value())',
        {
          given: 'val jdbc: org.springframework.jdbc.core.JdbcTemplate',
          more: ', ack: org.springframework.kafka.support.Acknowledgment?',
        },
      ),
      'src/main/resources/application.properties': 'spring.kafka.listener.ack-mode=manual',
    }));
});

describe('a suspending listener', () => {
  const SLEEP = 'Thread.sleep(2000)';
  const top = `class Ledger {\nsuspend fun post() { ${SLEEP} }\nsuspend fun later() { yield() }\n}`;
  const listener = (body: string) => {
    const files = kotlinListener(body, { top, given: 'val ledger: Ledger', imports: ['kotlinx.coroutines.*'] });
    return Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, text.replace('fun on', 'suspend $&')]),
    );
  };
  test.each([SLEEP, `println(record.value())\n${SLEEP}`, 'ledger.post()'])('holds the poll up by %s', async (body) =>
    expect(await severities(listener(body))).toEqual(['error']),
  );
  test.each([
    'delay(2000)',
    `delay(1)\n${SLEEP}`,
    `withContext(Dispatchers.IO) { ${SLEEP} }`,
    `ledger.later()\n${SLEEP}`,
    `client.fetch()\n${SLEEP}`,
  ])('may leave the thread in %s', async (body) => expect(await severities(listener(body))).toEqual([]));
});
