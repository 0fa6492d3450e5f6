// `pollwise budget`. It loads nothing but the arithmetic, so that it starts at once.
import { allowanceMs, batchMs, type Budget, exact, maxRecords, minDeadlineMs, verdictOf } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import * as parse from '../budget/input';
import type { Model } from '../budget/plan';
import { type Way, waysOut, wholeSeconds } from '../budget/ways';
import { ExitStatus, refusal } from './status';

export interface BudgetOptions {
  p99: string;
  records: string;
  interval: string;
  safetyFactor: string;
  format: 'text' | 'json';
}

const MODEL: Model = {
  records: 'batch',
  batchName: 'max.poll.records',
  deadlineName: 'max.poll.interval.ms',
  maxDeadlineMs: null,
};

function read(option: string, text: string, parser: parse.Parser): number {
  const { value, problem } = parser(text);
  if (problem !== undefined) throw refusal(`${option} ${JSON.stringify(text)}: ${problem}`);
  return value;
}

const waysOf = (budget: Budget): Way[] =>
  verdictOf(budget) === 'ok' ? [] : waysOut(budget, MODEL, 1, 'the error handler gets it');

const headroomMs = (budget: Budget): number => exact(budget.deadlineMs - batchMs(budget));

function budgetJson(budget: Budget): string {
  const report = {
    batchMs: batchMs(budget),
    allowanceMs: allowanceMs(budget),
    verdict: verdictOf(budget),
    maxRecords: maxRecords(budget),
    minIntervalMs: minDeadlineMs(budget),
    headroomMs: headroomMs(budget),
    p99Ms: budget.perRecordMs,
    records: budget.records,
    intervalMs: budget.deadlineMs,
    safetyFactor: budget.safetyFactor,
  };
  return JSON.stringify(report, null, 2);
}

function budgetText(budget: Budget): string {
  const { records, perRecordMs, deadlineMs, safetyFactor } = budget;
  const [headroom, most, least] = [headroomMs(budget), maxRecords(budget), minDeadlineMs(budget)];
  const [word, meaning] = {
    ok: ['Safe', `It fits, with the safety factor of ${safetyFactor}.`],
    tight: ['Tight', `It fits, but not with the safety factor of ${safetyFactor}.`],
    violated: ['Evicted', 'In a sustained slowdown the consumer leaves its group, and the batch is redelivered.'],
  }[verdictOf(budget)];
  const ways = waysOf(budget).flatMap(({ title, answer, cost, isAdvised }) => [
    `  ${title}${isAdvised ? ' (advised)' : ''}: ${answer ?? 'not possible'}`,
    ...cost.split(/(?<=\.) (?=[A-Z])/).map((sentence) => `    ${sentence}`),
  ]);
  return [
    `${word}: ${plural(records, 'record')} × ${formatMs(perRecordMs)} = ${formatMs(batchMs(budget))}, against ${formatMs(deadlineMs)}.`,
    meaning,
    '',
    `  Headroom                ${headroom < 0 ? `${formatMs(-headroom)} over` : formatMs(headroom)}`,
    `  Allowance a record      ${formatMs(allowanceMs(budget))}`,
    `  Largest safe batch      ${most >= 1 ? plural(most, 'record') : 'none'}`,
    // Rounded up, so that the figure shown is safe too.
    `  Smallest safe interval  ${formatMs(least < 1000 ? Math.ceil(least) : wholeSeconds(least))}`,
    ...(ways.length > 0 ? ['', 'The ways out:', ...ways] : []),
  ].join('\n');
}

export function runBudget(options: BudgetOptions): number {
  const budget: Budget = {
    perRecordMs: read('--p99', options.p99, parse.duration),
    records: read('--records', options.records, parse.count),
    deadlineMs: read('--interval', options.interval, parse.deadline),
    safetyFactor: read('--safety-factor', options.safetyFactor, parse.safetyFactor),
    fixedMs: 0,
  };
  process.stdout.write(`${options.format === 'json' ? budgetJson(budget) : budgetText(budget)}\n`);
  return verdictOf(budget) === 'violated' ? ExitStatus.findings : ExitStatus.clean;
}
