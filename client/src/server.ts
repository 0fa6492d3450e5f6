import { type CodeAction, EventEmitter, type LogOutputChannel, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  type ChangeAnswer,
  type ChangeRequest,
  changeRequest,
  clustersRequest,
  compareLogRequest,
  type LogComparison,
  type ConsumerInfo,
  consumersChanged,
  consumersRequest,
  type EnvironmentInfo,
  environmentsRequest,
  type EnvironmentStatus,
  environmentStatus,
  type NamedCluster,
  type PlanAnswer,
  planRequest,
  plansChanged,
} from '../../server/src/lsp/protocol';

/** The server answers before it reads any file, so only one that hangs takes this long. */
const START_LIMIT_MS = 60_000;

/** A server that dies more often than this would only do so again. */
const RESTARTS = { count: 2, withinMs: 180_000 };

/** Owns the language server's process. Until it is started, it costs nothing and shows nothing. */
export class Server {
  #client: LanguageClient | undefined;
  #channel: LogOutputChannel | undefined;
  #steps: Promise<void> = Promise.resolve();
  #started: Promise<void> | undefined;
  #deaths: number[] = [];
  readonly #starts = new EventEmitter<void>();
  readonly onWillStart = this.#starts.event;
  readonly #consumerChanges = new EventEmitter<void>();
  /** `consumers()` may have another answer: the server said so, started or stopped. */
  readonly onDidChangeConsumers = this.#consumerChanges.event;
  readonly #planChanges = new EventEmitter<void>();
  /** The same for `plan()`. */
  readonly onDidChangePlans = this.#planChanges.event;
  readonly #environmentChanges = new EventEmitter<EnvironmentStatus>();
  readonly onDidChangeEnvironment = this.#environmentChanges.event;

  constructor(private readonly module: string) {}

  get state(): 'idle' | 'starting' | 'running' | 'stopped' {
    if (this.#client) return this.#client.isRunning() ? 'running' : 'starting';
    return this.#started ? 'stopped' : 'idle';
  }

  start(): Promise<void> {
    return this.#inTurn(() => this.#start());
  }

  restart(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#stop();
      await this.#start();
    });
  }

  /** None while the server is not running. */
  async consumers(): Promise<ConsumerInfo[]> {
    return (await this.#ask((client) => client.sendRequest<ConsumerInfo[]>(consumersRequest))) ?? [];
  }

  async clusters(): Promise<NamedCluster[]> {
    await this.#settled();
    return (await this.#ask((client) => client.sendRequest<NamedCluster[]>(clustersRequest))) ?? [];
  }

  async environments(): Promise<EnvironmentInfo[]> {
    await this.#settled();
    return (await this.#ask((client) => client.sendRequest<EnvironmentInfo[]>(environmentsRequest))) ?? [];
  }

  async compareLog(text: string): Promise<LogComparison | undefined> {
    await this.#settled();
    return this.#ask((client) => client.sendRequest<LogComparison>(compareLogRequest, { text }));
  }

  /** This starts no server. */
  async consumersOnceStarted(): Promise<ConsumerInfo[]> {
    await this.#settled();
    return this.consumers();
  }

  /** Null where no consumer has the id, and undefined where the server gives no answer. */
  async plan(id: string): Promise<PlanAnswer | null | undefined> {
    await this.#settled();
    return this.#ask((client) => client.sendRequest<PlanAnswer | null>(planRequest, { id }));
  }

  change(request: ChangeRequest): Promise<ChangeAnswer | null | undefined> {
    return this.#ask((client) => client.sendRequest<ChangeAnswer | null>(changeRequest, request));
  }

  /** False where a file has changed since the edit was made for it, or cannot be edited. */
  async apply(edit: NonNullable<ChangeAnswer['edit']>): Promise<boolean> {
    const applied = await this.#ask(async (client) => {
      const converted = await client.protocol2CodeConverter.asWorkspaceEdit(edit);
      return client.validateWorkspaceEdit(edit) && workspace.applyEdit(converted);
    });
    return applied ?? false;
  }

  logError(error: unknown): void {
    this.#log.error(String(error));
  }

  /** A finding's fixes, the best first. */
  async quickFixes({ rule, location: { uri, range } }: ConsumerInfo['findings'][number]): Promise<CodeAction[]> {
    const { quickFixes } = await import('./language-client');
    return (await this.#ask((client) => quickFixes(client, rule, uri, range))) ?? [];
  }

  showLog(): void {
    this.#log.show();
  }

  dispose(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#stop();
      this.#channel?.dispose();
    });
  }

  /** It outlives restarts, so that it still tells why one was needed. */
  get #log(): LogOutputChannel {
    return (this.#channel ??= window.createOutputChannel('Pollwise', { log: true }));
  }

  /** Waits for a server that is starting, so that nothing is shown as missing that is only late. */
  async #settled(): Promise<void> {
    await this.#steps;
    await this.#started;
  }

  #announce(): void {
    this.#consumerChanges.fire();
    this.#planChanges.fire();
  }

  async #ask<T>(request: (client: LanguageClient) => Promise<T>): Promise<T | undefined> {
    const client = this.#client;
    if (!client?.isRunning()) return undefined;
    return request(client).catch((error: unknown) => {
      this.#log.warn(String(error));
      return undefined;
    });
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    return (this.#steps = this.#steps.then(step).catch((error: unknown) => this.logError(error)));
  }

  async #start(): Promise<void> {
    if (this.#client) return;
    // Loaded here, so that a window without Kafka never runs the protocol library.
    const { createClient } = await import('./language-client');
    const onDeath = (): void => void this.#recover(client);
    const client = createClient(this.module, this.#log, onDeath);
    this.#client = client;
    this.#starts.fire();
    client.onNotification(consumersChanged, () => this.#consumerChanges.fire());
    client.onNotification(plansChanged, () => this.#planChanges.fire());
    client.onNotification(environmentStatus, (status: EnvironmentStatus) => this.#environmentChanges.fire(status));
    const deadline = setTimeout(onDeath, START_LIMIT_MS);
    // Not awaited: a restart must not queue behind a start that hangs.
    this.#started = client
      .start()
      .then(() => this.#announce(), onDeath)
      .finally(() => clearTimeout(deadline));
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // A server that hangs, the usual reason for a restart, fails to stop and is then killed by the library.
    await client?.dispose().catch((error: unknown) => this.#log.warn(String(error)));
  }

  async #recover(client: LanguageClient): Promise<void> {
    if (client !== this.#client) return;
    void this.#stop();
    this.#deaths = [...this.#deaths.filter((at) => Date.now() - at < RESTARTS.withinMs), Date.now()];
    if (this.#deaths.length <= RESTARTS.count) {
      this.#log.error('The server has stopped, and is started again.');
      return this.start();
    }
    this.#announce();
    const message = 'The Pollwise server has stopped, so Kafka consumers are not being checked.';
    const choice = await window.showErrorMessage(message, 'Restart', 'Show Log');
    if (choice === 'Restart') await this.restart();
    if (choice === 'Show Log') this.showLog();
  }
}
