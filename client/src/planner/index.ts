import * as v from 'valibot';
import { commands, Disposable, type ExtensionContext, ViewColumn, type WebviewPanel, window } from 'vscode';
import { type ConsumerInfo, openPlannerCommand } from '../../../server/src/lsp/protocol';
import { atCursor, pickPlan } from './choose';
import { LastPlans } from './last-plans';
import { SavedState } from './messages';
import { PlannerTab, type Sources } from './tab';

const VIEW_TYPE = 'pollwise.planner';

/** What the command is given: a lens's or a code action's id, a row of either view, or from the palette nothing. */
interface Target {
  planId?: string;
  consumer?: ConsumerInfo;
  groupId?: string;
  cluster?: string;
}

/** The budget planner's tabs: one for each consumer, and the calculator. */
export class Planner implements Disposable {
  readonly #tabs = new Map<string | null, PlannerTab>();
  readonly #sources: Sources;
  readonly #listeners: Disposable;

  constructor(context: ExtensionContext, parts: Omit<Sources, 'extension' | 'lastPlans'>) {
    const { server, watches } = parts;
    const lastPlans = new LastPlans(context.workspaceState);
    this.#sources = { extension: context.extensionUri, lastPlans, ...parts };
    watches.addLooker(() => [...this.#tabs.values()].some((tab) => tab.wantsLag));
    this.#listeners = Disposable.from(
      server.onDidChangePlans(() => this.#tabs.forEach((tab) => tab.followSource())),
      watches.onDidChange(() => this.#tabs.forEach((tab) => tab.followLag())),
      commands.registerCommand(openPlannerCommand, (target?: Target) => this.#open(target ?? {})),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => {
          if (!v.is(SavedState, state)) panel.dispose();
          else this.#restore(state.planId, panel);
          return Promise.resolve();
        },
      }),
    );
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  async #choose({ planId, consumer, groupId }: Target): Promise<string | null | undefined> {
    const given = planId ?? consumer?.planId;
    if (given !== undefined) return given;
    const editor = window.activeTextEditor;
    const all = await this.#sources.server.consumersOnceStarted();
    const meant = groupId === undefined ? atCursor(all, editor) : all.filter((each) => each.groupId === groupId);
    return meant.length === 1 ? meant[0]?.planId : pickPlan(meant.length > 0 ? meant : all);
  }

  async #open(target: Target): Promise<void> {
    const id = await this.#choose(target);
    if (id === undefined) return;
    const known = this.#tabs.get(id);
    known?.panel.reveal();
    const tab = known ?? this.#adopt(id, window.createWebviewPanel(VIEW_TYPE, '', this.#column()));
    tab.cluster = target.cluster ?? tab.cluster;
    this.#sources.watches.reconsider();
  }

  /** With the other planners, or else beside the code. */
  #column(): ViewColumn {
    const shown = [...this.#tabs.values()].find((tab) => tab.isVisible);
    return shown?.panel.viewColumn ?? (window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active);
  }

  #restore(id: string | null, panel: WebviewPanel): void {
    if (id !== null) void this.#sources.server.start();
    // A hidden tab is restored only when it is shown, and another may have been opened for its consumer by then.
    this.#tabs.get(id)?.panel.dispose();
    this.#adopt(id, panel);
    this.#sources.watches.reconsider();
  }

  #adopt(id: string | null, panel: WebviewPanel): PlannerTab {
    const tab = new PlannerTab(id, panel, this.#sources);
    this.#tabs.set(id, tab);
    panel.onDidChangeViewState(() => this.#sources.watches.reconsider());
    panel.onDidDispose(() => {
      if (this.#tabs.get(id) === tab) this.#tabs.delete(id);
      this.#sources.watches.reconsider();
    });
    return tab;
  }
}
