// Measured latency: what was measured, and what it means for a full batch.
import { computed } from '@preact/signals-core';
import { allowanceMs, verdictOf } from '../../../../../server/src/budget/budget';
import { formatExactMs, formatMs, plural } from '../../../../../server/src/budget/format';
import type { Figure, Measurement } from '../../../../../server/src/budget/latency/measurement';
import { overrunOf } from '../../../../../server/src/budget/latency/overrun';
import { caveatOf, chanceText, countText, figureText } from '../../../../../server/src/budget/latency/words';
import { element, fill } from '../dom';
import { against, badge } from './bar';
import { limits, p99 } from './inputs';
import { type Landmark, latencyChart } from './latency-chart';
import { fetchView, FROM_PROMETHEUS } from './latency-fetch';
import { buildForm } from './latency-form';
import { imported, measurement } from './latency-import';
import type { Section } from './section';
import { fetched } from './state';
import { sumText } from './wording';

// Apart, so that the chance is not worked out again for a field that it does not depend on.
const records = computed(() => limits.value?.records);
const roomMs = computed(() => limits.value && limits.value.deadlineMs - limits.value.fixedMs);

const chance = computed(() => {
  if (!measurement.value || records.value === undefined || roomMs.value === null) return undefined;
  const found = overrunOf(measurement.value, { records: records.value, deadlineMs: roomMs.value, fixedMs: 0 });
  return found ? chanceText(found) : undefined;
});

/** The P99 as the planner's field takes it, where it is more than a bound. */
const usable = computed(() => {
  if (imported.value?.name?.startsWith(FROM_PROMETHEUS)) return fetched.value.value?.p99Ms;
  const { ms = 0, sense } = measurement.value?.p99 ?? {};
  return ms >= 0.001 && (sense === 'exact' || sense === 'estimate') ? Number(ms.toPrecision(4)) : undefined;
});

function figuresOf({ count, meanMs, p50, p99: slow, max }: Measurement): [name: string, value: string][] {
  const all: [string, string | null][] = [
    ['Count', count === null ? null : countText(count)],
    ['Mean', meanMs === null ? null : formatMs(meanMs)],
    ['P50', p50 && figureText(p50)],
    ['P99', slow && figureText(slow)],
    [max?.sense === 'recent' ? 'Recent maximum' : 'Maximum', max && figureText(max)],
  ];
  return all.flatMap(([name, value]) => (value === null ? [] : [[name, value]]));
}

function sustained({ ms, sense }: Figure): [(Node | string)[], string] {
  if (!limits.value) return [[], ''];
  const budget = { ...limits.value, perRecordMs: ms };
  const verdict = verdictOf(budget);
  const bound = sense === 'above' ? 'more than ' : sense === 'atMost' ? 'at most ' : '';
  // A bound settles only the verdict on its own side.
  const isSettled = !bound || verdict === (sense === 'above' ? 'violated' : 'ok');
  return [[...(isSettled ? [badge(verdict), ' '] : []), bound + against(budget)], `${bound}${sumText(budget)}`];
}

function card(title: string, answer: (Node | string)[], remark: string): HTMLElement {
  const lines = [element('p', { class: 'what' }, ...answer), element('p', { class: 'quiet' }, remark)];
  return element('li', {}, element('h3', {}, title), ...lines);
}

function cardsOf({ p99: slow }: Measurement): HTMLElement[] {
  if (!slow || !limits.value || !chance.value) return [];
  const batch = `${plural(limits.value.records, 'record')} outlast${limits.value.records === 1 ? 's' : ''}`;
  return [
    card('If records are independent', [chance.value], `The chance that ${batch} ${formatMs(limits.value.deadlineMs)}`),
    card('If every record takes the P99', ...sustained(slow)),
  ];
}

function landmarksOf({ p50, p99: slow }: Measurement): Landmark[] {
  const mark = (name: string, figure: Figure | null): Landmark[] =>
    figure ? [{ label: `${name} ${figureText(figure)}`, ms: figure.ms }] : [];
  const ms = limits.value ? allowanceMs(limits.value) : 0;
  return [...mark('P50', p50), ...mark('P99', slow), { label: `allowance ${formatMs(ms)}`, ms, isLimit: true }];
}

function buildResult(body: HTMLElement, whileOpen: (update: () => void) => void): void {
  const [figures, cards] = [element('dl', { class: 'figures' }), element('ul', { class: 'cards scenarios' })];
  const [use, place, caveat] = [element('button'), element('div'), element('p', { class: 'quiet' })];
  const result = element('div', { class: 'result' }, element('div', { class: 'measured' }, figures, use), cards, place);
  result.append(caveat);
  body.append(result);
  use.addEventListener('click', () => usable.value && p99.set(formatExactMs(usable.value)));

  let draw: ReturnType<typeof latencyChart> | undefined;
  whileOpen(() => {
    const now = measurement.value;
    result.hidden = !now;
    if (!now) return;
    const terms = figuresOf(now).map(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
    fill(figures, ...terms.map((pair) => element('div', {}, ...pair)));
    fill(cards, ...cardsOf(now));
    fill(caveat, caveatOf(now, records.value ?? 1));
    place.hidden = now.bands.length === 0;
    if (!place.hidden) (draw ??= latencyChart(place))(now.bands, now.kind !== 'summary', landmarksOf(now));
  });
  whileOpen(() => {
    const isUsed = usable.value === p99.value.value;
    use.hidden = usable.value === undefined;
    use.ariaDisabled = String(isUsed);
    fill(use, isUsed ? 'This P99 is in use' : 'Use this P99');
  });
}

export const latency: Section = {
  key: 'latency',
  title: 'Measured latency',
  gist() {
    const now = measurement.value;
    if (!now) return !imported.value ? '' : imported.value.problem ? 'not read' : 'needs an answer';
    if (!now.p99) return now.meanMs === null ? '' : `mean ${formatMs(now.meanMs)}, no P99`;
    return `P99 ${figureText(now.p99)}${chance.value ? ` · overrun chance ${chance.value}, if independent` : ''}`;
  },
  summary() {
    const now = measurement.value;
    if (!now) return [];
    const figures = figuresOf(now).map(([name, value]) => `${/\d/.test(name) ? name : name.toLowerCase()} ${value}`);
    const odds = `If records are independent, the chance that a full batch overruns is ${chance.value}. `;
    return [
      `Measured latency (${now.kind}): ${figures.join(', ')}.`,
      `${chance.value ? odds : ''}${caveatOf(now, records.value ?? 1)}`,
    ];
  },
  build(body, whileOpen) {
    body.append(fetchView());
    buildForm(body);
    buildResult(body, whileOpen);
  },
};
