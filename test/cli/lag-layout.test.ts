import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redrawn } from '../../server/src/cli/lag/screen';
import { tableLines } from '../../server/src/cli/lag/table';
import { width } from '../../server/src/cli/width';

const name = fc.string({
  unit: fc.constantFrom('a', ' ', '账', '😀', 'e\u0301', '\u001b', '\n', '\t', '\u202e'),
  maxLength: 12,
});

test('columns line up whatever the names hold, and no control character is left', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(name, fc.nat()), { minLength: 1 }), (rows) => {
      const lines = tableLines(rows, [
        { title: 'GROUP', cell: ([group]) => group },
        { title: 'LAG', right: true, cell: ([, lag]) => String(lag) },
      ]);
      expect(lines).toHaveLength(rows.length + 1);
      expect(new Set(lines.map(width)).size).toBe(1);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
    { seed: 1 },
  );
});

test('one very long name widens only its own row', () => {
  const lines = tableLines(
    ['a', 'b'.repeat(5000)],
    [
      { title: 'GROUP', cell: (group) => group },
      { title: 'LAG', cell: () => '1' },
      { title: 'NOTES', cell: () => '' },
    ],
  );
  expect(lines.slice(0, 2)).toEqual(['GROUP  LAG', 'a      1']);
});

test('a redrawn screen never scrolls, and is cut only where it must be', () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1, maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(
      lengths,
      fc.integer({ min: 20, max: 100 }),
      fc.integer({ min: 2, max: 40 }),
      (lengths, columns, rows) => {
        const height = (lines: string[]) =>
          lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / columns)), 0);
        const lines = [...lengths.map((length) => 'x'.repeat(length)), ''];
        const shown = redrawn(lines.join('\n'), { columns, rows }).slice('\u001b[H\u001b[J'.length).split('\n');
        expect(height(shown)).toBeLessThanOrEqual(rows);
        if (height(lines) <= rows) expect(shown).toEqual(lines);
        else expect(shown.at(-2)).toMatch(new RegExp(`^… ${lines.length - shown.length + 1} more line`));
      },
    ),
    { seed: 1 },
  );
});
