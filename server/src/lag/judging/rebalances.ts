import type { Moment } from './partition';

const REBALANCING = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);
const MAX_REMEMBERED = 1000;

interface Rebalance {
  startedAt: number;
  changedMembers: boolean;
}

export interface RebalanceCount {
  rebalances: number;
  /** The mean of those that have ended. */
  rebalanceMs: number;
}

/** A group's rebalances. One lasts until the group is stable again with members. */
export class Rebalances {
  #ended: (Rebalance & { ms: number })[] = [];
  #current: Rebalance | undefined;

  observe(
    seen: { state: string | null; hasMembers: boolean; changedMembers: boolean; changedEpoch: boolean },
    { at, before }: Moment,
  ): void {
    const { changedMembers } = seen;
    const isRebalancing = REBALANCING.has(seen.state ?? '');
    // What is seen now happened at some time between the two refreshes.
    const middle = (at + before) / 2;
    if (changedMembers || isRebalancing || seen.changedEpoch) {
      this.#current ??= { startedAt: middle, changedMembers };
      this.#current.changedMembers ||= changedMembers;
    }
    if (!this.#current || isRebalancing || !seen.hasMembers) return;
    const ms = Math.max(middle - this.#current.startedAt, (at - before) / 2);
    this.#ended = [...this.#ended.slice(-MAX_REMEMBERED), { ...this.#current, ms }];
    this.#current = undefined;
  }

  since(time: number): RebalanceCount {
    const seen = this.#ended.filter(({ startedAt }) => startedAt >= time);
    const rebalanceMs = Math.round(seen.reduce((sum, { ms }) => sum + ms, 0) / Math.max(1, seen.length));
    return { rebalances: seen.length + (this.#current ? 1 : 0), rebalanceMs };
  }

  /** When the members last changed. */
  get changedAt(): number {
    const last = this.#current?.changedMembers ? this.#current : this.#ended.findLast((each) => each.changedMembers);
    return last?.startedAt ?? -Infinity;
  }
}
