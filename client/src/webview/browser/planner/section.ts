import { computed, effect } from '@preact/signals-core';
import { element, fill } from '../dom';
import { stored } from './state';

export interface Section {
  key: string;
  title: string;
  /** Its answer in a few words, which shows while it is folded too. It runs at each keystroke. */
  gist: () => string;
  /**
   * Fills it, when it is first opened and has a size. `whileOpen` runs a function now and whenever a signal that it
   * reads changes, but not while the section is folded.
   */
  build: (body: HTMLElement, whileOpen: (update: () => void) => void) => void;
  /** Its lines for "Copy as Markdown", where it has something to say. They are plain text. */
  summary?: () => string[];
}

export function addSection(parent: HTMLElement, { key, title, gist, build }: Section): void {
  const open = stored(`open.${key}`);
  const isOpen = computed(() => open.text.value !== '');
  const answer = element('span', { class: 'gist' });
  const body = element('div', { class: 'body' });
  const details = element('details', { id: key }, element('summary', {}, element('h2', {}, title), answer), body);
  parent.append(details);
  effect(() => fill(answer, gist()));

  let isBuilt = false;
  const sync = (): void => {
    open.set(details.open ? 'yes' : undefined);
    if (!details.open || isBuilt) return;
    isBuilt = true;
    build(body, (update) => {
      effect(() => {
        if (isOpen.value) update();
      });
    });
  };
  details.addEventListener('toggle', sync);
  details.open = isOpen.peek();
}
