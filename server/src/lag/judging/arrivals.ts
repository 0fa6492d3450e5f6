import type { Snapshot } from '../snapshot';

/** A topic that is quiet for this long starts a new count. */
const QUIET_MS = 600_000;

interface Count {
  ends: number[];
  arrived: number;
  lastAt: number;
}

/** Counts the records that reach some topics while they are watched. */
export class Arrivals {
  #counts = new Map<string, Count>();
  #listed: ReadonlySet<string> | undefined;
  /** A dead-letter topic is often created by its first record, so all that a new topic holds is news. */
  #created: ReadonlySet<string> = new Set();

  /** The topics that exist now. */
  list(topics: readonly string[]): void {
    const earlier = this.#listed;
    this.#created = new Set(topics.filter((topic) => this.#created.has(topic) || (earlier && !earlier.has(topic))));
    this.#listed = new Set(topics);
  }

  count(topics: ReadonlySet<string>, { logs, at }: Snapshot): void {
    const counts = new Map<string, Count>();
    for (const topic of topics) {
      const count = this.#counts.get(topic) ?? { ends: [], arrived: 0, lastAt: at };
      if (at - count.lastAt > QUIET_MS) count.arrived = 0;
      for (const { partition, end, fault } of logs.get(topic)?.partitions ?? []) {
        if (fault) continue;
        const arrived = end - (count.ends[partition] ?? (this.#created.has(topic) ? 0 : end));
        if (arrived > 0) [count.arrived, count.lastAt] = [count.arrived + arrived, at];
        count.ends[partition] = end;
      }
      counts.set(topic, count);
    }
    // One that is watched only later, when its group is pinned, is no longer new by then.
    this.#created = new Set([...this.#created].filter((topic) => topics.has(topic)));
    this.#counts = counts;
  }

  in(topic: string): number {
    return this.#counts.get(topic)?.arrived ?? 0;
  }
}
