import { NANOSECONDS } from '../../catalog/go/model';

const { Nanosecond: ns, Microsecond: us, Millisecond: ms, Second: s, Minute: m, Hour: h } = NANOSECONDS;
const UNITS: Record<string, number> = { ns, us, µs: us, ms, s, m, h };
const PART = /(?<!\d)(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** The nanoseconds in a text such as `1m30s`, as `time.ParseDuration` reads it. */
export function parseDuration(text: string): number | undefined {
  if (text === '' || (text !== '0' && text.replace(PART, '') !== '')) return undefined;
  return [...text.matchAll(PART)].reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? NaN), 0);
}
