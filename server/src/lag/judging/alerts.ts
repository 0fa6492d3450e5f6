import type { Snapshot } from '../snapshot';
import type { Alert } from '../view';
import { counted, formatCount } from '../words';
import { Arrivals } from './arrivals';
import type { GroupTrack } from './group';
import { lagOfAll } from './total';

const [WARNING_MS, CRITICAL_MS] = [120_000, 300_000];
const RETRY_LAG = 1000;

const RETRY = /(^|[-._])retry(?![a-z])/i;
/** `error.TOPIC.GROUP` is Spring Cloud Stream's. */
const DEAD_LETTER = /(^|[-._])(dlt|dlq|dead[-._]?letters?|spill(over)?)(?![a-z])|^error\./i;
/** What frameworks put round a name: `orders-retry-1000`, `orders.DLT`, `dlq.orders`, `orders-billing-dlq`. */
const AFFIX = /^(retry|dlt|dlq|error|dead|letters?|deadletters?|spill|spillover|queue|topic|\d+\w*)?\d*$/i;

/** Whether a topic's name is that of one of `names` with nothing but retry or dead-letter words, and others of them. */
function belongsTo(topic: string, names: readonly string[]): boolean {
  const wordsOf = (name: string): string => `-${name.replace(/[._]/g, '-')}-`;
  const rest = names
    .toSorted((a, b) => b.length - a.length)
    .reduce((left, name) => left.replace(wordsOf(name), '-'), wordsOf(topic));
  return rest !== wordsOf(topic) && rest.split('-').every((word) => AFFIX.test(word));
}

const namesOf = ({ summary, topics }: GroupTrack): string[] => [
  summary.groupId,
  ...[...topics.values()].filter(({ isAbandoned }) => !isAbandoned).map(({ topic }) => topic),
];

const deadLetterTopicsOf = (group: GroupTrack, topics: readonly string[]): string[] =>
  topics.filter((topic) => DEAD_LETTER.test(topic) && belongsTo(topic, namesOf(group)));

type Cause = Omit<Alert, 'id' | 'groupId'> & { name: string; afterMs: number };

function lagCauses({ summary: { lag, trend, status, reason } }: GroupTrack, threshold: number): Cause[] {
  const above = (limit: number): string => `Its lag, ${formatCount(lag ?? 0)}, has been above ${formatCount(limit)}`;
  const causes: (Cause | false)[] = [
    (lag ?? 0) > 2 * threshold && {
      name: 'high',
      level: 'critical',
      afterMs: CRITICAL_MS,
      message: `${above(2 * threshold)} for 5 minutes.`,
    },
    (lag ?? 0) > threshold &&
      trend === 'rising' && {
        name: 'rising',
        level: 'warning',
        afterMs: WARNING_MS,
        message: `${above(threshold)} and rising for 2 minutes.`,
      },
    status === 'rebalancing repeatedly' && { name: 'rebalancing', level: 'warning', afterMs: 0, message: reason },
  ];
  return causes.filter((cause) => cause !== false);
}

/** A retry topic often has a group of its own, as Spring gives it. */
function retryCauses(group: GroupTrack, retries: readonly { topic: string; lag: number }[]): Cause[] {
  const names = namesOf(group);
  return retries
    .filter(({ topic }) => belongsTo(topic, names))
    .map(({ topic, lag }) => {
      const message = `The retry topic ${topic} is ${counted(lag, 'record')} behind.`;
      return { name: `retry ${topic}`, level: 'warning', afterMs: 0, message };
    });
}

export class Alerts {
  /** By cause, since when it has held. */
  #since = new Map<string, number>();
  readonly #arrivals = new Arrivals();
  current: Alert[] = [];

  /** The topics to read for the sake of these groups. */
  topicsFor(pinned: readonly GroupTrack[], all: readonly string[]): string[] {
    this.#arrivals.list(all.filter((topic) => DEAD_LETTER.test(topic)));
    return pinned.flatMap((group) => deadLetterTopicsOf(group, all));
  }

  observe(pinned: readonly GroupTrack[], all: Iterable<GroupTrack>, snapshot: Snapshot, threshold: number): void {
    const { at, logs } = snapshot;
    const retries = (pinned.length > 0 ? [...all] : [])
      .flatMap(({ topics }) =>
        [...topics.values()].filter(({ topic, isAbandoned }) => !isAbandoned && RETRY.test(topic)),
      )
      .map(({ topic, tracks }) => ({ topic, lag: lagOfAll(tracks) ?? 0 }))
      .filter(({ lag }) => lag > RETRY_LAG);
    const watched = new Map(pinned.map((group) => [group, deadLetterTopicsOf(group, [...logs.keys()])]));
    this.#arrivals.count(new Set([...watched.values()].flat()), snapshot);

    const [since, alerts] = [new Map<string, number>(), new Map<string, Alert>()];
    for (const [group, deadLetterTopics] of watched) {
      const { groupId } = group.summary;
      const deadLetters = deadLetterTopics.flatMap((topic): Cause[] => {
        const arrived = this.#arrivals.in(topic);
        const message = `${topic} has ${counted(arrived, 'new record')}.`;
        return arrived > 0 ? [{ name: `dead ${topic}`, level: 'warning', afterMs: 0, message }] : [];
      });
      const causes = [...lagCauses(group, threshold), ...retryCauses(group, retries), ...deadLetters];
      for (const { name, level, afterMs, message } of causes) {
        const key = `${groupId} ${name}`;
        // Old figures keep an alert up, but raise none.
        const isStale = afterMs > 0 && group.summary.staleSince !== undefined;
        if (isStale && !this.#isRaised(key)) continue;
        const start = this.#since.get(key) ?? at;
        since.set(key, start);
        if (at - start >= afterMs) alerts.set(key, { id: `${key} ${start}`, groupId, level, message });
      }
    }
    this.#since = since;
    this.current = [...alerts.values()];
  }

  /** What has not been watched throughout cannot be said to have lasted. */
  interrupt(): void {
    this.#since = new Map([...this.#since].filter(([key]) => this.#isRaised(key)));
  }

  #isRaised(key: string): boolean {
    return this.current.some(({ id }) => id === `${key} ${this.#since.get(key)}`);
  }
}
