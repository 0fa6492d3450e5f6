// A P99 from Prometheus: the window, the button, and what came of it.
import { effect, signal } from '@preact/signals-core';
import { formatExactMs, formatMs } from '../../../../../server/src/budget/format';
import type { FetchedLatency } from '../../../../../server/src/budget/metered';
import { parseWindow, WINDOW_ADVICE } from '../../../../../server/src/text/promql';
import { element, fill } from '../dom';
import { button, previewP99 } from './apply';
import { box, entry } from './field';
import { p99 } from './inputs';
import { adoptMeasurement } from './latency-import';
import { fetched, plan, send, usualWindow } from './state';

/** How the name of such a measurement begins. */
export const FROM_PROMETHEUS = 'Prometheus, last ';

const span = entry(
  'latency.window',
  (text) => {
    const value = parseWindow(text.trim());
    return value === undefined ? { problem: WINDOW_ADVICE } : { value };
  },
  () => usualWindow.value,
);
const isFetching = signal(false);
const problem = signal('');

/** With neither, the user has cancelled. */
export function showFetched({ latency, problem: why = '' }: { latency?: FetchedLatency; problem?: string }): void {
  [isFetching.value, problem.value] = [false, why];
  if (!latency) return;
  fetched.set(latency);
  p99.set(formatExactMs(latency.p99Ms));
  adoptMeasurement(latency.histogram, FROM_PROMETHEUS + latency.window);
}

export function fetchView(): HTMLElement {
  const [input, remark] = box(span, { size: '6' });
  const fetch = button(
    'Fetch from Prometheus',
    'secondary',
    () => span.value.value !== null && !isFetching.value,
    () => {
      [isFetching.value, problem.value] = [true, ''];
      send({ type: 'fetch', window: span.text.value.trim() });
    },
  );
  const save = button('Save with its date…', '', () => true, previewP99);
  const status = element('p', { role: 'status' });
  const failure = element('p', { class: 'problem', role: 'alert' });
  const controls = [element('label', { for: input.id }, 'Window'), input, fetch, save];
  const view = element('div', { class: 'fetch' }, element('div', { class: 'buttons' }, ...controls), remark);
  view.append(status, failure);
  effect(() => {
    const now = fetched.value.value;
    const figure = now && `P99 ${formatMs(now.p99Ms)} over the ${now.window} to ${now.date}, from ${now.source}.`;
    view.hidden = !plan.value;
    save.hidden = !p99.isTyped.value || !fetched.inUse(p99.value.value);
    fill(status, isFetching.value ? 'Asking Prometheus…' : [figure, ...(now?.remarks ?? [])].join(' '));
    fill(failure, problem.value);
  });
  return view;
}
