import { perNode } from '../../text/once';
import type { Site, Source } from '../../text/source';

/** Brackets, commas and strings of Java and JavaScript. A string that is not closed ends with its line. */

const COMMENT_OR_STRING =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|("""|`)(?:[^\\]|\\[^])*?(?:\1|$)|(["'])(?:(?!\2)[^\\\r\n]|\\.)*\2?/g;

/** No setting's call or object is longer, so a keystroke's work is bounded. */
const REACH = 20_000;

interface Outline {
  /** The text with each comment made spaces, and each string made quotes. */
  code: string;
  /** Without their quotes. */
  strings: Site[];
  comments: Site[];
}

export const outlineOf = perNode((source: Source): Outline => {
  const [strings, comments]: [Site[], Site[]] = [[], []];
  const code = source.text.replace(COMMENT_OR_STRING, (text, long?: string, short?: string, start: number = 0) => {
    const [quote, end] = [long ?? short, start + text.length];
    if (quote === undefined) comments.push({ source, start, end });
    else {
      const isClosed = text.length > quote.length && text.endsWith(quote);
      strings.push({ source, start: start + quote.length, end: end - (isClosed ? quote.length : 0) });
    }
    return (quote === undefined ? ' ' : '"').repeat(text.length);
  });
  return { code, strings, comments };
});

export interface Enclosure {
  /** The offset of the opening bracket. */
  open: number;
  /** The code that leads up to the bracket, within its statement. */
  lead: string;
  /** Where each item begins, up to the one asked about. */
  items: number[];
}

export function enclosureAt(source: Source, offset: number): Enclosure | undefined {
  const { code } = outlineOf(source);
  const items: number[] = [];
  for (let at = offset - 1, depth = 0; at >= 0 && at > offset - REACH; at--) {
    const character = code.charAt(at);
    if (')]}'.includes(character)) depth++;
    else if (character === ',' && depth === 0) items.unshift(at + 1);
    else if ('([{'.includes(character) && depth-- === 0) {
      const lead =
        code
          .slice(Math.max(0, at - 200), at)
          .split(/[;{}]/)
          .at(-1) ?? '';
      return { open: at, lead: lead.trimEnd(), items: [at + 1, ...items] };
    }
  }
  return undefined;
}

/** The argument or value that begins at `offset`, without the space around it. */
export function itemAt(source: Source, offset: number): Site {
  const { code } = outlineOf(source);
  let end = offset;
  for (let depth = 0; end < Math.min(code.length, offset + REACH); end++) {
    const character = code.charAt(end);
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) ? depth-- === 0 : depth === 0 && ',;'.includes(character)) break;
  }
  const item = code.slice(offset, end);
  const start = end - item.trimStart().length;
  return { source, start, end: start + item.trim().length };
}

/** A literal's value, or that of a product of whole numbers. */
export function literalIn(text: string): string | undefined {
  const plain = /^(["'`])([^"'`$\\]*)\1$|^(true|false)$/.exec(text);
  if (plain) return plain[2] ?? plain[3];
  const factors = text.split('*').map((factor) => /^\s*(0|[1-9][\d_]*)L?\s*$/i.exec(factor)?.[1]?.replaceAll('_', ''));
  return factors.includes(undefined) ? undefined : String(factors.reduce((all, each) => all * Number(each), 1));
}
