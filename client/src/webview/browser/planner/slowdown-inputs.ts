// The slow spell's fields, and its outcome under each of the settings to compare.
import { computed } from '@preact/signals-core';
import { type Budget, maxRecords, verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs } from '../../../../../server/src/budget/format';
import { duration } from '../../../../../server/src/budget/input';
import { type Outcome, simulate } from '../../../../../server/src/budget/simulation/simulate';
import { REJOIN_MS, type Spell } from '../../../../../server/src/budget/simulation/spell';
import { msText } from './calls';
import { entry } from './field';
import * as group from './group';
import { budget, model, p99, today } from './inputs';
import { live, plan } from './state';

const PREFIX = 'slowdown.';
const LEAST = 0.001;
const tidy = (value: number): number => Math.max(LEAST, Math.min(2e9, group.rounded(value)));

const knownUsual = computed(() => {
  const [slowMs, meanMs] = [p99.value.value, live.value?.meanMs];
  // A mean that was measured in a slowdown is not the usual one.
  if (meanMs && meanMs < (slowMs ?? Infinity) / 2) return { ms: tidy(meanMs), hint: 'The measured mean' };
  if (group.typicalMs.value) return { ms: group.typicalMs.value, hint: 'The typical time' };
  return slowMs ? { ms: tidy(slowMs / 10), hint: 'Assumed: a tenth of the P99' } : undefined;
});

const usual = entry(`${PREFIX}usual`, duration, () => msText(knownUsual.value?.ms));
const slow = entry(`${PREFIX}slow`, duration, () => msText(p99.value.value));
/** Long enough for batches to fill, and then overrun a few times. */
const length = entry(`${PREFIX}length`, duration, () => {
  const deadlineMs = plan.value?.deadlineMs ?? budget.value?.deadlineMs ?? 0;
  return `${Math.max(10, Math.min(1440, Math.ceil(deadlineMs / 5000)))} min`;
});
const [members, partitions] = [group.membersEntry(PREFIX), group.partitionsEntry(PREFIX)];

const knownArrivals = computed(() => {
  const { produceRate, members: size, partitions: most } = live.value ?? {};
  if (produceRate) return { rate: tidy(produceRate), hint: group.liveHint(produceRate) };
  const { fixedMs = 0, records = 1 } = today.value ?? budget.value ?? {};
  const busy = Math.max(1, Math.min(size ?? 1, most ?? 1));
  // Not from the typed time, which must not move the load under the one who types it.
  const ms = knownUsual.value && knownUsual.value.ms + fixedMs / records;
  const who = busy === 1 ? 'one member' : `${busy} members`;
  return ms ? { rate: tidy((500 * busy) / ms), hint: `Assumed: half of what ${who} can handle` } : undefined;
});
const arrivals = entry(`${PREFIX}arrivals`, group.rateFrom(LEAST), () => String(knownArrivals.value?.rate ?? ''));

export const spellFields = (): HTMLElement[] =>
  group.fieldsOf(PREFIX, [
    [
      slow,
      { label: 'Slow time a record', hint: () => (p99.value.value ? `The P99 is ${formatMs(p99.value.value)}` : '') },
    ],
    [length, { label: 'Length of the spell' }],
    [usual, { label: 'Usual time a record', hint: () => (usual.isTyped.value ? '' : (knownUsual.value?.hint ?? '')) }],
    [
      arrivals,
      { label: 'Arrivals a second', hint: () => (arrivals.isTyped.value ? '' : (knownArrivals.value?.hint ?? '')) },
    ],
    ...group.groupFields(members, partitions),
  ]);

function compared(proposed: Budget): [title: string, settings: Budget][] {
  if (today.value)
    return [
      ['Today', today.value],
      ['Proposed', proposed],
    ];
  const own: [string, Budget] = [plan.value ? 'Today' : 'These settings', proposed];
  const records = maxRecords(proposed);
  if (verdictOf(proposed) === 'ok' || records < 1 || model.value.records === 'one') return [own];
  return [own, ['Largest safe batch', { ...proposed, records }]];
}

export interface Run {
  title: string;
  spell: Spell;
  outcome: Outcome;
}

/** One or two, or why there are none. */
export const runs = computed((): Run[] | string => {
  const [perRecordMs, usualMs, lengthMs, arrivalRate, size] = [slow, usual, length, arrivals, members].map(
    ({ value }) => value.value,
  );
  if (!budget.value) return 'It needs the figures at the top.';
  if (!perRecordMs || !usualMs || !lengthMs || !arrivalRate || !size || partitions.problem.value)
    return 'Check the fields below.';
  const shared = { kind: model.value.records, usualMs, lengthMs, arrivalRate, rejoinMs: REJOIN_MS };
  const played: Run[] = [];
  for (const [title, settings] of compared(budget.value)) {
    const spell = {
      ...shared,
      budget: { ...settings, perRecordMs },
      members: size,
      partitions: partitions.value.value ?? size,
    };
    const outcome = simulate(spell);
    if (!outcome) return 'These figures are too extreme to simulate. Try fewer members, or a shorter spell.';
    played.push({ title, spell, outcome });
  }
  return played;
});
