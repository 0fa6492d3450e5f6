import {
  type Command,
  type Event,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
} from 'vscode';
import type { ConsumerInfo } from '../../../server/src/lsp/protocol';
import type { FindingInfo } from './order';
import { placeName, selecting } from './places';

/** A row of the view: a consumer, or one of its findings. */
export interface ConsumerNode {
  id: string;
  consumer: ConsumerInfo;
  finding?: FindingInfo;
}

const ICONS: Record<FindingInfo['severity'], ThemeIcon> = {
  error: new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground')),
  warning: new ThemeIcon('warning', new ThemeColor('problemsWarningIcon.foreground')),
  information: new ThemeIcon('info', new ThemeColor('problemsInfoIcon.foreground')),
};

const opening = (location: ConsumerInfo['location']): Command => ({
  title: 'Open',
  command: 'vscode.open',
  arguments: [Uri.parse(location.uri), selecting(location)],
});

/** An id holds no line number, so that a row stays selected and expanded while its file is edited. */
function numbered(nodes: ConsumerNode[]): ConsumerNode[] {
  const counts = new Map<string, number>();
  return nodes.map((node) => {
    const count = counts.get(node.id) ?? 0;
    counts.set(node.id, count + 1);
    return { ...node, id: `${node.id} ${count}` };
  });
}

function consumerItem({ id, consumer }: ConsumerNode): TreeItem {
  const {
    groupId,
    name,
    topics,
    client,
    headline,
    location,
    findings: [gravest],
  } = consumer;
  const state = gravest ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
  return Object.assign(new TreeItem(groupId ?? 'unknown group', state), {
    id,
    description: [topics.join(', '), name].filter(Boolean).join(' · '),
    tooltip: [`${name} (${client}), ${placeName(location)}`, ...headline.split(' · ')].join('\n'),
    iconPath: gravest ? ICONS[gravest.severity] : new ThemeIcon('symbol-method'),
    contextValue: gravest ? 'consumer.fixable' : 'consumer',
    command: opening(consumer.handler),
  });
}

const findingItem = (id: string, { rule, severity, message, location }: FindingInfo): TreeItem =>
  Object.assign(new TreeItem(rule), {
    id,
    description: message,
    tooltip: `${message}\n${placeName(location)}`,
    iconPath: ICONS[severity],
    contextValue: 'finding',
    accessibilityInformation: { label: `${rule}, ${severity}: ${message}` },
    command: opening(location),
  });

export const consumerTree = (
  all: () => ConsumerInfo[],
  onDidChangeTreeData: Event<void>,
): TreeDataProvider<ConsumerNode> => ({
  onDidChangeTreeData,
  getTreeItem: (node) => (node.finding ? findingItem(node.id, node.finding) : consumerItem(node)),
  getChildren: (parent) =>
    numbered(
      parent
        ? parent.consumer.findings.map((finding) => ({ ...parent, id: `${parent.id} ${finding.rule}`, finding }))
        : all().map((consumer) => ({ id: `${consumer.location.uri} ${consumer.name}`, consumer })),
    ),
});
