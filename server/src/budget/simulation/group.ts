// A consumer group in a slow spell, a batch at a time. Its members share one pool of records, and poll in step.
import { exact } from '../budget';
import { working } from '../catch-up';
import { fitting, paceOf, type Spell, usualLag } from './spell';

/** The group at a time since the spell began. Counts are totals so far. */
export interface Moment {
  at: number;
  lag: number;
  evictions: number;
  repeated: number;
}

/** With so many returns awaited, members that were evicted together come back together. */
const MOST_AWAY = 12;

export class Group {
  now = 0;
  readonly trace: Moment[] = [];
  readonly #spell: Spell;
  /** Records a millisecond. */
  readonly #rate: number;
  /** Arrived and not committed. A fraction is a record on its way. */
  #lag = 0;
  /** Fetched and not yet handed over, and the size of one partition's part of that fetch. */
  #fetched = 0;
  #partitionFetch = 0;
  #members: number;
  /** Evicted members, in the order in which they finish their batches. */
  readonly #away: { count: number; until: number }[] = [];
  #evictions = 0;
  #repeated = 0;
  /** Where the evictions that `#leap` will copy began, and whether anything has been committed since. */
  #pattern: Moment | undefined;
  #isStuck = false;

  constructor(spell: Spell) {
    this.#spell = spell;
    this.#rate = spell.arrivalRate / 1000;
    this.#members = working(spell);
    this.#note();
  }

  get lag(): number {
    return Math.floor(this.#lag + 1e-6);
  }

  /** Plays a batch, or where batches are shorter than `strideMs` about that long. Returns whether it was evicted. */
  step(strideMs: number): boolean {
    this.#admit();
    if (strideMs > 0 && this.#glide(strideMs)) return false;
    if (this.lag === 0) this.#pass(Math.min((1 - this.#lag) / this.#rate, this.#untilChange()));
    if (this.lag === 0) return false;
    const records = this.#poll();
    const busy = Math.min(records, this.#members);
    const ms = this.#timeOf(records / busy);
    const { deadlineMs } = this.#spell.budget;
    // Rounding is slow, and matters only at the boundary.
    if (ms > deadlineMs && exact(ms) > deadlineMs) {
      this.#evict(busy, records, ms);
      if (strideMs > 0) this.#leap(strideMs, ms);
      return true;
    }
    this.#pass(ms);
    this.#pass(0, records);
    this.#isStuck = false;
    return false;
  }

  #note(): void {
    this.trace.push({ at: this.now, lag: this.lag, evictions: this.#evictions, repeated: this.#repeated });
  }

  #pass(ms: number, committed = 0): void {
    this.now += ms;
    this.#lag = Math.max(0, this.#lag + this.#rate * ms - committed);
    this.#note();
  }

  /** Until the spell ends, or a member comes back. */
  #untilChange(): number {
    const { lengthMs } = this.#spell;
    return Math.max(
      0,
      Math.min(this.now < lengthMs ? lengthMs : Infinity, this.#away[0]?.until ?? Infinity) - this.now,
    );
  }

  /** A rebalance waits for the batch in hand, so members come back only between batches. */
  #admit(): void {
    const [first] = this.#away;
    if (!first || (this.#members > 0 && first.until > this.now)) return;
    const readyAt = Math.max(this.now, first.until);
    while ((this.#away[0]?.until ?? Infinity) <= readyAt) this.#members += this.#away.shift()?.count ?? 0;
    this.#fetched = 0;
    this.#pass(readyAt - this.now + this.#spell.rejoinMs);
  }

  /** The records that the members take between them. */
  #poll(): number {
    const { budget, kind, partitions } = this.#spell;
    const { lag } = this;
    if (this.#fetched < this.#members) {
      this.#fetched = lag;
      this.#partitionFetch = Math.ceil(lag / partitions);
    }
    // KafkaJS hands over one partition's records at a time.
    const each = kind === 'fetch' ? Math.min(budget.records, this.#partitionFetch) : budget.records;
    const records = Math.min(each * this.#members, this.#fetched, lag);
    this.#fetched -= records;
    // Java sends its next fetch before it returns, so what arrives during this batch misses the next one.
    if (kind === 'batch' && this.#fetched < this.#members) this.#fetched = Math.max(lag - records, this.#members);
    return records;
  }

  /** A record is slow if it begins within the spell. */
  #timeOf(records: number): number {
    const { budget, usualMs, lengthMs } = this.#spell;
    const slow = Math.max(0, Math.min(records, Math.ceil((lengthMs - this.now) / budget.perRecordMs)));
    return budget.fixedMs + slow * budget.perRecordMs + (records - slow) * usualMs;
  }

  /** They leave at the deadline and finish their batches, whose commits fail. One is always back before the rest. */
  #evict(count: number, records: number, ms: number): void {
    const { budget, rejoinMs } = this.#spell;
    const first = this.#away.length < MOST_AWAY ? 1 : count;
    this.#away.push({ count: first, until: this.now + ms });
    if (count > first) this.#away.push({ count: count - first, until: this.now + ms + rejoinMs });
    this.#away.sort((a, b) => a.until - b.until);
    this.#members -= count;
    this.#fetched = 0;
    this.#pass(budget.deadlineMs);
    this.#evictions += count;
    this.#repeated += records;
    this.#pass(this.#members > 0 ? rejoinMs : 0);
  }

  /** A short cut through many batches that fit, as a steady flow. Returns whether it could be taken. */
  #glide(strideMs: number): boolean {
    const spell = this.#spell;
    const { budget, kind, lengthMs } = spell;
    const isSlow = this.now < lengthMs;
    const ms = isSlow ? budget.perRecordMs : spell.usualMs;
    const shares = { batch: 2 * this.#members, one: this.#members, fetch: spell.partitions }[kind];
    const each = Math.max(1, Math.min(budget.records, this.#lag / shares));
    if (each > fitting(spell, ms)) return false;
    const growth = this.#rate - this.#members * paceOf(spell, ms);
    const least = Math.min(this.#lag, usualLag(spell));
    const untilDrained = growth < 0 && !isSlow && this.#lag > least ? (least - this.#lag) / growth : Infinity;
    const span = Math.min(strideMs, this.#untilChange(), untilDrained);
    if (span < 2 * (budget.fixedMs + each * ms)) return false;
    const lag = Math.max(least, this.#lag + growth * span);
    this.#isStuck = false;
    [this.now, this.#lag] = [this.now + span, lag];
    this.#fetched = kind === 'batch' ? Math.ceil(this.lag / 2) : 0;
    this.#note();
    return true;
  }

  /** A short cut through many evictions, which copies those of the last few batches. */
  #leap(strideMs: number, batchMs: number): void {
    const from = this.#pattern;
    if (from) {
      const periodMs = this.now - from.at;
      if (periodMs < 3 * (batchMs + this.#spell.rejoinMs)) return;
      const copies = Math.floor(Math.max(0, Math.min(strideMs, this.#spell.lengthMs - this.now - batchMs)) / periodMs);
      const ms = copies * periodMs;
      this.#evictions += copies * (this.#evictions - from.evictions);
      this.#repeated += copies * (this.#repeated - from.repeated);
      for (const member of this.#away) member.until += ms;
      this.#pass(ms, this.#isStuck ? 0 : this.#rate * ms);
    }
    this.#pattern = this.trace.at(-1);
    this.#isStuck = true;
  }
}
