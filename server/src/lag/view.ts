// What the explorer and the command line show. Every string is plain text, and may come from a broker.
// `null` is unknown or not applicable. Times are epoch milliseconds, and rates are records a second.
import type { Fault } from './failure';

export type GroupKind = 'classic' | 'consumer' | 'share' | 'streams' | 'connect' | 'other';

/** The worst first. A group is `watching` until there is history to judge it by, and `unknown` where lag is. */
export const STATUSES = [
  'rebalancing repeatedly',
  'stalled',
  'falling behind',
  'stopped',
  'rewound',
  'catching up',
  'watching',
  'unknown',
  'healthy',
] as const;
export type Status = (typeof STATUSES)[number];

export type Trend = 'rising' | 'steady' | 'falling';

export type NoteKind =
  | 'markers'
  | 'open-transaction'
  | 'expired'
  | 'expiring'
  | 'never-committed'
  | 'beyond-end'
  | 'compacted'
  | 'abandoned'
  | 'hot-partition'
  | 'idle-members'
  | 'stalled'
  | 'rewound'
  | 'unreadable';

export interface Note {
  kind: NoteKind;
  /** A few words for the row: "50 expired unread". */
  label: string;
  /** Whole sentences, for a tooltip. */
  text: string;
}

export interface Figures {
  lag: number | null;
  trend: Trend | null;
  /** A topic's and a group's notes sum up those of their partitions. */
  notes: Note[];
  /** Set where the figures, or some that they sum, are old: when those were read. */
  staleSince?: number;
}

export interface PartitionView extends Figures {
  topic: string;
  partition: number;
  committed: number | null;
  start: number | null;
  end: number | null;
  /** Its owner's member id. */
  member: string | null;
}

export interface TopicView extends Figures {
  topic: string;
  partitions: PartitionView[];
}

export interface MemberView extends Figures {
  memberId: string;
  instanceId: string | null;
  clientId: string;
  host: string;
  assignment: { topic: string; partitions: number[] }[];
}

/** A member that keeps leaving with its work unfinished, and coming back. */
export interface Eviction {
  host: string;
  clientId: string;
  times: number;
  /** The group's rebalances since the first of them, and their mean length. */
  rebalances: number;
  rebalanceMs: number;
  /** How long it lasts in the group, where a whole stay was seen. */
  stayMs: number | null;
}

export interface GroupSummary extends Figures {
  groupId: string;
  kind: GroupKind;
  /** Kafka's word: Stable, Empty, PreparingRebalance… */
  state: string | null;
  members: number | null;
  status: Status;
  /** Why it has that status, in whole sentences. */
  reason: string;
  consumeRate: number | null;
  produceRate: number | null;
  /** Only while it gains on the producers. */
  catchUpMs: number | null;
  eviction?: Eviction;
  /** Why it could not be read. */
  fault?: Fault;
}

export interface History {
  /** In order, and bounded: older samples are thinned out. A `null` lag is a gap. */
  samples: { at: number; lag: number | null }[];
  /** Changes of membership, such as "consumer-1 on 10.0.0.5 left". */
  events: { at: number; text: string }[];
}

export interface GroupDetail extends GroupSummary {
  topics: TopicView[];
  memberList: MemberView[];
  history: History;
}

export interface Alert {
  /** The same for as long as its cause lasts, and never again, so that it is announced once. */
  id: string;
  groupId: string;
  level: 'warning' | 'critical';
  message: string;
}

export interface ClusterView {
  /** When it was last read. Null before that; the groups may then be known by name alone. */
  at: number | null;
  /** The worst first. */
  groups: GroupSummary[];
  /** The cluster cannot be read at all, and every group is stale. */
  fault?: Fault;
  /** When the next attempt is due, after a `fault`. Absent where trying again could not help. */
  retryAt?: number;
  /** Faults that affect only some rows, such as a dead broker. */
  warnings: Fault[];
  alerts: Alert[];
}
