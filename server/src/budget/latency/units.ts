import type { Dialogue } from './dialogue';

const SPELLINGS: [ms: number, spellings: string][] = [
  [1e-6, 'ns nsec nsecs nanos nanosecond nanoseconds 纳秒'],
  [1e-3, 'us μs µs usec usecs micros microsecond microseconds 微秒'],
  [1, 'ms msec msecs millis millisec millisecond milliseconds millisekunden 毫秒 ミリ秒'],
  [1000, 's sec secs second seconds sek sekunden 秒'],
  [60_000, 'm min mins minute minutes 分钟'],
  [3_600_000, 'h hr hrs hour hours 小时'],
];

/** Milliseconds in a unit, by its spelling in lower case. */
export const UNITS = new Map(SPELLINGS.flatMap(([ms, spellings]) => spellings.split(' ').map((name) => [name, ms])));

/** `responseTime(ms)` has the words response, time and ms. */
export const wordsOf = (name: string): string[] =>
  name
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

/** The one unit that a column's or a metric's name gives. */
export function unitIn(name: string): number | undefined {
  // A rate is no time, and neither is a possessive.
  if (/\w\/(s|sec|ms)\b|per[ _]?s/i.test(name) && !/^(time|latency|duration)\//i.test(name)) return undefined;
  const words = wordsOf(name.replace(/['’]s\b/g, ''));
  // `min` may be a minimum, `us` a region and `ns` a namespace, so the doubtful ones count only in their usual place.
  const units = words.filter((word, at) => {
    if (/^(m|h|min|hr|hour|minute|second)$/.test(word)) return new RegExp(`[([]${word}[)\\]]`, 'i').test(name);
    return !/^(s|us|ns)$/.test(word) || at === words.length - 1;
  });
  const found = new Set(units.flatMap((word) => UNITS.get(word) ?? []));
  return found.size === 1 ? [...found][0] : undefined;
}

export function askUnit(dialogue: Dialogue, what: string): number {
  const options: [string, string][] = [
    ['ms', 'milliseconds'],
    ['s', 'seconds'],
    ['us', 'microseconds'],
    ['ns', 'nanoseconds'],
    ['min', 'minutes'],
  ];
  return UNITS.get(dialogue.ask('unit', `What unit is ${what} in?`, options)) ?? 1;
}
