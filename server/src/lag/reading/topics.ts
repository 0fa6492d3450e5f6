import { type Fault, faultOf } from '../failure';
import { faultOfCode } from '../kafka/errors';
import { type Cleanup, readCleanup, readMetadata, type TopicMetadata } from '../kafka/metadata';
import type { Brokers } from './brokers';

const METADATA_MS = 30_000;
const CLEANUP_MS = 300_000;

export interface Topic extends Cleanup {
  leaders: readonly number[];
  fault?: Fault;
}

/** The cluster's metadata, kept until it is old or proves wrong. */
export class Topics {
  #metadata = new Map<string, TopicMetadata>();
  #readAt = -Infinity;
  readonly #cleanup = new Map<string, Cleanup>();
  #cleanupReadAt = -Infinity;

  constructor(private readonly brokers: Brokers) {}

  get names(): string[] {
    return [...this.#metadata.values()].filter(({ error }) => !error).map(({ topic }) => topic);
  }

  /** Some groups have no coordinator, and so no broker lists them. */
  get lacksCoordinators(): boolean {
    return this.#metadata.get('__consumer_offsets')?.leaders.includes(-1) ?? false;
  }

  distrust(): void {
    this.#readAt = -Infinity;
  }

  async update(now: number): Promise<void> {
    if (now - this.#readAt < METADATA_MS) return;
    const { brokers, topics } = await readMetadata(await this.brokers.any());
    this.brokers.addresses = brokers;
    this.#metadata = new Map(topics.map((each) => [each.topic, each]));
    this.#readAt = now;
  }

  /** `sizes` has the number of partitions that each topic is known to have at least. */
  async describe(sizes: ReadonlyMap<string, number>, now: number): Promise<Map<string, Topic>> {
    const isNews = ([topic, size]: [string, number]): boolean => {
      const known = this.#metadata.get(topic);
      return !known || (!known.error && known.leaders.length < size);
    };
    const unknown = [...sizes].filter(isNews).map(([topic]) => topic);
    if (unknown.length > 0) {
      // Asked for by name, a deleted topic can be told from a forbidden one.
      const { topics } = await readMetadata(await this.brokers.any(), unknown);
      for (const each of topics) this.#metadata.set(each.topic, each);
    }
    await this.#readCleanup([...sizes.keys()], now).catch(faultOf);
    return new Map([...sizes.keys()].map((topic) => [topic, this.#topic(topic)]));
  }

  #topic(name: string): Topic {
    const { leaders = [], error = 0 } = this.#metadata.get(name) ?? {};
    return { isCompacted: false, ...this.#cleanup.get(name), leaders, fault: error ? faultOfCode(error) : undefined };
  }

  async #readCleanup(topics: string[], now: number): Promise<void> {
    if (now - this.#cleanupReadAt >= CLEANUP_MS) {
      this.#cleanup.clear();
      this.#cleanupReadAt = now;
    }
    const unknown = topics.filter((topic) => !this.#cleanup.has(topic));
    if (unknown.length === 0) return;
    for (const [topic, cleanup] of await readCleanup(await this.brokers.any(), unknown))
      this.#cleanup.set(topic, cleanup);
  }
}
