import type { GroupDetail, GroupSummary, MemberView, TopicView } from '../../../server/src/lag/view';
import { counted, formatCount, KIND_LABELS } from '../../../server/src/lag/words';
import { capitalised } from '../../../server/src/text/names';
import { handlerRows, isFixable } from './handler-rows';
import { groupIcon, noteIcon } from './icons';
import type { Row } from './live-tree';
import { faultRow, paged, remedyRow, type Sources } from './rows';
import { figuresTooltip, groupTooltip, memberTooltip, partitionTooltip, tooltip } from './tooltips';
import type { GroupRef } from './watches';
import {
  catchUpText,
  figuresText,
  groupText,
  joined,
  partitionRanges,
  ratesText,
  rebalancesText,
  stateText,
} from './wording';

export const groupKey = (groupId: string): string => `group ${groupId}`;

export function groupRow(sources: Sources, cluster: string, summary: GroupSummary): Row {
  const { watches, consumers } = sources;
  const group = watches.aged(cluster, summary);
  const ref = { cluster, groupId: group.groupId };
  const handlers = consumers.ofGroup(group.groupId);
  const isPinned = watches.pinned(cluster).includes(group.groupId);
  const isRead = watches.view(cluster)?.at !== null;
  return {
    ...ref,
    key: groupKey(group.groupId),
    label: group.groupId,
    description: joined(isRead ? groupText(group) : 'reading…', isPinned && 'pinned'),
    icon: groupIcon(group),
    context: [
      'group',
      isPinned ? 'pinned' : 'loose',
      handlers.length > 0 && 'handled',
      isFixable(handlers) && 'fixable',
    ]
      .filter(Boolean)
      .join('.'),
    command: { command: 'pollwise.lag.open', title: 'Open', arguments: [ref] },
    data: group,
    tooltip: () => groupTooltip(group),
    async children() {
      const detail = await watches.detail(ref);
      return [
        ...(isRead ? diagnosisRows(group) : []),
        ...handlerRows(ref.cluster, group, handlers),
        ...(isRead ? factRows(group) : []),
        ...(detail ? detailRows(sources, ref, detail) : []),
      ];
    },
  };
}

function diagnosisRows(group: GroupSummary): Row[] {
  const { status, reason, eviction, fault } = group;
  if (fault) return [faultRow('fault', fault, groupIcon(group)), remedyRow(fault)];
  const label = capitalised(group.staleSince === undefined ? status : `was ${status}`);
  const explained = { data: reason, tooltip: () => tooltip(label, [], reason) };
  const rows: Row[] = [{ key: 'status', label, description: reason, icon: groupIcon(group), ...explained }];
  if (!eviction) return rows;
  const { clientId, host, times, rebalances } = eviction;
  return [
    ...rows,
    {
      key: 'evicted',
      label: host,
      description: joined(clientId, `evicted ${counted(times, 'time')}`),
      icon: ['sign-out'],
    },
    {
      key: 'rebalances',
      label: counted(rebalances, 'rebalance'),
      description: rebalancesText(eviction),
      icon: ['sync'],
    },
  ];
}

function factRows(group: GroupSummary): Row[] {
  const [rates, state] = [capitalised(ratesText(group)), stateText(group)];
  const facts: Row[] = [
    { key: 'state', label: state, description: KIND_LABELS[group.kind], icon: ['pulse'] },
    { key: 'rates', label: rates, description: catchUpText(group), icon: ['dashboard'] },
    ...group.notes.map(({ kind, label, text }, index) => ({
      key: `note ${index}`,
      label: capitalised(label),
      description: text,
      icon: noteIcon(kind),
      tooltip: () => tooltip(capitalised(label), [], text),
    })),
  ];
  return facts.filter(({ label }) => label !== '');
}

function detailRows(sources: Sources, ref: GroupRef, group: GroupDetail): Row[] {
  const { topics, memberList } = group;
  const path = [ref.cluster, ref.groupId];
  const rows = paged(sources, path, topics, (topic) => topicRow(sources, ref, topic, memberList));
  // Kept while the group is empty, so that a rebalance neither closes it nor moves the rows below.
  if (memberList.length === 0 && group.members !== 0) return rows;
  const members: Row = {
    key: 'members',
    label: 'Members',
    description: formatCount(memberList.length),
    icon: ['organization'],
    context: 'data',
    copy: () => memberList,
    children: () =>
      paged(sources, [...path, '', 'members'], memberList, (member) =>
        memberRow(sources.watches.aged(ref.cluster, member)),
      ),
  };
  return [...rows, members];
}

function topicRow(sources: Sources, { cluster, groupId }: GroupRef, view: TopicView, members: MemberView[]): Row {
  const whole = sources.watches.aged(cluster, view);
  const { partitions, ...topic } = whole;
  return {
    key: `topic ${topic.topic}`,
    label: topic.topic,
    description: figuresText(topic),
    icon: ['layers'],
    context: 'data',
    data: [topic, partitions.length],
    copy: () => whole,
    tooltip: () => figuresTooltip(topic.topic, topic, [['Partitions', formatCount(partitions.length)]]),
    children: () =>
      paged(sources, [cluster, groupId, topic.topic], partitions, (fresh) => {
        const partition = sources.watches.aged(cluster, fresh);
        const owner = members.find(({ memberId }) => memberId === partition.member);
        return {
          key: `partition ${partition.partition}`,
          label: `Partition ${partition.partition}`,
          description: joined(figuresText(partition), owner?.clientId),
          context: 'data',
          data: partition,
          tooltip: () => partitionTooltip(partition, owner),
        };
      }),
  };
}

function memberRow(member: MemberView): Row {
  const assigned = member.assignment.map(({ topic, partitions }): Row => ({
    key: `topic ${topic}`,
    label: topic,
    description: `${partitions.length === 1 ? 'partition' : 'partitions'} ${partitionRanges(partitions)}`,
    icon: ['layers'],
  }));
  return {
    key: `member ${member.memberId}`,
    label: member.instanceId ?? member.clientId,
    description: joined(assigned.length > 0 ? figuresText(member) : 'no partitions', member.host),
    icon: ['vm'],
    context: 'data',
    data: member,
    tooltip: () => memberTooltip(member),
    children: assigned.length > 0 ? () => assigned : undefined,
  };
}
