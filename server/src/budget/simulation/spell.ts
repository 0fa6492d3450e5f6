// A slow spell, and what follows from its figures without playing it. docs/simulation.md has the model.
import { type Budget, exact } from '../budget';
import { working } from '../catch-up';
import type { Model } from '../plan';

export interface Spell {
  /** Its time a record is the slow one. */
  budget: Budget;
  kind: Model['records'];
  usualMs: number;
  lengthMs: number;
  /** Records a second, to the whole group. More than 0. */
  arrivalRate: number;
  members: number;
  partitions: number;
  /** What a rebalance takes once every member is ready for it. More than 0. */
  rejoinMs: number;
}

/** The defaults of `group.initial.rebalance.delay.ms` and of the heartbeat interval. */
export const REJOIN_MS = 3000;

/** The largest batch that meets the deadline at this time a record. */
export const fitting = ({ budget: { records, fixedMs, deadlineMs } }: Spell, ms: number): number =>
  Math.max(0, Math.min(records, Math.floor(exact((deadlineMs - fixedMs) / ms))));

/** The most records a millisecond that one member can commit. */
export function paceOf(spell: Spell, ms: number): number {
  const records = fitting(spell, ms);
  return records === 0 ? 0 : records / (spell.budget.fixedMs + records * ms);
}

/** Whether the group keeps up at its usual time a record. */
export const keepsUp = (spell: Spell): boolean =>
  exact(1000 * working(spell) * paceOf(spell, spell.usualMs)) > spell.arrivalRate;

/** The most lag of a group that keeps up: for each member a record, and a batch in hand, one fetched and one arriving. */
export function usualLag(spell: Spell): number {
  const members = working(spell);
  if (!keepsUp(spell)) return members;
  const rate = spell.arrivalRate / 1000 / members;
  const batch = (rate * spell.budget.fixedMs) / (1 - rate * spell.usualMs);
  const batches = spell.kind === 'fetch' ? spell.partitions : members;
  return members + 3 * Math.max(members, Math.ceil(batch * batches));
}
