// What an exporter or a pasted table tells, in the form that a reading of the brokers has.
import type { Fault } from '../failure';
import type { GroupReading, Member, PartitionLog, TopicLog } from '../snapshot';

/** Arrays go by partition, so a wild number must not size one. */
export const MAX_PARTITION = 50_000;

export type Owner = Pick<Member, 'memberId' | 'clientId' | 'host'>;

const NO_END: Fault = {
  step: 'broker',
  message: "The partition's end offset is not given.",
  remedy: 'It may have no leader.',
};

/** Nothing tells of transactions here, so the last offset may be a marker's. */
export const toldLog = (topic: string, partition: number, end?: number, start?: number): PartitionLog => ({
  topic,
  partition,
  start: Math.min(start ?? 0, end ?? 0),
  isStartUnknown: start === undefined,
  end: end ?? 0,
  stable: end ?? 0,
  quietFrom: end ?? 0,
  hasAborted: false,
  uncheckedFrom: (end ?? Infinity) - 1,
  expiringBefore: 0,
  fault: end === undefined ? NO_END : undefined,
});

export function addLog(logs: Map<string, TopicLog>, log: PartitionLog): void {
  const topic = logs.get(log.topic) ?? { isCompacted: false, partitions: [] };
  topic.partitions[log.partition] = log;
  logs.set(log.topic, topic);
}

/** One group, put together a partition at a time. */
export class ToldGroup {
  readonly #commits = new Map<string, (number | undefined)[]>();
  readonly #members = new Map<string, Member>();

  constructor(readonly groupId: string) {}

  commit(topic: string, partition: number, offset: number): void {
    const offsets = this.#commits.get(topic) ?? [];
    offsets[partition] = offset;
    this.#commits.set(topic, offsets);
  }

  join(owner: Owner, place?: { topic: string; partition: number }): void {
    const member = this.#members.get(owner.memberId) ?? {
      ...{ ...owner, host: owner.host.replace(/^\//, '') },
      ...{ instanceId: null, subscription: null, assignment: [] },
    };
    this.#members.set(owner.memberId, member);
    if (!place) return;
    const assigned = member.assignment.find(({ topic }) => topic === place.topic);
    if (assigned) assigned.partitions.push(place.partition);
    else member.assignment.push({ topic: place.topic, partitions: [place.partition] });
  }

  /** `count` is its members', where they are not named: null if even that is not told. */
  reading(count?: number | null): GroupReading {
    const members = count === undefined ? [...this.#members.values()] : null;
    const size = members?.length ?? count ?? null;
    return {
      groupId: this.groupId,
      kind: 'classic',
      state: size === 0 ? 'Empty' : 'Stable',
      members,
      commits: Array.from(this.#commits, ([topic, offsets]) => ({ topic, offsets })),
      told: { state: size === 0 ? 'Empty' : null, members: size },
    };
  }
}
