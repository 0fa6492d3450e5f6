import { basename } from 'node:path';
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

/** A row of the view: a consumer, one of its findings, its delivery verdict, or what is not known of it. */
export interface ConsumerNode {
  id: string;
  consumer: ConsumerInfo;
  finding?: FindingInfo;
  part?: 'delivery' | 'unknowns';
  unknown?: ConsumerInfo['unknowns'][number];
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
  const state = gravest ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  return Object.assign(new TreeItem(groupId ?? 'unknown group', state), {
    id,
    description: [topics.join(', '), name, consumer.delivery.verdict.replace('unknown', 'delivery unknown')]
      .filter(Boolean)
      .join(' · '),
    tooltip: [`${name} (${client}), ${placeName(location)}`, ...headline.split(' · ')].join('\n'),
    iconPath: gravest ? ICONS[gravest.severity] : new ThemeIcon('symbol-method'),
    contextValue: gravest ? 'consumer.fixable' : 'consumer',
    command: opening(consumer.handler),
  });
}

function findingItem({ id, consumer }: ConsumerNode, { rule, severity, message, location }: FindingInfo): TreeItem {
  // Findings of one rule begin alike, and a side bar shows only the beginning.
  const hasLike = consumer.findings.filter((each) => each.rule === rule).length > 1;
  return Object.assign(new TreeItem(rule), {
    id,
    description: hasLike ? `${basename(placeName(location))} · ${message}` : message,
    tooltip: `${message}\n${placeName(location)}`,
    iconPath: ICONS[severity],
    contextValue: 'finding',
    accessibilityInformation: { label: `${rule}, ${severity}: ${message}` },
    command: opening(location),
  });
}

function deliveryItem(id: string, { verdict, reasons }: ConsumerInfo['delivery']): TreeItem {
  const icon = { 'can lose': 'debug-disconnect', 'can repeat': 'sync', guarded: 'shield', unknown: 'question' }[
    verdict
  ];
  const description = reasons.join('; ');
  return Object.assign(new TreeItem(`Delivery: ${verdict}`), {
    id,
    description,
    tooltip: description,
    iconPath: new ThemeIcon(icon),
  });
}

function itemOf(node: ConsumerNode): TreeItem {
  const { id, consumer, finding, part, unknown } = node;
  if (finding) return findingItem(node, finding);
  if (unknown)
    return Object.assign(new TreeItem(unknown.name), {
      id,
      description: unknown.reason,
      command: opening(unknown.location),
    });
  if (part === 'delivery') return deliveryItem(id, consumer.delivery);
  if (!part) return consumerItem(node);
  return Object.assign(new TreeItem('Not known', TreeItemCollapsibleState.Collapsed), {
    id,
    description: [...new Set(consumer.unknowns.map(({ name }) => name))].join(', '),
    iconPath: new ThemeIcon('question'),
  });
}

function childrenOf({ id, consumer, part }: ConsumerNode): ConsumerNode[] {
  if (part) return consumer.unknowns.map((unknown) => ({ id: `${id} ${unknown.name}`, consumer, unknown }));
  const parts = consumer.unknowns.length > 0 ? (['delivery', 'unknowns'] as const) : (['delivery'] as const);
  return [
    ...consumer.findings.map((finding) => ({ id: `${id} ${finding.rule}`, consumer, finding })),
    ...parts.map((each) => ({ id: `${id} ${each}`, consumer, part: each })),
  ];
}

export const consumerTree = (
  all: () => ConsumerInfo[],
  onDidChangeTreeData: Event<void>,
): TreeDataProvider<ConsumerNode> => ({
  onDidChangeTreeData,
  getTreeItem: itemOf,
  getChildren: (parent) =>
    numbered(
      parent
        ? childrenOf(parent)
        : all().map((consumer) => ({ id: `${consumer.location.uri} ${consumer.name}`, consumer })),
    ),
});
