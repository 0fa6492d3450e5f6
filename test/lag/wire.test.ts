import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../server/src/lag/failure';
import { lagOf } from '../../server/src/lag/judging/partition';
import { batchesIn, peekBatches } from '../../server/src/lag/kafka/batches';
import { readCommits } from '../../server/src/lag/kafka/commits';
import { describeClassicGroups, describeConsumerGroups, listGroups } from '../../server/src/lag/kafka/groups';
import { readCleanup, readMetadata } from '../../server/src/lag/kafka/metadata';
import { listOffsets } from '../../server/src/lag/kafka/offsets';
import { Reader, Writer } from '../../server/src/lag/kafka/wire';
import { formatCount, formatRate, formatSpan } from '../../server/src/lag/words';
import { logOf } from './replay';

const seeded = { seed: 4, numRuns: 300 };

test('what is written is read back', () => {
  const item = fc.record({ name: fc.string({ unit: 'grapheme', maxLength: 300 }), offset: fc.maxSafeInteger() });
  fc.assert(
    fc.property(fc.array(item, { maxLength: 200 }), fc.boolean(), (items, flexible) => {
      const writer = new Writer(flexible);
      writer.structs(items, ({ name, offset }) => writer.string(name).int64(offset));
      const reader = new Reader(writer.bytes, flexible);
      expect(reader.structs(() => ({ name: reader.string(), offset: reader.int64() }))).toEqual(items);
    }),
    seeded,
  );
});

test('any reply gives a result or a fault that says so', async () => {
  const partition = { topic: '', partition: 0, offset: 0, maxBytes: 1 };
  const requests = [
    readMetadata,
    listGroups,
    ...[readCleanup, readCommits, describeClassicGroups, describeConsumerGroups].map((read) => (to) => read(to, ['a'])),
    (to) => listOffsets(to, [partition], 'end', () => undefined),
    (to) => peekBatches(to, [partition], () => undefined),
  ];
  const bytes = fc.array(fc.oneof(fc.constantFrom(0, 0, 1, 2, 255), fc.nat(255)), { maxLength: 200, size: 'max' });
  await fc.assert(
    fc.asyncProperty(bytes, async (reply) => {
      const channel = { supports: () => true, send: async () => Buffer.from(reply) };
      for (const request of requests) await request(channel).catch((error) => expect(error).toBeInstanceOf(Failure));
      expect(batchesIn(Buffer.from(reply), []).length).toBeLessThan(4);
    }),
    seeded,
  );
});

test('lag is never negative, nor more than the log holds, and never rises with the commit', () => {
  const offsets = fc.array(fc.nat(50), { minLength: 4, maxLength: 4 }).map((all) => all.sort((a, b) => a - b));
  fc.assert(
    fc.property(offsets, fc.nat(50), ([start, quietFrom, stable, end], committed) => {
      const log = logOf(end, { start, quietFrom, stable });
      if (committed > end) return void expect(lagOf(committed, log)).toBeNull();
      expect(lagOf(committed, log)).toBeGreaterThanOrEqual(lagOf(committed + 1, log) ?? 0);
      expect(lagOf(committed, log)).toBeLessThanOrEqual(end - start);
    }),
    seeded,
  );
});

test('figures are worded no finer than they are known', () => {
  expect([0, 999, 1000, 1234567.6].map(formatCount)).toEqual(['0', '999', '1,000', '1,234,568']);
  expect([0, 0.0123, 9.96, 1500].map(formatRate)).toEqual(['0/s', '0.012/s', '10/s', '1,500/s']);
  expect([200, 119_000, 120_000, 3 * 3_600_000].map(formatSpan)).toEqual(['1 s', '119 s', '2 min', '3 h']);
});
