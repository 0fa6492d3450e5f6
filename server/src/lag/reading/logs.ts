import { groupBy } from '../../text/group';
import type { Channel } from '../connection/channel';
import { faultOf } from '../failure';
import { ErrorCode, faultOfCode } from '../kafka/errors';
import { listOffsets } from '../kafka/offsets';
import type { PartitionLog, TopicLog } from '../snapshot';
import type { Brokers } from './brokers';
import type { Topic } from './topics';

export interface LedLog extends PartitionLog {
  leader: number;
}

export interface LedTopic extends TopicLog {
  partitions: LedLog[];
}

/** Does something on each leader for its share of `items`. A leader that fails affects only those. */
export async function onLeaders<T extends { leader: number }>(
  brokers: Brokers,
  items: readonly T[],
  work: (channel: Channel, own: readonly T[]) => Promise<unknown>,
  onFailure: (error: unknown, own: readonly T[]) => unknown = faultOf,
): Promise<void> {
  await Promise.all(
    [...groupBy(items, ({ leader }) => leader)].map(([leader, own]) =>
      brokers
        .channel(leader)
        .then((channel) => work(channel, own))
        .catch((error: unknown) => onFailure(error, own)),
    ),
  );
}

const unread = (topic: string, partition: number, leader: number): LedLog => ({
  topic,
  partition,
  leader,
  start: 0,
  end: 0,
  stable: 0,
  quietFrom: 0,
  hasAborted: false,
  uncheckedFrom: Infinity,
  expiringBefore: 0,
  fault: leader < 0 ? faultOfCode(ErrorCode.leaderNotAvailable) : undefined,
});

/** Where each partition starts and ends, in three requests to each leader. */
export async function readLogs(brokers: Brokers, topics: ReadonlyMap<string, Topic>): Promise<Map<string, LedTopic>> {
  const logs = new Map<string, LedTopic>();
  for (const [name, { leaders, ...topic }] of topics) {
    logs.set(name, { ...topic, partitions: leaders.map((leader, partition) => unread(name, partition, leader)) });
  }
  const led = [...logs.values()].flatMap(({ partitions }) => partitions).filter(({ fault }) => !fault);
  await onLeaders(
    brokers,
    led,
    // In this order, a stable offset below the end means an open transaction, and not records that came in between.
    (channel, own) =>
      Promise.all(
        (['start', 'end', 'stable'] as const).map((position) =>
          listOffsets(channel, own, position, (log, { error, offset }) => {
            if (error) log.fault = faultOfCode(error);
            else log[position] = offset;
          }),
        ),
      ),
    (error, own) => own.forEach((log) => (log.fault = faultOf(error))),
  );
  for (const log of led) log.quietFrom = log.stable = Math.min(log.stable, log.end);
  return logs;
}
