// The chance that a full batch outlasts the deadline, if its records are independent.
import { type Budget, exact } from '../budget';
import { type Band, type Measurement, totalOf } from './measurement';
import { type Chance, chanceAbove } from './sum';

export type Batch = Pick<Budget, 'records' | 'deadlineMs' | 'fixedMs'>;

/** A histogram's exact mean narrows what its buckets allow, by Bernstein's inequality. */
function byMean(bands: readonly Band[], meanMs: number, records: number, limit: number): [low: number, high: number] {
  const count = totalOf(bands.map(([, , weight]) => weight));
  const average = (of: (from: number, to: number) => number): number =>
    totalOf(bands.map(([from, to, weight]) => (weight > 0 ? of(from, to ?? Infinity) * weight : 0))) / count;
  const variance = records * average((from, to) => Math.max(meanMs - from, to - meanMs) ** 2);
  const isCredible = meanMs >= average((from) => from) && meanMs <= average((_, to) => to);
  const margin = limit - records * meanMs;
  if (!isCredible || variance === Infinity || margin === 0) return [0, 1];
  const reach = margin > 0 ? (bands.at(-1)?.[1] ?? Infinity) - meanMs : meanMs;
  const chance = Math.exp(-(margin ** 2) / (2 * (variance + (reach * Math.abs(margin)) / 3)));
  return margin > 0 ? [0, chance] : [1 - chance, 1];
}

/** Null where only a mean is known. */
export function overrunOf({ kind, points, bands, meanMs }: Measurement, batch: Batch): Chance | null {
  const [records, limit] = [batch.records, exact(batch.deadlineMs - batch.fixedMs)];
  if (kind === 'samples') return chanceAbove(points, records, limit);
  if (bands.length === 0) return null;
  // Nothing tells where in its band a record lies, so all are put at the bottom, and then at the top.
  const atEdge = (edge: 0 | 1): Chance =>
    chanceAbove(
      bands.map((band) => [band[edge] ?? Infinity, band[2]]),
      records,
      limit,
    );
  const [least, most] = kind === 'histogram' && meanMs !== null ? byMean(bands, meanMs, records, limit) : [0, 1];
  const high = Math.min(most, atEdge(1).high);
  const low = Math.min(high, Math.max(least, atEdge(0).low));
  return { low, estimate: (low + high) / 2, high };
}
