import type { History } from '../view';

const MAX_SAMPLES = 240;
const MAX_EVENTS = 100;
const KEPT_MS = 6 * 3_600_000;

/** A group's lag over time, in bounded memory: the older a stretch is, the fewer points it keeps. */
export class Timeline {
  #times: number[] = [];
  /** NaN is a gap. */
  #lags: number[] = [];
  #events: History['events'] = [];

  add(at: number, lag: number | null): void {
    const value = lag ?? NaN;
    const count = this.#lags.length;
    // A flat stretch needs only its ends.
    if (count >= 2 && Object.is(this.#lags[count - 1], value) && Object.is(this.#lags[count - 2], value)) {
      this.#times[count - 1] = at;
      return;
    }
    this.#times.push(at);
    this.#lags.push(value);
    if (count + 1 >= MAX_SAMPLES) this.#thin(at);
  }

  mark(at: number, text: string): void {
    this.#events = [...this.#events.slice(1 - MAX_EVENTS), { at, text }];
  }

  get history(): History {
    const samples = this.#times.map((at, index) => {
      const lag = this.#lags[index] ?? NaN;
      return { at, lag: Number.isNaN(lag) ? null : lag };
    });
    return { samples, events: this.#events.filter(({ at }) => at >= (this.#times[0] ?? 0)) };
  }

  /** Drops the points whose neighbours are closest for their age, so that detail fades evenly into the past. */
  #thin(now: number): void {
    const times = this.#times;
    const worth = (index: number): number => {
      const [earlier = -Infinity, at = now, later = now] = [times[index - 1], times[index], times[index + 1]];
      if (now - later > KEPT_MS) return -1;
      return Number.isNaN(this.#lags[index]) ? 1 : (later - earlier) / (now - at + 60_000);
    };
    // Only every other point may go, as the loss of one doubles the worth of the next.
    const dropped = new Set(
      times
        .slice(0, -2)
        .map((_, index) => ({ index, worth: worth(index) }))
        .filter((point) => point.index % 2 === 1 || point.worth < 0)
        .sort((a, b) => a.worth - b.worth)
        .slice(0, MAX_SAMPLES / 8)
        .map(({ index }) => index),
    );
    this.#times = times.filter((_, index) => !dropped.has(index));
    this.#lags = this.#lags.filter((_, index) => !dropped.has(index));
  }
}
