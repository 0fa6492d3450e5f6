import { commands, Disposable, window } from 'vscode';
import type { Consumers } from '../consumers';
import { type Choice, clusterKey, clusterRow } from './cluster-rows';
import { groupKey } from './group-rows';
import { LiveTree } from './live-tree';
import type { Origins } from './origins';
import type { GroupRef, Watches } from './watches';
import { joined } from './wording';

/** The Consumer Lag view. */
export class LagTree implements Disposable {
  readonly #choice: Choice = { filter: '' };
  readonly #pages = new Map<string, number>();
  readonly #contexts = new Map<string, boolean>();
  readonly #tree: LiveTree;
  readonly #listeners: Disposable;

  constructor(
    private readonly watches: Watches,
    origins: Origins,
    consumers: Consumers,
  ) {
    const sources = { watches, consumers, pages: this.#pages };
    this.#tree = new LiveTree('pollwise.lag', () =>
      origins.list().map((origin) => clusterRow(sources, this.#choice, origin)),
    );
    watches.addLooker(() => this.#tree.view.visible);
    this.#listeners = Disposable.from(
      this.#tree,
      this.#tree.view.onDidChangeVisibility(() => watches.reconsider()),
      watches.onDidChange(() => this.#update()),
    );
  }

  setFilter(filter: string): void {
    this.#choice.filter = filter.trim();
    this.#update();
  }

  /** The tree follows as the user types. */
  async askForFilter(): Promise<void> {
    const before = this.#choice.filter;
    const filter = await window.showInputBox({
      title: 'Filter Groups',
      prompt: 'Words from a name or a status, such as "billing" or "stalled".',
      value: before,
      validateInput: (text) => {
        this.setFilter(text);
        return undefined;
      },
    });
    this.setFilter(filter ?? before);
  }

  showMore(list: string): void {
    this.#pages.set(list, (this.#pages.get(list) ?? 0) + 1);
    this.#update();
  }

  expand({ cluster, groupId }: GroupRef): Promise<void> {
    return this.#tree.reveal([clusterKey(cluster), groupKey(groupId)], { focus: false });
  }

  async reveal(group: GroupRef): Promise<void> {
    this.#choice.revealed = group;
    this.setFilter('');
    this.#tree.redraw();
    await this.#tree.reveal([clusterKey(group.cluster), groupKey(group.groupId)], { focus: true });
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #update(): void {
    const { filter } = this.#choice;
    const { isPaused, connected } = this.watches;
    const description = joined(isPaused && 'paused', filter && `filter: ${filter}`);
    if ((this.#tree.view.description ?? '') !== description) this.#tree.view.description = description;
    const contexts = { connected: connected.length > 0, paused: isPaused, filtered: filter !== '' };
    for (const [name, value] of Object.entries(contexts)) {
      if (this.#contexts.get(name) !== value) void commands.executeCommand('setContext', `pollwise.lag.${name}`, value);
      this.#contexts.set(name, value);
    }
    void this.#tree.update();
  }
}
