import type { Trend } from '../view';
import { Drift } from './drift';
import type { PartitionTrack } from './partition';

/** The known lags added up, or null where none is known. */
export function lagOfAll(tracks: readonly PartitionTrack[]): number | null {
  let sum: number | null = null;
  for (const { lag } of tracks) if (lag !== null) sum = (sum ?? 0) + lag;
  return sum;
}

export function staleSinceOf(tracks: readonly PartitionTrack[]): number | undefined {
  let oldest: number | undefined;
  for (const { staleSince } of tracks) if (staleSince) oldest = Math.min(staleSince, oldest ?? Infinity);
  return oldest;
}

/** The trend of several partitions together: a topic's, a member's or a group's. */
export class Total {
  trend: Trend | null = null;
  #drift: Drift | undefined;
  #known = 0;
  #hadNoise = false;
  #level = 0;

  observe(tracks: readonly PartitionTrack[], at: number): this {
    let known = 0;
    let level = 0;
    let noise = 0;
    let paceMs = 0;
    for (const track of tracks) {
      if (track.lag === null) continue;
      known++;
      level += track.level;
      noise += track.step;
      if (track.paceMs > paceMs) paceMs = track.paceMs;
    }
    // A sum of other partitions, or one whose noise was not known, is nothing to compare with.
    if (!this.#drift || known !== this.#known || noise > 0 !== this.#hadNoise) {
      this.#drift = new Drift(level, at);
      this.trend = null;
    } else if (known > 0) {
      const standsStill = noise === 0 && level === this.#level;
      this.trend = this.#drift.add(level, noise, at, paceMs) ?? (standsStill ? 'steady' : null);
    }
    this.#known = known;
    this.#hadNoise = noise > 0;
    this.#level = level;
    return this;
  }
}
