// Markdown, in which every outside text is escaped.
import type { Fault } from '../../../server/src/lag/failure';
import type { Figures, GroupSummary, MemberView, PartitionView } from '../../../server/src/lag/view';
import { formatCount, formatRate, formatSpan, KIND_LABELS } from '../../../server/src/lag/words';
import { capitalised } from '../../../server/src/text/names';
import { clockTime, joined, lagText, stateText, STEP_LABELS } from './wording';

/** Every punctuation mark is escaped, so that not even a bare address becomes a link. */
export const inMarkdown = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');

type Fact = [name: string, value: string | false | null | undefined];

export function tooltip(title: string, facts: Fact[], ...paragraphs: (string | undefined)[]): string {
  const lines = facts.flatMap(([name, value]) => (value ? [`${name}: **${inMarkdown(value)}**`] : []));
  return [
    `**${inMarkdown(title) || '&nbsp;'}**`,
    lines.join('  \n'),
    ...paragraphs.map((text) => inMarkdown(text ?? '')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const faultTooltip = ({ step, message, remedy }: Fault): string =>
  tooltip(STEP_LABELS[step], [], message, remedy);

export function figuresTooltip(title: string, figures: Figures, facts: Fact[] = [], ...more: string[]): string {
  const { staleSince, notes, trend } = figures;
  return tooltip(
    title,
    [['Lag', joined(lagText({ lag: figures.lag, trend: null }), trend)], ...facts],
    staleSince === undefined ? undefined : `Stale: these figures were read at ${clockTime(staleSince)}.`,
    ...more,
    ...notes.map(({ text }) => text),
  );
}

export function groupTooltip(group: GroupSummary): string {
  const { consumeRate, produceRate, catchUpMs, fault } = group;
  const facts: Fact[] = [
    ['Status', capitalised(group.status)],
    ['State', stateText(group)],
    ['Consumed', consumeRate !== null && formatRate(consumeRate)],
    ['Produced', produceRate !== null && formatRate(produceRate)],
    ['Time to catch up', catchUpMs !== null && formatSpan(catchUpMs)],
    ['Kind', KIND_LABELS[group.kind]],
  ];
  const why = [group.reason, fault?.message, fault?.remedy].filter((text) => text !== undefined);
  // The reason may quote the fault.
  const sentences = why.filter((text, index) => index === 0 || !group.reason.includes(text));
  return figuresTooltip(group.groupId, group, facts, ...sentences);
}

const offset = (value: number | null): string | false => value !== null && formatCount(value);

export const partitionTooltip = (partition: PartitionView, owner: MemberView | undefined): string =>
  figuresTooltip(`${partition.topic}, partition ${partition.partition}`, partition, [
    ['Committed offset', offset(partition.committed) || 'none'],
    ['First offset', offset(partition.start)],
    ['End offset', offset(partition.end)],
    ['Read by', owner && `${owner.clientId} on ${owner.host}`],
  ]);

export const memberTooltip = (member: MemberView): string =>
  figuresTooltip(member.clientId, member, [
    ['Host', member.host],
    ['Instance id', member.instanceId],
    ['Member id', member.memberId],
  ]);
