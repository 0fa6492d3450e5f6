// Where latency is pasted or opened, and the questions about it.
import { effect } from '@preact/signals-core';
import type { Question } from '../../../../../server/src/budget/latency/dialogue';
import { unreadText } from '../../../../../server/src/budget/latency/words';
import { element, fill } from '../dom';
import { answer, imported, LIMIT_MB, open, pending, readTyped, source, typedText } from './latency-import';

/** A longer paste stays out of the box, which would be slow to lay out and to save. */
const MOST_IN_BOX = 10_000;

function textBox(): HTMLTextAreaElement {
  const box = element('textarea', {
    id: 'latency-text',
    rows: '3',
    wrap: 'off',
    spellcheck: 'false',
    placeholder: '120 ms, 95 ms, 1.85 s',
  });
  box.value = typedText.text.peek();
  box.addEventListener('input', (event) => {
    typedText.set(box.value || undefined);
    readTyped(!(event instanceof InputEvent && event.inputType.startsWith('insertFrom')));
  });
  return box;
}

/** Takes a file, or a text that is too long for the box, or that did not land in it. */
function take(event: Event, data: DataTransfer | null, name: string): void {
  // A spreadsheet puts a picture of its cells on the clipboard too, so text comes first there.
  const text = event.type === 'drop' && data?.files[0] ? '' : data?.getData('text/plain');
  const file = data?.files[0];
  const isForBox = event.target instanceof HTMLTextAreaElement && (text ?? '').length <= MOST_IN_BOX;
  if (text ? isForBox : !file) return;
  event.preventDefault();
  event.stopPropagation();
  if (text) open(text, name);
  else if (file) open(file, file.name);
}

function fileButton(): HTMLElement[] {
  const picker = element('input', { type: 'file', hidden: '' });
  const button = element('button', { class: 'secondary' }, 'Open a file…');
  button.addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    if (file) open(file, file.name);
    // So that the same file can be opened again.
    picker.value = '';
  });
  return [button, picker];
}

/** One for each kind of question, kept so that an answer does not take the keyboard out of it. */
function questionView(key: Question['key']): HTMLElement {
  const select = element('select', { id: `latency-${key}` });
  const label = element('label', { for: select.id });
  const view = element('div', { class: 'field' }, label, select);
  select.addEventListener('change', () => answer(key, select.value));
  effect(() => {
    const question = imported.value?.questions.find((each) => each.key === key);
    view.hidden = !question;
    if (!question) return;
    view.classList.toggle('open', question.answer === undefined);
    fill(label, question.prompt);
    const options = question.options.map(([value, text]) => element('option', { value }, text));
    fill(select, element('option', { value: '', disabled: '', hidden: '' }, 'Choose…'), ...options);
    select.value = question.answer ?? '';
    select.disabled = !source.value;
  });
  return view;
}

export function buildForm(body: HTMLElement): void {
  const box = textBox();
  const status = element('span', { class: 'quiet', role: 'status' });
  const clear = element('button', { class: 'secondary' });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const unread = element('p', { class: 'notice', role: 'status' });
  const keys = ['series', 'labels', 'separator', 'column', 'counts', 'mark', 'unit'] as const;
  const help = 'Paste durations, a CSV, or Prometheus metrics';
  body.append(
    element('div', { class: 'field' }, element('label', { for: box.id }, help), box),
    element('div', { class: 'buttons' }, ...fileButton(), clear, status),
    element('div', { class: 'questions' }, ...keys.map(questionView)),
    ...[problem, unread],
  );

  body.addEventListener('paste', (event) => take(event, event.clipboardData, 'Pasted text'));
  body.addEventListener('drop', (event) => take(event, event.dataTransfer, 'Dropped text'));
  body.addEventListener('dragover', (event) => event.preventDefault());
  clear.addEventListener('click', () => {
    box.focus();
    // Closing a file goes back to what was typed.
    if (imported.value?.name === null) typedText.set(undefined);
    box.value = typedText.text.value;
    readTyped(false);
  });

  effect(() => {
    const now = imported.value;
    const name = now?.name;
    const again = name && !source.value && now.questions.length > 0 ? '. Import it again to choose.' : '';
    fill(status, pending.value ? `Reading ${pending.value}…` : name ? name + again : `Up to ${LIMIT_MB} MB`);
    fill(clear, name ? 'Remove' : 'Clear');
    clear.hidden = !now;
    box.classList.toggle('unused', !!name);
    fill(problem, now?.problem ?? '');
    fill(unread, now?.unread ? unreadText(now.unread) : '');
  });
  if (!imported.peek()?.name) readTyped(true);
}
