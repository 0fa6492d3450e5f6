import { marked, type Tokens } from 'marked';

/** A fenced block. The words after its language are its `marks`: `faulty`, or `boot=3.4.13`. */
export interface Block {
  language: string;
  marks: Record<string, string>;
  code: string;
}

export const fenced = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\`\n`;

export function blocksOf(markdown: string): Block[] {
  return marked
    .lexer(markdown)
    .filter((token): token is Tokens.Code => token.type === 'code')
    .map(({ lang = '', text }) => {
      const [language, ...words] = lang.split(/\s+/);
      const marks = Object.fromEntries(words.map((word) => [...word.split('='), ''].slice(0, 2)));
      return { language, marks, code: text };
    });
}

/** A page's marked blocks, in pairs: a run of faulty ones, and the run of mended ones after it. */
export function pairsOf(page: string): { faulty: Block[]; mended: Block[] }[] {
  const pairs = [];
  for (const block of blocksOf(page)) {
    if ('faulty' in block.marks) {
      if (pairs.at(-1)?.mended.length !== 0) pairs.push({ faulty: [], mended: [] });
      pairs.at(-1).faulty.push(block);
    } else if ('mended' in block.marks) {
      if (pairs.length === 0) throw new Error('A mended block must follow a faulty one.');
      pairs.at(-1).mended.push(block);
    }
  }
  return pairs;
}
