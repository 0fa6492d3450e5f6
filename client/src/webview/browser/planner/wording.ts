// The answer in words, for the page and for "Copy as Markdown".
import {
  allowanceMs,
  batchMs,
  type Budget,
  exact,
  maxRecords,
  minDeadlineMs,
  verdictOf,
} from '../../../../../server/src/budget/budget';
import { formatMs, plural } from '../../../../../server/src/budget/format';
import type { Model } from '../../../../../server/src/budget/plan';
import { wholeSeconds } from '../../../../../server/src/budget/ways';

export const sumText = ({ records, perRecordMs, fixedMs }: Budget): string =>
  `${plural(records, 'record')} × ${formatMs(perRecordMs)}${fixedMs > 0 ? ` + ${formatMs(fixedMs)} a poll` : ''}`;

export function meaningOf(budget: Budget, overrun = 'the batch is redelivered'): string {
  const meanings = {
    ok: `It fits, with the safety factor of ${budget.safetyFactor}.`,
    tight: `It fits, but not with the safety factor of ${budget.safetyFactor}.`,
    violated: `In a sustained slowdown, ${overrun}.`,
  };
  return `${sumText(budget)}. ${meanings[verdictOf(budget)]}`;
}

export function figuresOf(budget: Budget, model: Model): [name: string, value: string][] {
  const headroomMs = exact(budget.deadlineMs - batchMs(budget));
  const [most, least] = [maxRecords(budget), minDeadlineMs(budget)];
  const batch: [string, string] = [
    model.records === 'batch' ? 'Largest safe batch' : 'Most between heartbeats',
    most >= 1 ? plural(most, 'record') : 'none',
  ];
  return [
    ['Headroom', headroomMs < 0 ? `${formatMs(-headroomMs)} over` : formatMs(headroomMs)],
    ['Allowance a record', formatMs(allowanceMs(budget))],
    ...(model.records === 'one' ? [] : [batch]),
    // Rounded up, so that the figure shown is safe too.
    [
      `Smallest safe ${model.records === 'batch' ? 'interval' : 'session'}`,
      formatMs(least < 1000 ? Math.ceil(least) : wholeSeconds(least)),
    ],
  ];
}
