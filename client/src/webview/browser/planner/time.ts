// Where the time goes: a row for each call, and three scenarios.
import { computed } from '@preact/signals-core';
import { type Budget, verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs, plural } from '../../../../../server/src/budget/format';
import type { PlannedCall } from '../../../../../server/src/budget/plan';
import { scenariosOf } from '../../../../../server/src/budget/scenarios';
import { element, fill } from '../dom';
import { against, badge, VERDICTS } from './bar';
import { type CallEntries, callRows, entriesOf, figuresOf, handlerEntries, hasWrongCall } from './calls';
import { box } from './field';
import { budget, p99 } from './inputs';
import type { Section } from './section';
import { plan, send } from './state';
import { sumText } from './wording';

const COLUMNS: [keyof CallEntries, string][] = [
  ['typical', 'Typical'],
  ['p99', 'P99'],
  ['attempts', 'Attempts'],
  ['backOff', 'Back-off'],
];

const scenarios = computed((): [title: string, budget: Budget | null][] => {
  const proposed = budget.value;
  if (!proposed || hasWrongCall.value) return [];
  const times = scenariosOf({ ...figuresOf(handlerEntries), p99Ms: proposed.perRecordMs }, callRows.value);
  return [
    ['Typical', times.typical && { ...proposed, ...times.typical }],
    ['P99', proposed],
    ['All retries', { ...proposed, ...times.retries }],
  ];
});

/** Every record using all its attempts is the worst case already, so it needs no safety factor on top. */
const verdictIn = (title: string, each: Budget): ReturnType<typeof verdictOf> =>
  verdictOf(
    title === 'All retries' && each.perRecordMs > (budget.value?.perRecordMs ?? 0)
      ? { ...each, safetyFactor: 1 }
      : each,
  );

interface Heading extends Pick<PlannedCall, 'name' | 'place' | 'remark'> {
  evidence: string;
}

function evidenceOf({ remark, timeoutMs, times, perRecord }: PlannedCall): string {
  return [timeoutMs && `up to ${formatMs(timeoutMs)}`, remark, times !== 1 && `× ${times}`, !perRecord && 'once a poll']
    .filter((part) => part)
    .join(', ');
}

/** Returns the row, and the function that says what it is of. */
function rowOf(id: () => string | undefined, entries: CallEntries): [HTMLElement, (heading: Heading) => void] {
  const [name, evidence] = [element('span', { class: 'name' }), element('span', { class: 'evidence' })];
  const link = element('button', { class: 'link' });
  link.addEventListener('click', () => send({ type: 'reveal', id: id() ?? '' }));
  const cells = COLUMNS.map(([key, title]) => {
    const [input, remark] = box(entries[key], { placeholder: '–' });
    return { title, input, cell: element('td', { 'data-title': title }, input, remark) };
  });
  const row = element(
    'tr',
    {},
    element('th', { scope: 'row' }, name, ' ', link, evidence),
    ...cells.map(({ cell }) => cell),
  );
  const describe = (heading: Heading): void => {
    fill(name, heading.name);
    fill(link, heading.place);
    link.hidden = heading.place === '';
    fill(
      evidence,
      ...(heading.evidence ? [element('span', { class: 'tag' }, heading.evidence), ' '] : []),
      heading.remark,
    );
    for (const { title, input } of cells) input.ariaLabel = `${title}, ${heading.name}`;
  };
  return [row, describe];
}

function scenarioCard([title, each]: [string, Budget | null]): HTMLElement {
  const lines = each
    ? [
        element('p', {}, badge(verdictIn(title, each)), ` ${against(each)}`),
        element('p', { class: 'quiet' }, sumText(each)),
      ]
    : [element('p', { class: 'quiet' }, 'Enter a typical time to see it.')];
  return element('li', {}, element('h3', {}, title), ...lines);
}

export const time: Section = {
  key: 'time',
  title: 'Where the time goes',
  gist() {
    const [, retries] = scenarios.value.at(-1) ?? [];
    const calls = plan.value?.calls.length;
    const isRetried = retries && retries.perRecordMs > (budget.value?.perRecordMs ?? 0);
    return [calls && plural(calls, 'call'), isRetried && `with all retries, ${against(retries)}`]
      .filter((part) => part)
      .join(' · ');
  },
  summary: () =>
    scenarios.value.flatMap(([title, each]) =>
      each && title !== 'P99' && each.perRecordMs !== budget.value?.perRecordMs
        ? `${title}: ${sumText(each)} is ${against(each)} (${VERDICTS[verdictIn(title, each)].word.toLowerCase()}).`
        : [],
    ),
  build(body, whileOpen) {
    const [whole, describeWhole] = rowOf(() => plan.value?.handler.id, { ...handlerEntries, p99 });
    const rows = element('tbody', {}, whole);
    const titles = ['Call', ...COLUMNS.map(([, title]) => title)].map((title) =>
      element('th', { scope: 'col' }, title),
    );
    const cards = element('ul', { class: 'cards scenarios' });
    const help =
      'A P99 is for one attempt, and attempts include the first. Where a call has no P99, its retries take its timeout.';
    body.append(
      element('table', { class: 'calls' }, element('thead', {}, element('tr', {}, ...titles)), rows),
      element('p', { class: 'quiet' }, help),
      cards,
    );

    // Rows are kept, so that an edit to the source does not take the cursor out of one.
    const made = new Map<string, ReturnType<typeof rowOf>>();
    whileOpen(() => {
      const { handler, calls = [] } = plan.value ?? {};
      const remark = calls.length > 0 ? 'takes in the calls below' : '';
      describeWhole({
        name: 'Whole record',
        place: handler?.place ?? '',
        evidence: handler?.p99Ms ? 'declared' : '',
        remark,
      });
      const wanted = calls.map((call) => {
        const [row, describe] = made.get(call.id) ?? rowOf(() => call.id, entriesOf(call.id));
        made.set(call.id, [row, describe]);
        describe({ ...call, remark: evidenceOf(call) });
        return row;
      });
      const isSame =
        rows.children.length === wanted.length + 1 && wanted.every((row, at) => rows.children[at + 1] === row);
      if (!isSame) rows.replaceChildren(whole, ...wanted);
    });
    whileOpen(() => fill(cards, ...scenarios.value.map(scenarioCard)));
  },
};
