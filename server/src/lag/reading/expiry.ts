import { listOffsets } from '../kafka/offsets';
import type { Brokers } from './brokers';
import { type LedTopic, onLeaders } from './logs';

/** A record is about to expire once it has lived this share of its retention. */
const NEARLY = 0.9;
/** A look-up by time reads the broker's disk, so it is not made at every refresh. */
const KEPT_MS = 60_000;

/** Finds the records that are about to expire, by asking each partition for its first younger one. */
export class Expiry {
  readonly #before = new Map<string, number[]>();
  #readAt = -Infinity;

  constructor(private readonly brokers: Brokers) {}

  async probe(logs: ReadonlyMap<string, LedTopic>, now: number): Promise<void> {
    if (now - this.#readAt >= KEPT_MS) {
      this.#before.clear();
      this.#readAt = now;
    }
    const unknown = [...logs].filter(([topic, { retentionMs }]) => retentionMs && !this.#before.has(topic));
    for (const [topic] of unknown) this.#before.set(topic, []);
    const asked = unknown.flatMap(([, { partitions }]) =>
      partitions.filter((log) => !log.fault && log.end > log.start),
    );
    // A time below 0 would mean the start or the end.
    const timeOf = ({ topic }: { topic: string }): number =>
      Math.max(0, Math.round(now - NEARLY * (logs.get(topic)?.retentionMs ?? 0)));
    await onLeaders(this.brokers, asked, (channel, own) =>
      listOffsets(channel, own, timeOf, ({ topic, partition, end }, { error, offset }) => {
        const before = this.#before.get(topic);
        if (before && !error) before[partition] = offset < 0 ? end : offset;
      }),
    );
    for (const [topic, before] of this.#before) {
      for (const log of logs.get(topic)?.partitions ?? []) log.expiringBefore = before[log.partition] ?? 0;
    }
  }
}
