// What a histogram or a summary says. `unit` is the milliseconds in the unit of its figures.
import { exact } from '../budget';
import { Stop } from './dialogue';
import type { Series } from './exposition';
import { type Band, type Figure, type Measurement, totalOf } from './measurement';

const inOrder = (map: Map<number, number>): [number, number][] => [...map].sort(([a], [b]) => a - b);

function bucketsOf({ buckets, count }: Series): Map<number, number> {
  const all = buckets.get(Infinity) ?? count;
  if (all === undefined) throw new Stop('The histogram is cut short: it has no le="+Inf" bucket, and no _count.');
  const whole = inOrder(new Map(buckets).set(Infinity, all));
  const [bound] = whole.find(([, below], at) => below < (whole[at - 1]?.[1] ?? 0)) ?? [];
  if (bound === undefined) return new Map(whole);
  const name = bound === Infinity ? '+Inf' : bound;
  throw new Stop(`The bucket le="${name}" holds fewer than the one before it. Buckets must be cumulative.`);
}

function meanOf(all: readonly Series[], unit: number): number | null {
  const mean = totalOf(all.map(({ sum }) => sum ?? NaN)) / totalOf(all.map(({ count }) => count ?? NaN));
  return Number.isFinite(mean) ? exact(mean * unit) : null;
}

/** It falls to zero when nothing was observed lately. */
function recentMax(all: readonly Series[], unit: number): Figure | null {
  const most = all.reduce((found, { max = 0 }) => Math.max(found, max), 0);
  return most > 0 ? { ms: exact(most * unit), sense: 'recent' } : null;
}

/** As `histogram_quantile`, which takes a bucket's records to be spread evenly. */
function quantileOf(bands: readonly Band[], rank: number): Figure | null {
  let below = 0;
  for (const [from, to, count] of bands) {
    if (count > 0 && below + count >= rank) {
      if (to === null) return { ms: from, sense: 'above' };
      return { ms: exact(from + ((to - from) * (rank - below)) / count), sense: 'estimate' };
    }
    below += count;
  }
  return null;
}

/** Adds up several at the bounds that they all have. */
export function histogramOf(all: readonly Series[], unit: number): Measurement {
  const each = all.map(bucketsOf);
  const bounds = [...(each[0]?.keys() ?? [])].filter((bound) => each.every((buckets) => buckets.has(bound)));
  const below = bounds.map((bound) => totalOf(each.map((buckets) => buckets.get(bound) ?? 0)));
  const msOf = (bound = 0): number => exact(Math.max(0, bound) * unit);
  const bands = bounds.map((bound, at): Band => [
    msOf(bounds[at - 1]),
    bound === Infinity ? null : msOf(bound),
    (below[at] ?? 0) - (below[at - 1] ?? 0),
  ]);
  const count = below.at(-1) ?? 0;
  const last = bands.findLastIndex(([, , weight]) => weight > 0);
  const [from = 0, to = null] = bands[last] ?? [];
  const known = { kind: 'histogram' as const, count, meanMs: meanOf(all, unit), max: recentMax(all, unit), points: [] };
  if (bounds.length === 1) return { ...known, p50: null, p99: null, bands: [] };
  const top: Figure = to === null ? { ms: from, sense: 'above' } : { ms: to, sense: 'atMost' };
  return {
    ...known,
    p50: quantileOf(bands, count / 2),
    p99: quantileOf(bands, exact(0.99 * count)),
    // The buckets may remember a slower record than the recent maximum does.
    max: known.max && known.max.ms > from ? known.max : top,
    bands: bands.slice(
      bands.findIndex(([, , weight]) => weight > 0),
      last + 1,
    ),
  };
}

export function summaryOf(series: Series, unit: number): Measurement {
  const given = inOrder(series.quantiles).map(([share, value]) => ({ share, ms: exact(value * unit) }));
  if (given.some(({ ms }, at) => ms < (given[at - 1]?.ms ?? 0))) {
    throw new Stop('A higher quantile has a lower value than the one before it.');
  }
  // Micrometer writes zeros where others write NaN.
  const quantiles = given.some(({ ms }) => ms > 0) ? given : [];
  const figure = (wanted: number): Figure | null => {
    const next = quantiles.find(({ share }) => share >= wanted);
    if (next) return { ms: next.ms, sense: next.share === wanted ? 'exact' : 'atMost' };
    const last = quantiles.at(-1);
    return last ? { ms: last.ms, sense: 'above' } : null;
  };
  const bands = [...quantiles, { share: 1, ms: null }].map(({ share, ms }, at): Band => {
    const before = quantiles[at - 1] ?? { share: 0, ms: 0 };
    return [before.ms, ms, exact(share - before.share)];
  });
  return {
    kind: 'summary',
    count: series.count ?? null,
    meanMs: meanOf([series], unit),
    p50: figure(0.5),
    p99: figure(0.99),
    max: recentMax([series], unit) ?? figure(1),
    bands: quantiles.length > 0 ? bands.filter(([, , share]) => share > 0) : [],
    points: [],
  };
}
