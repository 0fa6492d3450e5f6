// Durations one a line, or parted by commas, semicolons or spaces.
import { type Cell, cellOf, spaced } from './cell';
import { type Dialogue, shortened } from './dialogue';
import type { Measurement } from './measurement';
import { isComment, isOtherName, isTimeName, mentionsDuration } from './names';
import { Samples } from './samples';
import { unitIn } from './units';

/** Whether a comma, and a space, between two digits is part of a number. */
export interface Joins {
  comma: boolean;
  space: boolean;
}

const [MOST_EXCERPTS, REACH] = [200, 200];

const fieldsOf = (line: string, hasCommas: boolean): string[] =>
  line
    .replace(/\s(#|\/\/).*/, '')
    .match(hasCommas ? /"[^"]*"|(?:[^;|\t,"[\]，；、]|(?<=\d),(?=\d))+/g : /"[^"]*"|[^;|\t,"[\]，；、]+/g)
    ?.map((field) => field.trim())
    .filter((field) => field !== '') ?? [];

/** The first places with a match, however far down: only the rare slow record may have thousands. */
function excerptsOf(text: string, pattern: RegExp): string[] {
  const excerpts: string[] = [];
  const search = new RegExp(pattern, 'g');
  for (let match = search.exec(text); match && excerpts.length < MOST_EXCERPTS; match = search.exec(text)) {
    const before = text.slice(Math.max(0, match.index - REACH), match.index);
    const [after = ''] = text.slice(match.index, match.index + REACH).split('\n', 1);
    excerpts.push(before.slice(before.lastIndexOf('\n') + 1) + after);
    search.lastIndex = match.index + after.length;
  }
  return excerpts;
}

export const isOneNumber = (example: string, dialogue: Dialogue): boolean =>
  dialogue.ask('separator', `What is ${example}?`, [
    ['one', 'one number'],
    ['several', 'separate numbers'],
  ]) === 'one';

/** 12,5 and 1 200 are each one number or two. Only the user knows, unless the rest of the text shows it. */
export function joinsOf(text: string, mayBeTable: boolean, dialogue: Dialogue): Joins {
  const settle = (pattern: RegExp, split: (field: string) => string[]): boolean => {
    const lines = excerptsOf(text, pattern).filter((line) => !isComment(line));
    const parts = lines
      .flatMap((line) => fieldsOf(line, true))
      .flatMap((field) => (/^\d/.test(field) ? split(field) : []));
    const joined = parts.filter((part) => pattern.test(part));
    const whole = joined.filter((part) => cellOf(part));
    const [example] = whole;
    if (example === undefined || whole.length < 0.9 * joined.length) return false;
    // Nobody measures one record alone.
    if (text.trim() === example && /^\d+([, ]\d+){2,}$/.test(example)) return false;
    const hasSemicolons = lines.some((line) => /\d\s*[;\t]\s*\d/.test(line));
    if (hasSemicolons || (!mayBeTable && whole.every((part) => cellOf(part)?.unit))) return true;
    return isOneNumber(example, dialogue);
  };
  return { comma: settle(/\d,\d/, spaced), space: settle(/\d \d/, (field) => [field]) };
}

/** A line's durations. One that is as much words as numbers, such as a title or a total, has none. */
function itemsOf(line: string, joins: Joins): { items: [Cell, string][]; isWhole: boolean } {
  const items: [Cell, string][] = [];
  let faults = 0;
  for (const field of fieldsOf(line, joins.comma)) {
    const text = field.replaceAll('"', '');
    const whole = joins.space || text !== field || !/\d \d/.test(text) ? cellOf(text) : undefined;
    const before = items.length;
    const parts = whole ? [text] : text === '' ? [] : spaced(text);
    for (const part of parts) {
      const cell = whole ?? cellOf(part);
      if (cell) items.push([cell, part]);
    }
    if (items.length - before < parts.length) faults++;
    // Such as "12 apples".
    if (items.length - before < 0.75 * parts.length) items.length = before;
  }
  return { items: items.length > faults ? items : [], isWhole: faults === 0 };
}

/** Whether a line above the first duration was meant as one, rather than as a title. */
const isSpoilt = (line: string, heading: string): boolean =>
  /^\W*(\d|(nan|n\/a|inf|infinity|null)\W*$)/i.test(line) ||
  mentionsDuration(line) ||
  (unitIn(heading) !== undefined && /\p{L}/u.test(line) && !isTimeName(line) && !isOtherName(line));

export function readList(text: string, joins: Joins, dialogue: Dialogue): Measurement {
  const samples = new Samples();
  let [heading, hasBegun] = ['', false];
  for (const [index, line] of text.split('\n').entries()) {
    const only = /\d[, ]\d/.test(line) ? undefined : cellOf(line);
    if (only) {
      samples.add(only, line);
      hasBegun = true;
    } else if (isComment(line)) {
      if (!hasBegun && unitIn(heading) === undefined && unitIn(line)) heading = line;
    } else {
      const { items, isWhole } = itemsOf(line, joins);
      for (const [cell, written] of items) samples.add(cell, written);
      hasBegun ||= items.length > 0;
      if (isWhole) continue;
      if (hasBegun || isSpoilt(line, heading)) dialogue.skip(index + 1, line);
      else if (/\p{L}/u.test(line) && (unitIn(heading) === undefined || unitIn(line) || isOtherName(line))) {
        heading = line.slice(0, 200).replace(/^["\s]+|["\s,;:]+$/g, '');
      }
    }
  }
  if (hasBegun && heading.split(' ').length <= 3 && isOtherName(heading)) {
    dialogue.ask('column', `${shortened(heading)} does not look like durations.`, [['0', 'Use it anyway']]);
  }
  return samples.measure(dialogue, unitIn(heading));
}
