// The figures that every section works from.
import { computed } from '@preact/signals-core';
import type { Budget } from '../../../../../server/src/budget/budget';
import { formatExactMs } from '../../../../../server/src/budget/format';
import * as parse from '../../../../../server/src/budget/input';
import type { Model } from '../../../../../server/src/budget/plan';
import { sumOf } from '../../../../../server/src/budget/scenarios';
import { callRows, msText } from './calls';
import { entry } from './field';
import { plan, stored } from './state';

const kafkaJs = { batchName: null, deadlineName: 'sessionTimeout', maxDeadlineMs: 1_800_000 };

interface Client {
  title: string;
  model: Model;
  records: number;
  deadlineMs: number;
}

/** What the calculator offers, with each client's defaults. */
export const CLIENTS: [Client, ...Client[]] = [
  {
    title: 'Java or Spring Kafka',
    model: {
      records: 'batch',
      batchName: 'max.poll.records',
      deadlineName: 'max.poll.interval.ms',
      maxDeadlineMs: null,
    },
    records: 500,
    deadlineMs: 300_000,
  },
  { title: 'KafkaJS, eachMessage', model: { ...kafkaJs, records: 'one' }, records: 1, deadlineMs: 30_000 },
  { title: 'KafkaJS, eachBatch', model: { ...kafkaJs, records: 'fetch' }, records: 1024, deadlineMs: 30_000 },
];

export const client = stored('client', () => CLIENTS[0].title);
const source = computed(() => plan.value ?? CLIENTS.find(({ title }) => title === client.text.value) ?? CLIENTS[0]);

export const model = computed(() => source.value.model);

export const p99 = entry('budget.p99', parse.duration, () => {
  const itemised = sumOf(callRows.value, true, ({ p99Ms }) => p99Ms);
  return msText(Math.max(plan.value?.handler.p99Ms ?? 0, itemised ?? 0) || null);
});
export const records = entry('budget.records', parse.count, () => String(source.value.records ?? ''));
export const deadline = entry('budget.deadline', parse.deadline, () => {
  const { deadlineMs } = source.value;
  return deadlineMs === null ? '' : formatExactMs(deadlineMs);
});
export const factor = entry('budget.factor', parse.safetyFactor, () => String(plan.value?.safetyFactor ?? 2));

/** All of the budget that does not need a P99. Null while a field is empty or wrong. */
export const limits = computed((): Omit<Budget, 'perRecordMs'> | null => {
  const count = model.value.records === 'one' ? 1 : records.value.value;
  const [deadlineMs, safetyFactor] = [deadline.value.value, factor.value.value];
  if (count === null || deadlineMs === null || safetyFactor === null) return null;
  return { records: count, deadlineMs, safetyFactor, fixedMs: sumOf(callRows.value, false, ({ p99Ms }) => p99Ms) ?? 0 };
});

/** The budget in the fields: what is proposed. */
export const budget = computed((): Budget | null =>
  limits.value && p99.value.value !== null ? { ...limits.value, perRecordMs: p99.value.value } : null,
);

/** The same P99 under the settings that the source has now. Null where they are those in the fields, or unknown. */
export const today = computed((): Budget | null => {
  const [proposed, now] = [budget.value, plan.value];
  if (!proposed || !now?.records || !now.deadlineMs) return null;
  const isSame = now.records === proposed.records && now.deadlineMs === proposed.deadlineMs;
  return isSame ? null : { ...proposed, records: now.records, deadlineMs: now.deadlineMs };
});
