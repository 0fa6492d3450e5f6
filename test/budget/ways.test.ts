import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchMs, verdictOf } from '../../server/src/budget/budget';
import { scenariosOf } from '../../server/src/budget/scenarios';
import { waysOut } from '../../server/src/budget/ways';

const java = {
  records: 'batch',
  batchName: 'max.poll.records',
  deadlineName: 'max.poll.interval.ms',
  maxDeadlineMs: null,
};
const kafkaJs = { records: 'one', batchName: null, deadlineName: 'sessionTimeout', maxDeadlineMs: 1_800_000 };
const billing = { records: 500, perRecordMs: 1850, fixedMs: 0, deadlineMs: 300_000, safetyFactor: 2 };
const answers = (...args) => waysOut(...args).map(({ answer, isAdvised }) => (isAdvised ? `* ${answer}` : answer));

test('the smaller batch is advised where one fits', () => {
  expect(answers(billing, java, 3, 'it is skipped').slice(0, 3)).toEqual([
    '* max.poll.records = 81',
    'max.poll.interval.ms = 1850 s',
    'at most 200 ms a record on each of 3 attempts',
  ]);
});

test('KafkaJS is never told to set a batch size', () => {
  const slow = { ...billing, records: 1, perRecordMs: 40_000, deadlineMs: 30_000 };
  expect(answers(slow, kafkaJs, 1, '').slice(0, 2)).toEqual([null, '* sessionTimeout = 80 s']);
  const fetched = waysOut({ ...slow, records: 1024, perRecordMs: 100 }, { ...kafkaJs, records: 'fetch' }, 1, '');
  expect(fetched[0]).toMatchObject({ answer: 'await heartbeat() at least every 150 records' });
  expect(fetched[0].change).toBeUndefined();
});

test('a record that no setting fits leaves the hand-off', () => {
  expect(answers({ ...billing, perRecordMs: 7_200_000 }, java, 1, '')).toEqual([
    null,
    null,
    'at most 600 ms a record',
    expect.stringMatching(/^\* workers/),
  ]);
});

test('each change makes the budget safe, and exactly one way is advised', () => {
  const budgets = fc.record({
    records: fc.integer({ min: 1, max: 5000 }),
    perRecordMs: fc.integer({ min: 1, max: 2_000_000 }).map((tenths) => tenths / 10),
    fixedMs: fc.constantFrom(0, 1100, 400_000),
    deadlineMs: fc.integer({ min: 1, max: 900 }).map((seconds) => 1000 * seconds),
    safetyFactor: fc.constantFrom(1, 1.1, 2, 3),
  });
  fc.assert(
    fc.property(budgets, (budget) => {
      const ways = waysOut(budget, java, 1, '');
      for (const { change } of ways) if (change) expect(verdictOf({ ...budget, ...change })).toBe('ok');
      expect(ways.filter(({ isAdvised }) => isAdvised)).toHaveLength(1);
      expect(JSON.stringify(ways)).not.toMatch(/NaN|Infinity/);
    }),
    { seed: 5, numRuns: 500 },
  );
});

const once = { typicalMs: null, attempts: 1, backOffMs: 0 };
const row = (rest) => ({ ...once, p99Ms: null, timeoutMs: null, times: 1, perRecord: true, ...rest });

test('100 records at 400 ms take 40 s, and 160 s with three retries each', () => {
  for (const [handler, rows] of [
    [{ attempts: 4 }, []],
    [{}, [row({ p99Ms: 400, attempts: 4 })]],
  ]) {
    const { p99, retries } = scenariosOf({ ...once, p99Ms: 400, ...handler }, rows);
    expect([p99, retries].map((times) => batchMs({ records: 100, ...times }))).toEqual([40_000, 160_000]);
  }
});

test('retries add their back-off, and a call with no P99 its timeout', () => {
  const rows = [
    row({ timeoutMs: 5000, attempts: 3, backOffMs: 1000, times: 2 }),
    row({ p99Ms: 100, attempts: 2, perRecord: false }),
  ];
  expect(scenariosOf({ ...once, p99Ms: 400 }, rows)).toEqual({
    typical: null,
    p99: { perRecordMs: 400, fixedMs: 100 },
    retries: { perRecordMs: 400 + 2 * 17_000, fixedMs: 200 },
  });
});

test('a typical time is not made up from some of its parts', () => {
  const sleep = row({ p99Ms: 100, typicalMs: 100 });
  expect(scenariosOf({ ...once, p99Ms: 100 }, [sleep]).typical).toEqual({ perRecordMs: 100, fixedMs: 0 });
  expect(scenariosOf({ ...once, p99Ms: 1850 }, [sleep]).typical).toBeNull();
  expect(scenariosOf({ ...once, p99Ms: 400 }, [sleep, row({ p99Ms: 300 })]).typical).toBeNull();
});
