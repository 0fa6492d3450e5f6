// From pasted or opened text to a measurement, or to the question or the problem that stands in the way.
import { type Answers, Dialogue, type Question, Stop, type Unread } from './dialogue';
import { isExposition } from './exposition';
import { type Layout, layoutOf } from './layout';
import { isOneNumber, joinsOf, readList } from './list';
import type { Measurement } from './measurement';
import { readMetrics } from './prometheus';
import { chooseColumn, readColumn } from './table';

export interface Reading {
  /** In the order asked. Only the last can be open. */
  questions: Question[];
  measurement?: Measurement;
  problem?: string;
  unread?: Unread;
}

/** How much is looked at to tell the format. */
const HEAD = { characters: 100_000, lines: 500 };

/** In lines such as `took 1,5 s`, the comma may part two cells or be a number's. */
function settledLayout(head: string, dialogue: Dialogue): Layout | undefined {
  const layout = layoutOf(head);
  if (layout?.delimiter !== ',' || layout.width !== null || layout.isAllNumbers) return layout;
  const bySpaces = layoutOf(head, [' ']);
  const joined = bySpaces?.columns.find(({ cells }) => cells.some((cell) => (cell.decimal ?? cell.doubtful) === ','));
  const [example] = (joined && /\d+,\d+/.exec(head)) ?? [];
  return example && isOneNumber(example, dialogue) ? bySpaces : layout;
}

function measure(text: string, dialogue: Dialogue): Measurement {
  const start = text.slice(0, HEAD.characters);
  if (start.includes('\0')) throw new Stop('It is not text. Save a workbook as CSV, and unpack an archive.');
  if (isExposition(start)) return readMetrics(text, dialogue);
  if (/^[\s[]*\{\s*"/.test(start)) throw new Stop('JSON objects are not read. Give the durations as a list, or CSV.');
  const layout = settledLayout(start.split('\n', HEAD.lines).join('\n'), dialogue);
  if (layout && !layout.isAllNumbers) {
    const column = chooseColumn(layout, dialogue);
    if (column) return readColumn(text, layout, column, dialogue);
  }
  // Rows of bare numbers, such as 12,5, may be neither a table nor several numbers.
  const isPlain = !layout || layout.delimiter === ',' || layout.delimiter === ' ';
  const joins = isPlain ? joinsOf(text, !!layout, dialogue) : { comma: true, space: true };
  const isJoined = isPlain && (layout?.delimiter === ',' ? joins.comma : joins.space);
  const column = layout && !isJoined ? chooseColumn(layout, dialogue) : undefined;
  return layout && column ? readColumn(text, layout, column, dialogue) : readList(text, joins, dialogue);
}

export function read(text: string, answers: Answers = {}): Reading {
  const dialogue = new Dialogue(answers);
  const { questions } = dialogue;
  try {
    const measurement = measure(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'), dialogue);
    return { questions, measurement, unread: dialogue.unread };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return error.message ? { questions, problem: error.message, unread: dialogue.unread } : { questions };
  }
}
