import { commands, Disposable, type Event, type ExtensionContext, window, workspace } from 'vscode';
import type { Connection, ConnectionSettings } from '../../../server/src/lag/connection/settings';
import type { Consumers } from '../consumers';
import { askNewCluster } from './add';
import { fingerprint } from './binding';
import { Connections } from './connections';
import { Dialogue, type Lag } from './dialogue';
import { type Draft, storedDraft } from './draft';
import { type Entry, freeName } from './entries';
import { type FoundCluster, foundClusters } from './found';
import { decide, pick, showProblem, unlessCancelled } from './prompts';
import { Store } from './store';

export interface ClusterInfo {
  name: string;
  bootstrapServers: string[];
  isConnected: boolean;
  /** What is wrong with its entry in the settings. */
  problem?: string;
}

/** The clusters in the settings, and the commands that add, change and connect to them. */
export class Clusters implements Disposable {
  readonly #store: Store;
  readonly #connections: Connections;
  readonly #registrations: Disposable;
  /** The name of a cluster that came or went, or whose state or settings changed. */
  readonly onDidChange: Event<string>;

  constructor(
    context: ExtensionContext,
    private readonly consumers: Consumers,
    private readonly lag: Lag,
  ) {
    this.#store = new Store(context);
    this.#connections = new Connections(this.#store);
    this.onDidChange = this.#connections.onDidChange;
    const update = (): Promise<void> => this.#connections.update();
    this.#registrations = Disposable.from(
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('pollwise.clusters') && update()),
      workspace.onDidGrantWorkspaceTrust(update),
      context.secrets.onDidChange(update),
      commands.registerCommand('pollwise.addCluster', () => unlessCancelled(() => this.#add())),
      this.#command('connect', 'Connect to Cluster', (entry) => this.#connect(entry)),
      this.#command('disconnect', 'Disconnect from Cluster', (entry) => this.#disconnect(entry)),
      this.#command('editCluster', 'Edit Cluster', (entry) => this.#edit(entry)),
      this.#command('removeCluster', 'Remove Cluster', (entry) => this.#remove(entry)),
    );
    void update();
  }

  list(): ClusterInfo[] {
    return this.#connections.states.map(({ entry: { name, settings, problem }, connection }) => ({
      name,
      bootstrapServers: settings?.bootstrapServers ?? [],
      isConnected: connection !== undefined,
      problem,
    }));
  }

  /** Undefined unless it is connected. It asks the user nothing. */
  connection(name: string): Promise<Connection | undefined> {
    return this.#connections.get(name);
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #command(name: string, title: string, run: (entry: Entry) => Promise<void>): Disposable {
    return commands.registerCommand(`pollwise.${name}`, (target?: { cluster?: string }) =>
      unlessCancelled(async () => {
        const { states } = this.#connections;
        const named = states.find(({ entry }) => entry.name === target?.cluster);
        if (named) return run(named.entry);
        if (states.length === 0 && name === 'connect') return this.#add();
        const choices = states
          .filter(({ connection }) => name !== 'disconnect' || connection)
          .map(({ entry, connection }) => ({
            label: entry.name,
            description: [
              entry.settings?.bootstrapServers.join(', '),
              `${entry.scope} settings`,
              connection && 'connected',
            ]
              .filter(Boolean)
              .join(' · '),
            detail: entry.problem,
            value: entry,
          }));
        if (choices.length > 0) return run(await pick(title, 'Which cluster?', choices));
        void window.showInformationMessage(
          states.length > 0 ? 'No cluster is connected.' : 'No cluster has been added.',
        );
      }),
    );
  }

  #namesBeside(entry?: Entry): string[] {
    return this.#store.entries().flatMap(({ name }) => (name === entry?.name ? [] : [name]));
  }

  async #found(): Promise<FoundCluster[]> {
    return workspace.isTrusted ? foundClusters(await this.consumers.clusters(), this.#store.entries()) : [];
  }

  async #add(): Promise<void> {
    const dialogue = new Dialogue(this.lag, 'user', this.#namesBeside());
    const draft = await askNewCluster(this.#found(), this.lag, dialogue);
    await this.#save(undefined, await dialogue.connect(draft), true);
  }

  async #open(entry: Entry, settings: ConnectionSettings): Promise<[Dialogue, Draft]> {
    const secrets = (await this.#store.secrets(entry, settings)) ?? {};
    return [
      new Dialogue(this.lag, entry.scope, this.#namesBeside(entry)),
      storedDraft(entry.name, { settings, secrets }),
    ];
  }

  async #connect(entry: Entry): Promise<void> {
    if (!entry.settings) return showProblem(entry, 'pollwise.clusters');
    const [dialogue, draft] = await this.#open(entry, entry.settings);
    await this.#save(entry, await dialogue.connect(draft), true);
  }

  #disconnect(entry: Entry): Promise<void> {
    return this.#connections.update(() => this.#store.setConsent(entry));
  }

  async #edit(entry: Entry): Promise<void> {
    if (!entry.settings) return showProblem(entry, 'pollwise.clusters');
    const connects = (await this.connection(entry.name)) !== undefined;
    const [dialogue, draft] = await this.#open(entry, entry.settings);
    const edited = await dialogue.review(draft, connects ? 'Save and connect' : 'Save');
    await this.#save(entry, connects ? await dialogue.connect(edited) : edited, connects);
  }

  async #remove(entry: Entry): Promise<void> {
    const detail = `It is taken out of the ${entry.scope} settings, and its passwords are deleted. The cluster itself is not touched.`;
    await decide(`Remove ${entry.name}?`, detail, { Remove: true });
    await this.#connections.update(async () => {
      await this.#store.write(entry.scope, entry, undefined);
      await this.#store.forget(entry);
    });
  }

  #save(old: Entry | undefined, draft: Draft, connects: boolean): Promise<void> {
    const { settings } = draft;
    return this.#connections.update(async () => {
      const name = freeName(draft.name || (settings.bootstrapServers[0] ?? ''), this.#namesBeside(old));
      const place = { name, scope: old?.scope ?? 'user' };
      const isSame = old?.settings && old.name === name && fingerprint(old.settings) === fingerprint(settings);
      if (!isSame) await this.#store.write(place.scope, old, { name, ...settings });
      if (old && old.name !== name) await this.#store.forget(old);
      await this.#store.keepSecrets(place, draft);
      await this.#store.setConsent(place, connects ? settings : undefined);
    });
  }
}
