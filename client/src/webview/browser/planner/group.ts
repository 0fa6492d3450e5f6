// What "What a slowdown does" and "Catching up" share: the fields that describe a group, and their wording.
import { computed, effect } from '@preact/signals-core';
import { count, numberIn, type Parser } from '../../../../../server/src/budget/input';
import { scenariosOf } from '../../../../../server/src/budget/scenarios';
import { formatCount } from '../../../../../server/src/lag/words';
import { element } from '../dom';
import { callRows, figuresOf, handlerEntries } from './calls';
import { type Entry, entry, field, type FieldOptions } from './field';
import { p99 } from './inputs';
import { forget, hasTyped, live } from './state';

/** A measured or assumed figure, with no more digits than it deserves. */
export const rounded = (value: number): number => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export const countText = (value: number): string => (value < 1e15 ? formatCount(value) : value.toExponential(1));

export const counted = (value: number, noun: string): string => `${countText(value)} ${noun}${value === 1 ? '' : 's'}`;

const UNITS: [name: string, ms: number][] = [
  ['years', 365 * 86_400_000],
  ['days', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
];

export const unitOf = (ms: number): [name: string, ms: number] => UNITS.find(([, size]) => ms >= 2 * size) ?? ['ms', 1];

export const amountText = (value: number): string => (value < 100 ? String(rounded(value)) : countText(value));

/** `45 s`, `23.5 min`, `3 h`. */
export function spanText(ms: number): string {
  const [unit, size] = unitOf(ms);
  return `${amountText(ms / size)} ${unit}`;
}

/** It may be written with its unit, as the lag view shows it. */
export const rateFrom =
  (least: number): Parser =>
  (text) =>
    numberIn({ least })(text.replace(/\/\s*s\s*$/, ''));

/** From "Where the time goes". */
export const typicalMs = computed((): number | null => {
  const p99Ms = p99.value.value ?? Infinity;
  return scenariosOf({ ...figuresOf(handlerEntries), p99Ms }, callRows.value).typical?.perRecordMs ?? null;
});

export const liveHint = (value: number | null | undefined): string =>
  value === null || value === undefined ? '' : `Live: ${amountText(value)}`;

/** While a group is between members, it is planned for as one. */
export const membersEntry = (prefix: string): Entry =>
  entry(`${prefix}members`, count, () => String(Math.max(1, live.value?.members ?? 1)));

export const partitionsEntry = (prefix: string): Entry =>
  entry(`${prefix}partitions`, count, () => (live.value?.partitions ? String(live.value.partitions) : ''), true);

export const groupFields = (members: Entry, partitions: Entry): [Entry, FieldOptions][] => [
  [members, { label: 'Members', hint: () => liveHint(live.value?.members) }],
  [partitions, { label: 'Partitions', placeholder: 'enough', hint: () => liveHint(live.value?.partitions) }],
];

/** A section's fields, and a button that takes back what was typed in them. */
export function fieldsOf(prefix: string, fields: [Entry, FieldOptions][]): HTMLElement[] {
  const reset = element('button', { class: 'secondary' }, 'Reset these fields');
  reset.addEventListener('click', () => forget(prefix));
  effect(() => {
    reset.ariaDisabled = String(!hasTyped(prefix));
  });
  return [element('div', { class: 'fields group' }, ...fields.map(([own, options]) => field(own, options))), reset];
}
