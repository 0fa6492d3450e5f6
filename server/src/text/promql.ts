// Writes PromQL. Every name from a project or a broker passes through here, and stays text.
export const isLabelName = (name: string): boolean => /^(?!__)[a-z_]\w*$/i.test(name);

/** JSON's escapes are among Go's, but for a lone surrogate's. */
export const quoted = (text: string): string => JSON.stringify(text.replace(/\p{Cs}/gu, '\ufffd'));

/** A pattern that matches this text alone. */
export const literal = (text: string): string => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');

export const anyOf = (texts: readonly string[]): string => `(${texts.map(literal).join('|')})`;

export const is = (label: string, text: string): string => `${label}=${quoted(text)}`;

export const matches = (label: string, pattern: string): string => `${label}=~${quoted(pattern)}`;

export const allOf = (labels: Record<string, string> = {}): string[] =>
  Object.entries(labels).map(([label, text]) => is(label, text));

export const selector = (metric: string, matchers: readonly string[]): string =>
  matchers.length > 0 ? `${metric}{${matchers.join(', ')}}` : metric;

const UNIT_MS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export const WINDOW_ADVICE = 'Write a whole number and one of s, m, h, d or w, such as 30m or 7d, up to 52w.';

/** In milliseconds: a span as PromQL writes one. */
export function parseWindow(text: string): number | undefined {
  const [, amount, unit] = /^(\d{1,8})([smhdw])$/.exec(text) ?? [];
  const ms = Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  return ms > 0 && ms <= 52 * UNIT_MS.w ? ms : undefined;
}

/** Rounded up to whole seconds. */
export function span(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}
