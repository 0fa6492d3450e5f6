// Writing the answer: the buttons, and the preview of the edit.
import { computed, effect, signal } from '@preact/signals-core';
import type { Change, Preview } from '../../../../../server/src/budget/plan';
import { element, fill } from '../dom';
import { budget, deadline, model, p99, records } from './inputs';
import { fetched, forget, hasTyped, plan, send } from './state';

const differing = (typed: number | null, now: number | null): number | undefined =>
  typed === null || typed === now ? undefined : typed;

const settingsChange = computed((): Change | undefined => {
  const isBatch = model.value.records === 'batch';
  if (!plan.value || deadline.problem.value || (isBatch && records.problem.value)) return undefined;
  const change = {
    records: isBatch ? differing(records.value.value, plan.value.records) : undefined,
    deadlineMs: differing(deadline.value.value, plan.value.deadlineMs),
  };
  return (change.records ?? change.deadlineMs) ? change : undefined;
});

const p99Change = computed((): Change | undefined => {
  // An unchanged figure is still worth its new date.
  const latency = plan.value && p99.isTyped.value ? fetched.inUse(p99.value.value) : undefined;
  if (latency) return { p99Ms: latency.p99Ms, measured: { date: latency.date, window: latency.window } };
  const p99Ms = plan.value ? differing(p99.value.value, plan.value.perRecordMs) : undefined;
  return p99Ms ? { p99Ms } : undefined;
});

/** Which of the two is being previewed. The preview follows the fields, so what is written is always what they say. */
const previewing = signal<typeof settingsChange | undefined>(undefined);
const wanted = computed(() => previewing.value?.value);
const shown = signal<{ change: Change; preview: Preview } | undefined>(undefined);
const news = signal('');

const keyOf = (change: Change | undefined): string =>
  [change?.records, change?.deadlineMs, change?.p99Ms, change?.measured?.window].join();

export function previewP99(): void {
  previewing.value = p99Change;
}

export function showPreview(change: Change, preview: Preview): void {
  if (keyOf(change) === keyOf(wanted.value)) shown.value = { change, preview };
}

export function showApplied(change: Change): void {
  previewing.value = undefined;
  if (change.records) records.set(undefined);
  if (change.deadlineMs) deadline.set(undefined);
  if (change.p99Ms) p99.set(undefined);
  news.value = 'Written, and not yet saved. Undo in the file takes it back.';
}

function hunkView({ file, line, before, after }: Preview['hunks'][number]): HTMLElement {
  const lines = [
    ...before.map((text) => element('del', {}, `- ${text}`)),
    ...after.map((text) => element('ins', {}, `+ ${text}`)),
  ];
  return element('figure', {}, element('figcaption', {}, `${file}:${line}`), element('pre', {}, ...lines));
}

/** A button that cannot be used says so, but stays where the keyboard can be. */
export function button(title: string, kind: string, isUsable: () => unknown, use: () => void): HTMLButtonElement {
  const made = element('button', { class: kind }, title);
  made.addEventListener('click', () => {
    if (!isUsable()) return;
    news.value = '';
    use();
  });
  effect(() => {
    made.ariaDisabled = String(!isUsable());
  });
  return made;
}

function previewView(opener: HTMLElement): HTMLElement {
  const edits = element('div');
  const isCurrent = (): boolean =>
    keyOf(shown.value?.change) === keyOf(wanted.value) && !!shown.value?.preview.hunks.length;
  const close = (): void => {
    previewing.value = undefined;
  };
  const write = button('Write', '', isCurrent, () => wanted.value && send({ type: 'apply', change: wanted.value }));
  const view = element(
    'section',
    { class: 'preview', 'aria-label': 'Preview', tabindex: '-1' },
    edits,
    element(
      'div',
      { class: 'buttons' },
      write,
      button('Cancel', 'secondary', () => true, close),
    ),
  );
  view.addEventListener('keydown', ({ key }) => key === 'Escape' && close());
  effect(() => {
    // An edit to the source may move or change the lines.
    if (wanted.value && plan.value) send({ type: 'preview', change: wanted.value });
    else shown.value = undefined;
  });
  effect(() => {
    const preview = shown.value?.preview;
    const [wasHidden, hadFocus] = [view.hidden, view.contains(document.activeElement)];
    view.hidden = !preview;
    if (!preview && hadFocus) opener.focus();
    if (!preview) return;
    const problem = element('p', { class: 'problem', role: 'alert' }, preview.problem ?? '');
    fill(edits, problem, ...preview.hunks.map(hunkView), ...preview.remarks.map((text) => element('p', {}, text)));
    if (wasHidden && document.activeElement instanceof HTMLButtonElement) write.focus();
  });
  return view;
}

export function actionsView(markdown: () => string): HTMLElement {
  const apply = button(
    'Apply…',
    '',
    () => settingsChange.value,
    () => (previewing.value = settingsChange),
  );
  const save = button('Save P99…', 'secondary', () => p99Change.value, previewP99);
  const copy = button(
    'Copy as Markdown',
    'secondary',
    () => budget.value,
    () => {
      send({ type: 'copy', markdown: markdown() });
      news.value = 'Copied.';
    },
  );
  const reset = button(
    'Reset',
    'secondary',
    () => hasTyped('budget.'),
    () => forget('budget.'),
  );
  const status = element('span', { class: 'quiet', role: 'status' });
  effect(() => fill(status, news.value));
  // News is of the figures as they were.
  budget.subscribe(() => (news.value = ''));
  effect(() => {
    apply.hidden = save.hidden = !plan.value;
  });
  return element('div', {}, element('div', { class: 'buttons' }, apply, save, copy, reset, status), previewView(apply));
}
