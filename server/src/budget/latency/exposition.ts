// The histograms and summaries in Prometheus's text format, or OpenMetrics.
import type { Dialogue } from './dialogue';

export interface Series {
  /** Each as `name="value"`, in order of name, without `le` and `quantile`. */
  labels: string[];
  /** By upper bound, how many took no longer. */
  buckets: Map<number, number>;
  quantiles: Map<number, number>;
  sum?: number;
  count?: number;
  max?: number;
}

export interface Family {
  name: string;
  /** What a `# UNIT` line says. */
  unit: string;
  series: Series[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** What follows the value is a timestamp, or an exemplar. */
const SAMPLE = new RegExp(
  String.raw`^([a-zA-Z_:][\w:.]*)?\s*(?:\{((?:[^"}]|${QUOTED})*)\}\s*|\s)(\S+)(?:\s+-?\d[\d.e+]*)?(?:\s+#.*)?$`,
);
const LABEL = new RegExp(String.raw`([\w.]+|${QUOTED})(?:\s*=\s*(${QUOTED}))?`, 'g');
const LONGEST_LINE = 10_000;

export const isExposition = (head: string): boolean =>
  /^[ \t]*(# (TYPE|HELP) [\w:"]|[a-zA-Z_:][\w:.]* ?\{ *\w+ *= *"|[\w:]+_(sum|count)[ \t]+[\d.]+\S*( \d+)? *$)/m.test(
    head,
  );

function numberOf(text: string): number | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

function sampleOf(line: string): { name: string; labels: Map<string, string>; value: number } | undefined {
  const [, plainName, inside = '', written = ''] = (line.length < LONGEST_LINE && SAMPLE.exec(line)) || [];
  let name = plainName;
  const labels = new Map<string, string>();
  for (const [, key = '', value] of inside.matchAll(LABEL)) {
    if (value) labels.set(key, value.slice(1, -1));
    // A name with other characters than the classic ones stands in quotes among the labels.
    else if (!name && key.startsWith('"')) name = key.slice(1, -1);
    else return undefined;
  }
  const value = numberOf(written);
  return name && value !== undefined ? { name, labels, value } : undefined;
}

export function familiesOf(text: string, dialogue: Dialogue): Family[] {
  const found = new Map<string, Map<string, Series>>();
  const units = new Map<string, string>();

  function add({ name, labels, value }: NonNullable<ReturnType<typeof sampleOf>>): boolean {
    const isQuantile = labels.has('quantile');
    const [, base = name, part] = isQuantile ? [] : (/^(.+)_(bucket|sum|count|max)$/.exec(name) ?? []);
    if (!isQuantile && !part) return true;
    const own = isQuantile ? 'quantile' : 'le';
    const at = numberOf(labels.get(own) ?? '') ?? NaN;
    const others = [...labels].flatMap(([key, text]) => (key === own ? [] : `${key}="${text}"`)).sort();
    const family = found.get(base) ?? new Map<string, Series>();
    const series: Series = family.get(others.join()) ?? { labels: others, buckets: new Map(), quantiles: new Map() };
    found.set(base, family.set(others.join(), series));
    const isAmount = value >= 0 && value < Infinity;
    if (isQuantile) {
      if (!(at >= 0 && at <= 1)) return false;
      // NaN says that nothing was observed lately.
      if (isAmount) series.quantiles.set(at, value);
    } else if (part === 'bucket') {
      if (Number.isNaN(at) || !isAmount) return false;
      series.buckets.set(at, value);
    } else if (isAmount) series[part as 'sum' | 'count' | 'max'] = value;
    return true;
  }

  for (const [index, written] of text.split('\n').entries()) {
    const line = written.trim().replace(/[\u00a0\u3000]/g, ' ');
    const [, name, unit] = /^# UNIT (\S+) (\S+)/.exec(line) ?? [];
    if (name && unit) units.set(name, unit);
    if (line === '' || line.startsWith('#')) continue;
    const sample = sampleOf(line);
    if (!sample || !add(sample)) dialogue.skip(index + 1, line);
  }
  return [...found].flatMap(([name, family]) => {
    const series = [...family.values()].filter(
      ({ buckets, quantiles, sum, count }) =>
        buckets.size + quantiles.size > 0 || (sum !== undefined && count !== undefined),
    );
    return series.length > 0 ? { name, unit: units.get(name) ?? '', series } : [];
  });
}
