// An evicted member leaves and comes back from the same host with the same client id, having committed nothing.
// In a rolling deploy each member is replaced once, and commits until it goes.
import type { GroupReading, Member } from '../snapshot';
import type { Eviction } from '../view';
import type { Moment, PartitionTrack } from './partition';

/** A member that stayed longer, and left in good order, was restarted and is not flapping. */
const BRIEF_STAY_MS = 600_000;
const FORGET_MS = 7_200_000;
const [EVICTIONS, RETURNS] = [2, 3];
const MAX_REMEMBERED = 1000;
const REBALANCING = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);

/** The times that one consumer has left and come back, under whatever member ids. */
interface Record {
  since: number;
  departures: number;
  /** Those with work in hand and no commit to show for it. */
  evictions: number;
  stayMs: number | null;
  longestStayMs: number;
}

interface Stay {
  member: Member;
  joinedAt: number;
  sawJoin: boolean;
  progressAt: number | undefined;
  hasWork: boolean;
  record: Record | undefined;
}

interface Absence {
  member: Member;
  leftAt: number;
  record: Record;
}

export interface Churn {
  /** Absent where the group rebalances with no change of members. */
  member?: Eviction;
  isEviction: boolean;
  rebalances: number;
  rebalanceMs: number;
}

export const nameOf = ({ clientId, host }: Pick<Member, 'clientId' | 'host'>): string => `${clientId} on ${host}`;

const isSameConsumer = (a: Member, b: Member): boolean =>
  a.host === b.host && a.clientId === b.clientId && a.instanceId === b.instanceId;

const isRepeated = ({ evictions, departures }: Record): boolean => evictions >= EVICTIONS || departures >= RETURNS;

export class Membership {
  readonly #stays = new Map<string, Stay>();
  #absences: Absence[] = [];
  #rebalances: { startedAt: number; ms: number; changedMembers: boolean }[] = [];
  #rebalancing: { startedAt: number; changedMembers: boolean } | undefined;
  #epoch: number | undefined;

  constructor(private readonly onEvent: (at: number, text: string) => void) {}

