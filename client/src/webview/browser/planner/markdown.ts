import { batchMs, type Budget, verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs } from '../../../../../server/src/budget/format';
import { escapeMarkdown, table } from '../../../../../server/src/text/markdown';
import { VERDICTS } from './bar';
import { callRows } from './calls';
import { model, today } from './inputs';
import type { Section } from './section';
import { plan } from './state';
import { figuresOf, meaningOf } from './wording';

function columnOf(budget: Budget): [name: string, value: string][] {
  const { batchName, deadlineName } = model.value;
  return [
    [batchName ?? 'Records between heartbeats', String(budget.records)],
    [deadlineName, formatMs(budget.deadlineMs)],
    ['A full batch at P99', formatMs(batchMs(budget))],
    ['Verdict', VERDICTS[verdictOf(budget)].word],
    ...figuresOf(budget, model.value),
  ];
}

/** A summary for a pull request. */
export function markdownOf(budget: Budget, sections: readonly Section[]): string {
  const { name, groupId, overrun } = plan.value ?? {};
  const before = today.value && columnOf(today.value);
  const figures = columnOf(budget).map(([title, value], at) => [
    title,
    ...(before ? [before[at]?.[1] ?? ''] : []),
    value,
  ]);
  const calls = callRows.value.map(({ name, place, evidence, p99Ms, attempts }) => [
    `${name} (${place})`,
    evidence,
    p99Ms === null ? 'unknown' : formatMs(p99Ms),
    String(attempts),
  ]);
  const escaped = (rows: string[][]): string[][] => rows.map((cells) => cells.map(escapeMarkdown));
  const blocks = [
    `### ${escapeMarkdown(`Poll budget${name ? `: ${name}` : ''}${groupId ? ` (group ${groupId})` : ''}`)}`,
    escapeMarkdown(meaningOf(budget, overrun)),
    table(before ? ['', 'Today', 'Proposed'] : ['', 'Value'], escaped(figures), ''),
    table(['Call', 'Evidence', 'P99', 'Attempts'], escaped(calls), ''),
    sections
      .flatMap(({ summary }) => summary?.() ?? [])
      .map((line) => `- ${escapeMarkdown(line)}`)
      .join('\n'),
  ];
  return `${blocks.filter((block) => block).join('\n\n')}\n`;
}
