import { groupBy } from '../../text/group';
import type { Fault } from '../failure';
import type { GroupReading, Member, Snapshot } from '../snapshot';
import type { GroupDetail, GroupKind, GroupSummary, MemberView } from '../view';
import { Timeline } from './history';
import { Membership } from './membership';
import { idleNotes, partitionNotes } from './notes';
import type { Moment, PartitionTrack } from './partition';
import { markStalls, statusOf } from './status';
import { Throughput } from './throughput';
import { TopicTrack } from './topic';
import { lagOfAll, staleSinceOf, Total } from './total';
import type { TopicTraffic } from './traffic';

/** Kafka's default for max.poll.interval.ms. */
const DEFAULT_DEADLINE_MS = 300_000;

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
  topics: TopicTrack[] = [];
  readonly #timeline = new Timeline();
  readonly #total = new Total();
  readonly #throughput = new Throughput();
  readonly #memberTotals = new Map<string, Total>();
  #membership: Membership | undefined;
  #members: readonly Member[] = [];
  /** Those of the topics that are not abandoned. */
  #tracks: readonly PartitionTrack[] = [];
  #readAt: number | undefined;
  #committedAt = -Infinity;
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
    this.#observeTopics(reading, snapshot, moment);
    for (const topic of this.topics) topic.traffic = traffic.get(topic.topic);
    const tracks = this.#tracks;
    const hasMembers = members ? members.length > 0 : state !== 'Empty';
    if (hasMembers) this.#membership ??= new Membership((time, text) => this.#timeline.mark(time, text));
    this.#membership?.observe(reading, tracks, moment);
    this.#observeMembers(members ?? [], state, at);

    // The last commit of a member that has just left is no sign of life.
    if (hasMembers || this.summary.members) this.#committedAt = -Infinity;
    else if (tracks.some(({ advance }) => advance > 0)) this.#committedAt = at;
    const isRunning = hasMembers || at - this.#committedAt < moment.deadlineMs;
    this.#runningSince = isRunning ? (this.#runningSince ?? at) : undefined;
    this.#throughput.observe(tracks, at, isRunning);
    markStalls(tracks, this.#runningSince, moment);

    const [lag, { trend }, staleSince] = [lagOfAll(tracks), this.#total.observe(tracks, at), staleSinceOf(tracks)];
    const consumeRate = lag === null ? null : this.#throughput.consumption.perSecond;
    const produceRate = tracks.length === 0 ? null : this.#throughput.production.perSecond;
    const churn = this.#membership?.churn(moment);
    const knowsDeadline = deadlineMs !== undefined;
    const evidence = { kind, tracks, lag, trend, consumeRate, hasMembers, isRunning, churn, knowsDeadline };
    const [status, reason] = statusOf(evidence, moment);
    const gain = trend === 'falling' ? (consumeRate ?? 0) - (produceRate ?? 0) : 0;
    this.summary = {
      groupId,
      kind,
      state,
      members: members?.length ?? null,
      lag,
      trend,
      notes: partitionNotes(tracks, at).concat(
        ...this.topics.map(({ notes }) => notes),
        state === 'Stable' ? idleNotes(this.#members) : [],
      ),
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

  /** Leaves a gap in its history. */
  interrupt(at: number): void {
    this.#timeline.add(at, null);
  }

  get detail(): GroupDetail {
    const { summary } = this;
    const at = this.#readAt ?? 0;
    const aged = <T extends { staleSince?: number }>(row: T): T =>
      summary.fault ? { ...row, trend: null, staleSince: row.staleSince ?? at } : row;
    const owned = groupBy(this.#tracks, ({ owner }) => owner);
    const memberView = ({ memberId, instanceId, clientId, host, assignment }: Member): MemberView => {
      const tracks = owned.get(memberId) ?? [];
      const trend = this.#memberTotals.get(memberId)?.trend ?? null;
      const idle = assignment.every(({ partitions }) => partitions.length === 0);
      const notes = idle ? summary.notes.filter(({ kind }) => kind === 'idle-members') : partitionNotes(tracks, at);
      const figures = { lag: lagOfAll(tracks), trend, notes, staleSince: staleSinceOf(tracks) };
      return aged({ memberId, instanceId, clientId, host, assignment, ...figures });
    };
    return {
      ...summary,
      topics: this.topics
        .map((topic) => topic.view(at))
        .map((view) => aged({ ...view, partitions: view.partitions.map(aged) })),
      memberList: this.#members.map(memberView),
      history: this.#timeline.history,
    };
  }

  #observeTopics({ commits, members, state }: GroupReading, { logs }: Snapshot, moment: Moment): void {
    const isStable = state === 'Stable';
    const assigned = groupBy(
      (members ?? []).flatMap(({ assignment }) => assignment),
      ({ topic }) => topic,
    );
    const offsets = new Map(commits.map((each) => [each.topic, each.offsets]));
    const known = new Map(this.topics.map((each) => [each.topic, each]));
    // The broker tells no assignment or subscription during a rebalance, so what was known stands.
    const isRebalancing = !isStable && !!members?.length;
    const names = new Set([...offsets.keys(), ...assigned.keys(), ...(isRebalancing ? known.keys() : [])]);
    const knowsSubscriptions = isStable && !!members?.length && members.every(({ subscription }) => subscription);
    const subscribed = knowsSubscriptions && new Set(members.flatMap(({ subscription }) => subscription ?? []));
    this.topics = [...names].sort().map((name) => {
      const topic = known.get(name) ?? new TopicTrack(name);
      const partitions = isRebalancing
        ? topic.tracks.map(({ partition }) => partition)
        : (assigned.get(name) ?? []).flatMap((each) => each.partitions);
      topic.observe(offsets.get(name) ?? [], partitions, logs.get(name), moment);
      if (subscribed) topic.isAbandoned = !subscribed.has(name) && !assigned.has(name);
      return topic;
    });
    this.#tracks = ([] as PartitionTrack[]).concat(...this.topics.map((each) => (each.isAbandoned ? [] : each.tracks)));
  }

  #observeMembers(members: readonly Member[], state: string | null, at: number): void {
    if (members.length + this.#members.length === 0) return;
    this.#members = members;
    const present = new Set(members.map(({ memberId }) => memberId));
    const owners = new Map<string, string>();
    for (const { memberId, assignment } of members) {
      for (const { topic, partitions } of assignment)
        for (const each of partitions) owners.set(`${each} ${topic}`, memberId);
    }
    for (const track of this.#tracks) {
      const keepsOwner = state !== 'Stable' && present.has(track.owner ?? '');
      track.owner = owners.get(`${track.partition} ${track.topic}`) ?? (keepsOwner ? track.owner : null);
    }
    const owned = groupBy(this.#tracks, ({ owner }) => owner);
    for (const memberId of this.#memberTotals.keys()) if (!present.has(memberId)) this.#memberTotals.delete(memberId);
    for (const memberId of present) {
      this.#memberTotals.set(
        memberId,
        (this.#memberTotals.get(memberId) ?? new Total()).observe(owned.get(memberId) ?? [], at),
      );
    }
  }
}
