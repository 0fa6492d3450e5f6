// What a column's name, or a row's, says of its numbers.
import { unitIn, wordsOf } from './units';

const has = (name: string, pattern: RegExp): boolean => wordsOf(name).some((word) => pattern.test(word));

export const isLatencyName = (name: string): boolean =>
  has(name, /latenc|duration|^(took|rtt?|dur|dauer|latenz|durée|responsetime)$|耗时|延迟|时延/);

/** It may be a duration, but may also be a time since the start. */
export const isTimeName = (name: string): boolean =>
  isLatencyName(name) || has(name, /^(time|elapsed|delay|wait)$/) || unitIn(name) !== undefined;

const STAMP = /timestamp|^(ts|date|datetime|epoch|unix|at|stamp|start|started|end|ended|created|finished)$|时间戳/;
const KEY = /^(id|uuid|key|index|idx|seq|sequence|row|no|nr|offset|partition|status|code|count|bytes|size)$|序号/;

/** A timestamp, an id, or a count. */
export const isOtherName = (name: string): boolean =>
  isLatencyName(name) ? KEY.test(wordsOf(name).at(-1) ?? '') : has(name, STAMP) || has(name, KEY);

/** It may say how many records took a row's time. */
export const isCountName = (name: string): boolean =>
  /^(count|cnt|n|freq|frequency|occurrences|hits|samples|anzahl|次数|数量)$/i.test(name);

/** The first cell of a row that a spreadsheet adds below the data. */
export const isTotal = (cell: string): boolean =>
  /^\s*((grand |sub)?totals?|sum|summe|gesamt|average|avg|mean|median|count|min|max|合计|总计|平均)\s*:?\s*$/i.test(
    cell,
  );

/** A spreadsheet's #N/A or #DIV/0! is not one, and a Markdown fence is. */
export const isComment = (line: string): boolean => /^\s*(#(?!N\/A|[A-Z/0]+[!?])|\/\/|```)/.test(line);

/** Such as "about 120 ms", which is spoilt data rather than a title. */
export const mentionsDuration = (text: string): boolean => /\d ?(ms|s)(?![a-z])/.test(text);
