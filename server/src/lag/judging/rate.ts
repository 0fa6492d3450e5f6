const WINDOW_MS = 30_000;

interface Point {
  at: number;
  count: number;
}

/** How fast a count rises, over the last one or two windows, or between its last two points if they are further apart. */
export class Rate {
  #older: Point | undefined;
  #newer: Point | undefined;
  perSecond: number | null = null;

  add(count: number, at: number): void {
    // A count that falls belongs to a topic that was made anew.
    if (this.#newer && count < this.#newer.count) this.reset();
    if (!this.#newer || at - this.#newer.at >= WINDOW_MS) {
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
