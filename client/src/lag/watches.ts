import { Disposable, EventEmitter, type Memento, workspace } from 'vscode';
import type { WatchOptions } from '../../../server/src/lag/protocol';
import type { ClusterView, Figures, GroupDetail, GroupSummary } from '../../../server/src/lag/view';
import type { Consumers } from '../consumers';
import type { Origins } from './origins';
import type { LagProcess } from './process';

export interface GroupRef {
  cluster: string;
  groupId: string;
}

const PINS = 'lag.pinned';
/** Figures are stale when the next refresh is this late, as after a pause. */
const GRACE_MS = 10_000;

/** The lag settings. Settings are typed by hand, so one that is no number in its range gives way to one that is. */
export function lagSettings(): { intervalMs: number; threshold: number } {
  const settings = workspace.getConfiguration('pollwise.lag');
  const number = (name: string): number => {
    const value = settings.get(name);
    return Math.max(1, typeof value === 'number' ? value : Number(settings.inspect(name)?.defaultValue));
  };
  return {
    intervalMs: Math.min(number('refreshSeconds'), 3600) * 1000,
    threshold: number('alertThreshold'),
  };
}

/** What is known of each connected cluster, and when each is read. */
export class Watches implements Disposable {
  readonly #views = new Map<string, { view: ClusterView; details: Map<string, Promise<GroupDetail | null>> }>();
  readonly #lookers = new Set<(cluster: string) => boolean>();
  readonly #latestSync = new Map<string, symbol>();
  readonly #changed = new EventEmitter<void>();
  readonly #listeners: Disposable;
  #pins: GroupRef[];
  #isPaused = false;
  #clock: NodeJS.Timeout | undefined;

  /** Anything that is shown may have changed, if only in age. */
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly process: LagProcess,
    private readonly origins: Origins,
    private readonly consumers: Consumers,
    private readonly state: Memento,
  ) {
    this.#pins = state.get(PINS, []);
    this.#listeners = Disposable.from(
      origins.onDidChange((name) => void this.#sync(name)),
      consumers.onDidChange(() => this.reconsider()),
      workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('pollwise.lag')) this.reconsider();
      }),
      process.onDidRefresh(({ cluster, view }) => this.#accept(cluster, view)),
      process.onDidDie(({ retryAt }) => {
        const message = 'The process that reads lag has stopped.';
        const fault = { step: 'broker', message, remedy: 'The Pollwise Lag output may tell why.' } as const;
        for (const [cluster, { view }] of this.#views) this.#accept(cluster, { ...view, fault, retryAt });
      }),
    );
    for (const { name, isConnected } of origins.list()) if (isConnected) void this.#sync(name);
  }

  get connected(): string[] {
    return [...this.#views.keys()];
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  view(cluster: string): ClusterView | undefined {
    return this.#views.get(cluster)?.view;
  }

  summary({ cluster, groupId }: GroupRef): GroupSummary | undefined {
    const group = this.view(cluster)?.groups.find((group) => group.groupId === groupId);
    return group && this.aged(cluster, group);
  }

  detail({ cluster, groupId }: GroupRef): Promise<GroupDetail | null> {
    const details = this.#views.get(cluster)?.details;
    if (!details) return Promise.resolve(null);
    const detail = details.get(groupId) ?? this.process.group(cluster, groupId);
    details.set(groupId, detail);
    return detail;
  }

  /** When a cluster was last read, if that is too long ago to pass for now. */
  staleSince(cluster: string): number | undefined {
    const { at = null, fault } = this.view(cluster) ?? {};
    return at !== null && (fault || Date.now() - at > lagSettings().intervalMs + GRACE_MS) ? at : undefined;
  }

  /** The figures, marked as stale if their whole cluster's are. */
  aged<T extends Figures>(cluster: string, figures: T): T {
    return { ...figures, staleSince: figures.staleSince ?? this.staleSince(cluster) };
  }

  pinned(cluster: string): string[] {
    return this.#pins.filter((pin) => pin.cluster === cluster).map(({ groupId }) => groupId);
  }

  async setPinned({ cluster, groupId }: GroupRef, isPinned: boolean): Promise<void> {
    this.#pins = this.#pins.filter((pin) => pin.cluster !== cluster || pin.groupId !== groupId);
    if (isPinned) this.#pins.push({ cluster, groupId });
    this.reconsider();
    await this.state.update(PINS, this.#pins);
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.reconsider();
  }

  refresh(): void {
    for (const cluster of this.connected) this.process.refresh(cluster);
  }

  /** Adds something that shows figures. It calls `reconsider` when its answer changes. */
  addLooker(isLookingAt: (cluster: string) => boolean): void {
    this.#lookers.add(isLookingAt);
  }

  reconsider(): void {
    for (const cluster of this.connected) this.process.configure(cluster, this.#options(cluster));
    this.#announce();
  }

  dispose(): void {
    clearTimeout(this.#clock);
    this.#listeners.dispose();
  }

  #isLookedAt(cluster: string): boolean {
    return [...this.#lookers].some((isLookingAt) => isLookingAt(cluster));
  }

  #options(cluster: string): WatchOptions {
    const { intervalMs, threshold } = lagSettings();
    const pinned = this.pinned(cluster);
    const deadlines = new Map<string, number>();
    for (const { groupId, deadlineMs } of this.consumers.all) {
      if (groupId !== null && deadlineMs) deadlines.set(groupId, Math.max(deadlineMs, deadlines.get(groupId) ?? 0));
    }
    const polls = !this.#isPaused && (pinned.length > 0 || this.#isLookedAt(cluster));
    return { intervalMs: polls ? intervalMs : null, pinned, threshold, deadlinesMs: [...deadlines] };
  }

  async #sync(cluster: string): Promise<void> {
    const turn = Symbol();
    this.#latestSync.set(cluster, turn);
    const isConnected = this.origins.list().some(({ name, isConnected }) => name === cluster && isConnected);
    const connection = isConnected ? await this.origins.origin(cluster) : undefined;
    if (this.#latestSync.get(cluster) !== turn) return;
    if (connection) {
      this.#views.set(cluster, { view: { at: null, groups: [], warnings: [], alerts: [] }, details: new Map() });
      this.process.watch(cluster, connection, this.#options(cluster));
    } else {
      this.#views.delete(cluster);
      this.process.forget(cluster);
    }
    this.#announce();
  }

  #accept(cluster: string, view: ClusterView): void {
    const before = this.view(cluster);
    if (!before) return;
    // A restarted process knows nothing yet, and old figures say more than none.
    const hasLost = view.at === null && before.at !== null;
    if (hasLost && !view.fault) return;
    this.#views.set(cluster, {
      view: hasLost ? { ...view, at: before.at, groups: before.groups } : view,
      details: new Map(),
    });
    this.#announce();
  }

  /** Ages are shown, so while someone looks it is said again every few seconds. */
  #announce(): void {
    clearTimeout(this.#clock);
    if (this.connected.some((cluster) => this.#isLookedAt(cluster))) {
      this.#clock = setTimeout(() => this.#announce(), GRACE_MS);
    }
    this.#changed.fire();
  }
}
