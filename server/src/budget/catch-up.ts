// How long a backlog takes to drain, with the load spread evenly over partitions and members.
import { exact } from './budget';

export interface Backlog {
  records: number;
  /** Records a second, to the whole group. */
  arrivalRate: number;
  perRecordMs: number;
  members: number;
  /** Null where there are as many as it takes. */
  partitions: number | null;
}

/** A member without a partition does nothing. */
export const working = ({ members, partitions }: Pick<Backlog, 'members' | 'partitions'>): number =>
  Math.min(members, partitions ?? members);

/** Records a second. */
export const capacityOf = (backlog: Backlog): number => exact((1000 * working(backlog)) / backlog.perRecordMs);

/** How many members the arrivals alone keep busy. */
const loadOf = ({ arrivalRate, perRecordMs }: Backlog): number => exact((arrivalRate * perRecordMs) / 1000);

/** Null is never. */
export function drainMs(backlog: Backlog): number | null {
  const spare = working(backlog) - loadOf(backlog);
  if (backlog.records === 0) return spare < 0 ? null : 0;
  // The subtraction costs digits, so fewer are kept than `exact` would.
  return spare > 0 ? Number(((backlog.records * backlog.perRecordMs) / spare).toPrecision(10)) : null;
}

/** The fewest members that drain it in time, if each has a partition. */
export function membersFor(backlog: Backlog, targetMs: number): number {
  const load = loadOf(backlog);
  const members = Math.ceil(exact(load + (backlog.records * backlog.perRecordMs) / targetMs));
  // However small a backlog is, it needs something to spare.
  return Math.max(members, backlog.records > 0 ? Math.floor(load) + 1 : 1);
}
