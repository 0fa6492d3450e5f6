import type { ClusterView } from '../../../server/src/lag/view';
import { groupKey, groupRow } from './group-rows';
import { ERROR, WARNING } from './icons';
import type { Row } from './live-tree';
import type { OriginInfo } from './origins';
import { faultRow, paged, remedyRow, type Sources } from './rows';
import { tooltip } from './tooltips';
import { clockTime, clusterText, joined, staleText, statusText, STEP_LABELS } from './wording';

/** Which groups are listed. */
export interface Choice {
  /** Words that a group's name or status must all hold. */
  filter: string;
  /** A group that was asked for, and is listed however far down it is. */
  revealed?: { cluster: string; groupId: string };
}

const ICONS = { cluster: 'server', prometheus: 'flame', pasted: 'clippy' };

export function clusterRow(sources: Sources, choice: Choice, { name, kind, address, problem }: OriginInfo): Row {
  const view = sources.watches.view(name);
  const common = {
    label: name,
    cluster: name,
    data: [address, problem],
    tooltip: () => tooltip(name, [['Address', address]], problem),
  };
  if (!view) {
    return {
      ...common,
      // Not the connected row's key, so that that one starts expanded.
      key: `disconnected ${name}`,
      description: problem ?? joined('not connected', address),
      icon: problem ? WARNING : ['debug-disconnect', 'descriptionForeground'],
      context: `${kind}.disconnected`,
    };
  }
  const stale = staleText({ staleSince: sources.watches.staleSince(name) });
  const state = view.at === null ? waitingText(sources) : joined(stale, clusterText(view.groups));
  return {
    ...common,
    key: clusterKey(name),
    description: view.fault ? joined(STEP_LABELS[view.fault.step], stale) : state,
    icon: view.fault ? ERROR : [ICONS[kind]],
    context: `${kind}.connected`,
    isExpanded: true,
    copy: () => ({ cluster: name, ...view }),
    children: () => [...faultRows(sources, view, kind), ...groupRows(sources, choice, name, view)],
  };
}

export const clusterKey = (name: string): string => `cluster ${name}`;

const waitingText = ({ watches }: Sources): string => (watches.isPaused ? 'not read yet' : 'reading…');

function faultRows({ watches }: Sources, { fault, retryAt, warnings }: ClusterView, kind: OriginInfo['kind']): Row[] {
  if (!fault) return warnings.map((warning, index) => faultRow(`warning ${index}`, warning, WARNING));
  if (kind === 'pasted') return [faultRow('fault', fault, ERROR), remedyRow(fault)];
  const retry: Row = {
    key: 'retry',
    label: 'Try again now',
    description: retryAt === undefined || watches.isPaused ? 'no retry is due' : `next retry at ${clockTime(retryAt)}`,
    icon: ['refresh'],
    command: { command: 'pollwise.lag.refresh', title: 'Try Again Now' },
  };
  return [faultRow('fault', fault, ERROR), remedyRow(fault), retry];
}

function groupRows(sources: Sources, { filter, revealed }: Choice, cluster: string, view: ClusterView): Row[] {
  const own = new Set(sources.consumers.all.map(({ groupId }) => groupId));
  const pinned = new Set(sources.watches.pinned(cluster));
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const wanted = view.groups.filter((group) => matches(`${group.groupId} ${group.status} ${statusText(group)}`));
  const first = [
    ...wanted.filter(({ groupId }) => own.has(groupId)),
    ...wanted.filter(({ groupId }) => !own.has(groupId) && pinned.has(groupId)),
  ];
  const rest = wanted.filter(({ groupId }) => !own.has(groupId) && !pinned.has(groupId));
  const rows = paged(sources, [cluster], [...first, ...rest], (g) => groupRow(sources, cluster, g), first.length);

  const asked = revealed?.cluster === cluster && rest.find(({ groupId }) => groupId === revealed.groupId);
  if (asked && !rows.some(({ groupId }) => groupId === asked.groupId)) {
    rows.splice(-1, 0, groupRow(sources, cluster, asked));
  }
  if (view.at === null) return rows;
  // A pin keeps its cluster polled, so there must be a row from which to take it off.
  const lost = [...pinned].filter((id) => matches(id) && !view.groups.some(({ groupId }) => groupId === id));
  rows.splice(first.length, 0, ...lost.map(lostRow));
  const none = words.length > 0 ? 'No group matches the filter' : 'No consumer groups';
  return rows.length > 0 ? rows : [{ key: 'none', label: '', description: none }];
}

const lostRow = (groupId: string): Row => ({
  key: groupKey(groupId),
  label: groupId,
  groupId,
  description: 'not on this cluster · pinned',
  icon: ['circle-slash', 'descriptionForeground'],
  context: 'group.pinned',
});
