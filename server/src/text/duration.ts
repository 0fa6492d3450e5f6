/** Milliseconds in a unit, as a factor and a power of ten. */
const UNITS = {
  ns: [1, -6],
  us: [1, -3],
  ms: [1, 0],
  s: [1, 3],
  m: [6, 4],
  h: [36, 5],
  d: [864, 5],
} as const;

export type DurationUnit = keyof typeof UNITS;

const LATENCY_UNITS: [RegExp, DurationUnit][] = [
  [/^ns$/, 'ns'],
  [/^[uµμ]s$/, 'us'],
  [/^(ms|msecs?|millis|milliseconds?)$/, 'ms'],
  [/^(s|secs?|seconds?)$/, 's'],
  [/^(m|mins?|minutes?)$/, 'm'],
  [/^(h|hrs?|hours?)$/, 'h'],
];

const ISO_8601 =
  /^([-+]?)p(?=.)(?:([-+]?\d{1,19})d)?(?:t(?=.)(?:([-+]?\d{1,19})h)?(?:([-+]?\d{1,19})m)?(?:([-+]?\d{1,19}(?:[.,]\d{0,9})?)s)?)?$/;

/** Scales the digits as a whole number and moves the point last, so that 1.1 s is exactly 1100. */
function milliseconds(amount: string, unit: DurationUnit): number {
  const [factor, exponent] = UNITS[unit];
  const [whole = '', fraction = ''] = amount.split(/[.,]/);
  return Number(`${BigInt(whole + fraction) * BigInt(factor)}e${exponent - fraction.length}`);
}

/** In milliseconds, as Spring Boot's DurationStyle reads it. `unit` is that of a bare number. */
export function parseSpringDuration(text: string, unit: DurationUnit = 'ms'): number | undefined {
  const written = text.trim().toLowerCase();
  const [, amount, suffix = unit] = /^([-+]?\d{1,19})(ns|us|ms|s|m|h|d)?$/.exec(written) ?? [];
  if (amount) return milliseconds(amount, suffix as DurationUnit);

  const [iso, sign, ...parts] = ISO_8601.exec(written) ?? [];
  if (!iso) return undefined;
  const total = (['d', 'h', 'm', 's'] as const).reduce(
    (sum, unit, at) => sum + milliseconds(parts[at] ?? '0', unit),
    0,
  );
  return sign === '-' ? -total : total;
}

/** In milliseconds: a positive number with a unit, such as `1.85s` or `2 min`. */
export function parseLatency(text: string): number | undefined {
  const [, amount, suffix = ''] = /^(\d{1,15}|\d{0,15}\.\d{1,20})\s*(\D{1,12})$/.exec(text.trim().toLowerCase()) ?? [];
  const unit = LATENCY_UNITS.find(([spellings]) => spellings.test(suffix))?.[1];
  return (amount && unit && milliseconds(amount, unit)) || undefined;
}
