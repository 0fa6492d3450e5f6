import type { Fault } from '../failure';
import type { GroupReading, Snapshot } from '../snapshot';
import type { GroupDetail, GroupKind, GroupSummary } from '../view';
import { Headcount } from './headcount';
import { Timeline } from './history';
import { Membership, nameOf } from './membership';
import { partitionNotes } from './notes';
import type { Moment, PartitionTrack } from './partition';
import { type Owners, ownersOf, Roster } from './roster';
import { markStalls, statusOf } from './status';
import { Throughput } from './throughput';
import { TopicTrack } from './topic';
import { lagOfAll, staleSinceOf, Total } from './total';
import type { TopicTraffic } from './traffic';

/** Kafka's default for max.poll.interval.ms. */
const DEFAULT_DEADLINE_MS = 300_000;
const NOBODY: Owners = new Map();

export const unreadSummary = (groupId: string, kind: GroupKind, state: string | null): GroupSummary => ({
  groupId,
  kind,
  state,
  members: null,
  lag: null,
  trend: null,
  notes: [],
  status: 'unknown',
  reason: 'Its offsets are being read.',
  consumeRate: null,
  produceRate: null,
  catchUpMs: null,
});

/** One group, followed from refresh to refresh. */
export class GroupTrack {
  summary: GroupSummary;
  readonly topics = new Map<string, TopicTrack>();
  readonly #timeline = new Timeline();
  readonly #total = new Total();
  #throughput = new Throughput();
  #membership: Membership | undefined;
  #headcount: Headcount | undefined;
  #roster: Roster | undefined;
  /** Those of the topics that are not abandoned. */
  #tracks: readonly PartitionTrack[] = [];
  #readAt: number | undefined;
  /** When it last committed without members, and the time before. */
  #commitTimes: [last: number, earlier: number] = [-Infinity, -Infinity];
  #runningSince: number | undefined;

  constructor({ groupId, kind, state }: GroupReading) {
    this.summary = unreadSummary(groupId, kind, state);
  }

