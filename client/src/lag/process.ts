import { type Disposable, EventEmitter, type LogOutputChannel, window } from 'vscode';
import type { FetchedLatency } from '../../../server/src/budget/metered';
import type { Connection, ImportedConnection } from '../../../server/src/lag/connection/settings';
import type { Fault } from '../../../server/src/lag/failure';
import type { LatencyRequest, Origin, Past, PastRequest, WatchOptions } from '../../../server/src/lag/protocol';
import type { GroupDetail } from '../../../server/src/lag/view';
import type { PrometheusConnection } from '../../../server/src/prometheus/settings';
import type { Child, Refreshed } from './child';

const FIRST_DELAY_MS = 1000;
const LONGEST_DELAY_MS = 60_000;

const UNANSWERED: { fault: Fault } = {
  fault: { step: 'broker', message: 'The lag process stopped before Prometheus answered.', remedy: 'Try again.' },
};

/** Owns the process that talks to Kafka and Prometheus. It runs only while a cluster is watched or a question is open. */
export class LagProcess implements Disposable {
  readonly #watches = new Map<string, { connection: Origin; options: WatchOptions }>();
  readonly #refreshed = new EventEmitter<Refreshed>();
  readonly #died = new EventEmitter<{ retryAt: number }>();
  #child: Promise<Child> | undefined;
  #questions = 0;
  #delayMs = FIRST_DELAY_MS;
  #restart: NodeJS.Timeout | undefined;
  #channel: LogOutputChannel | undefined;

  readonly onDidRefresh = this.#refreshed.event;
  readonly onDidDie = this.#died.event;

  constructor(private readonly module: string) {}

  watch(cluster: string, connection: Origin, options: WatchOptions): void {
    this.#watches.set(cluster, { connection, options });
    if (this.#child) this.#tell((child) => child.watch(cluster, connection, options));
    else void this.#start();
  }

  configure(cluster: string, options: WatchOptions): void {
    const watch = this.#watches.get(cluster);
    if (!watch || JSON.stringify(watch.options) === JSON.stringify(options)) return;
    watch.options = options;
    this.#tell((child) => child.configure(cluster, options));
  }

  refresh(cluster: string): void {
    if (!this.#watches.has(cluster)) return;
    void this.#start();
    this.#tell((child) => child.refresh(cluster));
  }

  forget(cluster: string): void {
    if (this.#watches.delete(cluster)) this.#tell((child) => child.forget(cluster));
    this.#stopIfIdle();
  }

  /** Null where the last refresh did not see the group, or the process has just died. */
  async group(cluster: string, groupId: string): Promise<GroupDetail | null> {
    return (await this.#child?.then((child) => child.group(cluster, groupId)).catch(() => null)) ?? null;
  }

  tryConnection(connection: Connection): Promise<{ faults: Fault[]; brokers: number }> {
    return this.#ask((child) => child.tryConnection(connection));
  }

  importProperties(path: string): Promise<ImportedConnection | { fault: Fault }> {
    return this.#ask((child) => child.importProperties(path));
  }

  tryPrometheus(connection: PrometheusConnection): Promise<Fault | null> {
    return this.#ask((child) => child.tryPrometheus(connection));
  }

  latency(request: LatencyRequest): Promise<FetchedLatency | { fault: Fault }> {
    return this.#ask((child) => child.latency(request)).catch(() => UNANSWERED);
  }

  past(request: PastRequest): Promise<Past | { fault: Fault }> {
    return this.#ask((child) => child.past(request)).catch(() => UNANSWERED);
  }

  dispose(): void {
    this.#watches.clear();
    this.#stop();
    this.#channel?.dispose();
  }

  get #log(): LogOutputChannel {
    return (this.#channel ??= window.createOutputChannel('Pollwise Lag', { log: true }));
  }

  /** What a dead process misses, its successor learns from `#watches`. */
  #tell(send: (child: Child) => Promise<void>): void {
    this.#child?.then(send).catch((error: unknown) => this.#log.warn(String(error)));
  }

  async #ask<T>(send: (child: Child) => Promise<T>): Promise<T> {
    this.#questions++;
    try {
      return await this.#start().then(send);
    } finally {
      this.#questions--;
      this.#stopIfIdle();
    }
  }

  #start(): Promise<Child> {
    if (this.#child) return this.#child;
    clearTimeout(this.#restart);
    const startedAt = Date.now();
    // Loaded here, so that a window without a cluster never runs the protocol library.
    this.#child = import('./child').then(({ startChild }) =>
      startChild(this.module, {
        onRefreshed: (refreshed) => this.#refreshed.fire(refreshed),
        onOutput: (text) => this.#log.error(text.trimEnd()),
        onDeath: () => this.#recover(Date.now() - startedAt),
      }),
    );
    for (const [cluster, { connection, options }] of this.#watches) {
      this.#tell((child) => child.watch(cluster, connection, options));
    }
    return this.#child;
  }

  #recover(livedMs: number): void {
    this.#child = undefined;
    this.#log.error('The lag process has stopped.');
    if (this.#watches.size === 0) return;
    if (livedMs > LONGEST_DELAY_MS) this.#delayMs = FIRST_DELAY_MS;
    this.#restart = setTimeout(() => void this.#start(), this.#delayMs);
    this.#died.fire({ retryAt: Date.now() + this.#delayMs });
    this.#delayMs = Math.min(2 * this.#delayMs, LONGEST_DELAY_MS);
  }

  #stopIfIdle(): void {
    if (this.#watches.size === 0 && this.#questions === 0) this.#stop();
  }

  #stop(): void {
    clearTimeout(this.#restart);
    void this.#child?.then((child) => child.stop());
    this.#child = undefined;
  }
}
