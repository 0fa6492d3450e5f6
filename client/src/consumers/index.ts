import { commands, Disposable, EventEmitter, window } from 'vscode';
import type { ConsumerInfo, NamedCluster } from '../../../server/src/lsp/protocol';
import { withoutLinks } from '../plain-text';
import type { Server } from '../server';
import { offerFixes, pickConsumer } from './commands';
import { worstFirst } from './order';
import { goTo } from './places';
import { compareLog } from './startup-log';
import { type ConsumerNode, consumerTree } from './view';

/** What a command is given: a row of this view or of the lag explorer, or from the palette nothing. */
type Target = Partial<ConsumerNode> & { groupId?: string };

/** Why the view would be empty, which chooses its welcome text in package.json. */
const WHY_NONE = { idle: 'idle', starting: 'checking', running: 'none', stopped: 'stopped' };

/** The workspace's consumers, as the language server last told them, with their view and commands. */
export class Consumers implements Disposable {
  #all: ConsumerInfo[] = [];
  #requests = 0;
  readonly #changes = new EventEmitter<void>();
  readonly onDidChange = this.#changes.event;
  readonly #registrations: Disposable;

  constructor(private readonly server: Server) {
    this.#registrations = Disposable.from(
      this.#changes,
      server.onDidChangeConsumers(() => this.#load()),
      server.onWillStart(() => this.#explainEmptiness()),
      window.createTreeView('pollwise.consumers', {
        treeDataProvider: consumerTree(() => this.#all, this.onDidChange),
        showCollapseAll: true,
      }),
      commands.registerCommand('pollwise.goToHandler', (target?: Target) => this.#goToHandler(target ?? {})),
      commands.registerCommand('pollwise.compareLog', () => compareLog(server)),
      commands.registerCommand('pollwise.fixConsumer', (target?: Target) => this.#fix(target ?? {})),
    );
    void this.#load();
  }

  /** The worst first. */
  get all(): ConsumerInfo[] {
    return this.#all;
  }

  ofGroup(groupId: string): ConsumerInfo[] {
    return this.#all.filter((consumer) => consumer.groupId === groupId);
  }

  /** The clusters that their settings name. */
  clusters(): Promise<NamedCluster[]> {
    return this.server.clusters();
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  async #load(): Promise<void> {
    const request = ++this.#requests;
    const consumers = await this.server.consumers();
    if (request !== this.#requests) return;
    this.#all = worstFirst(consumers);
    this.#changes.fire();
    this.#explainEmptiness();
  }

  #explainEmptiness(): void {
    const why = this.#all.length === 0 ? WHY_NONE[this.server.state] : undefined;
    void commands.executeCommand('setContext', 'pollwise.consumers.whyNone', why);
  }

  /** Says so where there are none. */
  #meantBy({ consumer, groupId }: Target): ConsumerInfo[] {
    const consumers = consumer ? [consumer] : groupId === undefined ? this.#all : this.ofGroup(groupId);
    if (consumers.length === 0) {
      const wanted = groupId === undefined ? 'Kafka consumer' : `consumer of the group "${groupId}"`;
      void window.showInformationMessage(withoutLinks(`Pollwise has found no ${wanted} in this workspace.`));
    }
    return consumers;
  }

  async #goToHandler(target: Target): Promise<void> {
    const consumers = this.#meantBy(target);
    const consumer = consumers.length > 0 && (await pickConsumer(consumers, 'Go to Handler'));
    if (consumer) await goTo(consumer.handler);
  }

  async #fix(target: Target): Promise<void> {
    if (target.finding) return offerFixes(this.server, [target.finding]);
    const consumers = this.#meantBy(target);
    const fixable = consumers.filter(({ findings }) => findings.length > 0);
    if (fixable.length > 0) {
      const consumer = await pickConsumer(fixable, 'Fix Consumer');
      if (consumer) await offerFixes(this.server, consumer.findings);
    } else if (consumers.length > 0) {
      void window.showInformationMessage('Pollwise has found nothing to fix.');
    }
  }
}
