/**
 * While a bracket or a quote is open, a parser misreads the rest of the file. The indentation still shows what the
 * author means, so the missing closers are put in before a second parse.
 */

/** Text to put in at an offset of the original; or, without any, a closer there that closes nothing. */
export interface Repair {
  at: number;
  insert?: string;
}

interface Token {
  text: string;
  start: number;
  end: number;
  /** The indentation of its line. */
  indent: number;
  startsLine: boolean;
  /** The quote that a string lacks. */
  lacks?: string;
}

interface Open {
  closer: string;
  lineIndent: number;
  /** The indentation of the line where the statement around it begins. */
  statementIndent: number;
}

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const IS_CLOSER = /^[)\]}]$/;

/** These may stand as far left as the line that opened their block. */
const OUTDENTED = /^(case|default|\{)$/;

const TOKEN = /\/\/.*|\/\*|"""|[\w$]+|\S/g;

/** What follows each opening quote, up to and with its closing quote. */
export const QUOTED = new Map([
  ['"', /[^"\\\r\n]*(?:\\[^][^"\\\r\n]*)*"/y],
  ["'", /[^'\\\r\n]*(?:\\[^][^'\\\r\n]*)*'/y],
  ['`', /[^`\\]*(?:\\[^][^`\\]*)*`/y],
  ['"""', /[^]*?(?<!\\)"""/y],
  ['/*', /[^]*?\*\//y],
]);
const REGEX_BODY = /(?:[^/\\\r\n]|\\.){1,200}\//y;
const BEFORE_REGEX = /^([(,=:!&|?]|return)$/;
const REST_OF_LINE = /.*/y;

export function endOfMatch(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function scan(text: string): Token[] {
  const tokens: Token[] = [];
  /** Quotes that may span lines and are known not to close again. */
  const unclosed = new Set<string>();
  let end = 0;
  let indent = 0;
  for (TOKEN.lastIndex = 0; ; TOKEN.lastIndex = end) {
    const match = TOKEN.exec(text);
    if (!match) return tokens;
    const [word] = match;
    const gap = text.slice(end, match.index);
    const lineBreak = Math.max(gap.lastIndexOf('\n'), gap.lastIndexOf('\r'));
    if (lineBreak >= 0) indent = gap.slice(lineBreak + 1).replaceAll('\t', '    ').length;
    end = match.index + word.length;
    let lacks: string | undefined;
    const quoted = QUOTED.get(word);
    if (quoted) {
      const closed = unclosed.has(word) ? undefined : endOfMatch(quoted, text, end);
      if (closed === undefined) lacks = word === '/*' ? '*/' : word;
      if (lacks && word !== '"' && word !== "'") unclosed.add(word);
      end = closed ?? endOfMatch(REST_OF_LINE, text, end) ?? end;
    } else if (word === '/' && BEFORE_REGEX.test(tokens.at(-1)?.text ?? '')) {
      end = endOfMatch(REGEX_BODY, text, end) ?? end;
    }
    const isComment = word === '/*' || word.startsWith('//');
    const startsLine = lineBreak >= 0 && !isComment;
    if (lacks || !isComment) tokens.push({ text: word, start: match.index, end, indent, startsLine, lacks });
  }
}

/** For each closer, how many the text lacks; negative where it has too many. */
function shortages(tokens: Token[]): Record<string, number> {
  const short: Record<string, number> = {};
  for (const { text } of tokens) {
    const closer = CLOSERS.get(text);
    if (closer) short[closer] = (short[closer] ?? 0) + 1;
    else if (IS_CLOSER.test(text)) short[text] = (short[text] ?? 0) - 1;
  }
  return short;
}

/** In the order of the text. Brackets of a kind that balances are left alone, however they are indented. */
export function findRepairs(text: string): Repair[] {
  const tokens = scan(text);
  const short = shortages(tokens);
  const repairs: Repair[] = [];
  const stack: Open[] = [];
  let previousEnd = 0;
  let statementIndent = Infinity;

  function closeWhile(isOver: (open: Open) => boolean): void {
    for (let open = stack.at(-1); open && (short[open.closer] ?? 0) > 0 && isOver(open); open = stack.at(-1)) {
      repairs.push({ at: previousEnd, insert: open.closer });
      short[open.closer] = (short[open.closer] ?? 0) - 1;
      stack.pop();
      statementIndent = open.statementIndent;
    }
  }

  for (const token of tokens) {
    const { text: word, indent } = token;
    const closes = IS_CLOSER.test(word);
    closeWhile((open) => (closes && word !== open.closer) || (token.startsLine && leaves(token, open)));
    statementIndent = Math.min(statementIndent, indent);
    const closer = CLOSERS.get(word);
    if (closer) stack.push({ closer, lineIndent: indent, statementIndent });
    else if (closes && (short[word] ?? 0) < 0 && isStray(token, stack.at(-1))) {
      repairs.push({ at: token.start });
      short[word] = (short[word] ?? 0) + 1;
    } else if (closes) statementIndent = stack.pop()?.statementIndent ?? indent;
    if (closer || word === ';') statementIndent = Infinity;
    if (token.lacks) repairs.push({ at: token.end, insert: token.lacks });
    previousEnd = token.end;
  }
  closeWhile(() => true);
  return repairs;
}

function leaves({ text, indent }: Token, open: Open): boolean {
  return (
    indent < open.statementIndent || (indent === open.statementIndent && text !== open.closer && !OUTDENTED.test(text))
  );
}

function isStray({ text, indent, startsLine }: Token, open: Open | undefined): boolean {
  return text !== open?.closer || (startsLine && indent > open.statementIndent && indent !== open.lineIndent);
}

/** Where the first line ends in an operator that the next line, by its indentation, does not continue. */
export function findDangling(text: string): number | undefined {
  return scan(text).find((token, at, tokens) => {
    const next = tokens[at + 1];
    if (!next?.startsLine || next.indent > token.indent) return false;
    return /^[.=]$/.test(token.text) || (next.text === '}' && /^([*/%&|?<]|new)$/.test(token.text));
  })?.start;
}

export function applyRepairs(text: string, repairs: Repair[]): string {
  let copied = 0;
  const pieces = repairs.map(({ at, insert }) => {
    const piece = text.slice(copied, at) + (insert ?? ' ');
    copied = insert ? at : at + 1;
    return piece;
  });
  return pieces.join('') + text.slice(copied);
}

/** For each offset of the repaired text, the offset of the original. */
export function originalOffsets(text: string, repairs: Repair[]): number[] {
  const offsets: number[] = [];
  let next = 0;
  for (const { at, insert = '' } of [...repairs, { at: text.length + 1 }]) {
    while (next < at) offsets.push(next++);
    for (let count = insert.length; count > 0; count--) offsets.push(at);
  }
  return offsets;
}
