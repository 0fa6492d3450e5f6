import { expect, it } from 'vitest';
import { finderOf } from '../../server/src/text/word';

it('finds a word wherever indexOf does', () => {
  let seed = 7;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const textOf = (length: number) => Array.from({ length }, () => 'eeK中'[below(4)]).join('');
  for (let round = 0; round < 3000; round++) {
    const [text, start, from] = [textOf(40), below(35), below(20)];
    const word = below(2) ? text.slice(start, start + 1 + below(12)) : textOf(1 + below(9));
    expect(finderOf(word)(text, from)).toBe(text.indexOf(word, from));
  }
});
