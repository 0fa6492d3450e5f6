import type { Address, Dial } from '../connection/channel';
import { Failure, type Fault, faultOf } from '../failure';
import { ErrorCode, faultOfCode } from '../kafka/errors';
import { describeClassicGroups, type DescribedGroup, type ListedGroup, listGroups } from '../kafka/groups';
import type { GroupReading, Snapshot } from '../snapshot';
import { Brokers } from './brokers';
import { Expiry } from './expiry';
import { readGroups } from './groups';
import { readLogs } from './logs';
import { Tails } from './tails';
import { Topics } from './topics';

export interface ReadOptions {
  /** The only groups to read. */
  only?: readonly string[];
  /** Picks, from all the cluster's topics, those to read although no group does. */
  alsoTopics?: (all: readonly string[]) => string[];
  /** Told of each broker's groups as soon as their names are known. */
  onListed?: (groups: readonly ListedGroup[]) => void;
}

/** A new coordinator calls a group dead until its replicas have caught up with the group's last commit. */
const DEAD_FOR_MS = 10_000;

const noCoordinator: Fault = {
  step: 'broker',
  message: 'Part of the offsets topic has no leader, so some groups cannot be read.',
  remedy: 'Bring back the brokers that are down.',
};

/** How many partitions each topic has at least, going by what groups commit and are assigned. */
function sizesOf(groups: readonly GroupReading[], others: readonly string[]): Map<string, number> {
  const sizes = new Map(others.map((topic) => [topic, 0]));
  const note = (topic: string, size: number): unknown => sizes.set(topic, Math.max(size, sizes.get(topic) ?? 0));
  for (const { commits, members } of groups) {
    for (const { topic, offsets } of commits) note(topic, offsets.length);
    for (const { assignment } of members ?? []) {
      for (const { topic, partitions } of assignment) note(topic, (partitions.at(-1) ?? -1) + 1);
    }
  }
  return sizes;
}

/** Reads a cluster in a fixed number of requests to each broker. It rejects only where no broker can be read. */
export class ClusterReader {
  readonly #brokers: Brokers;
  readonly #topics: Topics;
  readonly #tails: Tails;
  readonly #expiry: Expiry;
  /** The groups seen so far, and since when each has been called dead. */
  readonly #deadSince = new Map<string, number | null>();

  constructor(dial: Dial, bootstrap: readonly Address[]) {
    this.#brokers = new Brokers(dial, bootstrap);
    this.#topics = new Topics(this.#brokers);
    this.#tails = new Tails(this.#brokers);
    this.#expiry = new Expiry(this.#brokers);
  }

  async read(options: ReadOptions = {}): Promise<Snapshot> {
    try {
      return await this.#read(options);
    } catch (error) {
      this.#topics.distrust();
      throw error;
    }
  }

  /** Connects to every broker, and tells which could not be reached. */
  async reachAll(): Promise<{ brokers: number; faults: Fault[] }> {
    await this.#topics.update(Date.now());
    const { ids } = this.#brokers;
    const faults = await Promise.all(ids.map((id) => this.#brokers.channel(id).then(() => [], faultOf)));
    return { brokers: ids.length, faults: faults.flat() };
  }

  close(): void {
    this.#brokers.close();
  }

  async #read(options: ReadOptions): Promise<Snapshot> {
    const at = Date.now();
    await this.#topics.update(at);
    const { groups, warnings } = await this.#readGroups(options);
    // Ends are read after commits, or lag could be negative.
    const others = options.alsoTopics?.(this.#topics.names) ?? [];
    const logs = await readLogs(this.#brokers, await this.#topics.describe(sizesOf(groups, others), at));
    await Promise.all([this.#tails.probe(groups, logs, at), this.#expiry.probe(logs, at)]);
    const leadersMayHaveMoved = [...logs.values()].some(({ partitions }) => partitions.some(({ fault }) => fault));
    if (warnings.length > 0 || leadersMayHaveMoved) this.#topics.distrust();
    return { at, groups, logs, warnings };
  }

  async #readGroups({ only, onListed }: ReadOptions): Promise<Pick<Snapshot, 'groups' | 'warnings'>> {
    const groups = new Map<string, GroupReading>();
    const failed = new Map<number, Fault>();
    const readBroker = async (id: number): Promise<void> => {
      const channel = await this.#brokers.channel(id);
      const listed = (await listGroups(channel)).filter(({ groupId }) => only?.includes(groupId) ?? true);
      onListed?.(listed);
      for (const reading of await readGroups(channel, listed)) {
        // While a group moves, two brokers may list it.
        if (reading.fault && groups.has(reading.groupId)) continue;
        groups.set(reading.groupId, reading);
        this.#deadSince.set(reading.groupId, null);
      }
    };
    const { ids } = this.#brokers;
    await Promise.all(ids.map((id) => readBroker(id).catch((error: unknown) => failed.set(id, faultOf(error)))));
    const [firstFault = faultOfCode(ErrorCode.coordinatorNotAvailable)] = failed.values();
    if (failed.size === ids.length) throw new Failure(firstFault);

    const warnings = [...failed].map(([id, fault]) => ({
      ...fault,
      message: `Broker ${id} and its groups cannot be read. ${fault.message}`,
    }));
    if (this.#topics.lacksCoordinators) warnings.push(noCoordinator);
    const missing = (only ?? [...this.#deadSince.keys()]).filter((groupId) => !groups.has(groupId));
    for (const [groupId, fault] of await this.#explain(missing, warnings[0])) {
      if (fault === faultOfCode(ErrorCode.groupNotFound) && !only) this.#deadSince.delete(groupId);
      else groups.set(groupId, { groupId, kind: 'classic', state: null, members: null, commits: [], fault });
    }
    return { groups: [...groups.values()], warnings };
  }

  /** Only its coordinator can say that a group is gone, and while the group moves it has none. */
  async #explain(missing: string[], outage: Fault | undefined): Promise<[string, Fault][]> {
    if (missing.length === 0) return [];
    const ask = async (id: number): Promise<DescribedGroup[]> =>
      describeClassicGroups(await this.#brokers.channel(id), missing);
    const answers = (await Promise.all(this.#brokers.ids.map((id) => ask(id).catch(() => [])))).flat();
    const those = (holds: (answer: DescribedGroup) => boolean): Set<string> =>
      new Set(answers.filter(holds).map(({ groupId }) => groupId));
    // A broker leaves a forbidden group out of its list, but says that it is forbidden when asked by name.
    const denied = those(({ error }) => error === ErrorCode.groupDenied);
    const dead = those(({ error, state }) => error === 0 && state === 'Dead');
    const now = Date.now();
    return missing.map((groupId) => {
      if (denied.has(groupId)) return [groupId, faultOfCode(ErrorCode.groupDenied)];
      if (outage) return [groupId, outage];
      const deadSince = this.#deadSince.get(groupId);
      const isGone = dead.has(groupId) && now - (deadSince ?? now) >= DEAD_FOR_MS;
      if (deadSince === undefined || isGone) return [groupId, faultOfCode(ErrorCode.groupNotFound)];
      this.#deadSince.set(groupId, dead.has(groupId) ? (deadSince ?? now) : null);
      this.#topics.distrust();
      return [groupId, faultOfCode(ErrorCode.notCoordinator)];
    });
  }
}
