import { type Site, textOf } from '../text/source';
import { SOURCE_EXTENSIONS } from '../workspace/stacks';
import { printable } from './terminal';
import { width } from './width';

export interface FrameLine {
  /** From 1. */
  number: number;
  code: string;
  /** Spaces, then carets under the range. */
  underline: string;
}

const maxLines = 3;
/** In characters. A longer line is cut to the part around the range. */
const maxLength = 160;
const leadIn = 40;

const SECRET =
  /pas+(wo?r?d|phrase)|[\W_]pass\b|pwd|secret|token|credential|jaas|user\.info|(api|access|private)[._-]?key|\w:[^\s:/@]{1,200}@/i;
const WITHHELD = '(not shown: it may hold a secret)';

/** Reports end up in CI logs, and one variable, such as JAVA_OPTS, may hold a password beside the setting at fault. */
const mayHoldSecret = (line: Site): boolean =>
  !SOURCE_EXTENSIONS.some((ending) => line.source.path.endsWith(ending)) && SECRET.test(textOf(line));

/** The first lines of a range, ready for a terminal. */
export function frameLines({ source, start, end }: Site): FrameLine[] {
  const first = source.position(start).line;
  const last = Math.min(source.position(Math.max(start, end - 1)).line, first + maxLines - 1);
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const line = source.lineAt(source.offset({ line: first + index, character: 0 }));
    if (mayHoldSecret(line)) return { number: first + index + 1, code: WITHHELD, underline: '' };
    const from = index === 0 ? Math.min(start, line.end) : line.start + source.indentAt(line.start).length;
    const { before, marked, after } = excerpt(line, from, Math.max(from, Math.min(end, line.end)));
    const carets = '^'.repeat(Math.max(width(marked), index === 0 ? 1 : 0));
    return {
      number: first + index + 1,
      code: (before + marked + after).trimEnd(),
      underline: carets && ' '.repeat(width(before)) + carets,
    };
  });
}

function excerpt(
  { source: { text }, start, end }: Site,
  from: number,
  to: number,
): Record<'before' | 'marked' | 'after', string> {
  const whole = (offset: number): number => (/[\uDC00-\uDFFF]/.test(text.charAt(offset)) ? offset - 1 : offset);
  const left = end - start > maxLength ? whole(Math.max(start, from - leadIn)) : start;
  const right = whole(Math.min(end, left + maxLength));
  return {
    before: (left > start ? '...' : '') + printable(text.slice(left, from)),
    marked: printable(text.slice(from, Math.min(to, right))),
    after: printable(text.slice(to, right)) + (right < end ? '...' : ''),
  };
}
