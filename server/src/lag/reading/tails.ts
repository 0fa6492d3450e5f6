// A consumer commits the offset after its last record, so a transaction's marker, which follows that record, looks
// like lag for ever. So do aborted records. This looks at what lies between a commit and the end.
import { type Batch, type Peek, peekBatches } from '../kafka/batches';
import { ErrorCode } from '../kafka/errors';
import type { GroupReading } from '../snapshot';
import type { Brokers } from './brokers';
import { type LedLog, type LedTopic, onLeaders } from './logs';

/** A tail of more offsets is looked at only where a live group stands still before it. */
const SHORT_TAIL = 32;
/** A glance fits a couple of dozen markers. A few tails that it cannot settle are then searched. */
const [GLANCE_BYTES, SEARCH_BYTES] = [2048, 1 << 20];
const [MAX_GLANCES, MAX_SEARCHES, MAX_ROUNDS] = [5000, 4, 3];
const ASK_AGAIN_MS = 300_000;

/** What is known of a partition's last offsets. Records never change, so most of it lasts. */
class Tail {
  stable = -1;
  quietFrom = 0;
  hasAborted = false;
  /** A commit below this has a record after it. */
  recordsBelow = 0;
  /** From `from` up to `next` there is nothing to handle, and the rest has not been seen. */
  search: { from: number; next: number } | undefined;
  motion: 'new' | 'moved' | 'still' = 'new';
  /** The highest commit that is worth a look, in this round. */
  wanted = -1;

  follow({ stable }: LedLog): void {
    this.motion = this.stable < 0 ? 'new' : stable === this.stable ? 'still' : 'moved';
    if (this.motion === 'still') return;
    if (stable < this.stable) this.recordsBelow = 0;
    this.stable = this.quietFrom = stable;
    this.hasAborted = false;
    this.search = undefined;
  }

  learn(from: number, offset: number, batches: Batch[], wasSearch: boolean): void {
    const seen = batches.filter(({ first, next }) => next > offset && first < this.quietFrom);
    const records = seen.findLast(({ holds }) => holds === 'records');
    const next = seen.at(-1)?.next ?? offset;
    this.hasAborted ||= seen.some((batch) => batch.holds === 'aborted' && batch.first >= (records?.next ?? 0));
    this.search = undefined;
    if (records) this.recordsBelow = records.next;
    if (next >= this.quietFrom) this.quietFrom = records?.next ?? from;
    else if (wasSearch && next === offset) this.recordsBelow = from + 1;
    else if (!records) this.search = { from, next };
  }
}

interface TopicTails {
  tails: Tail[];
  isTransactional: boolean;
  deniedUntil: number;
}

interface Probe extends Peek {
  leader: number;
  from: number;
  tail: Tail;
  own: TopicTails;
}

export class Tails {
  #topics = new Map<string, TopicTails>();

  constructor(private readonly brokers: Brokers) {}

  /** Fills in what the logs say of markers. */
  async probe(groups: readonly GroupReading[], logs: ReadonlyMap<string, LedTopic>, now: number): Promise<void> {
    const fresh = (): TopicTails => ({ tails: [], isTransactional: false, deniedUntil: 0 });
    this.#topics = new Map([...logs.keys()].map((topic) => [topic, this.#topics.get(topic) ?? fresh()]));
    this.#eachTail(logs, (log, tail) => tail.follow(log));

    for (let round = 0; round < MAX_ROUNDS; round++) {
      const probes = this.#plan(groups, logs, now);
      if (probes.length === 0) break;
      await onLeaders(this.brokers, probes, (channel, share) =>
        peekBatches(channel, share, ({ from, offset, maxBytes, tail, own }, { error, batches }) => {
          if (error === ErrorCode.topicDenied) own.deniedUntil = now + ASK_AGAIN_MS;
          own.isTransactional ||= batches.some(({ isTransactional }) => isTransactional);
          if (!error) tail.learn(from, offset, batches, maxBytes === SEARCH_BYTES);
        }),
      );
    }

    this.#eachTail(logs, (log, { quietFrom, hasAborted }, { deniedUntil }) => {
      log.quietFrom = quietFrom;
      log.hasAborted = hasAborted;
      if (now < deniedUntil) log.uncheckedFrom = log.stable - SHORT_TAIL;
    });
  }

  #eachTail(logs: ReadonlyMap<string, LedTopic>, visit: (log: LedLog, tail: Tail, own: TopicTails) => void): void {
    for (const [topic, own] of this.#topics) {
      for (const log of logs.get(topic)?.partitions ?? []) {
        if (!log.fault) visit(log, (own.tails[log.partition] ??= new Tail()), own);
      }
    }
  }

  /** One probe a partition, at the shortest tail: where that has a record, so have all longer ones. */
  #plan(groups: readonly GroupReading[], logs: ReadonlyMap<string, LedTopic>, now: number): Probe[] {
    this.#eachTail(logs, (_log, tail) => (tail.wanted = -1));
    for (const { commits, state } of groups) {
      for (const { topic, offsets } of commits) {
        this.#topics.get(topic)?.tails.forEach((tail, partition) => {
          const offset = offsets[partition] ?? -1;
          if (offset <= tail.wanted || offset < tail.recordsBelow || offset >= tail.quietFrom) return;
          const standsStill = tail.motion === 'still' && state !== 'Empty';
          if (tail.stable - offset <= SHORT_TAIL || standsStill) tail.wanted = offset;
        });
      }
    }

    const [glances, searches]: [Probe[], Probe[]] = [[], []];
    this.#eachTail(logs, ({ topic, partition, leader, start }, tail, own) => {
      const { wanted: from, search, motion } = tail;
      if (from < start || now < own.deniedUntil) return;
      const probe = { topic, partition, leader, from, tail, own };
      // A busy topic always has a short tail. It is left alone unless it has shown a transaction.
      if (search?.from !== from) {
        if (motion !== 'moved' || own.isTransactional) glances.push({ ...probe, offset: from, maxBytes: GLANCE_BYTES });
      } else if (motion !== 'moved') searches.push({ ...probe, offset: search.next, maxBytes: SEARCH_BYTES });
    });
    return [...glances.slice(0, MAX_GLANCES), ...searches.slice(0, MAX_SEARCHES)];
  }
}
