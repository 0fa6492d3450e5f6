import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLatency, parseSpringDuration } from '../../server/src/text/duration';
import { SEEDED } from '../config/support';

test.each(
  Object.entries({
    500: 500,
    '5S': 5000,
    '5m ': 300_000,
    '1d': 86_400_000,
    '1500us': 1.5,
    '-1': -1,
    PT1M30S: 90_000,
    'pt1.1s': 1100,
    P1DT1H: 90_000_000,
    '-PT1S': -1000,
  }),
)('Spring reads %j', (text, ms) => expect(parseSpringDuration(text)).toBe(ms));

test.each(['', '1.5s', '1m30s', '5 s', '5min', 'P', 'PT', 'P1DT', 'P1M'])('Spring refuses %j', (text) => {
  expect(parseSpringDuration(text)).toBeUndefined();
});

test('a bare number takes the given unit', () => expect(parseSpringDuration('5', 's')).toBe(5000));

test.each(
  Object.entries({
    '1.85s': 1850,
    '1850ms': 1850,
    '2m': 120_000,
    '1.5 s': 1500,
    '2min': 120_000,
    '1h': 3_600_000,
    '250us': 0.25,
    '.5S': 500,
  }),
)('reads the latency %j', (text, ms) => expect(parseLatency(text)).toBe(ms));

test.each(['', '5', '0s', '-1s', '1,5s', '1e3s', 's', '5 parsecs'])('refuses the latency %j', (text) => {
  expect(parseLatency(text)).toBeUndefined();
});

test('decimal seconds are exact', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1 }), (ms) => {
      expect(parseLatency(`${(ms / 1000).toFixed(3)}s`)).toBe(ms);
    }),
    SEEDED,
  );
});
