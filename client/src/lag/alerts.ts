import { commands, type Disposable, MarkdownString, type StatusBarItem, ThemeColor, window } from 'vscode';
import type { Alert } from '../../../server/src/lag/view';
import { counted } from '../../../server/src/lag/words';
import { capitalised } from '../../../server/src/text/names';
import { withoutIcons, withoutLinks } from '../plain-text';
import { inMarkdown } from './tooltips';
import type { GroupRef, Watches } from './watches';
import { joined, staleText } from './wording';

type ClusterAlert = Alert & GroupRef;

/** How many announced alerts are remembered, beyond those that last. */
const MEMORY = 1000;
const ICONS = { warning: '$(warning)', critical: '$(error)' };

const sentence = ({ groupId, cluster, message }: ClusterAlert): string => `${groupId} on ${cluster}: ${message}`;

const reveal = ({ cluster, groupId }: GroupRef): Thenable<unknown> =>
  commands.executeCommand('pollwise.lag.reveal', { cluster, groupId });

/** Shows each alert in the status bar while it lasts, and once as a notification. */
export class Alerts implements Disposable {
  readonly #announced = new Set<string>();
  readonly #listener: Disposable;
  #item: StatusBarItem | undefined;

  constructor(private readonly watches: Watches) {
    this.#listener = watches.onDidChange(() => this.#update());
  }

  async pick(): Promise<void> {
    const alerts = this.#current();
    if (alerts.length === 0) {
      return void window.showInformationMessage('There are no lag alerts. Pin a group to be alerted about it.');
    }
    const items = alerts.map((alert) => ({
      label: `${ICONS[alert.level]} ${withoutIcons(alert.groupId)}`,
      description: withoutIcons(alert.cluster),
      detail: withoutIcons(alert.message),
      alert,
    }));
    const chosen = items.length === 1 ? items[0] : await window.showQuickPick(items, { title: 'Lag Alerts' });
    if (chosen) await reveal(chosen.alert);
  }

  dispose(): void {
    this.#listener.dispose();
    this.#item?.dispose();
  }

  /** The critical ones first. */
  #current(): ClusterAlert[] {
    return this.watches.connected
      .flatMap((cluster) => this.watches.view(cluster)?.alerts.map((alert) => ({ ...alert, cluster })) ?? [])
      .sort((a, b) => a.level.localeCompare(b.level));
  }

  #update(): void {
    const alerts = this.#current();
    for (const alert of alerts) {
      const key = JSON.stringify([alert.cluster, alert.id]);
      if (!this.#announced.delete(key)) void this.#announce(alert);
      this.#announced.add(key);
    }
    for (const key of [...this.#announced].slice(0, -(MEMORY + alerts.length))) this.#announced.delete(key);
    this.#showInStatusBar(alerts);
  }

  async #announce(alert: ClusterAlert): Promise<void> {
    const show = alert.level === 'critical' ? window.showErrorMessage : window.showWarningMessage;
    if (await show(withoutLinks(sentence(alert)), 'Show Group')) await reveal(alert);
  }

  #showInStatusBar(alerts: ClusterAlert[]): void {
    const [worst] = alerts;
    if (!worst) return this.#item?.hide();
    const item = (this.#item ??= window.createStatusBarItem('pollwise.lag.alerts'));
    const stale = staleText({ staleSince: this.watches.staleSince(worst.cluster) });
    const text = joined(counted(alerts.length, 'lag alert'), stale);
    const lines = alerts.map((alert) => `**${capitalised(alert.level)}** ${inMarkdown(sentence(alert))}`);
    item.name = 'Pollwise Lag Alerts';
    item.text = `${ICONS[worst.level]} ${text}`;
    item.tooltip = new MarkdownString(lines.join('\n\n'));
    item.accessibilityInformation = { label: `${text}, ${worst.level}: ${sentence(worst)}` };
    item.backgroundColor = new ThemeColor(
      `statusBarItem.${worst.level === 'critical' ? 'error' : 'warning'}Background`,
    );
    item.command = 'pollwise.lag.showAlerts';
    item.show();
  }
}
