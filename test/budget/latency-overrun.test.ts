import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Point } from '../../server/src/budget/latency/measurement';
import { overrunOf } from '../../server/src/budget/latency/overrun';
import { read } from '../../server/src/budget/latency/read';
import { measurementOf } from '../../server/src/budget/latency/samples';
import { chanceAbove } from '../../server/src/budget/latency/sum';
import { caveatOf, chanceText } from '../../server/src/budget/latency/words';

/** The chance of more than `most` successes. */
function binomialAbove(draws: number, share: number, most: number) {
  let [log, within] = [draws * Math.log1p(-share), 0];
  for (let k = 0; k <= most; k++) {
    within += Math.exp(log);
    log += Math.log(((draws - k) / (k + 1)) * (share / (1 - share)));
  }
  return 1 - within;
}

const randomFrom = (seed: number) => () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

test('two times give the binomial chance, with a sum at the very limit not over it', () => {
  const cases = fc.record({
    draws: fc.oneof(fc.integer({ min: 1, max: 600 }), fc.integer({ min: 1, max: 100_000 })),
    share: fc.constantFrom(1e-6, 1e-4, 0.01, 0.2, 0.5, 0.97),
    fast: fc.constantFrom(0, 0.1, 5, 1100),
    extra: fc.constantFrom(0.7, 100, 30_000),
    deviations: fc.integer({ min: -5, max: 6 }),
    between: fc.constantFrom(0, 0.3),
  });
  fc.assert(
    fc.property(cases, ({ draws, share, fast, extra, deviations, between }) => {
      const most = Math.round(draws * share + deviations * Math.sqrt(draws * share * (1 - share)));
      fc.pre(most >= 0 && most <= draws);
      const limit = Number((draws * fast + (most + between) * extra).toPrecision(13));
      const points: Point[] = [
        [fast, 1 - share],
        [fast + extra, share],
      ];
      const { low, estimate, high } = chanceAbove(points, draws, limit);
      const truth = binomialAbove(draws, share, most);
      expect(low).toBeLessThanOrEqual(truth + 1e-8);
      expect(high).toBeGreaterThanOrEqual(truth - 1e-8);
      expect(Math.abs(estimate - truth)).toBeLessThan(1e-7 + 0.01 * truth);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('the bounds hold the chance found by listing every batch', () => {
  const lists = fc.array(fc.integer({ min: 0, max: 9_999_999 }), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(lists, fc.integer({ min: 1, max: 4 }), fc.nat(), (micros, draws, pick) => {
      let sums = [0];
      for (let draw = 0; draw < draws; draw++) sums = sums.flatMap((sum) => micros.map((each) => sum + each));
      const limit = sums[pick % sums.length];
      const truth = sums.filter((sum) => sum > limit).length / sums.length;
      const points = micros.toSorted((a, b) => a - b).map((each): Point => [each / 1000, 1]);
      const { low, high } = chanceAbove(points, draws, limit / 1000);
      expect(low).toBeLessThanOrEqual(truth + 1e-9);
      expect(high).toBeGreaterThanOrEqual(truth - 1e-9);
    }),
    { seed: 5, numRuns: 300 },
  );
});

const shapes: Record<string, (random: () => number) => number> = {
  lognormal: (random) => 100 * Math.exp(1.5 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())),
  pareto: (random) => 20 / random() ** (1 / 1.1),
  outliers: (random) => (random() < 0.001 ? 30_000 * (1 + random()) : 5 + random()),
  narrow: (random) => 1000 + random(),
};

test.each(Object.keys(shapes))('agrees with drawing batches at random: %s', (shape) => {
  const random = randomFrom(7);
  const samples = Float64Array.from({ length: 50_000 }, () => shapes[shape](random)).sort();
  const measurement = measurementOf(samples);
  expect(JSON.stringify(measurement).length).toBeLessThan(10_000);
  const trials = 10_000;
  fc.assert(
    fc.property(fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 50, max: 800 })), (records) => {
      const sums = Float64Array.from({ length: trials }, () => {
        let sum = 0;
        for (let record = 0; record < records; record++) sum += samples[Math.floor(random() * samples.length)];
        return sum;
      }).sort();
      for (const truth of [0.9, 0.5, 0.1, 0.01]) {
        const deadlineMs = sums[Math.round((1 - truth) * trials)] + 250;
        const { low, high } = overrunOf(measurement, { records, deadlineMs, fixedMs: 250 })!;
        const noise = 4.5 * Math.sqrt((truth * (1 - truth)) / trials);
        expect(low).toBeLessThan(truth + noise);
        expect(high).toBeGreaterThan(truth - noise);
        if (shape !== 'outliers') expect(high - low).toBeLessThan(0.06);
      }
    }),
    { seed: 6, numRuns: 6 },
  );
});

test('one outlier in a million, which a normal curve would miss, is counted', () => {
  const samples = Float64Array.from({ length: 1e6 }, (_, at) => (at === 999_999 ? 400_000 : 10 + at / 1e5));
  const { estimate } = overrunOf(measurementOf(samples), { records: 500, deadlineMs: 300_000, fixedMs: 0 })!;
  expect(estimate).toBeCloseTo(1 - (1 - 1e-6) ** 500, 10);
});

test('the largest batch is a normal curve', () => {
  const points = [0.3, 0.71, 1.99].map((ms): Point => [ms, 1]);
  const deviation = Math.sqrt((2e9 * (0.7 ** 2 + 0.29 ** 2 + 0.99 ** 2)) / 3);
  expect(chanceAbove(points, 2e9, 2e9 + deviation).estimate).toBeCloseTo(0.15866, 4);
});

test('a histogram and a summary give bounds, and a mean gives none', () => {
  const chance = (text: string, records: number, deadlineMs: number) =>
    overrunOf(read(text).measurement!, { records, deadlineMs, fixedMs: 0 });
  const buckets = 'h_ms_bucket{le="100"} 900\nh_ms_bucket{le="1000"} 1000\nh_ms_bucket{le="+Inf"} 1000\n';
  expect(chance(buckets, 1, 500)).toMatchObject({ low: 0, high: expect.closeTo(0.1, 9) });
  expect(chance(buckets, 10, 2800)?.high).toBeCloseTo(binomialAbove(10, 0.1, 2), 5);
  expect(chance(buckets, 5000, 800_000)?.high).toBeGreaterThan(0.99);
  expect(chance(`${buckets}h_ms_sum 70000\nh_ms_count 1000`, 5000, 800_000)?.high).toBeLessThan(1e-6);
  expect(chance('s_ms{quantile="0.99"} 100', 50, 300_000)?.high).toBeCloseTo(1 - 0.99 ** 50, 9);
  expect(chance('s_ms_sum 5\ns_ms_count 2', 50, 300_000)).toBeNull();
});

test.each([
  [0, 0, 'under 1 in a million'],
  [1, 1, 'over 99.9%'],
  [0.131, 0.137, 'about 13%'],
  [0.9951, 0.9953, 'about 99.5%'],
  [0.0005, 0.0005, 'about 1 in 2,000'],
  [0, 0.000_81, 'at most 1 in 1,200'],
  [0.109, 0.201, 'between 10% and 21%'],
  [0.5, 1, 'at least 50%'],
  [0, 1, 'unknown'],
  [0.0055, 0.66, 'between 0.55% and 66%'],
])('words %d to %d as %s', (low, high, text) => {
  expect(chanceText({ low, estimate: (low + high) / 2, high })).toBe(text);
});

test('says how rare a tail the samples can show', () => {
  const measurement = measurementOf(new Float64Array(40_000).fill(5));
  expect(caveatOf(measurement, 500)).toMatch(/rarer than 1 in 40,000; .* 1.2% of batches/);
  expect(caveatOf(measurement, 10)).toMatch(/ 1 in 4,000 batches/);
});
