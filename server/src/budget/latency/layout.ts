// Finds a table in a text's first lines: its delimiter, its header, and the columns that hold numbers.
import Papa from 'papaparse';
import { type Cell, cellOf, spaced } from './cell';
import { isComment, isTimeName, mentionsDuration } from './names';
import { UNITS, wordsOf } from './units';

export interface Column {
  index: number;
  /** Empty without a header. */
  name: string;
  /** Its first few numbers. */
  cells: Cell[];
  example: string;
}

export interface Layout {
  delimiter: string;
  /** How many rows come before the data. */
  start: number;
  /** The header's cells; null without one. */
  width: number | null;
  columns: Column[];
  /** Where each row names its unit in a cell of its own. */
  unitColumn: number | undefined;
  /** It has no header and only numbers, so it may be a list. */
  isAllNumbers: boolean;
}

const DELIMITERS = ['\t', ';', '|', ',', ' '];
const MOST_TITLE_ROWS = 30;

/** `lines` is how many lines a row takes, and `isBroken` that its quotes do not pair up. */
export function eachRow(
  text: string,
  delimiter: string,
  visit: (row: string[], lines: number, isBroken: boolean) => void,
): void {
  if (delimiter === ' ') {
    for (const line of text.split('\n')) visit(spaced(line), 1, false);
    return;
  }
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors }) {
      let lines = 1;
      for (const cell of data) if (cell.includes('\n')) lines += cell.trimEnd().split('\n').length - 1;
      visit(data, lines, errors.length > 0);
    },
  });
}

const isFilled = (cell: string | undefined): boolean => !!cell?.trim();
const widthOf = (row: string[]): number => row.findLastIndex(isFilled) + 1;
const isUnit = (cell = ''): boolean => !/\d/.test(cell) && UNITS.has(wordsOf(cell).join(' '));

function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** Undefined where the delimiter parts no numbers from anything. */
function layoutBy(head: string, delimiter: string): Layout | 'list' | undefined {
  const rows: string[][] = [];
  eachRow(head, delimiter, (row) => rows.push(row));
  const hasNumber = rows.map((row) => !isComment(row[0] ?? '') && row.some((cell) => cellOf(cell)));
  const numbered = rows.filter((_, at) => hasNumber[at]);
  const isWide = (row: string[]): boolean => row.filter(isFilled).length > 1;
  // Under a header, a row with an id and an empty duration is still a table's row.
  const isHeaded = rows.slice(0, hasNumber.indexOf(true)).some(isWide);
  const wide = numbered.filter((row) => (isHeaded ? row.length > 1 : isWide(row)));
  if (wide.length <= numbered.length / 2) return undefined;
  const width = commonest(wide.map(widthOf));
  const isNumeric = (index: number): boolean => {
    const filled = numbered.filter((row) => isFilled(row[index]));
    return filled.length > 0 && filled.filter((row) => cellOf(row[index] ?? '')).length >= filled.length / 2;
  };
  const numeric = Array.from({ length: width }, (_, index) => index).filter(isNumeric);

  // A header names the columns of numbers, though a data frame leaves its index unnamed.
  const headers = rows.slice(0, MOST_TITLE_ROWS).flatMap((row, at) => {
    const fits = delimiter === ' ' ? row.length === width : row.length >= width;
    const names = numeric.filter((index) => index > 0 || numeric.length === 1).map((index) => row[index] ?? '');
    const isNamed = names.filter((name) => /\p{L}/u.test(name)).length > names.length / 2;
    return fits && isNamed && !row.some((cell) => cellOf(cell)) ? [{ row, at, isTimed: names.some(isTimeName) }] : [];
  });
  const firstData = rows.findIndex((row, at) => hasNumber[at] && widthOf(row) > width / 2);
  const above = headers.filter(({ at, row }) => at < firstData && (at === headers[0]?.at || !row.some(isUnit)));
  // A title row may hold a number, but a spoilt row among the data is no header.
  const later = headers.find(({ isTimed, row, at }) => {
    const before = hasNumber.slice(0, at).filter(Boolean).length;
    return isTimed && before <= numbered.length / 2 && !row.some(mentionsDuration);
  });
  const header = above.findLast(({ isTimed }) => isTimed) ?? later ?? above.at(-1);
  const below = header ? (rows[header.at + 1] ?? []) : [];
  const units = below.some((cell) => /\d/.test(cell)) ? [] : below;
  const start = header ? header.at + (units.some(isUnit) ? 2 : 1) : firstData;
  const data = rows.filter((_, at) => at >= start && hasNumber[at]);

  const nameOf = (index: number): string =>
    `${header?.row[index]?.trim() ?? ''} ${isUnit(units[index]) ? (units[index] ?? '') : ''}`.trim();
  // A column that is named as a time is offered even where its first cells are empty or wrong.
  const timed = header?.row.flatMap((name, index) => (isTimeName(name) ? index : [])) ?? [];
  const columns = [...new Set([...numeric, ...timed])].map((index) => ({
    index,
    name: nameOf(index),
    cells: data.flatMap((row) => cellOf(row[index] ?? '') ?? []),
    example: data.find((row) => cellOf(row[index] ?? ''))?.[index]?.trim() ?? '',
  }));
  const all = data.flat().filter(isFilled);
  const cells = all.flatMap((cell) => cellOf(cell) ?? []);
  const isAllNumbers = !header && numeric.length === width;
  const isRagged = data.filter((row) => widthOf(row) === width).length <= data.length / 2;
  const isList = !header && cells.length > all.length / 2 && (data.length === 1 || (isAllNumbers && isRagged));
  if (isList || (isAllNumbers && cells.every(({ unit }) => unit))) return 'list';
  if (columns.every((column) => column.cells.length === 0)) return undefined;
  const unitColumn = data[0]?.findIndex((_, index) => data.every((row) => isUnit(row[index]))) ?? -1;
  return {
    delimiter,
    start,
    width: header?.row.length ?? null,
    columns,
    unitColumn: unitColumn < 0 ? undefined : unitColumn,
    isAllNumbers,
  };
}

/** Undefined for a list. */
export function layoutOf(head: string, delimiters = DELIMITERS): Layout | undefined {
  for (const delimiter of delimiters) {
    const layout = layoutBy(head, delimiter);
    if (layout) return layout === 'list' ? undefined : layout;
  }
  return undefined;
}
