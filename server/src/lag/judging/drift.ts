import type { Trend } from '../view';

const [SHORTEST_HOLD_MS, LONGEST_HOLD_MS] = [30_000, 600_000];
/** A gain of a tenth takes this many commits to stand out from the noise, which is one commit's worth. */
const COMMITS_TO_SHOW = 12;

/**
 * Which way a lag is going: the way of its last move that was larger than the noise, for twice as long as that move
 * took. A slow drift adds up until it shows, and a burst is forgotten once it drains.
 */
export class Drift {
  #anchor: number;
  /** When the lag was last at its anchor. */
  #leftAt: number;
  #movedAt: number;
  #holdMs = SHORTEST_HOLD_MS;
  #direction: Trend | null = null;

  constructor(lag: number, at: number) {
    this.#anchor = lag;
    this.#leftAt = this.#movedAt = at;
  }

  /** Null until the lag has moved, or has not for a while. `paceMs` is the time between commits. */
  add(lag: number, noise: number, at: number, paceMs: number): Trend | null {
    const change = lag - this.#anchor;
    if (Math.abs(change) > noise) {
      this.#direction = change > 0 ? 'rising' : 'falling';
      this.#holdMs = Math.max(SHORTEST_HOLD_MS, Math.min(LONGEST_HOLD_MS, 2 * (at - this.#leftAt)));
      this.#anchor = lag;
      this.#leftAt = this.#movedAt = at;
    } else {
      if (Math.abs(change) <= noise / 4) this.#leftAt = at;
      // A rise raises alerts, so it is given up sooner.
      const commits = this.#direction === 'rising' ? 2 : COMMITS_TO_SHOW;
      if (at - this.#movedAt > Math.max(this.#holdMs, commits * paceMs)) this.#direction = 'steady';
    }
    return lag <= 2 * noise ? 'steady' : this.#direction;
  }
}
