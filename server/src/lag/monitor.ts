import { faultOf, type Step } from './failure';
import { brokerFeed, type Feed } from './feed';
import { describedFeed } from './indirect/described';
import { ExporterFeed } from './indirect/exported';
import { ClusterTrack } from './judging/cluster';
import { unreadSummary } from './judging/group';
import type { ListedGroup } from './kafka/groups';
import type { Origin, WatchOptions } from './protocol';
import type { ClusterView, GroupDetail, GroupSummary } from './view';

const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [1000, 60_000];
const GAP_MS = 20_000;
/** Trying these again cannot help, and may lock an account. */
const LASTING: readonly Step[] = ['settings', 'mechanism', 'credentials', 'text'];

function feedOf(origin: Origin): Feed {
  if ('described' in origin) return describedFeed(origin.described);
  return 'prometheus' in origin ? new ExporterFeed(origin.prometheus) : brokerFeed(origin);
}

export interface MonitorOptions {
  /** The only groups to read. */
  groups?: string[];
  onRefreshed?: (view: ClusterView) => void;
}

/** Watches one cluster: when to read it, and when to try again. */
export class Monitor {
  readonly #track = new ClusterTrack();
  #feed: Feed | undefined;
  #intervalMs: number | null = null;
  #timer: NodeJS.Timeout | undefined;
  #refreshing: Promise<ClusterView> | undefined;
  #startedAt = -Infinity;
  #failures = 0;
  /** After a fault, the time before which it is not read again unasked. */
  #retryAt = -Infinity;
  #hasRows = false;
  #isClosed = false;

  constructor(
    private readonly origin: Origin,
    private readonly options: MonitorOptions = {},
  ) {}

  configure({ intervalMs, ...options }: WatchOptions): void {
    this.#track.options = options;
    this.#intervalMs = intervalMs;
    this.#schedule();
  }

  refresh(): Promise<ClusterView> {
    return (this.#refreshing ??= this.#read()
      .then((view) => {
        if (!this.#isClosed) this.options.onRefreshed?.(view);
        return view;
      })
      .finally(() => {
        this.#refreshing = undefined;
        this.#schedule();
      }));
  }

  group(groupId: string): GroupDetail | null {
    return this.#track.group(groupId);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#feed?.close();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#intervalMs === null || this.#refreshing || this.#isClosed || this.#retryAt === Infinity) return;
    const dueAt = this.#failures > 0 ? this.#retryAt : this.#startedAt + this.#intervalMs;
    this.#timer = setTimeout(() => void this.refresh(), Math.min(Math.max(0, dueAt - Date.now()), 2 ** 31 - 1));
  }

  async #read(): Promise<ClusterView> {
    // After a pause or the machine's sleep. A glance away is no gap.
    const now = Date.now();
    const isGap = now - this.#startedAt > 3 * (this.#intervalMs ?? 0) + GAP_MS;
    if (isGap && !this.#feed?.remembers) this.#track.interrupt(now - 1);
    this.#startedAt = now;
    try {
      const view = await (this.#feed ??= feedOf(this.origin)).read(this.#track, {
        only: this.options.groups,
        onListed: this.#hasRows ? undefined : this.#announcer(),
      });
      [this.#failures, this.#retryAt, this.#hasRows] = [0, -Infinity, true];
      return view;
    } catch (error) {
      const fault = faultOf(error);
      const view = this.#track.fail(fault, Date.now());
      const delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
      this.#retryAt = LASTING.includes(fault.step) ? Infinity : Date.now() + delayMs;
      return this.#retryAt === Infinity ? view : { ...view, retryAt: this.#retryAt };
    }
  }

  /** Shows the groups' names while their offsets are first read. */
  #announcer(): ((listed: readonly ListedGroup[]) => void) | undefined {
    const { onRefreshed } = this.options;
    let groups: GroupSummary[] = [];
    return (
      onRefreshed &&
      ((listed) => {
        groups = groups.concat(listed.map(({ groupId, kind, state }) => unreadSummary(groupId, kind, state)));
        if (!this.#isClosed) onRefreshed({ at: null, groups, warnings: [], alerts: [] });
      })
    );
  }
}
