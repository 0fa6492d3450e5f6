// Most exporters count a group's members, and do not name them. A deploy moves that count too, but commits go on.
import { counted, formatSpan } from '../words';
import type { Moment, PartitionTrack } from './partition';

const RETURNS = 2;

export class Headcount {
  #count = 0;
  #hasDropped = false;
  /** Since the last commit: how often members left and came back, when they first left, and when they last came. */
  #run: { returns: number; since: number; lastAt: number } | undefined;

  /** Why the group is taken to be rebalancing repeatedly, if it is. */
  observe(count: number, tracks: readonly PartitionTrack[], { at, before }: Moment): string | undefined {
    if (tracks.some(({ advance }) => advance > 0) || !tracks.some(({ backlog }) => backlog > 0)) {
      [this.#run, this.#hasDropped] = [undefined, false];
    } else if (count < this.#count) {
      this.#run ??= { returns: 0, since: at, lastAt: at };
      this.#hasDropped = true;
    } else if (count > this.#count && this.#run && this.#hasDropped) {
      this.#run = { ...this.#run, returns: this.#run.returns + 1, lastAt: at };
      this.#hasDropped = false;
    }
    this.#count = count;
    const { returns = 0, since = at, lastAt = at } = this.#run ?? {};
    // It is over once the count has stood still for longer than it used to.
    if (returns < RETURNS || at - lastAt > (3 * (lastAt - since)) / returns + 3 * (at - before)) return undefined;
    return `Members have left and come back ${counted(returns, 'time')} in ${formatSpan(at - since)}, with no commit. They are being evicted for overrunning their deadline, or they crash, and repeat the same records.`;
  }
}
