// What is kept of measured latency. It is small, and is plain JSON. Times are milliseconds.

/** How much a figure says. `recent` is Micrometer's maximum, which forgets after a few minutes. */
export interface Figure {
  ms: number;
  sense: 'exact' | 'estimate' | 'above' | 'atMost' | 'recent';
}

/** Records that took from one time to another, by number or by share. A band with no end is open above. */
export type Band = [fromMs: number, toMs: number | null, weight: number];

/** Records that took one time, by number or by share. */
export type Point = [ms: number, weight: number];

export interface Measurement {
  kind: 'samples' | 'histogram' | 'summary';
  count: number | null;
  meanMs: number | null;
  p50: Figure | null;
  p99: Figure | null;
  max: Figure | null;
  /** In order. A summary without quantiles has none. */
  bands: Band[];
  /** Samples, in finer groups than `bands`, each at its mean. */
  points: Point[];
}

export const totalOf = (weights: readonly number[]): number => weights.reduce((sum, weight) => sum + weight, 0);
