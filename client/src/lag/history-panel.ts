import * as v from 'valibot';
import { commands, Disposable, Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Consumers } from '../consumers';
import { HISTORY_ACTIONS } from '../webview/history-messages';
import { showPage } from '../webview/page';
import { historyPage } from './history-page';
import type { GroupRef, Watches } from './watches';

const VIEW_TYPE = 'pollwise.lag.history';
const SavedState = v.object({ cluster: v.string(), groupId: v.string() });
const Message = v.picklist(['ready', ...HISTORY_ACTIONS]);

/** One tab, which shows the lag history of the group that was last opened. */
export class HistoryPanel implements Disposable {
  #open: { panel: WebviewPanel; group: GroupRef } | undefined;
  readonly #listeners: Disposable;

  constructor(
    private readonly extension: Uri,
    private readonly watches: Watches,
    private readonly consumers: Consumers,
  ) {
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
    this.#open = { panel, group: { cluster, groupId } };
    panel.title = `Lag: ${groupId}`;
    this.watches.reconsider();
  }

  #adopt(panel: WebviewPanel): WebviewPanel {
    showPage(panel.webview, this.extension, { name: 'history', title: 'Lag history' }, Message, (message) => {
      if (message === 'ready') void this.#update();
      else void commands.executeCommand(`pollwise.${message}`, this.#open?.group);
    });
    panel.iconPath = Uri.joinPath(this.extension, 'media', 'icon.svg');
    panel.onDidChangeViewState(() => this.watches.reconsider());
    panel.onDidDispose(() => {
      this.#open = undefined;
      this.watches.reconsider();
    });
    return panel;
  }

  async #update(): Promise<void> {
    const open = this.#open;
    if (!open?.panel.visible) return;
    const page = await historyPage(this.watches, this.consumers, open.group);
    if (this.#open === open) await open.panel.webview.postMessage(page);
  }
}
