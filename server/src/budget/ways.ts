// The ways out of a budget that does not fit, each with what it costs.
import { allowanceMs, batchMs, type Budget, exact, maxRecords, minDeadlineMs } from './budget';
import { formatMs, plural } from './format';
import type { Model } from './plan';

/** A longer deadline is not advised while a smaller batch would do. */
export const LONGEST_PREFERRED_MS = 600_000;
/** Beyond this, a hang would go unseen for so long that the fix is worse than the fault. */
export const LONGEST_MS = 3_600_000;

export interface Way {
  title: string;
  /** What to set or do; null where this way is closed, and `cost` says why. */
  answer: string | null;
  cost: string;
  /** The settings that it changes, if that is all it takes. */
  change?: Partial<Pick<Budget, 'records' | 'deadlineMs'>>;
  isAdvised?: boolean;
}

export const wholeSeconds = (ms: number): number => Math.ceil(exact(ms / 1000)) * 1000;

const times = (ratio: number): string => `${Number(ratio.toPrecision(2))}×`;

function smallerBatch(budget: Budget, { records: kind, batchName }: Model): Way {
  const title = kind === 'fetch' ? 'Heartbeats within the batch' : 'A smaller batch';
  const records = Math.min(maxRecords(budget), budget.records);
  if (kind === 'one') return { title, answer: null, cost: 'It has only one record between heartbeats already.' };
  if (records < 1) return { title, answer: null, cost: 'Not even one record fits.' };
  if (kind === 'fetch') {
    const answer = `await heartbeat() at least every ${plural(records, 'record')}`;
    return { title, answer, cost: 'One line in the loop. It is sent only when one is due.', isAdvised: true };
  }
  const cost = `Up to ${times(budget.records / records)} as many polls and commits. Fetches stay as large, so throughput hardly changes.`;
  return { title, answer: `${batchName} = ${records}`, cost, change: { records }, isAdvised: true };
}

function longerDeadline(budget: Budget, model: Model, batchWouldDo: boolean): Way {
  const title = model.records === 'batch' ? 'A longer interval' : 'A longer session';
  const deadlineMs = Math.max(wholeSeconds(minDeadlineMs(budget)), budget.deadlineMs);
  if (deadlineMs > (model.maxDeadlineMs ?? LONGEST_MS)) {
    const why = model.maxDeadlineMs ? 'more than a broker allows by default' : 'and a hang would go unseen that long';
    return { title, answer: null, cost: `It would need ${formatMs(deadlineMs)}, ${why}.` };
  }
  const who = model.records === 'batch' ? 'hung' : 'dead';
  return {
    title,
    answer: `${model.deadlineName} = ${formatMs(deadlineMs)}`,
    cost: `A ${who} consumer goes unseen, and holds its partitions, for ${formatMs(deadlineMs)} instead of ${formatMs(budget.deadlineMs)}. A rebalance can wait ${formatMs(batchMs(budget))} for a batch.`,
    change: { deadlineMs },
    isAdvised: !batchWouldDo && deadlineMs <= LONGEST_PREFERRED_MS,
  };
}

function tighterTimeout(budget: Budget, attempts: number, failure: string): Way {
  const title = 'A tighter timeout';
  const ms = Math.floor(allowanceMs(budget) / attempts);
  if (ms < 1) return { title, answer: null, cost: 'No timeout is short enough for so many records.' };
  const each = attempts > 1 ? ` on each of ${attempts} attempts` : '';
  const effect =
    ms < budget.perRecordMs
      ? 'That is below the P99, so more than 1 in 100 would time out'
      : 'A slower record times out';
  return { title, answer: `at most ${formatMs(ms)} a record${each}`, cost: `${effect}, and then ${failure}.` };
}

const handOff = (budget: Budget): Way => ({
  title: 'A hand-off, with pause and resume',
  answer: 'workers handle the records while the consumer keeps polling',
  cost: `No deadline binds the work, but it is the most code: pause when full, and commit only what is done in order. A hang needs a watchdog of its own, and a rebalance repeats up to ${plural(budget.records, 'record')}.`,
});

/** `attempts` is the most that a record makes, and `failure` what becomes of one that throws. */
export function waysOut(budget: Budget, model: Model, attempts: number, failure: string): Way[] {
  const batch = smallerBatch(budget, model);
  const ways = [batch, longerDeadline(budget, model, batch.answer !== null), tighterTimeout(budget, attempts, failure)];
  return [...ways, { ...handOff(budget), isAdvised: !ways.some(({ isAdvised }) => isAdvised) }];
}
