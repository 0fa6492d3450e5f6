import { expect, test } from 'vitest';
import { checkout, pollwise } from './harness';

const budget = (args: string) => pollwise(checkout, 'budget', ...args.split(' '));

test.each([
  [
    '--p99 1.85s',
    1,
    { batchMs: 925_000, allowanceMs: 600, verdict: 'violated', maxRecords: 81, minIntervalMs: 1_850_000 },
  ],
  ['--p99 1.1s --records 100 --interval 220s', 0, { verdict: 'ok', maxRecords: 100, minIntervalMs: 220_000 }],
  ['--p99 1.1s --records 100 --interval 219999', 0, { verdict: 'tight', maxRecords: 99 }],
  ['--p99 1.1s --records 100 --interval 110s --safety-factor 1', 0, { verdict: 'ok', headroomMs: 0 }],
  ['--p99 6min --records 1', 1, { verdict: 'violated', maxRecords: 0 }],
])('%s', (args, status, report) => {
  const result = budget(`${args} --format json`);
  expect([result.status, JSON.parse(result.stdout)]).toMatchObject([status, report]);
});

test('the text gives the verdict first, and the ways out where one is needed', () => {
  const { stdout } = budget('--p99 1.85s');
  expect(stdout).toMatch(/^Evicted: 500 records × 1\.85 s = 925 s, against 300 s\./);
  expect(stdout).toContain('A smaller batch (advised): max.poll.records = 81');
  expect(budget('--p99 10ms').stdout).not.toContain('ways out');
});

test.each([
  ['--records 5', '--p99'],
  ['--p99=', '--p99'],
  ['--p99 fast', '--p99'],
  ['--p99 400', '--p99'],
  ['--p99 -1s', '--p99'],
  ['--p99 1s --records 1.5', '--records'],
  ['--p99 1s --interval 0', '--interval'],
  ['--p99 1s --safety-factor 0.5', '--safety-factor'],
  ['--p99 1s --format xml', '--format'],
])('%s is refused, naming %s', (args, option) => {
  expect(budget(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(option) });
});