  /** `tracks` still have the owners of the refresh before. */
  observe({ members, state, epoch }: GroupReading, tracks: readonly PartitionTrack[], moment: Moment): void {
    if (!members) return;
    const { at, before } = moment;
    const isFirst = at === before;
    this.#noteWork(tracks, at);
    const epochs = (epoch ?? 0) - (this.#epoch ?? epoch ?? 0);
    this.#epoch = epoch;
    // Under the consumer protocol a member keeps its id, so a lone one that was away briefly shows only in the epoch.
    const wasAway = epochs >= 2 && members.length === 1;
    const present = new Set(wasAway ? [] : members.map(({ memberId }) => memberId));
    const left = [...this.#stays.values()].filter(({ member }) => !present.has(member.memberId));
    for (const stay of left) this.#leave(stay, moment);
    const joined = members.filter(({ memberId }) => !this.#stays.has(memberId));
    for (const member of joined) this.#join(member, at, !isFirst);

    if (left.length > 0)
      this.#tell(
        at,
        left.map(({ member }) => member),
        'left',
      );
    if (joined.length > 0 && !isFirst) this.#tell(at, joined, 'joined');
    const changedMembers = !isFirst && left.length + joined.length > 0;
    const isRebalancing = REBALANCING.has(state ?? '');
    if (changedMembers || isRebalancing || epochs > 0) {
      // It began at some time between the two refreshes.
      this.#rebalancing ??= { startedAt: (at + before) / 2, changedMembers };
      this.#rebalancing.changedMembers ||= changedMembers;
    }
    if (this.#rebalancing && !isRebalancing && members.length > 0) this.#settle(this.#rebalancing, moment);
    this.#absences = this.#absences.filter(({ leftAt }) => at - leftAt < FORGET_MS).slice(-MAX_REMEMBERED);
  }

  /** Whether the group keeps rebalancing, and who is to blame. */
  churn({ at, before }: Moment): Churn | undefined {
    // It is over once a member has outlasted its usual stay, or stays away for longer than it would.
    const slack = 3 * (at - before);
    const [worst] = [
      ...[...this.#stays.values()].filter(
        ({ record, joinedAt }) => record && at - joinedAt <= 1.5 * record.longestStayMs + slack,
      ),
      // Its last leaving alone could be a shutdown.
      ...this.#absences.filter(
        ({ record, leftAt }) =>
          isRepeated({ ...record, departures: record.departures - 1, evictions: record.evictions - 1 }) &&
          at - leftAt <= (2 * (leftAt - record.since)) / (record.departures - 1) + slack,
      ),
    ]
      .flatMap(({ member, record }) => (record && isRepeated(record) ? [{ member, ...record }] : []))
      .sort((a, b) => b.evictions - a.evictions || b.departures - a.departures);

    const recent = this.#rebalances.filter(({ startedAt }) => startedAt >= (worst?.since ?? at - BRIEF_STAY_MS));
    const seen = worst ? recent : recent.slice(recent.findLastIndex(({ changedMembers }) => changedMembers) + 1);
    if (!worst && seen.length < RETURNS) return undefined;
    const rebalances = seen.length + (this.#rebalancing ? 1 : 0);
    const rebalanceMs = Math.round(seen.reduce((sum, { ms }) => sum + ms, 0) / Math.max(1, seen.length));
    if (!worst) return { isEviction: false, rebalances, rebalanceMs };
    const { member, evictions, departures, stayMs } = worst;
    const { host, clientId } = member;
    return {
      member: { host, clientId, times: departures, rebalances, rebalanceMs, stayMs },
      isEviction: evictions >= EVICTIONS,
      rebalances,
      rebalanceMs,
    };
  }

  #noteWork(tracks: readonly PartitionTrack[], at: number): void {
    if (this.#stays.size === 0) return;
    const busy = new Set<Stay>();
    for (const { owner, advance, backlog, committed, log } of tracks) {
      const stay = this.#stays.get(owner ?? '');
      if (!stay) continue;
      if (advance > 0) stay.progressAt = at;
      if (backlog > 0 || (committed === undefined && log && log.end > log.start)) busy.add(stay);
    }
    for (const stay of this.#stays.values()) stay.hasWork = busy.has(stay);
  }

  #leave({ member, joinedAt, sawJoin, progressAt, hasWork, record }: Stay, { at, before, deadlineMs }: Moment): void {
    this.#stays.delete(member.memberId);
    const stayMs = at - joinedAt;
    const outlastedDeadline = at - (progressAt ?? joinedAt) >= 0.9 * deadlineMs - (at - before);
    // One that commits each record makes progress all through the batch that evicts it.
    const leftAtDeadline = sawJoin && Math.abs(stayMs - deadlineMs) <= 0.1 * deadlineMs + (at - before);
    const isEviction = hasWork && (progressAt === undefined || outlastedDeadline || leftAtDeadline);
    const earlier = isEviction || stayMs <= BRIEF_STAY_MS ? record : undefined;
    this.#absences.push({
      member,
      leftAt: at,
      record: {
        since: earlier?.since ?? before,
        departures: (earlier?.departures ?? 0) + 1,
        evictions: (earlier?.evictions ?? 0) + (isEviction ? 1 : 0),
        stayMs: sawJoin ? stayMs : null,
        longestStayMs: Math.max(stayMs, earlier?.stayMs ?? 0),
      },
    });
  }

  #join(member: Member, at: number, sawJoin: boolean): void {
    const index = this.#absences.findIndex((absence) => isSameConsumer(absence.member, member));
    const [absence] = index < 0 ? [] : this.#absences.splice(index, 1);
    const stay = { member, joinedAt: at, sawJoin, progressAt: undefined, hasWork: false, record: absence?.record };
    this.#stays.set(member.memberId, stay);
  }

  #settle({ startedAt, changedMembers }: { startedAt: number; changedMembers: boolean }, { at, before }: Moment): void {
    this.#rebalancing = undefined;
    // One that came and went between two refreshes is taken to have lasted half the time between them.
    const ms = Math.max((at + before) / 2 - startedAt, (at - before) / 2);
    this.#rebalances = [...this.#rebalances.slice(-MAX_REMEMBERED), { startedAt, ms, changedMembers }];
  }

  #tell(at: number, [first, ...others]: Member[], what: string): void {
    if (first) this.onEvent(at, `${nameOf(first)}${others.length > 0 ? ` and ${others.length} more` : ''} ${what}`);
  }
}
