const WINDOW_MS = 30_000;

interface Point {
  at: number;
  count: number;
}

/** How fast a count rises, over the last one or two windows. */
export class Rate {
  #older: Point | undefined;
  #newer: Point | undefined;
  perSecond: number | null = null;

  /** `paceMs` is the time between rises: a window holds several, as each is seen up to a refresh late. */
  add(count: number, at: number, paceMs = 0): void {
    // A count that falls belongs to a topic that was made anew.
    if (this.#newer && count < this.#newer.count) this.reset();
    if (!this.#newer || at - this.#newer.at >= Math.max(WINDOW_MS, 4 * paceMs)) {
      const point = { at, count };
      [this.#older, this.#newer] = [this.#newer ?? point, point];
    }
    const from = this.#older;
    if (from && at > from.at) this.perSecond = (1000 * (count - from.count)) / (at - from.at);
  }

  reset(): void {
    this.#older = this.#newer = undefined;
    this.perSecond = null;
  }
}
