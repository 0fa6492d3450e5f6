import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOf } from '../../server/src/budget/budget';
import { limitsAt, regionOf } from '../../server/src/budget/region';

test('time spent once a poll comes off both limits', () => {
  const budget = { records: 500, perRecordMs: 1850, fixedMs: 50_000, deadlineMs: 300_000, safetyFactor: 2 };
  expect(limitsAt(budget, 'records', 100)).toEqual({ at: 100, safeMs: 1000, allowedMs: 2500 });
  expect(limitsAt(budget, 'deadlineMs', 60_000)).toEqual({ at: 60_000, safeMs: 0, allowedMs: 20 });
});

test('the region holds the point, in the zone of its verdict', () => {
  const whole = fc.oneof(fc.integer({ min: 1, max: 1000 }), fc.integer({ min: 1, max: 2 ** 31 - 1 }));
  const budgets = fc.record({
    records: whole,
    perRecordMs: whole.map((micros) => micros / 1000),
    fixedMs: fc.constantFrom(0, 250, 1e7),
    deadlineMs: whole,
    safetyFactor: fc.constantFrom(1, 1.5, 2, 100),
  });
  fc.assert(
    fc.property(budgets, fc.constantFrom('records', 'deadlineMs'), (budget, setting) => {
      const { limits, leastMs, mostMs } = regionOf(budget, null, setting);
      const { safeMs, allowedMs } = limits.find(({ at }) => at === budget[setting]);
      const ms = budget.perRecordMs;
      expect(ms > allowedMs ? 'violated' : ms > safeMs ? 'tight' : 'ok').toBe(verdictOf(budget));
      expect(leastMs > 0 && leastMs < ms && ms < mostMs && mostMs < Infinity).toBe(true);
      expect(limits.length > 5 && limits.length < 90).toBe(true);
    }),
    { seed: 7, numRuns: 1000 },
  );
});
