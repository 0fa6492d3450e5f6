// One reading of a cluster, with no history and no judgement.
import type { Fault } from './failure';
import type { TopicCommits } from './kafka/commits';
import type { ListedGroup, Member } from './kafka/groups';
import type { Cleanup } from './kafka/metadata';

export type { Member };

export interface GroupReading extends ListedGroup {
  /** Null for a kind of group whose members are not read. */
  members: Member[] | null;
  epoch?: number;
  commits: TopicCommits[];
  /** What is shown, where an exporter or a pasted table tells less than a broker does. */
  told?: { state: string | null; members: number | null };
  /** In place of the snapshot's, where the ends were read for each group apart. */
  logs?: ReadonlyMap<string, TopicLog>;
  /** Then nothing but its name is known. */
  fault?: Fault;
}

export interface PartitionLog {
  topic: string;
  partition: number;
  start: number;
  /** Then `start` is taken to be 0. */
  isStartUnknown?: boolean;
  end: number;
  /** Where the oldest open transaction begins, or else `end`. */
  stable: number;
  /** From here up to `stable` there is nothing for a consumer to handle. */
  quietFrom: number;
  /** That stretch holds aborted records, and not only markers. */
  hasAborted: boolean;
  /** What lies from here on may be markers, but this user may not look. */
  uncheckedFrom: number;
  /** Records before this one are near the end of their retention. */
  expiringBefore: number;
  /** Then no offset is known. */
  fault: Fault | undefined;
}

export interface TopicLog extends Cleanup {
  partitions: PartitionLog[];
  /** Then it has no partitions. */
  fault?: Fault;
}

export interface Snapshot {
  at: number;
  groups: GroupReading[];
  logs: ReadonlyMap<string, TopicLog>;
  warnings: Fault[];
}
