import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictOf } from '../../server/src/budget/budget';
import { sampled, simulate } from '../../server/src/budget/simulation/simulate';
import { REJOIN_MS } from '../../server/src/budget/simulation/spell';

const seeded = { seed: 5, numRuns: 1500 };

function spellOf({ records = 500, perRecordMs = 1850, fixedMs = 0, deadlineMs = 300_000, ...rest } = {}) {
  const budget = { records: rest.kind === 'one' ? 1 : records, perRecordMs, fixedMs, deadlineMs, safetyFactor: 2 };
  const members = rest.members ?? 1;
  const usual = { usualMs: 185, lengthMs: 1_800_000, arrivalRate: 2.7, rejoinMs: REJOIN_MS };
  return { budget, kind: 'batch', members, partitions: members, ...usual, ...rest };
}
const play = (figures = {}) => simulate(spellOf(figures));

/** Spread evenly over the powers of ten, and often at an end. */
const between = (least: number, most: number) =>
  fc.integer({ min: -100, max: 1100 }).map((at) => least * (most / least) ** Math.max(0, Math.min(1, at / 1000)));
const whole = (least: number, most: number) => between(least, most).map(Math.round);
const kind = fc.constantFrom('batch', 'one', 'fetch');
const MOST = 2 ** 31 - 1;

const anything = fc.record({
  kind,
  records: whole(1, MOST),
  perRecordMs: between(0.001, MOST),
  usualMs: between(0.001, MOST),
  fixedMs: fc.oneof(fc.constant(0), between(0.001, MOST)),
  deadlineMs: whole(1, MOST),
  lengthMs: between(0.001, MOST),
  arrivalRate: between(0.001, MOST),
  members: whole(1, MOST),
  partitions: whole(1, MOST),
});

const plausible = fc
  .record({
    kind,
    records: whole(1, 2000),
    usualMs: between(5, 2000),
    slowdown: between(1, 100),
    load: between(0.05, 0.9),
    deadlineMs: whole(10_000, 600_000),
    lengthMs: between(60_000, 86_400_000),
    members: whole(1, 12),
  })
  .map(({ slowdown, load, ...rest }) => ({
    ...rest,
    perRecordMs: slowdown * rest.usualMs,
    arrivalRate: (1000 * load * rest.members) / rest.usualMs,
  }));

test('a batch that overruns is repeated whole, and a safe one only falls behind', () => {
  const [today, proposed] = [play(), play({ records: 50, deadlineMs: 240_000 })];
  expect(today.evictions).toBeGreaterThan(0);
  expect(today.repeated).toBeGreaterThan(162 * today.evictions);
  expect(proposed).toMatchObject({ evictions: 0, repeated: 0 });
  // 4,860 arrive and 973 are handled, and the rest drain at 5.405 − 2.7 a second.
  expect(proposed.peakLag / 3887).toBeCloseTo(1, 1);
  expect(proposed.recoveryMs / 1_437_000).toBeCloseTo(1, 1);
  expect(today.recoveryMs).toBeGreaterThan(proposed.recoveryMs);
});

test('a batch of exactly the deadline is not evicted', () => {
  const figures = { records: 100, perRecordMs: 1100.1, arrivalRate: 4 };
  expect(play({ ...figures, deadlineMs: 110_010 }).evictions).toBe(0);
  expect(play({ ...figures, deadlineMs: 110_009 }).evictions).toBeGreaterThan(0);
  expect(play({ ...figures, deadlineMs: 110_010, fixedMs: 1 }).evictions).toBeGreaterThan(0);
});

test('batches that never fill are not evicted', () => {
  expect(play({ arrivalRate: 0.3 })).toMatchObject({ evictions: 0, recoveryMs: 0 });
});

test('a KafkaJS record that outlasts the session is repeated alone, once for each try and rejoin', () => {
  const outcome = play({ kind: 'one', perRecordMs: 42_000, deadlineMs: 30_000, lengthMs: 450_000 });
  expect(outcome).toMatchObject({ evictions: 10, repeated: 10 });
});

test("KafkaJS's batches are a partition's, so more partitions make them smaller", () => {
  const figures = { kind: 'fetch', records: 1024, deadlineMs: 30_000, lengthMs: 60_000, usualMs: 10 };
  expect(play(figures).evictions).toBeGreaterThan(0);
  expect(play({ ...figures, partitions: 100 }).evictions).toBe(0);
});

test('it never recovers if the backlog fills batches that overrun at the usual time, or arrivals are too fast', () => {
  expect(play({ usualMs: 700, arrivalRate: 1.2, lengthMs: 7_200_000 })).toMatchObject({
    recoveryMs: null,
    cause: 'evicted',
  });
  expect(play({ records: 50, usualMs: 200, arrivalRate: 5 })).toMatchObject({ recoveryMs: null, cause: 'overloaded' });
});

test('members beyond the partitions change nothing', () => {
  expect(play({ members: 9, partitions: 2 })).toEqual(play({ members: 2 }));
});

test('whatever is typed, the work is bounded and every figure is a count or a time', () => {
  let refused = 0;
  fc.assert(
    fc.property(anything, (figures) => {
      const outcome = play(figures);
      if (!outcome) return void refused++;
      const { evictions, repeated, peakLag, recoveryMs, trace } = outcome;
      const lags = sampled(outcome, [0, figures.lengthMs, 1e30]).map(({ lag }) => lag);
      expect([evictions, repeated, peakLag, ...lags].every((count) => Number.isInteger(count) && count >= 0)).toBe(
        true,
      );
      expect(Number.isFinite(recoveryMs ?? 0) && (recoveryMs ?? 0) >= 0).toBe(true);
      expect(repeated).toBeGreaterThanOrEqual(evictions);
      expect(trace.length).toBeLessThan(50_000);
      expect(Math.max(...lags)).toBeGreaterThanOrEqual(peakLag);
    }),
    seeded,
  );
  expect(refused).toBeLessThan(seeded.numRuns / 100);
});

test('a budget that is not violated is never evicted, and lag is no more than what arrived', () => {
  fc.assert(
    fc.property(plausible, (figures) => {
      const spell = spellOf(figures);
      const { evictions, trace } = simulate(spell);
      if (verdictOf(spell.budget) !== 'violated') expect(evictions).toBe(0);
      expect(trace.every(({ at, lag }) => lag <= 1 + (at * figures.arrivalRate) / 1000)).toBe(true);
    }),
    seeded,
  );
});

test('the short cuts stay close to playing every batch', () => {
  fc.assert(
    fc.property(plausible, (figures) => {
      fc.pre(figures.lengthMs / figures.usualMs < 30_000);
      const [quick, full] = [play(figures), simulate(spellOf(figures), 2e5)];
      const near = (name: string, slack: number) =>
        expect(Math.abs(quick[name] - full[name]), name).toBeLessThanOrEqual(0.05 * full[name] + slack);
      expect(quick.cause).toBe(full.cause);
      near('evictions', figures.members);
      near('repeated', figures.members * figures.records);
      near('peakLag', 4 * figures.members);
      near('recoveryMs', 4 * figures.perRecordMs);
    }),
    { ...seeded, numRuns: 300 },
  );
});
