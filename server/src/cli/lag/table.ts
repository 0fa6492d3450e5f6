import { printable } from '../terminal';
import { width } from '../width';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  right?: true;
  tint?: (row: Row) => (text: string) => string;
}

/** A longer cell pushes the rest of its own row along, and no other. */
const MAX_WIDTH = 80;

/** The titles, then a line for each row. A column with nothing in it is left out. */
export function tableLines<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  const laidOut = columns.flatMap(({ title, cell, right, tint }) => {
    const texts = rows.map((row) => printable(cell(row)));
    if (texts.every((text) => text === '')) return [];
    const widest = texts
      .map(width)
      .reduce((most, cells) => (cells > most && cells <= MAX_WIDTH ? cells : most), title.length);
    const padded = (text: string, shown = text): string => {
      const padding = ' '.repeat(Math.max(0, widest - width(text)));
      return right ? padding + shown : shown + padding;
    };
    return [[padded(title), ...texts.map((text, index) => padded(text, text && tint?.(rows[index] as Row)(text)))]];
  });
  return (laidOut[0] ?? []).map((_, line) =>
    laidOut
      .map((cells) => cells[line])
      .join('  ')
      .trimEnd(),
  );
}
