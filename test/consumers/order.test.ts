import { expect, test } from 'vitest';
import { byExplanation, worstFirst } from '../../client/src/consumers/order';

const finding = (text: string) => ({ rule: text.split(':')[0], severity: text.split(':')[1] });
const consumer = (groupId: string | null, ...findings: string[]) => ({
  groupId,
  name: 'on',
  findings: findings.map(finding),
});

test('consumers and their findings come gravest first, then by group', () => {
  const ordered = worstFirst([
    consumer(null),
    consumer('b'),
    consumer('a'),
    consumer('c', 'x:warning'),
    consumer('d', 'x:information', 'y:error'),
  ]);
  expect(ordered.map(({ groupId }) => groupId)).toEqual(['d', 'c', 'a', 'b', null]);
  expect(ordered[0].findings.map(({ rule }) => rule)).toEqual(['y', 'x']);
});

test('the poll budget explains an eviction best, however grave the other findings', () => {
  const expected = [
    'poll-budget:error',
    'poll-budget:information',
    'blocking-call:warning',
    'missing-idempotency:error',
  ].map(finding);
  expect(expected.toReversed().sort(byExplanation)).toEqual(expected);
});
