import ignore from 'ignore';
import { expect, it } from 'vitest';
import { ignoreRulesOf } from '../../server/src/workspace/ignore-file';

it('answers as the library does when it is asked about every path', () => {
  let seed = 11;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const some = (parts: string[], most: number) =>
    Array.from({ length: 1 + below(most) }, () => parts[below(parts.length)]);
  const pieces = ['ab', 'c', '.d', '*', '**/', '?', '/', '[a-c]', '\\c', '!', '#', ' ', '中'];
  const answers = new Set();
  for (let round = 0; round < 1500; round++) {
    const text = [some(pieces, 3), some(pieces, 4)].map((parts) => parts.join('')).join(below(2) ? '\n' : '\r\n');
    const [ours, theirs] = [ignoreRulesOf(text), ignore({ ignorecase: false, allowRelativePaths: true }).add(text)];
    for (let tries = 0; tries < 5; tries++) {
      const path = some(['ab', 'c', 'abc', 'c.d', '.d', '中'], 3).join('/') + (below(2) ? '/' : '');
      const { ignored, unignored } = theirs.test(path);
      expect(ours(path), JSON.stringify([text, path])).toBe(ignored || (unignored ? false : undefined));
      answers.add(ours(path));
    }
  }
  expect(answers.size).toBe(3);
});
