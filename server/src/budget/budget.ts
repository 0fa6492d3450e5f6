/** The poll budget: `(fixed + records × time a record) × safety factor <= deadline`. Times are milliseconds. */
export interface Budget {
  records: number;
  perRecordMs: number;
  /** Time spent once a poll, however many records it has. */
  fixedMs: number;
  deadlineMs: number;
  safetyFactor: number;
}

export type Verdict = 'ok' | 'tight' | 'violated';

/** Drops the binary rounding of decimal inputs, so that 100 × 1.1 s × 2 is exactly 220 s. */
export const exact = (value: number): number => Number(value.toPrecision(13));

export const batchMs = ({ records, perRecordMs, fixedMs }: Budget): number => exact(fixedMs + records * perRecordMs);

/** The smallest deadline that leaves the safety factor. */
export const minDeadlineMs = (budget: Budget): number => exact(batchMs(budget) * budget.safetyFactor);

export function verdictOf(budget: Budget): Verdict {
  if (batchMs(budget) > budget.deadlineMs) return 'violated';
  return minDeadlineMs(budget) > budget.deadlineMs ? 'tight' : 'ok';
}

/** The largest batch that leaves the safety factor; 0 if no record fits. */
export function maxRecords({ perRecordMs, fixedMs, deadlineMs, safetyFactor }: Budget): number {
  const room = exact(deadlineMs / safetyFactor) - fixedMs;
  return room < 0 ? 0 : Math.floor(exact(room / perRecordMs));
}

/** The time a record above which a full batch outlasts the deadline. */
export const allowanceMs = ({ records, fixedMs, deadlineMs }: Omit<Budget, 'perRecordMs' | 'safetyFactor'>): number =>
  Math.max(0, exact((deadlineMs - fixedMs) / records));

/** How many records of this length use up the deadline. */
export const recordsToEvict = ({ perRecordMs, fixedMs, deadlineMs }: Budget): number =>
  Math.max(1, Math.ceil(exact((deadlineMs - fixedMs) / perRecordMs)));
