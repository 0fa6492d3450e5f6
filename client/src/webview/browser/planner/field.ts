import { computed, effect, type ReadonlySignal } from '@preact/signals-core';
import type { Parser } from '../../../../../server/src/budget/input';
import { element, fill } from '../dom';
import { type Stored, stored } from './state';

/** A number that is typed. Its text is never rewritten or lost, whatever is wrong with it. */
export interface Entry extends Stored {
  /** Null while it is empty or wrong. */
  value: ReadonlySignal<number | null>;
  problem: ReadonlySignal<string>;
}

/** `optional` makes an empty text no problem. One that was never typed in is none either. */
export function entry(key: string, parse: Parser, fallback?: () => string, optional = false): Entry {
  const own = stored(key, fallback);
  const parsed = computed(() => parse(own.text.value));
  const isBlank = computed(() => own.text.value.trim() === '' && (optional || !own.isTyped.value));
  return {
    ...own,
    value: computed(() => parsed.value.value ?? null),
    problem: computed(() => (isBlank.value ? '' : (parsed.value.problem ?? ''))),
  };
}

let lastId = 0;

/** A text box, and the place below it for its problem, or else its hint. */
export function box(
  { text, problem, set }: Entry,
  attributes: Record<string, string>,
  hint: () => string = () => '',
): [HTMLInputElement, HTMLElement] {
  const id = `field-${++lastId}`;
  const remark = element('small', { id: `${id}-remark`, 'aria-live': 'polite' });
  const input = element('input', {
    id,
    type: 'text',
    autocomplete: 'off',
    spellcheck: 'false',
    'aria-describedby': remark.id,
    ...attributes,
  });
  input.addEventListener('input', () => set(input.value));
  effect(() => {
    if (input.value !== text.value) input.value = text.value;
    input.ariaInvalid = String(problem.value !== '');
  });
  effect(() => {
    fill(remark, problem.value || hint());
    remark.className = problem.value ? 'problem' : 'quiet';
  });
  return [input, remark];
}

export interface FieldOptions {
  label: string | (() => string);
  placeholder?: string;
  hint?: () => string;
  /** Round values in order, and how to write one. */
  slider?: { stops: readonly number[]; format: (value: number) => string };
}

export function field(own: Entry, { label, placeholder = '', hint, slider }: FieldOptions): HTMLElement {
  const [input, remark] = box(own, { placeholder }, hint);
  const name = element('label', { for: input.id, id: `${input.id}-label` });
  effect(() => fill(name, typeof label === 'string' ? label : label()));
  return element('div', { class: 'field' }, name, input, ...(slider ? [sliderOf(own, name.id, slider)] : []), remark);
}

function sliderOf(own: Entry, labelId: string, { stops, format }: NonNullable<FieldOptions['slider']>): HTMLElement {
  const slider = element('input', { type: 'range', min: '0', max: `${stops.length - 1}`, 'aria-labelledby': labelId });
  slider.addEventListener('input', () => own.set(format(stops[slider.valueAsNumber] ?? 1)));
  effect(() => {
    const value = own.value.value ?? 0;
    slider.valueAsNumber = Math.max(
      0,
      stops.findLastIndex((stop) => stop <= value),
    );
    slider.ariaValueText = own.text.value;
  });
  return slider;
}

/** 10, 12, 15, 20, 24, 30 … through each power of ten. */
export function roundStops(least: number, most: number): number[] {
  const steps = [10, 12, 15, 20, 24, 30, 40, 50, 60, 80];
  const all = Array.from({ length: 9 }, (_, power) => steps.map((step) => (step * 10 ** power) / 10)).flat();
  return [...new Set(all.map(Math.round))].filter((stop) => stop >= least && stop <= most);
}
