import type { Fault } from '../failure';
import type { PartitionLog } from '../snapshot';
import type { Trend } from '../view';
import { Drift } from './drift';

/** A wait for a commit that is shorter than this is never remarked on. */
const PATIENCE_MS = 30_000;
const REWIND_SHOWN_MS = 300_000;

/** The records between a commit and the end. Null where there is no commit, or it lies past the end. */
export function lagOf(committed: number | undefined, { start, end, stable, quietFrom }: PartitionLog): number | null {
  if (committed === undefined || committed > end) return null;
  const from = Math.max(committed, start);
  return end - (from >= quietFrom && from < stable ? stable : from);
}

/** What one refresh tells every partition of a group. */
export interface Moment {
  at: number;
  /** The refresh before. */
  before: number;
  deadlineMs: number;
}

/**
 * One group's progress on one partition. Lag is a sawtooth, whose teeth are as tall as a batch and as wide as the time
 * between commits, so it is judged at its troughs: just after a commit.
 */
export class PartitionTrack {
  committed: number | undefined = undefined;
  /** The last that could be read. */
  log: PartitionLog | undefined = undefined;
  lag: number | null = null;
  fault: Fault | undefined = undefined;
  staleSince: number | undefined = undefined;
  owner: string | null = null;
  trend: Trend | null = null;
  /** The records produced, and committed, since the refresh before. */
  arrived = 0;
  advance = 0;
  /** Since when it has had work and made no commit. */
  waitingSince: number | undefined = undefined;
  /** How long a commit usually takes, and how many records it covers. */
  paceMs = 0;
  step = 0;
  /** The lag at the last commit. Null until one has been seen, or a time with nothing to do. */
  trough: number | null = null;
  /** The lag that a trend goes by: the trough, or the lag itself once a commit is overdue. */
  level = 0;
  isOverdue = false;
  isStalled = false;
  rewind: { from: number; at: number } | undefined = undefined;
  #drift: Drift | undefined;
  /** With no commit, only the records that came while a member owned it are sure to be its work. */
  #ownedFrom: number | undefined;

  constructor(
    readonly topic: string,
    readonly partition: number,
  ) {}

  /** The records that it could be handling now: not those of an open transaction, nor what may only be markers. */
  get backlog(): number {
    const { log, lag, committed = 0 } = this;
    if (log && !this.fault && this.#ownedFrom !== undefined) return Math.max(0, log.stable - this.#ownedFrom);
    if (!log || !lag || this.fault || committed >= log.uncheckedFrom) return 0;
    return committed > log.stable ? lag : lag - (log.end - log.stable);
  }

  /** More than it handles in a couple of commits was waiting at the last. */
  get isBehind(): boolean {
    return this.trough !== null && this.trough > 2 * this.step && this.backlog > 0;
  }

  /** Its figures stay as they were. */
  fail(fault: Fault, committed: number | undefined, { before }: Moment): void {
    if (this.log) this.staleSince ??= before;
    else this.committed = committed;
    this.fault = fault;
    this.arrived = this.advance = 0;
    this.trend = null;
    this.waitingSince = undefined;
  }

  observe(committed: number | undefined, log: PartitionLog, moment: Moment): void {
    const { at } = moment;
    const isNew = !this.log || log.end < this.log.end;
    const change = isNew || committed === undefined ? 0 : committed - (this.committed ?? log.start);
    if (change < 0) this.rewind = { from: this.committed ?? 0, at };
    else if (this.rewind && ((committed ?? 0) >= this.rewind.from || at - this.rewind.at > REWIND_SHOWN_MS))
      this.rewind = undefined;
    this.arrived = Math.max(0, log.end - (this.log ?? log).end);
    this.advance = Math.max(0, change);
    if (change > 0) this.#learnPace(change, moment);

    this.committed = committed;
    this.#ownedFrom = committed === undefined && this.owner !== null ? (this.#ownedFrom ?? log.end) : undefined;
    this.log = log;
    this.lag = lagOf(committed, log);
    this.fault = this.staleSince = undefined;
    const { backlog } = this;
    if (backlog === 0) this.waitingSince = undefined;
    else if (change !== 0 || this.waitingSince === undefined) this.waitingSince = at;
    this.isOverdue = at - (this.waitingSince ?? at) > Math.max(PATIENCE_MS, 2 * this.paceMs);
    if (change !== 0 || backlog === 0) this.trough = backlog;
    this.#follow(isNew, backlog, moment);
  }

  #learnPace(records: number, { at, before, deadlineMs }: Moment): void {
    // Until now its noise was not known, so the trend may be a tooth's.
    if (this.step === 0) this.#drift = undefined;
    // A first commit covers whatever the log held, which says nothing of a batch.
    if (this.committed !== undefined) this.step = Math.max(records, this.step / 2);
    this.paceMs = Math.max(Math.min(at - (this.waitingSince ?? before), deadlineMs), this.paceMs / 2);
  }

  #follow(isNew: boolean, backlog: number, { at, before }: Moment): void {
    const earlier = this.level;
    const isWorking = backlog > 0 && !this.isOverdue;
    this.level = (isWorking ? this.trough : null) ?? this.lag ?? 0;
    // Most partitions of a large cluster stand still, and need no more memory.
    if (!isNew && this.level !== earlier)
      this.#drift ??= this.advance > 0 ? new Drift(this.level, at) : new Drift(earlier, before);
    if (isNew || this.lag === null) this.trend = null;
    else this.trend = this.#drift ? this.#drift.add(this.level, this.step, at, this.paceMs) : 'steady';
  }
}
