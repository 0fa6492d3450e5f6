import { finderOf } from '../text/word';

const KEYWORDS = ['extends', 'implements'].map((word) => ({ length: word.length, findIn: finderOf(word) }));
const HEAD = /[^{;()]{1,400}\{/y;

/** The names after `extends` and `implements`, as Java and TypeScript both write them, and a few words besides. */
export function supertypesIn(text: string): string[] {
  const names: string[] = [];
  for (const keyword of KEYWORDS) {
    // Searching for a plain word is several times quicker than for a pattern.
    for (let at = keyword.findIn(text); at >= 0; at = keyword.findIn(text, at + 1)) {
      HEAD.lastIndex = at + keyword.length;
      names.push(
        ...(HEAD.exec(text)?.[0]
          .replace(/<[^<>]*>/g, '')
          .match(/[A-Z]\w*/g) ?? []),
      );
    }
  }
  return names;
}
