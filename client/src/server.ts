import { type CodeAction, EventEmitter, type LogOutputChannel, window } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  clustersRequest,
  type ConsumerInfo,
  consumersChanged,
  consumersRequest,
  type NamedCluster,
} from '../../server/src/lsp/protocol';

/** The server answers before it reads any file, so only one that hangs takes this long. */
const START_LIMIT_MS = 60_000;

/** Owns the language server's process. Until it is started, it costs nothing and shows nothing. */
export class Server {
  #client: LanguageClient | undefined;
  #channel: LogOutputChannel | undefined;
  #steps: Promise<void> = Promise.resolve();
  #started: Promise<void> | undefined;
  readonly #consumerChanges = new EventEmitter<void>();
  /** `consumers()` may have another answer: the server said so, started or stopped. */
  readonly onDidChangeConsumers = this.#consumerChanges.event;

  constructor(private readonly module: string) {}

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
    await this.#steps;
    // A server that is starting is waited for, so that a list is not shown without the workspace's addresses.
    await this.#started;
    return (await this.#ask((client) => client.sendRequest<NamedCluster[]>(clustersRequest))) ?? [];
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

  async #ask<T>(request: (client: LanguageClient) => Promise<T>): Promise<T | undefined> {
    const client = this.#client;
    if (!client?.isRunning()) return undefined;
    return request(client).catch((error: unknown) => {
      this.#log.warn(String(error));
      return undefined;
    });
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    return (this.#steps = this.#steps.then(step).catch((error: unknown) => this.#log.error(String(error))));
  }

  async #start(): Promise<void> {
    if (this.#client) return;
    // Loaded here, so that a window without Kafka never runs the protocol library.
    const { createClient } = await import('./language-client');
    const onDeath = (): void => void this.#reportDeath(client);
    const client = createClient(this.module, this.#log, onDeath);
    this.#client = client;
    client.onNotification(consumersChanged, () => this.#consumerChanges.fire());
    const deadline = setTimeout(onDeath, START_LIMIT_MS);
    // Not awaited: a restart must not queue behind a start that hangs.
    this.#started = client
      .start()
      .then(() => this.#consumerChanges.fire(), onDeath)
      .finally(() => clearTimeout(deadline));
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // A server that hangs, the usual reason for a restart, fails to stop and is then killed by the library.
    await client?.dispose().catch((error: unknown) => this.#log.warn(String(error)));
  }

  async #reportDeath(client: LanguageClient): Promise<void> {
    if (client !== this.#client) return;
    void this.#stop();
    this.#consumerChanges.fire();
    const message = 'The Pollwise server has stopped, so Kafka consumers are not being checked.';
    const choice = await window.showErrorMessage(message, 'Restart', 'Show Log');
    if (choice === 'Restart') await this.restart();
    if (choice === 'Show Log') this.showLog();
  }
}
