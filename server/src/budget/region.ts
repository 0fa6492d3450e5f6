// The safe region: which times a record are safe, tight and evicted, as one setting varies.
import { allowanceMs, type Budget } from './budget';
import { MAX_SETTING } from './input';

export type Setting = 'records' | 'deadlineMs';

export interface Limits {
  /** The setting's value. */
  at: number;
  /** The longest time a record that leaves the safety factor, and that is not evicted. 0 where there is none. */
  safeMs: number;
  allowedMs: number;
}

export const limitsAt = (budget: Budget, setting: Setting, at: number): Limits => {
  const varied = { ...budget, [setting]: at };
  const safeMs = allowanceMs({ ...varied, deadlineMs: varied.deadlineMs / varied.safetyFactor });
  return { at, safeMs, allowedMs: allowanceMs(varied) };
};

export interface Region {
  /** At round values and at each budget's own, in order. */
  limits: Limits[];
  leastMs: number;
  mostMs: number;
}

const DIGITS = [1, 1.5, 2, 3, 4, 5, 6, 8];

/** A region that takes in both budgets' points, and both limits at each. */
export function regionOf(budget: Budget, today: Budget | null, setting: Setting): Region {
  const own = [budget[setting], (today ?? budget)[setting]];
  const least = setting === 'records' ? 1 : Math.max(1, Math.min(...own) / 10);
  const most = Math.min(MAX_SETTING, Math.max(100, 10 * Math.max(...own)));
  const round = Array.from({ length: 10 }, (_, power) => DIGITS.map((digit) => Math.round(digit * 10 ** power))).flat();
  const values = [...new Set([...own, ...round.filter((at) => at >= least && at <= most)])].sort((a, b) => a - b);
  const times = own
    .map((at) => limitsAt(budget, setting, at))
    .flatMap(({ safeMs, allowedMs }) => [safeMs, allowedMs, budget.perRecordMs])
    .filter((ms) => ms > 0);
  return {
    limits: values.map((at) => limitsAt(budget, setting, at)),
    leastMs: Math.min(...times) / 10,
    mostMs: Math.max(...times) * 10,
  };
}
