// The durations in one column of a table.
import { cellOf } from './cell';
import { type Dialogue, type Question, shortened } from './dialogue';
import { type Column, eachRow, type Layout } from './layout';
import type { Measurement } from './measurement';
import { isComment, isCountName, isLatencyName, isOtherName, isTimeName, isTotal } from './names';
import { Samples } from './samples';
import { unitIn } from './units';

/** Since 2001, in seconds or anything finer. */
const isEpoch = (amount: number): boolean => amount >= 1e12 || (amount >= 1e9 && amount < 4e9);

/** It looks like a timestamp, an id or a count. */
function isSuspect({ name, cells }: Column): boolean {
  if (isOtherName(name) || (cells.length === 0 && !isLatencyName(name))) return true;
  if (isLatencyName(name)) return false;
  const isRising = cells.length > 2 && cells.every(({ amount }, at) => amount >= (cells[at - 1]?.amount ?? 0));
  return isRising || cells.every(({ amount }) => isEpoch(amount));
}

const isLikely = (column: Column): boolean =>
  !isSuspect(column) && (isTimeName(column.name) || column.cells.some(({ unit }) => unit));

/** Undefined where the user says that all the columns are one list. */
export function chooseColumn({ columns, isAllNumbers }: Layout, dialogue: Dialogue): Column | undefined {
  const rank = (column: Column): number => (isLikely(column) ? 0 : isSuspect(column) ? 2 : 1);
  const ranked = columns
    .filter(({ cells, name }) => cells.length > 0 || isLatencyName(name) || unitIn(name))
    .sort((a, b) => rank(a) - rank(b));
  const options = ranked.map(({ index, name, example }): Question['options'][number] => [
    String(index),
    `${shortened(name) || `column ${index + 1}`}${example && `: ${example}, …`}`,
  ]);
  if (isAllNumbers) options.unshift(['all', 'all of them, as one list']);
  // A sorted column of durations is suspect too, and must not lose to a column of something else.
  const mayBeSorted = ({ name, cells }: Column): boolean =>
    (unitIn(name) !== undefined || (isTimeName(name) && !isOtherName(name))) &&
    cells.some(({ amount }) => !isEpoch(amount));
  const rivals = ranked.filter((column) => isLikely(column) || mayBeSorted(column));
  const [only, other] = rivals.length > 0 ? rivals : ranked;
  const obvious = only && !other && !isAllNumbers && !isSuspect(only) ? String(only.index) : undefined;
  const answer = dialogue.ask('column', 'Which column holds the durations?', options, obvious);
  return ranked.find(({ index }) => String(index) === answer);
}

/** The column that says how many records took each time, if the user says that one does. */
function countsIn({ columns }: Layout, durations: number, dialogue: Dialogue): number | undefined {
  const counts = columns.find(({ index, name }) => index !== durations && isCountName(name));
  const options: Question['options'] = [
    ['weigh', 'how many records took that time'],
    ['ignore', 'something else'],
  ];
  return counts && dialogue.ask('counts', `What is ${counts.name}?`, options) === 'weigh' ? counts.index : undefined;
}

export function readColumn(text: string, layout: Layout, { index, name }: Column, dialogue: Dialogue): Measurement {
  const { delimiter, start, width, unitColumn } = layout;
  const counts = countsIn(layout, index, dialogue);
  const samples = new Samples();
  let [rows, line] = [0, 1];
  eachRow(text, delimiter, (row, lines, isBroken) => {
    const [first = '', own = ''] = [row[0], row[index]];
    if (rows++ >= start && !isComment(first)) {
      const written = unitColumn === undefined ? own : `${own.trim()} ${row[unitColumn]?.trim() ?? ''}`;
      // With a cell too many, as from 1,234 without its quotes, the others may be out of place.
      const isShifted = width !== null && row.length > width && row.slice(width).some((cell) => cell.trim());
      const cell = isBroken || isShifted || isTotal(first) ? undefined : cellOf(written);
      const times = counts === undefined ? '1' : (row[counts]?.trim() ?? '');
      if (cell && /^\d+$/.test(times)) for (let left = Number(times); left > 0; left--) samples.add(cell, written);
      else if (row.some((each) => /[^\s:=-]/.test(each))) dialogue.skip(line, row.join(delimiter), lines);
    }
    line += lines;
  });
  return samples.measure(dialogue, unitIn(name));
}
