// The figures of each call: the plan's, or what was typed over them.
import { computed } from '@preact/signals-core';
import { formatExactMs } from '../../../../../server/src/budget/format';
import { duration, durationOrZero, numberIn } from '../../../../../server/src/budget/input';
import type { PlannedCall } from '../../../../../server/src/budget/plan';
import type { Row } from '../../../../../server/src/budget/scenarios';
import { type Entry, entry } from './field';
import { plan } from './state';

export const msText = (ms: number | null | undefined): string => (ms ? formatExactMs(ms) : '');

export type CallEntries = Record<'typical' | 'p99' | 'attempts' | 'backOff', Entry>;

const attemptCount = numberIn({ least: 1, most: 1_000_000, isWhole: true });

type Figures = Partial<Pick<PlannedCall, 'evidence' | 'p99Ms' | 'attempts' | 'backOffMs'>>;

function entriesFor(id: string, figures: () => Figures | undefined): CallEntries {
  const key = (name: string): string => `budget.call.${name}.${id}`;
  return {
    typical: entry(
      key('typical'),
      duration,
      () => (figures()?.evidence === 'certain' ? msText(figures()?.p99Ms) : ''),
      true,
    ),
    p99: entry(key('p99'), duration, () => msText(figures()?.p99Ms), true),
    attempts: entry(key('attempts'), attemptCount, () => String(figures()?.attempts ?? 1)),
    backOff: entry(key('backOff'), durationOrZero, () => msText(figures()?.backOffMs), true),
  };
}

export const handlerEntries = entriesFor('', () => plan.value?.handler);

const callsById = computed(() => new Map(plan.value?.calls.map((call) => [call.id, call])));
const made = new Map<string, CallEntries>();

export function entriesOf(id: string): CallEntries {
  const entries = made.get(id) ?? entriesFor(id, () => callsById.value.get(id));
  made.set(id, entries);
  return entries;
}

export const figuresOf = ({
  typical,
  attempts,
  backOff,
}: CallEntries): Pick<Row, 'typicalMs' | 'attempts' | 'backOffMs'> => ({
  typicalMs: typical.value.value,
  attempts: attempts.value.value ?? 1,
  backOffMs: backOff.value.value ?? 0,
});

export const callRows = computed((): (PlannedCall & Row)[] =>
  (plan.value?.calls ?? []).map((call) => {
    const entries = entriesOf(call.id);
    return { ...call, ...figuresOf(entries), p99Ms: entries.p99.value.value };
  }),
);

/** A figure that is wrong counts as missing, so a sum that rests on one is not to be shown as an answer. */
export const hasWrongCall = computed(() =>
  [handlerEntries, ...callRows.value.map(({ id }) => entriesOf(id))].some((entries) =>
    Object.values(entries).some(({ problem }) => problem.value !== ''),
  ),
);