  observe(
    reading: GroupReading,
    snapshot: Snapshot,
    traffic: ReadonlyMap<string, TopicTraffic>,
    deadlineMs?: number,
  ): void {
    const { at } = snapshot;
    const moment = { at, before: this.#readAt ?? at, deadlineMs: deadlineMs ?? DEFAULT_DEADLINE_MS };
    const { groupId, kind, state, members } = reading;
    const owners = members?.length ? ownersOf(members) : NOBODY;
    this.#observeTopics(reading, owners, snapshot, moment);
    const tracks = this.#tracks;
    const hasMembers = members ? members.length > 0 : state !== 'Empty';
    if (hasMembers) {
      this.#membership ??= new Membership((time, text) => this.#timeline.mark(time, text));
      this.#roster ??= new Roster();
    }
    this.#membership?.observe(reading, tracks, moment);
    this.#roster?.observe(reading, owners, tracks, at);

    // One commit is no sign of life: it may be a leaving member's last, or a reset of its offsets.
    if (hasMembers || this.summary.members) this.#commitTimes = [-Infinity, -Infinity];
    else if (tracks.some(({ advance }) => advance > 0)) this.#commitTimes = [at, this.#commitTimes[0]];
    const [last, earlier] = this.#commitTimes;
    const isRunning = hasMembers || (at - last < moment.deadlineMs && last - earlier < 2 * moment.deadlineMs);
    this.#runningSince = isRunning ? (this.#runningSince ?? at) : undefined;
    this.#throughput.observe(tracks, at, isRunning);
    const lag = lagOfAll(tracks);
    // Some groups never commit, by design.
    markStalls(tracks, lag === null ? undefined : this.#runningSince, moment);

    const notes = partitionNotes(tracks, at);
    for (const topic of this.topics.values()) {
      topic.traffic = traffic.get(topic.topic);
      notes.push(...topic.notes);
    }
    if (this.#roster) notes.push(...this.#roster.notes);

    const { trend } = this.#total.observe(tracks, at);
    const staleSince = staleSinceOf(tracks);
    const consumeRate = lag === null ? null : this.#throughput.consumption.perSecond;
    const produceRate = tracks.length === 0 ? null : this.#throughput.production.perSecond;
    const churn = this.#membership?.churn(moment);
    const count = members ? null : (reading.told?.members ?? null);
    const flapping = count === null ? undefined : (this.#headcount ??= new Headcount()).observe(count, tracks, moment);
    const knowsDeadline = deadlineMs !== undefined;
    const evidence = { kind, tracks, lag, trend, consumeRate, hasMembers, isRunning, churn, flapping, knowsDeadline };
    const [status, cause] = statusOf(evidence, moment);
    const suspect = (status === 'stopped' || status === 'watching') && this.#membership?.suspect(moment);
    const reason = suspect
      ? `${cause} ${nameOf(suspect)} left with its batch unfinished, as an evicted member does.`
      : cause;
    const gain = trend === 'falling' ? (consumeRate ?? 0) - (produceRate ?? 0) : 0;
    this.summary = {
      groupId,
      kind,
      state,
      members: members?.length ?? null,
      ...reading.told,
      lag,
      trend,
      notes,
      status,
      reason,
      consumeRate,
      produceRate,
      catchUpMs: lag && gain > 0 ? Math.round((1000 * lag) / gain) : null,
      eviction: churn?.isEviction ? churn.member : undefined,
      staleSince,
    };
    this.#timeline.add(at, staleSince ? null : lag);
    this.#readAt = at;
  }

  /** Its figures stay, marked as old. */
  fail(fault: Fault, at: number): void {
    const { summary } = this;
    const staleSince = summary.staleSince ?? this.#readAt;
    const reason = this.#readAt === undefined ? `${fault.message} ${fault.remedy}` : summary.reason;
    this.summary = { ...summary, trend: null, reason, fault, staleSince };
    this.interrupt(at);
  }

  /** Leaves a gap in its history, which no rate is to span. */
  interrupt(at: number): void {
    this.#throughput = new Throughput();
    this.#timeline.add(at, null);
  }

  get detail(): GroupDetail {
    const { summary } = this;
    const at = this.#readAt ?? 0;
    const aged = <T extends { staleSince?: number }>(row: T): T =>
      summary.fault ? { ...row, trend: null, staleSince: row.staleSince ?? at } : row;
    return {
      ...summary,
      topics: [...this.topics.values()]
        .sort((a, b) => (a.topic < b.topic ? -1 : 1))
        .map((topic) => topic.view(at))
        .map((view) => aged({ ...view, partitions: view.partitions.map(aged) })),
      memberList: this.#roster?.views(at).map(aged) ?? [],
      history: this.#timeline.history,
    };
  }

  #observeTopics(reading: GroupReading, owners: Owners, { logs }: Snapshot, moment: Moment): void {
    const { commits, members, state } = reading;
    // The broker tells no assignment or subscription during a rebalance, so what was known stands.
    const isRebalancing = state !== 'Stable' && !!members?.length;
    for (const { topic, offsets } of commits) this.#topic(topic).offsets = offsets;
    for (const topic of owners.keys()) this.#topic(topic);

    const knowsSubscriptions = !isRebalancing && !!members?.length && members.every(({ subscription }) => subscription);
    const subscribed = knowsSubscriptions && new Set(members.flatMap(({ subscription }) => subscription ?? []));
    const followed: PartitionTrack[][] = [];
    for (const topic of this.topics.values()) {
      const own = owners.get(topic.topic);
      if (!topic.offsets && !own && !isRebalancing) {
        this.topics.delete(topic.topic);
        continue;
      }
      const log = (reading.logs ?? logs).get(topic.topic);
      topic.cover(log, own, isRebalancing);
      topic.observe(log, moment);
      if (subscribed) topic.isAbandoned = !subscribed.has(topic.topic) && !own;
      if (!topic.isAbandoned) followed.push(topic.tracks);
    }
    this.#tracks = (followed.length === 1 ? followed[0] : undefined) ?? followed.flat();
  }

  #topic(name: string): TopicTrack {
    const topic = this.topics.get(name) ?? new TopicTrack(name);
    this.topics.set(name, topic);
    return topic;
  }
}
