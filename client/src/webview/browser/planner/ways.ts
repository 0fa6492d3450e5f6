import { batch, computed } from '@preact/signals-core';
import { verdictOf } from '../../../../../server/src/budget/budget';
import { formatExactMs } from '../../../../../server/src/budget/format';
import { type Way, waysOut } from '../../../../../server/src/budget/ways';
import { element, fill } from '../dom';
import { figuresOf, handlerEntries } from './calls';
import { budget, deadline, model, records, today } from './inputs';
import type { Section } from './section';
import { plan } from './state';

/** From today's settings where those do not fit, so that the ways can be tried one after another. */
const start = computed(() => [today.value, budget.value].find((each) => each && verdictOf(each) !== 'ok'));

const found = computed(() => {
  const failure = plan.value?.failure ?? 'the error handler gets it';
  return start.value ? waysOut(start.value, model.value, figuresOf(handlerEntries).attempts, failure) : [];
});

function tryWay(index: number): void {
  const chosen = { ...start.value, ...found.value[index]?.change };
  batch(() => {
    if (chosen.records) records.set(String(chosen.records));
    if (chosen.deadlineMs) deadline.set(formatExactMs(chosen.deadlineMs));
  });
}

function card({ title, answer, cost, change, isAdvised }: Way, index: number): HTMLElement {
  const tags = isAdvised ? [' ', element('span', { class: 'tag' }, 'advised')] : [];
  return element(
    'li',
    { class: answer ? '' : 'closed' },
    element('h3', {}, title, ...tags),
    element('p', { class: 'what' }, answer ?? 'Not possible'),
    element('p', { class: 'quiet' }, cost),
    ...(change
      ? [
          element(
            'button',
            { class: 'secondary', value: `${index}`, 'aria-label': `Try ${title.toLowerCase()}` },
            'Try it',
          ),
        ]
      : []),
  );
}

export const ways: Section = {
  key: 'ways',
  title: 'The ways out',
  gist: () => found.value.find(({ isAdvised }) => isAdvised)?.answer ?? (budget.value ? 'none is needed' : ''),
  summary: () =>
    budget.value && verdictOf(budget.value) !== 'ok'
      ? found.value.flatMap(({ title, answer, cost }) => (answer ? `${title}: ${answer}. ${cost}` : []))
      : [],
  build(body, whileOpen) {
    const [cards, none] = [element('ul', { class: 'cards' }), element('p', { class: 'quiet' })];
    cards.addEventListener('click', ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      tryWay(Number(target.value));
      // Where that leaves nothing to mend, the button is gone, and the keyboard must not be left nowhere.
      if (!target.isConnected) body.parentElement?.querySelector('summary')?.focus();
    });
    body.append(cards, none);
    whileOpen(() => {
      fill(cards, ...found.value.map(card));
      fill(none, found.value.length > 0 ? '' : budget.value ? 'The budget fits as it is.' : 'They need a P99.');
    });
  },
};
