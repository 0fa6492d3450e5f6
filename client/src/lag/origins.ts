import { commands, Disposable, env, EventEmitter, window } from 'vscode';
import type { Origin } from '../../../server/src/lag/protocol';
import type { PrometheusConnection } from '../../../server/src/prometheus/settings';
import type { Clusters } from '../clusters';
import { digest } from '../clusters/binding';
import { unlessCancelled } from '../clusters/prompts';
import type { PrometheusServers } from '../prometheus';
import type { ServerEntry } from '../prometheus/entries';

/** A top row of the explorer. */
export interface OriginInfo {
  name: string;
  kind: 'cluster' | 'prometheus' | 'pasted';
  address: string;
  isConnected: boolean;
  /** What is wrong with its entry in the settings. */
  problem?: string;
}

const PASTED = 'Pasted output';
const HEADING = 'CURRENT-OFFSET';

const rowNameOf = ({ name }: ServerEntry): string => `${name} (Prometheus)`;

/** Where lag is read from: clusters, Prometheus servers, and what was pasted. The last two end with the window. */
export class Origins implements Disposable {
  /** By row name, with the entry as it was when the user connected. */
  readonly #connected = new Map<string, { written: string; prometheus: PrometheusConnection }>();
  #pasted: string | undefined;
  readonly #changed = new EventEmitter<string>();
  readonly #registrations: Disposable;
  /** The name of one that came or went, or whose state changed. Empty where only the list may have. */
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly clusters: Clusters,
    private readonly servers: PrometheusServers,
  ) {
    this.#registrations = Disposable.from(
      clusters.onDidChange((name) => this.#changed.fire(name)),
      servers.onDidChange(() => this.#dropChanged()),
      this.#command('connect', (entry) => this.#connect(entry)),
      this.#command('disconnect', (entry) => this.#disconnect(rowNameOf(entry))),
      this.#command('remove', (entry) => servers.remove(entry)),
      this.#command('edit', async (entry) => {
        const wasConnected = this.#connected.has(rowNameOf(entry));
        const edited = await servers.edit(entry);
        if (wasConnected) await this.#connect(edited);
      }),
      commands.registerCommand('pollwise.lag.openPasted', () => this.#openPasted()),
      commands.registerCommand('pollwise.lag.closePasted', () => this.#paste(undefined)),
    );
  }

  list(): OriginInfo[] {
    const pasted: OriginInfo = { name: PASTED, kind: 'pasted', address: '', isConnected: true };
    return [
      ...(this.#pasted === undefined ? [] : [pasted]),
      ...this.clusters.list().map(({ bootstrapServers, ...rest }): OriginInfo => ({
        ...rest,
        kind: 'cluster',
        address: bootstrapServers.join(', '),
      })),
      ...this.servers.list().map((entry): OriginInfo => ({
        name: rowNameOf(entry),
        kind: 'prometheus',
        address: entry.settings?.url ?? '',
        isConnected: this.#connected.has(rowNameOf(entry)),
        problem: entry.problem,
      })),
    ];
  }

  /** Undefined unless it is connected. It asks the user nothing. */
  async origin(name: string): Promise<Origin | undefined> {
    if (name === PASTED && this.#pasted !== undefined) return { described: this.#pasted };
    const prometheus = this.prometheusOf(name);
    return prometheus ? { prometheus } : this.clusters.connection(name);
  }

  /** Where the row is a Prometheus that is connected. */
  prometheusOf(name: string): PrometheusConnection | undefined {
    return this.#connected.get(name)?.prometheus;
  }

  async connect(name: string): Promise<void> {
    const command = this.#serverOf(name) ? 'prometheus.connect' : name === PASTED ? 'lag.openPasted' : 'connect';
    await commands.executeCommand(`pollwise.${command}`, { cluster: name });
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #serverOf(name: string | undefined): ServerEntry | undefined {
    return this.servers.list().find((entry) => rowNameOf(entry) === name);
  }

  #command(name: string, run: (entry: ServerEntry) => Promise<void> | void): Disposable {
    return commands.registerCommand(`pollwise.prometheus.${name}`, (target?: { cluster?: string }) =>
      unlessCancelled(async () => {
        if (name === 'connect' || this.servers.list().length > 0)
          await run(this.#serverOf(target?.cluster) ?? (await this.servers.choose()));
        else void window.showInformationMessage('No Prometheus has been added.');
      }),
    );
  }

  async #connect(entry: ServerEntry): Promise<void> {
    const prometheus = await this.servers.connection(entry);
    this.#connected.set(rowNameOf(entry), { written: digest(entry.settings), prometheus });
    this.#changed.fire(rowNameOf(entry));
    await commands.executeCommand('pollwise.lag.focus');
  }

  #disconnect(name: string): void {
    this.#connected.delete(name);
    this.#changed.fire(name);
  }

  /** The user asked for the entry as it was. */
  #dropChanged(): void {
    for (const [name, { written }] of this.#connected) {
      if (digest(this.#serverOf(name)?.settings) !== written) this.#disconnect(name);
    }
    this.#changed.fire('');
  }

  /** From the selection or the file in the active editor, where that has the table, and else from the clipboard. */
  async #openPasted(): Promise<void> {
    const editor = window.activeTextEditor;
    const isPlain = editor && (editor.document.isUntitled || /^(plaintext|log)$/.test(editor.document.languageId));
    const inEditor = [editor?.document.getText(editor.selection), isPlain ? editor.document.getText() : undefined];
    this.#paste(inEditor.find((text) => text?.includes(HEADING)) ?? (await env.clipboard.readText()));
    await commands.executeCommand('pollwise.lag.focus');
  }

  #paste(text: string | undefined): void {
    this.#pasted = text;
    this.#changed.fire(PASTED);
  }
}
