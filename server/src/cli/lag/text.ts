import { createColors } from 'picocolors';
import type { Figures, GroupDetail, GroupSummary, MemberView, PartitionView, Status } from '../../lag/view';
import { counted, formatCount, formatRate, formatSpan, KIND_LABELS, TREND_ARROWS } from '../../lag/words';
import { printable } from '../terminal';
import { faultText, partitionsOf, type Reading } from './reading';
import { type Column, tableLines } from './table';

interface Style {
  coloured: boolean;
  /** With each group's sentences, partitions and members. */
  detailed: boolean;
  watching: boolean;
}

const TINTS = {
  'rebalancing repeatedly': 'red',
  stalled: 'red',
  'falling behind': 'yellow',
  stopped: 'yellow',
  rewound: 'yellow',
  'catching up': 'cyan',
  watching: 'reset',
  unknown: 'dim',
  healthy: 'green',
} as const satisfies Record<Status, string>;

const count = (value: number | null): string => (value === null ? '-' : formatCount(value));
const ifKnown = (value: number | null, format: (value: number) => string): string =>
  value === null ? '' : format(value);
const clock = (at: number): string => new Date(at).toTimeString().slice(0, 'hh:mm:ss'.length);
const sentences = (...parts: (string | false | undefined)[]): string[] =>
  [...new Set(parts)].filter((part): part is string => !!part);

const labels = ({ notes, staleSince }: Figures): string[] =>
  sentences(staleSince !== undefined && `stale since ${clock(staleSince)}`, ...notes.map(({ label }) => label));

const LAG: Column<Figures>[] = [
  { title: 'LAG', right: true, cell: ({ lag }) => count(lag) },
  { title: '', cell: ({ trend }) => (trend ? TREND_ARROWS[trend] : '') },
];
const NOTES: Column<Figures> = { title: 'NOTES', cell: (figures) => labels(figures).join('; ') };

export function lagText({ view, group }: Reading, { coloured, detailed, watching }: Style): string {
  const colours = createColors(coloured);
  // A single reading is never followed by the history that this status waits for.
  const isUnjudged = ({ status }: GroupSummary): boolean => status === 'watching' && !watching;
  const table = tableLines<GroupSummary>(view.groups, [
    { title: 'GROUP', cell: ({ groupId }) => groupId || '""' },
    {
      title: 'STATUS',
      cell: (row) => (isUnjudged(row) ? 'behind' : row.status),
      tint: ({ status }) => colours[TINTS[status]],
    },
    ...LAG,
    { title: 'CONSUMED', right: true, cell: ({ consumeRate }) => ifKnown(consumeRate, formatRate) },
    { title: 'PRODUCED', right: true, cell: ({ produceRate }) => ifKnown(produceRate, formatRate) },
    { title: 'CLEAR IN', right: true, cell: ({ catchUpMs }) => ifKnown(catchUpMs, formatSpan) },
    { title: 'STATE', cell: ({ state }) => state ?? '-' },
    { title: 'MEMBERS', right: true, cell: ({ members }) => count(members) },
    { title: 'NOTES', cell: groupNotes },
  ]);

  const details = detailed ? view.groups.flatMap(({ groupId }) => group(groupId) ?? []) : [];
  const paragraphs = [
    watching
      ? heading({ view, group }).map((line, index) => (index > 0 || view.fault ? colours.red : colours.dim)(line))
      : [],
    view.groups.length > 0
      ? table
      : [view.warnings.length > 0 ? 'No group could be read.' : 'There are no groups to show.'],
    ...details.flatMap((detail) => [
      [colours.bold(printable(detail.groupId)), ...explanation(detail, isUnjudged(detail)).map(indented)],
      partitionTable(detail).map(indented),
      memberTable(detail).map(indented),
    ]),
    view.groups.some(isUnjudged)
      ? [colours.dim('One reading cannot tell slow from stuck: add --watch for trends, rates and evictions.')]
      : [],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

const indented = (line: string): string => `  ${line}`;

/** When it was read, and what is wrong with the cluster. A single reading says that on standard error. */
function heading({ view: { at, fault, retryAt, warnings, groups } }: Reading): string[] {
  const time = at === null ? '' : clock(at);
  return sentences(
    fault
      ? `Stale: last read at ${time}.${retryAt ? ` Trying again at ${clock(retryAt)}.` : ''}`
      : `${time}  ${counted(groups.length, 'group')}`,
    ...[...(fault ? [fault] : []), ...warnings].map((each) => printable(faultText(each))),
  );
}

function groupNotes(group: GroupSummary): string {
  const { kind, eviction, fault } = group;
  return sentences(
    kind !== 'classic' && kind !== 'consumer' && !fault && KIND_LABELS[kind],
    eviction && `${eviction.clientId} on ${eviction.host} evicted ${counted(eviction.times, 'time')}`,
    ...labels(group),
    fault?.message,
  ).join('; ');
}

const explanation = ({ reason, fault, notes }: GroupDetail, isUnjudged: boolean): string[] =>
  sentences(fault ? faultText(fault) : !isUnjudged && reason, ...notes.map(({ text }) => text)).map(printable);

function partitionTable(detail: GroupDetail): string[] {
  const owners = new Map(detail.memberList.map((member) => [member.memberId, member]));
  const owner = ({ member }: PartitionView): MemberView | undefined => owners.get(member ?? '');
  return tableLines<PartitionView>(partitionsOf(detail), [
    { title: 'TOPIC', cell: ({ topic }) => topic },
    { title: 'PARTITION', right: true, cell: ({ partition }) => String(partition) },
    { title: 'COMMITTED', right: true, cell: ({ committed }) => count(committed) },
    { title: 'END', right: true, cell: ({ end }) => count(end) },
    ...LAG,
    { title: 'CLIENT', cell: (row) => owner(row)?.clientId ?? '' },
    { title: 'HOST', cell: (row) => owner(row)?.host ?? '' },
    NOTES,
  ]);
}

const memberTable = ({ memberList }: GroupDetail): string[] =>
  tableLines<MemberView>(memberList, [
    { title: 'CLIENT', cell: ({ clientId }) => clientId },
    { title: 'HOST', cell: ({ host }) => host },
    { title: 'INSTANCE', cell: ({ instanceId }) => instanceId ?? '' },
    ...LAG,
    {
      title: 'ASSIGNED',
      cell: ({ assignment }) =>
        assignment.map(({ topic, partitions }) => `${topic} ${partitions.join(',')}`).join('; ') || '-',
    },
    NOTES,
  ]);
