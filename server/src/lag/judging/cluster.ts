import type { Fault } from '../failure';
import type { WatchOptions } from '../protocol';
import type { Snapshot } from '../snapshot';
import { type ClusterView, type GroupDetail, type GroupSummary, STATUSES } from '../view';
import { Alerts } from './alerts';
import { GroupTrack } from './group';
import { TopicTraffic } from './traffic';

/** A stopped group with nothing waiting is finished with, and comes last. */
const rankOf = ({ status, lag }: GroupSummary): number =>
  status === 'stopped' && !lag ? STATUSES.length : STATUSES.indexOf(status);

function worstFirst(groups: GroupSummary[]): GroupSummary[] {
  return groups
    .map((group) => ({ group, rank: rankOf(group), lag: group.lag ?? -1 }))
    .sort((a, b) => a.rank - b.rank || b.lag - a.lag || (a.group.groupId < b.group.groupId ? -1 : 1))
    .map(({ group }) => group);
}

/** Turns a cluster's snapshots into views. It does no I/O and has no clock, so any history can be replayed through it. */
export class ClusterTrack {
  options: Omit<WatchOptions, 'intervalMs'> = { pinned: [], threshold: Infinity, deadlinesMs: [] };
  #groups = new Map<string, GroupTrack>();
  #traffic = new Map<string, TopicTraffic>();
  readonly #alerts = new Alerts();
  #at: number | null = null;

  /** The topics that alerts need, although no group may read them. */
  alsoTopics(all: readonly string[]): string[] {
    return this.#alerts.topicsFor(this.#pinned, all);
  }

  observe(snapshot: Snapshot): ClusterView {
    const deadlinesMs = new Map(this.options.deadlinesMs);
    const traffic = new Map<string, TopicTraffic>();
    for (const topic of snapshot.logs.keys()) {
      traffic.set(topic, (this.#traffic.get(topic) ?? new TopicTraffic()).observe(topic, snapshot));
    }
    const groups = new Map<string, GroupTrack>();
    for (const reading of snapshot.groups) {
      const group = this.#groups.get(reading.groupId) ?? new GroupTrack(reading);
      if (reading.fault) group.fail(reading.fault, snapshot.at);
      else group.observe(reading, snapshot, traffic, deadlinesMs.get(reading.groupId));
      groups.set(reading.groupId, group);
    }
    [this.#groups, this.#traffic, this.#at] = [groups, traffic, snapshot.at];
    this.#alerts.observe(this.#pinned, groups.values(), snapshot, this.options.threshold);
    return this.#view(snapshot.warnings);
  }

  fail(fault: Fault, at: number): ClusterView {
    for (const group of this.#groups.values()) group.fail(fault, at);
    this.#alerts.interrupt();
    return { ...this.#view([]), fault };
  }

  /** Forgets what it has seen, so that the past can be told anew. */
  restart(): void {
    [this.#groups, this.#traffic] = [new Map<string, GroupTrack>(), new Map<string, TopicTraffic>()];
  }

  /** Nothing is read from now on, for a while. */
  interrupt(at: number): void {
    for (const group of this.#groups.values()) group.interrupt(at);
    this.#alerts.interrupt();
  }

  group(groupId: string): GroupDetail | null {
    return this.#groups.get(groupId)?.detail ?? null;
  }

  get #pinned(): GroupTrack[] {
    return this.options.pinned.flatMap((groupId) => this.#groups.get(groupId) ?? []);
  }

  #view(warnings: Fault[]): ClusterView {
    const groups = worstFirst([...this.#groups.values()].map(({ summary }) => summary));
    return { at: this.#at, groups, warnings, alerts: this.#alerts.current };
  }
}
