import { commands, ConfigurationTarget, Disposable, env, type ExtensionContext, window, workspace } from 'vscode';
import type { Consumers } from '../consumers';
import { withoutIcons } from '../plain-text';
import type { PrometheusServers } from '../prometheus';
import { Alerts } from './alerts';
import { HistoryPanel } from './history-panel';
import { LagLenses } from './lenses';
import type { Node } from './live-tree';
import type { Origins } from './origins';
import type { LagProcess } from './process';
import { LagTree } from './tree';
import { type GroupRef, lagSettings, type Watches } from './watches';
import { groupText, joined } from './wording';

export interface ExplorerParts {
  watches: Watches;
  origins: Origins;
  consumers: Consumers;
  servers: PrometheusServers;
  lag: LagProcess;
}

/** The lag explorer. It does nothing until a cluster is connected. */
export function startExplorer(context: ExtensionContext, parts: ExplorerParts): Disposable {
  const { watches, origins, consumers } = parts;
  const tree = new LagTree(watches, origins, consumers);
  const history = new HistoryPanel(context.extensionUri, parts);
  const alerts = new Alerts(watches);
  const isPinned = ({ cluster, groupId }: GroupRef): boolean => watches.pinned(cluster).includes(groupId);

  /** A menu passes its row. From the Command Palette, the user is asked. */
  const withGroup =
    (act: (group: GroupRef) => unknown, isOffered: (group: GroupRef) => boolean = () => true) =>
    async ({ cluster, groupId }: Partial<GroupRef> = {}): Promise<void> => {
      const isGiven = cluster !== undefined && groupId !== undefined;
      const group = isGiven ? { cluster, groupId } : await pickGroup(watches, isOffered);
      if (group) await act(group);
    };
  const copyGroup = withGroup(async (group) => {
    const detail = (await watches.detail(group)) ?? watches.summary(group);
    await copy({ ...group, ...(detail && watches.aged(group.cluster, detail)) });
  });

  const actions: Record<string, (argument: never) => unknown> = {
    refresh: () => watches.refresh(),
    pause: () => watches.setPaused(true),
    resume: () => watches.setPaused(false),
    setInterval: askForInterval,
    filter: () => tree.askForFilter(),
    clearFilter: () => tree.setFilter(''),
    showMore: (list: string) => tree.showMore(list),
    pin: withGroup(
      (group) => watches.setPinned(group, true),
      (group) => !isPinned(group),
    ),
    unpin: withGroup((group) => watches.setPinned(group, false), isPinned),
    copy: (node?: Node) =>
      !node || node.row.groupId !== undefined ? copyGroup(node) : copy(node.row.copy?.() ?? node.row.data),
    showHistory: withGroup((group) => history.show(group, { preserveFocus: false })),
    open: (group: GroupRef) => {
      history.show(group, { preserveFocus: true });
      return tree.expand(group);
    },
    reveal: (group: GroupRef) => tree.reveal(group),
    showAlerts: () => alerts.pick(),
  };
  return Disposable.from(
    ...Object.entries(actions).map(([name, action]) => commands.registerCommand(`pollwise.lag.${name}`, action)),
    new LagLenses(watches, consumers),
    alerts,
    history,
    tree,
  );
}

const copy = (value: unknown): Thenable<void> => env.clipboard.writeText(JSON.stringify(value, null, 2));

async function pickGroup(watches: Watches, isOffered: (group: GroupRef) => boolean): Promise<GroupRef | undefined> {
  const items = watches.connected.flatMap((cluster) => {
    const staleSince = watches.staleSince(cluster);
    return (watches.view(cluster)?.groups ?? [])
      .filter(({ groupId }) => isOffered({ cluster, groupId }))
      .map((group) => ({
        label: withoutIcons(group.groupId),
        description: withoutIcons(joined(groupText({ staleSince, ...group }), cluster)),
        group: { cluster, groupId: group.groupId },
      }));
  });
  const placeHolder = items.length > 0 ? 'Choose a group' : 'There is no group to choose';
  return (await window.showQuickPick(items, { placeHolder }))?.group;
}

async function askForInterval(): Promise<void> {
  const seconds = await window.showInputBox({
    title: 'Lag Refresh Interval',
    prompt: 'Seconds between refreshes.',
    value: String(lagSettings().intervalMs / 1000),
    validateInput: (text) => (Number(text) >= 1 && Number(text) <= 3600 ? null : 'Enter a number from 1 to 3600.'),
  });
  if (seconds === undefined) return;
  const settings = workspace.getConfiguration('pollwise.lag');
  // Where the workspace sets it, the user's own setting would have no effect.
  const inWorkspace = settings.inspect('refreshSeconds')?.workspaceValue !== undefined;
  const target = inWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await settings.update('refreshSeconds', Number(seconds), target);
}
