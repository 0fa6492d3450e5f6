// The top of the page: the answer, and the four figures that decide it.
import { effect } from '@preact/signals-core';
import { allowanceMs, verdictOf } from '../../../../../server/src/budget/budget';
import { formatExactMs, formatMs } from '../../../../../server/src/budget/format';
import { sumOf } from '../../../../../server/src/budget/scenarios';
import { element, fill } from '../dom';
import { against, badge, budgetBar } from './bar';
import { callRows } from './calls';
import { field, roundStops } from './field';
import { budget, client, CLIENTS, deadline, factor, limits, model, p99, records, today } from './inputs';
import { plan } from './state';
import { figuresOf, meaningOf } from './wording';

const hasNoDeadline = (): boolean => plan.value?.origins.deadline === '';

/** The headline and its meaning, while the fields give no budget. */
function awaited(): [string, string] {
  const known = p99.problem.value ? null : limits.value;
  if (known)
    return [
      `Evicted above ${formatMs(allowanceMs(known))} a record`,
      'Enter how long a slow record takes, for a verdict.',
    ];
  return hasNoDeadline() && deadline.text.value === ''
    ? ['No deadline to miss', 'Enter one of your own to see what would fit it.']
    : ['Check the fields below', 'One is empty, or not understood.'];
}

export function answerView(): HTMLElement {
  const headline = element('p', { class: 'headline', role: 'status' });
  const meaning = element('p', { class: 'meaning' });
  const figures = element('dl', { class: 'figures' });
  const [bar, draw] = budgetBar();
  const view = element('section', { class: 'answer', 'aria-label': 'Verdict' }, headline, meaning, bar, figures);
  effect(() => {
    const proposed = budget.value;
    // The last answer keeps its place, unseen, so that the fields do not jump while one is half typed.
    view.classList.toggle('waiting', !proposed);
    if (!proposed) {
      const [answer, advice] = awaited();
      fill(headline, answer);
      fill(meaning, advice);
      return;
    }
    fill(headline, badge(verdictOf(proposed)), ' ', against(proposed));
    fill(meaning, meaningOf(proposed, plan.value?.overrun));
    draw(proposed);
    fill(
      figures,
      ...figuresOf(proposed, model.value).map(([name, value]) =>
        element('div', {}, element('dt', {}, name), element('dd', {}, value)),
      ),
    );
  });
  return view;
}

/** It comes and goes, so it stands below the sliders, which must not move under the pointer. */
export function todayView(): HTMLElement {
  const view = element('p', { class: 'today' });
  effect(() => {
    const now = today.value;
    fill(view, ...(now ? ["With today's settings: ", badge(verdictOf(now)), ` ${against(now)}`] : []));
  });
  return view;
}

function p99Hint(): string {
  const itemised = sumOf(callRows.value, true, ({ p99Ms }) => p99Ms) ?? 0;
  if (itemised > (p99.value.value ?? Infinity)) return `Its calls add up to more: ${formatMs(itemised)}.`;
  const known = plan.value?.perRecordMs;
  if (!plan.value) return '';
  return known ? `Today ${formatMs(known)}, from the source` : 'The source does not say.';
}

function recordsHint(): string {
  if (model.value.records === 'fetch') return 'A fetch of 1 MB, at 1 KB a record. No setting limits it.';
  return plan.value ? `Today ${plan.value.records ?? 'unknown'}, ${plan.value.origins.records}` : '';
}

function deadlineHint(): string {
  const { maxDeadlineMs } = model.value;
  if (maxDeadlineMs && (deadline.value.value ?? 0) > maxDeadlineMs)
    return `A broker allows ${formatMs(maxDeadlineMs)} by default.`;
  if (!plan.value) return '';
  if (hasNoDeadline()) return 'It has none today.';
  const { deadlineMs, origins } = plan.value;
  return `Today ${deadlineMs === null ? 'unknown' : formatMs(deadlineMs)}, ${origins.deadline}`;
}

export function clientPicker(): HTMLElement {
  const select = element(
    'select',
    { 'aria-label': 'Client' },
    ...CLIENTS.map(({ title }) => element('option', {}, title)),
  );
  select.addEventListener('change', () => {
    client.set(select.value);
  });
  effect(() => {
    select.value = client.text.value;
    select.hidden = plan.value !== null;
  });
  return select;
}

export function fieldsView(): HTMLElement {
  const batch = field(records, {
    label: () => model.value.batchName ?? 'Records between heartbeats',
    hint: recordsHint,
    slider: { stops: roundStops(1, 10_000), format: String },
  });
  effect(() => {
    batch.hidden = model.value.records === 'one';
  });
  return element(
    'section',
    { class: 'fields', 'aria-label': 'Settings' },
    field(p99, {
      label: 'P99 of a record',
      placeholder: 'such as 400 ms',
      hint: p99Hint,
      slider: { stops: roundStops(1, 120_000), format: formatExactMs },
    }),
    batch,
    field(deadline, {
      label: () => model.value.deadlineName,
      hint: deadlineHint,
      slider: { stops: roundStops(5, 3000).map((seconds) => 1000 * seconds), format: formatExactMs },
    }),
    field(factor, { label: 'Safety factor', slider: { stops: [1, 1.25, 1.5, 2, 2.5, 3, 4, 5], format: String } }),
  );
}
