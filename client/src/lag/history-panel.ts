import * as v from 'valibot';
import { commands, Disposable, Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Fault } from '../../../server/src/lag/failure';
import type { PrometheusConnection } from '../../../server/src/prometheus/settings';
import { parseWindow } from '../../../server/src/text/promql';
import { unlessCancelled } from '../clusters/prompts';
import { askWindow } from '../prometheus/questions';
import { HISTORY_ACTIONS } from '../webview/history-messages';
import { showPage } from '../webview/page';
import type { ExplorerParts } from '.';
import { historyPage } from './history-page';
import type { PastState } from './past';
import type { GroupRef } from './watches';

const VIEW_TYPE = 'pollwise.lag.history';
const SavedState = v.object({ cluster: v.string(), groupId: v.string() });
const Message = v.picklist(['ready', ...HISTORY_ACTIONS]);

/** One tab, which shows the lag history of the group that was last opened. */
export class HistoryPanel implements Disposable {
  #open: { panel: WebviewPanel; group: GroupRef; earlier?: PastState } | undefined;
  readonly #listeners: Disposable;

  constructor(
    private readonly extension: Uri,
    private readonly parts: ExplorerParts,
  ) {
    const { watches } = parts;
    watches.addLooker((cluster) => this.#open?.group.cluster === cluster && this.#open.panel.visible);
    this.#listeners = Disposable.from(
      watches.onDidChange(() => void this.#update()),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => {
          if (this.#open || !v.is(SavedState, state)) panel.dispose();
          else this.#show(this.#adopt(panel), state);
          return Promise.resolve();
        },
      }),
    );
  }

  show(group: GroupRef, { preserveFocus }: { preserveFocus: boolean }): void {
    this.#open?.panel.reveal(undefined, preserveFocus);
    const panel =
      this.#open?.panel ??
      this.#adopt(window.createWebviewPanel(VIEW_TYPE, '', { viewColumn: ViewColumn.Active, preserveFocus }));
    this.#show(panel, group);
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #show(panel: WebviewPanel, { cluster, groupId }: GroupRef): void {
    const isShown = this.#open?.group.cluster === cluster && this.#open.group.groupId === groupId;
    if (!isShown) {
      this.#open = { panel, group: { cluster, groupId } };
      const prometheus = this.parts.origins.prometheusOf(cluster);
      if (prometheus) void this.#load(prometheus, '1h');
    }
    panel.title = `Lag: ${groupId}`;
    this.parts.watches.reconsider();
  }

  #adopt(panel: WebviewPanel): WebviewPanel {
    showPage(panel.webview, this.extension, { name: 'history', title: 'Lag history' }, Message, (message) => {
      if (message === 'ready') void this.#update();
      else if (message === 'loadHistory') void unlessCancelled(() => this.#askForPast());
      else if (message === 'connect') void this.parts.origins.connect(this.#open?.group.cluster ?? '');
      else void commands.executeCommand(`pollwise.${message}`, this.#open?.group);
    });
    panel.iconPath = Uri.joinPath(this.extension, 'media', 'icon.svg');
    panel.onDidChangeViewState(() => this.parts.watches.reconsider());
    panel.onDidDispose(() => {
      this.#open = undefined;
      this.parts.watches.reconsider();
    });
    return panel;
  }

  async #askForPast(): Promise<void> {
    const { origins, servers } = this.parts;
    const own = origins.prometheusOf(this.#open?.group.cluster ?? '');
    await this.#load(own ?? (await servers.connection(await servers.choose())), await askWindow());
  }

  async #load(prometheus: PrometheusConnection, span: string): Promise<void> {
    const open = this.#open;
    if (!open) return;
    const asking = (open.earlier = { past: open.earlier?.past, note: 'Asking Prometheus…' });
    void this.#update();
    const answer = await this.parts.lag.past({
      prometheus,
      groupId: open.group.groupId,
      windowMs: parseWindow(span) ?? 0,
    });
    // The user may have asked again meanwhile.
    if (open.earlier !== asking) return;
    const words = ({ message, remedy }: Fault): string => `${message} ${remedy}`;
    open.earlier =
      'fault' in answer
        ? { past: asking.past, note: words(answer.fault) }
        : {
            past: answer,
            note: [`The last ${span} is from Prometheus (${answer.exporter}).`, ...answer.warnings.map(words)].join(
              ' ',
            ),
          };
    await this.#update();
  }

  async #update(): Promise<void> {
    const open = this.#open;
    if (!open?.panel.visible) return;
    const page = await historyPage(this.parts.watches, this.parts.consumers, open.group, open.earlier);
    if (this.#open === open) await open.panel.webview.postMessage(page);
  }
}
