import { computed } from '@preact/signals-core';
import { formatMs, plural } from '../../../../../server/src/budget/format';
import { type Limits, limitsAt, type Setting } from '../../../../../server/src/budget/region';
import { element, fill } from '../dom';
import { budget, model, today } from './inputs';
import { regionChart } from './region-chart';
import type { Section } from './section';

/** A client that takes one record at a time has no batch to vary. */
const setting = computed((): Setting => (model.value.records === 'one' ? 'deadlineMs' : 'records'));

function limitsText({ at, safeMs, allowedMs }: Limits): string {
  const where = setting.value === 'records' ? `at ${plural(at, 'record')}` : `within ${formatMs(at)}`;
  if (allowedMs === 0) return `${where}, what is done once a poll leaves no time`;
  const safe = safeMs === 0 ? 'never safe' : `safe up to ${formatMs(safeMs)}`;
  return `${where}: ${safe}, evicted above ${formatMs(allowedMs)} a record`;
}

const gist = (): string =>
  budget.value ? limitsText(limitsAt(budget.value, setting.value, budget.value[setting.value])) : '';

export const region: Section = {
  key: 'region',
  title: 'The safe region',
  gist,
  summary: () => (budget.value ? [`The safe region ${gist()}.`] : []),
  build(body, whileOpen) {
    const [view, none] = [element('div'), element('p', { class: 'lacking' })];
    body.append(none, view);
    const draw = regionChart(view, (limits) => limitsText(limits).replace(/^./, (first) => first.toUpperCase()));
    whileOpen(() => {
      const { batchName, deadlineName } = model.value;
      view.classList.toggle('stale', !budget.value);
      fill(none, budget.value ? '' : 'It needs the figures at the top.');
      if (!budget.value) return;
      const name = setting.value === 'records' ? (batchName ?? 'Records between heartbeats') : deadlineName;
      draw({ budget: budget.value, today: today.value, setting: setting.value, name });
    });
  },
};
