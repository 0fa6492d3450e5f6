import type { Assessment } from '../analysis/assessment';
import { maxRecords } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import { LONGEST_PREFERRED_MS } from '../budget/ways';
import type { Limit, Remedy } from '../clients/consumer';
import { type Fix, type FixContext, fixOf } from './fix';
import { changeLimit } from './limits';

const USUAL_INTERVAL_MS = 300_000;

export const fixesFrom = (remedies: readonly Remedy[] = []): Fix[] =>
  remedies.flatMap(({ title, edits, keepsBehaviour }) => fixOf(title, edits, keepsBehaviour ? 'safe' : 'manual'));

export interface Polling {
  intervalMs: number;
  records: number;
}

/**
 * A shorter interval with a batch that fits it: by the handler's times where they are known, or else by leaving each
 * record the time that it has now.
 */
export function shorterPolling(now: Polling, assessment: Assessment | undefined): Polling | undefined {
  const budgets = Object.values(assessment?.times ?? {}).map(({ budget }) => budget);
  const isMeasured = assessment?.times?.likely.cost.some(({ evidence }) => evidence === 'declared');
  const fitting = (intervalMs: number): number =>
    Math.min(
      now.records,
      isMeasured ? Infinity : Math.floor((intervalMs * now.records) / now.intervalMs),
      ...budgets.map((budget) => maxRecords({ ...budget, deadlineMs: intervalMs })),
    );
  return [USUAL_INTERVAL_MS, LONGEST_PREFERRED_MS]
    .map((intervalMs) => ({ intervalMs, records: fitting(intervalMs) }))
    .find(({ records }) => records >= 1);
}

export function shortenPolling(
  limits: { interval: Limit; batch: Limit },
  { intervalMs, records }: Polling,
  assessment: Assessment | undefined,
  context: FixContext,
): Fix[] {
  const change = (kind: 'batch' | 'deadline', limit: Limit, value: number): ReturnType<typeof changeLimit> => {
    if (value === limit.value) return { edits: [], note: '' };
    if (assessment) return changeLimit(assessment.consumer, kind, value, context);
    const edits = limit.change(value);
    return edits && { edits, note: '' };
  };
  const [interval, batch] = [change('deadline', limits.interval, intervalMs), change('batch', limits.batch, records)];
  // Others that share the interval may need it, and two overrides would each add the same element.
  if (!interval || !batch || interval.note !== '' || batch.isOwn) return [];
  const title = `Lower the interval to ${formatMs(intervalMs)}, with a batch of ${plural(records, 'record')}${batch.note}`;
  return fixOf(title, [...interval.edits, ...batch.edits]);
}
