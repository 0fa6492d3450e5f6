import fc from 'fast-check';
import { marked, type Token } from 'marked';
import { expect, test } from 'vitest';
import { groupTooltip, inMarkdown } from '../../client/src/lag/tooltips';
import { clusterText, groupText, partitionRanges, spoken } from '../../client/src/lag/wording';
import type { GroupSummary } from '../../server/src/lag/view';

const group = (changes: Partial<GroupSummary>): GroupSummary => ({
  groupId: 'billing',
  kind: 'classic',
  state: 'Stable',
  members: 1,
  status: 'healthy',
  reason: 'It keeps up.',
  lag: 0,
  trend: null,
  notes: [],
  consumeRate: null,
  produceRate: null,
  catchUpMs: null,
  ...changes,
});
const denied = { step: 'acl', message: 'It may not be described.', remedy: 'Grant Describe.' } as const;

test.each<[Partial<GroupSummary>, string]>([
  [{ lag: 12345, trend: 'rising', status: 'falling behind' }, '12,345 ↑ · falling behind'],
  [{ lag: 9, trend: 'falling', status: 'catching up', catchUpMs: 180_000 }, '9 ↓ · catching up · 3 min to catch up'],
  [{ lag: null, status: 'unknown' }, 'lag unknown'],
  [{ lag: null, status: 'unknown', kind: 'share' }, 'share group'],
  [{ lag: null, status: 'unknown', kind: 'connect' }, 'Connect workers'],
  [{ lag: 4, kind: 'streams' }, '4 · healthy · Streams group'],
  [{ lag: null, status: 'unknown', fault: denied }, 'Not authorised'],
  [{ lag: 70, staleSince: Date.now() - 600_000, catchUpMs: 5000 }, '70 · stale 10 min · was healthy'],
])('a row words %j', (changes, text) => {
  expect(groupText(group(changes))).toBe(text);
});

test("a cluster's row sums only the lag that is known", () => {
  const unknown = group({ lag: null, status: 'unknown' });
  const rising = group({ lag: 12_000, trend: 'rising', status: 'falling behind', produceRate: 9, consumeRate: 1 });
  const falling = group({ lag: 400, trend: 'falling', produceRate: 0, consumeRate: 50 });
  expect(clusterText([unknown])).toBe('1 group');
  expect(clusterText([unknown, rising])).toBe('12K ↑ · 1 of 2 groups in trouble');
  expect(clusterText([rising, falling])).toBe('12K ↓ · 1 of 2 groups in trouble');
});

test('a screen reader gets words for the arrows', () => {
  expect(spoken('billing · 70 ↑ · stalled')).toBe('billing, 70 rising, stalled');
});

test("a group's tooltip gives a fault once, with its remedy", () => {
  const text = groupTooltip(group({ lag: null, status: 'unknown', reason: denied.message, fault: denied }));
  expect(text.match(/described|Grant|Lag: \*\*unknown/g)).toEqual(['Lag: **unknown', 'described', 'Grant']);
});

test('ranges hold exactly the partitions given', () => {
  expect(partitionRanges([10, 0, 2, 1, 7, 9])).toBe('0–2, 7, 9–10');
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(40), { minLength: 1 }), (partitions) => {
      const listed = partitionRanges(partitions)
        .split(', ')
        .map((range) => range.split('–').map(Number))
        .flatMap(([first, last = first]) => Array.from({ length: last - first + 1 }, (_, index) => first + index));
      expect(listed).toEqual(partitions.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test('no name is read as Markdown', () => {
  const parts = [...'*_`#|\\\n -计', '[a](command:x)', '<b>', 'https://a.test', 'www.a.test', 'a@b.test', '1.', '&lt;'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts)), (chosen) => {
      const kinds = new Set<Token['type']>();
      void marked.walkTokens(marked.lexer(inMarkdown(chosen.join(''))), ({ type }) => void kinds.add(type));
      expect([...kinds].filter((kind) => !['paragraph', 'text', 'escape'].includes(kind))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
