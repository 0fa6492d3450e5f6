// An evicted member leaves and comes back from the same host with the same client id, having committed nothing.
// In a rolling deploy each member is replaced once, and commits until it goes.
import type { GroupReading, Member } from '../snapshot';
import type { Eviction } from '../view';
import type { Moment, PartitionTrack } from './partition';
import { type RebalanceCount, Rebalances } from './rebalances';

/** A member that stayed longer, and left in good order, was restarted and is not flapping. */
const BRIEF_STAY_MS = 600_000;
/** One that finished its work and stayed away for longer is a scheduled job, or was scaled down. */
const BRIEF_ABSENCE_MS = 60_000;
const FORGET_MS = 7_200_000;
const [EVICTIONS, RETURNS] = [2, 3];
const MAX_REMEMBERED = 1000;

/** The times that one consumer has left and come back, under whatever member ids. */
interface Career {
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
  isBehind: boolean;
  career: Career | undefined;
}

interface Absence {
  member: Member;
  leftAt: number;
  /** It left with its work done. */
  wasDone: boolean;
  career: Career;
}

export interface Churn extends RebalanceCount {
  /** Absent where the group rebalances with no change of members. */
  member?: Eviction;
  isEviction: boolean;
}

export const nameOf = ({ clientId, host }: Pick<Member, 'clientId' | 'host'>): string => `${clientId} on ${host}`;

const isSameConsumer = (a: Member, b: Member): boolean =>
  a.host === b.host && a.clientId === b.clientId && a.instanceId === b.instanceId;

const isRepeated = ({ evictions, departures }: Career): boolean => evictions >= EVICTIONS || departures >= RETURNS;

export class Membership {
  readonly #stays = new Map<string, Stay>();
  #absences: Absence[] = [];
  readonly #rebalances = new Rebalances();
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
    this.#rebalances.observe(
      { state, hasMembers: members.length > 0, changedMembers, changedEpoch: epochs > 0 },
      moment,
    );
    this.#absences = this.#absences.filter(({ leftAt }) => at - leftAt < FORGET_MS).slice(-MAX_REMEMBERED);
  }

  /** Whether the group keeps rebalancing, and who is to blame. */
  churn({ at, before }: Moment): Churn | undefined {
    // It is over once a member has outlasted its usual stay, or stays away for longer than it would.
    const slack = 3 * (at - before);
    const [worst] = [
      ...[...this.#stays.values()].filter(
        ({ career, joinedAt }) => career && at - joinedAt <= 1.5 * career.longestStayMs + slack,
      ),
      // Its last leaving alone could be a shutdown.
      ...this.#absences.filter(
        ({ career, leftAt }) =>
          isRepeated({ ...career, departures: career.departures - 1, evictions: career.evictions - 1 }) &&
          at - leftAt <= (2 * (leftAt - career.since)) / (career.departures - 1) + slack,
      ),
    ]
      .flatMap(({ member, career }) => (career && isRepeated(career) ? [{ member, ...career }] : []))
      .sort((a, b) => b.evictions - a.evictions || b.departures - a.departures);

    if (!worst) {
      const needless = this.#rebalances.since(Math.max(at - BRIEF_STAY_MS, this.#rebalances.changedAt + 1));
      return needless.rebalances >= RETURNS ? { ...needless, isEviction: false } : undefined;
    }
    const { member, since, evictions, departures, stayMs } = worst;
    const count = this.#rebalances.since(since);
    const eviction = { host: member.host, clientId: member.clientId, times: departures, ...count, stayMs };
    return { ...count, member: eviction, isEviction: evictions >= EVICTIONS };
  }

  /** A consumer that has lately left as an evicted one does. Once is too little for a status, but worth a word. */
  suspect({ at, deadlineMs }: Moment): Member | undefined {
    const isSuspect = ({ evictions, longestStayMs, since }: Career): boolean =>
      evictions > 0 && longestStayMs >= deadlineMs / 2 && at - since <= 6 * deadlineMs;
    return [...this.#absences, ...this.#stays.values()].find(({ career }) => career && isSuspect(career))?.member;
  }

  #noteWork(tracks: readonly PartitionTrack[], at: number): void {
    if (this.#stays.size === 0) return;
    for (const stay of this.#stays.values()) stay.hasWork = stay.isBehind = false;
    for (const { owner, advance, backlog, committed, log, isBehind } of tracks) {
      const stay = this.#stays.get(owner ?? '');
      if (!stay) continue;
      if (advance > 0) stay.progressAt = at;
      stay.hasWork ||= backlog > 0 || (committed === undefined && !!log && log.end > log.start);
      stay.isBehind ||= isBehind;
    }
  }

  #leave(
    { member, joinedAt, sawJoin, progressAt, hasWork, isBehind, career }: Stay,
    { at, before, deadlineMs }: Moment,
  ): void {
    this.#stays.delete(member.memberId);
    const stayMs = at - joinedAt;
    // When it left, and when it committed, are known only to the time between refreshes, which may have been paused.
    const blurMs = Math.min(at - before, deadlineMs / 4);
    const outlastedDeadline = at - (progressAt ?? joinedAt) >= 0.9 * deadlineMs - blurMs;
    // One that commits each record makes progress all through the batch that evicts it.
    const leftAtDeadline = sawJoin && Math.abs(stayMs - deadlineMs) <= 0.1 * deadlineMs + blurMs;
    const isEviction = hasWork && (progressAt === undefined || outlastedDeadline || leftAtDeadline);
    const earlier = isEviction || stayMs <= BRIEF_STAY_MS ? career : undefined;
    this.#absences.push({
      member,
      leftAt: at,
      wasDone: !isEviction && !isBehind,
      career: {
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
    const isScheduled = absence?.wasDone && at - absence.leftAt > BRIEF_ABSENCE_MS;
    const career = isScheduled ? undefined : absence?.career;
    const stay = { member, joinedAt: at, sawJoin, progressAt: undefined, hasWork: false, isBehind: false, career };
    this.#stays.set(member.memberId, stay);
  }

  #tell(at: number, [first, ...others]: Member[], what: string): void {
    if (first) this.onEvent(at, `${nameOf(first)}${others.length > 0 ? ` and ${others.length} more` : ''} ${what}`);
  }
}
