import { verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs, plural } from '../../../../../server/src/budget/format';
import type { Outcome } from '../../../../../server/src/budget/simulation/simulate';
import { element, fill } from '../dom';
import { counted, countText, spanText } from './group';
import type { Section } from './section';
import { slowdownChart } from './slowdown-chart';
import { type Run, runs, spellFields } from './slowdown-inputs';

const MODEL =
  'A model, with load spread evenly and a commit after each batch. Against real consumers, lag and recovery came within about 20%, and evictions within two.';

const CAUSES = {
  evicted: 'batches overrun at the usual time too',
  overloaded: 'records arrive faster than they are usually handled',
};

const played = (): Run[] => (typeof runs.value === 'string' ? [] : runs.value);

const settingsText = ({ spell: { budget, kind } }: Run): string =>
  `${kind === 'one' ? '' : `${plural(budget.records, 'record')}, `}${formatMs(budget.deadlineMs)}`;

/** Where evictions never end, the counts are those of the spell. */
const ongoing = (count: number, { cause }: Outcome): string => `${countText(count)}${cause === 'evicted' ? '+' : ''}`;

const ROWS: [name: string, text: (outcome: Outcome) => string][] = [
  ['Evictions', (outcome) => ongoing(outcome.evictions, outcome)],
  ['Repeated records', (outcome) => ongoing(outcome.repeated, outcome)],
  ['Peak lag', ({ peakLag, growth }) => (growth > 0 ? 'keeps growing' : countText(peakLag))],
  ['Time to recover', ({ recoveryMs }) => (recoveryMs === null ? 'never' : recoveryMs ? spanText(recoveryMs) : 'none')],
];

function outcomeText({ evictions, repeated, recoveryMs, cause }: Outcome): string {
  const harm =
    evictions > 0 ? `${counted(evictions, 'eviction')}, ${counted(repeated, 'record')} repeated` : 'no eviction';
  if (recoveryMs === null) return evictions === 0 && cause === 'evicted' ? 'never recovers' : `${harm}, never recovers`;
  return `${harm}, ${recoveryMs === 0 ? 'keeps up' : `recovers in ${spanText(recoveryMs)}`}`;
}

function gist(): string {
  const all = played();
  const run = all.find(({ title }) => title === 'Proposed');
  const [first] = all;
  if (!first) return '';
  const { spell, outcome } = run ?? first;
  // Beside a verdict of eviction, it would otherwise read as a denial.
  if (outcome.evictions === 0 && outcome.recoveryMs === 0 && verdictOf(spell.budget) === 'violated')
    return `no eviction, as batches do not fill at ${spell.arrivalRate} records a second`;
  return run
    ? `${outcomeText(run.outcome)} (today: ${counted(first.outcome.evictions, 'eviction')})`
    : outcomeText(first.outcome);
}

function summary(): string[] {
  const [first] = played();
  if (!first) return [];
  const { budget, lengthMs, usualMs, arrivalRate, members } = first.spell;
  const spell = `${spanText(lengthMs)} at ${formatMs(budget.perRecordMs)} a record instead of ${formatMs(usualMs)}`;
  return [
    `Simulated: ${spell}, with ${arrivalRate} arriving a second and ${counted(members, 'member')}.`,
    ...played().map((run) => {
      const peak = run.outcome.cause ? '' : `, peak lag ${countText(run.outcome.peakLag)}`;
      return `${run.title} (${settingsText(run)}): ${outcomeText(run.outcome)}${peak}.`;
    }),
  ];
}

function tableOf(all: Run[]): HTMLElement[] {
  const heads = all.map((run, index) =>
    element(
      'th',
      { scope: 'col' },
      element('i', { class: index < all.length - 1 ? 'key dashed' : 'key' }),
      run.title,
      element('small', { class: 'quiet' }, settingsText(run)),
    ),
  );
  const rows = ROWS.map(([name, text]) =>
    element(
      'tr',
      {},
      element('th', { scope: 'row' }, name),
      ...all.map(({ outcome }) => element('td', {}, text(outcome))),
    ),
  );
  return [element('thead', {}, element('tr', {}, element('td'), ...heads)), element('tbody', {}, ...rows)];
}

function remarkOf({ title, outcome: { cause, evictions }, spell: { budget } }: Run): string[] {
  if (cause) return [`${title}: it never recovers, as ${CAUSES[cause]}.`];
  const isSpared = evictions === 0 && verdictOf(budget) === 'violated';
  return isSpared ? [`${title}: no batch grows large enough to overrun. With a backlog, one would.`] : [];
}

export const slowdown: Section = {
  key: 'slowdown',
  title: 'What a slowdown does',
  gist,
  summary,
  build(body, whileOpen) {
    const [table, remark] = [element('table', { class: 'outcomes' }), element('p')];
    const [view, none] = [element('div', {}, table, remark), element('p', { class: 'lacking', role: 'status' })];
    body.append(none, view, ...spellFields(), element('small', { class: 'quiet model' }, MODEL));
    const draw = slowdownChart(view);
    whileOpen(() => {
      const all = played();
      view.classList.toggle('stale', all.length === 0);
      fill(none, typeof runs.value === 'string' ? runs.value : '');
      if (all.length === 0) return;
      fill(table, ...tableOf(all));
      fill(remark, all.flatMap(remarkOf).join(' '));
      draw(all);
    });
  },
};
