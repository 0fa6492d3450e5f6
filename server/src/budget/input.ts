// Reads what is typed into the planner's fields and `pollwise budget`'s options.
import { parseLatency } from '../text/duration';

/** A problem is a sentence that makes sense beside the field, or after the option's name. */
type Parsed = { value: number; problem?: undefined } | { value?: undefined; problem: string };
export type Parser = (text: string) => Parsed;

/** Kafka's settings are 32-bit integers. */
export const MAX_SETTING = 2 ** 31 - 1;
const LEAST_MS = 0.001;
/** Nobody means seconds by a bare deadline this large: it is a copy of a setting that ends in `.ms`. */
const SURELY_MS = 10_000;

/** Full-width digits become plain ones, and the marks between thousands go. */
const tidied = (text: string): string =>
  text
    .normalize('NFKC')
    .trim()
    .replace(/^[1-9]\d{0,2}([,_ ]\d{3})+(?!\d)/, (digits) => digits.replace(/\D/g, ''));

const NUMBER = /^[-−+]?(\d+\.?\d*|\.\d+)$/;
const isNegative = (text: string): boolean => /^[-−]\s*[\d.]/.test(text);

export const duration: Parser = (typed) => {
  const text = tidied(typed);
  const example = 'such as 400 ms or 1.85 s';
  if (text === '') return { problem: `Enter a time, ${example}.` };
  if (isNegative(text) || /^[0.]*0[0.]*\s*\p{L}*$/u.test(text)) return { problem: 'It must be more than zero.' };
  if (NUMBER.test(text)) return { problem: `Add a unit: ${text} ms or ${text} s.` };
  // To some, 1,850 s is under two seconds.
  const value = typed.includes(',') && !/ms$/i.test(text) ? undefined : parseLatency(text);
  if (value === undefined) return { problem: `That is not a time. Write one ${example}.` };
  if (value < LEAST_MS) return { problem: 'It must be at least 0.001 ms.' };
  return value > MAX_SETTING ? { problem: 'It must be under 24 days.' } : { value };
};

export const durationOrZero: Parser = (text) =>
  /^0+(\.0*)?\s*(ms|s)?$/.test(tidied(text)) ? { value: 0 } : duration(text);

export const deadline: Parser = (typed) => {
  const text = tidied(typed);
  const parsed = duration(/^\d+$/.test(text) && Number(text) >= SURELY_MS ? `${text} ms` : typed);
  return Number.isInteger(parsed.value ?? 0) ? parsed : { problem: 'It must be a whole number of milliseconds.' };
};

interface Range {
  least: number;
  most?: number;
  isWhole?: boolean;
}

export const numberIn =
  ({ least, most = MAX_SETTING, isWhole = false }: Range): Parser =>
  (typed) => {
    const text = tidied(typed);
    const value = Number(text.replace('−', '-'));
    const noun = isWhole ? 'a whole number' : 'a number';
    if (text === '') return { problem: `Enter ${noun}.` };
    if (!NUMBER.test(text) || (isWhole && !Number.isInteger(value))) return { problem: `It must be ${noun}.` };
    if (value < least) return { problem: `It must be at least ${least}.` };
    return value > most ? { problem: `It must be at most ${most}.` } : { value: Math.abs(value) };
  };

export const count = numberIn({ least: 1, isWhole: true });
export const safetyFactor = numberIn({ least: 1, most: 100 });
