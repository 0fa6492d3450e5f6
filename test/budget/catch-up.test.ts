import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drainMs, membersFor } from '../../server/src/budget/catch-up';

const backlog = { records: 36_000, arrivalRate: 10, perRecordMs: 200, members: 4, partitions: 6 };

test('what is left over from arrivals drains the backlog', () => {
  expect(drainMs(backlog)).toBe(3_600_000);
  expect(drainMs({ ...backlog, members: 60 })).toBe(1_800_000);
  expect(drainMs({ ...backlog, members: 12, partitions: null })).toBe(720_000);
});

test('with nothing to spare it never drains, though an empty backlog stays empty', () => {
  const level = { ...backlog, arrivalRate: 0.07, perRecordMs: 100_000, members: 7, partitions: null };
  expect(drainMs(level)).toBeNull();
  expect(drainMs({ ...level, records: 0 })).toBe(0);
  expect(drainMs({ ...level, records: 0, members: 6 })).toBeNull();
  expect(drainMs({ ...backlog, arrivalRate: 0, members: 0 })).toBeNull();
});

test('a target that is met exactly needs no further member', () => {
  expect([3_600_000, 3_599_999].map((ms) => membersFor(backlog, ms))).toEqual([4, 5]);
  expect(membersFor({ ...backlog, records: 1, arrivalRate: 2e9, perRecordMs: 0.001 }, 2e9)).toBe(2001);
});

test('both agree with whole-number arithmetic', () => {
  const inputs = fc.record({
    records: fc.oneof(fc.nat(20), fc.nat(1e7)),
    rateTenths: fc.oneof(fc.nat(20), fc.nat(50_000)),
    msTenths: fc.oneof(fc.constantFrom(1000, 2500, 11_000, 100_000), fc.integer({ min: 1, max: 50_000 })),
    members: fc.nat(40),
    seconds: fc.oneof(fc.constantFrom(1, 10, 11), fc.integer({ min: 1, max: 86_400 })),
  });
  fc.assert(
    fc.property(inputs, ({ records, rateTenths, msTenths, members, seconds }) => {
      const given = { records, arrivalRate: rateTenths / 10, perRecordMs: msTenths / 10, members, partitions: null };
      const spare = (count: number) => count * 100_000 - rateTenths * msTenths;
      const isInTime = (count: number) => spare(count) * seconds >= 10 * records * msTenths;
      const needed = membersFor(given, 1000 * seconds);
      expect([isInTime(needed), needed > 1 && isInTime(needed - 1)]).toEqual([true, false]);
      expect((drainMs({ ...given, members: needed }) ?? Infinity) <= 1000 * seconds).toBe(true);
      expect(drainMs(given) === null).toBe(records > 0 ? spare(members) <= 0 : spare(members) < 0);
    }),
    { seed: 6, numRuns: 3000 },
  );
});
