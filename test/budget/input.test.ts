import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatExactMs } from '../../server/src/budget/format';
import { count, deadline, duration, durationOrZero, safetyFactor } from '../../server/src/budget/input';

const seeded = { seed: 5, numRuns: 500 };

test.for([
  ['1.85s', 1850],
  [' 1.1 S ', 1100],
  ['400ms', 400],
  ['.5 s', 500],
  ['1,850 ms', 1850],
  ['5 min', 300_000],
  ['250 µs', 0.25],
  ['１２０ｓ', 120_000],
  ['1\u00a0850 ms', 1850],
])('%s is a time', ([text, value]) => {
  expect(duration(text)).toEqual({ value });
});

test.for([
  ['', /^Enter a time/],
  ['0', /more than zero/],
  ['0.0 ms', /more than zero/],
  ['-5s', /more than zero/],
  ['fast', /not a time/],
  ['NaN', /not a time/],
  ['1e400s', /not a time/],
  ['1,85 s', /not a time/],
  ['1,850 s', /not a time/],
  ['1,850 min', /not a time/],
  ['1.85', /^Add a unit: 1.85 ms or 1.85 s\.$/],
  ['999999 h', /under 24 days/],
  ['1 ns', /at least/],
])('"%s" is refused with its cause', ([text, problem]) => {
  expect(duration(text)).toEqual({ problem: expect.stringMatching(problem) });
});

test('a deadline may be pasted from its setting, but a small bare number is asked about', () => {
  expect(['300000', '300_000', '300,000', '300s'].map((text) => deadline(text).value)).toEqual(Array(4).fill(300_000));
  expect(deadline('300').problem).toMatch(/^Add a unit/);
  expect(deadline('0.5ms').problem).toMatch(/whole number of milliseconds/);
});

test('counts are whole and positive, and a factor is at least 1', () => {
  expect(['500', '1,000', '50.0'].map((text) => count(text).value)).toEqual([500, 1000, 50]);
  expect(['', '0', '-3', '2.5', 'many', '0x10', '3000000000'].map((text) => count(text).problem)).toEqual([
    'Enter a whole number.',
    'It must be at least 1.',
    'It must be at least 1.',
    'It must be a whole number.',
    'It must be a whole number.',
    'It must be a whole number.',
    'It must be at most 2147483647.',
  ]);
  expect([safetyFactor('1.5').value, safetyFactor('0.5').problem]).toEqual([1.5, 'It must be at least 1.']);
  expect(['0', '0 ms', '2 s'].map((text) => durationOrZero(text).value)).toEqual([0, 0, 2000]);
});

test('any text gives a usable number or a sentence', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'0159.,-e sm_') }));
  fc.assert(
    fc.property(texts, fc.constantFrom(duration, deadline, count, safetyFactor), (text, parse) => {
      const { value, problem } = parse(text);
      if (problem === undefined) expect(value > 0 && value < 2 ** 31).toBe(true);
      else expect(problem).toMatch(/^[A-Z].*\.$/);
    }),
    seeded,
  );
});

test('a time that fills a field is read back exactly', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2 ** 31 - 1 }), fc.constantFrom(1, 1000), (whole, divisor) => {
      expect(duration(formatExactMs(whole / divisor))).toEqual({ value: whole / divisor });
    }),
    seeded,
  );
});
