import type { Site, Source } from '../../text/source';
import { endOfMatch, QUOTED } from '../mend';

/** What a scan of brackets tells of a file, so that the parser can pass over most of it. */
export interface Outline {
  /** The bodies of methods, with their braces, that declare no type. */
  bodies: Site[];
  comments: Site[];
}

/** Code that is longer or deeper than this may be too deep to read, which must be known with the rest of its file. */
const LONGEST_BODY = 6000;
const DEEPEST = 100;

const TOKEN = /[(){}']|"(?:"")?|\/[/*]/g;
const REST_OF_LINE = /.*/y;
const OPENS_BLOCK = /(?:\s*(?:\[\s*\]|throws\s[\w$.,\s]*[\w$]))?\s*[{/]/y;
const KEYWORD = /^(?:if|for|while|switch|catch|try|synchronized)$/;
const LOCAL_TYPE = /\b(?:class|interface|enum)\s/;

function wordBefore(text: string, offset: number): string {
  const pattern = /(?<=([\w$]*)\s*)/y;
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[1] ?? '';
}

/** None where the brackets or quotes do not pair up. It goes by Java's customs, so the parser must confirm it. */
export function outlineOf(source: Source): Outline | undefined {
  const { text } = source;
  const outline: Outline = { bodies: [], comments: [] };
  const open: number[] = [];
  /** The innermost body that it is in, until a header shows that this holds a type. */
  let body: number | undefined;
  for (let end = 0; ;) {
    TOKEN.lastIndex = end;
    const found = TOKEN.exec(text);
    if (!found) return open.length === 0 ? outline : undefined;
    const [token, start] = [found[0], found.index];
    end = TOKEN.lastIndex;
    if (token === '(' || token === '{') {
      if (open.push(start) > DEEPEST) return undefined;
    } else if (token === ')') {
      const opener = open.pop() ?? -1;
      if (text[opener] !== '(') return undefined;
      const brace = endOfMatch(OPENS_BLOCK, text, end);
      if (brace === undefined) continue;
      const name = wordBefore(text, opener);
      if (KEYWORD.test(name)) continue;
      // After a name in lower case and a comment or a division, no anonymous class can follow.
      if (!/^[a-z]/.test(name)) body = undefined;
      else if (text[brace - 1] === '{') body = brace - 1;
    } else if (token === '}') {
      const opener = open.pop() ?? -1;
      if (text[opener] !== '{') return undefined;
      if (opener !== body) continue;
      body = undefined;
      if (end - opener <= LONGEST_BODY && !LOCAL_TYPE.test(text.slice(opener, end)))
        outline.bodies.push({ source, start: opener, end });
    } else {
      const closed = endOfMatch(QUOTED.get(token) ?? REST_OF_LINE, text, end);
      if (closed === undefined) return undefined;
      end = closed;
      if (token.startsWith('/')) outline.comments.push({ source, start, end });
    }
  }
}
