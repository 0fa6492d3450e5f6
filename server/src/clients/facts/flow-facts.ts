import type { Step } from '../../program/steps';
import type { Placed } from '../../program/threads/placed';
import type { Edit } from '../../text/edit';
import type { Site } from '../../text/source';
import type { Remedy, Setting } from '../consumer';

export interface FlowFacts {
  membership(): Membership;
  pausing: Pausing;
  /** Absent where any thread may use the client. */
  confinement?: Confinement;
  /** The call that runs it, where that ends by itself and is seen to be made only once. */
  unlooped?: () => Unlooped | undefined;
}

export interface Unlooped {
  site: Site;
  name: string;
  /** When it ends, as a clause: "it returns nil at the first rebalance". */
  ends: string;
  remedies(): Remedy[];
}

/** What a consumer is to the others of its group. */
export interface Membership {
  /** Absent where that is not known. */
  joins?: 'subscribes' | 'assigns';
  /** Where it speaks for several handlers that share one client, the topics of them all. */
  topics?: string[];
  /** Its `topics` are all that it reads. */
  showsAllTopics: boolean;
  /** Why all of its group must subscribe alike, as a clause. */
  needsOneSubscription?: string;
  /** `key` is the same for two consumers that are given one id, even if its value is not known. */
  instanceId?: Setting<string> & { key: string };
  /** Where its client is made, if two handlers could be given that one object. */
  madeAt?: Site;
  /** Names what gives it its bootstrap servers, which tells one cluster where their value is not known. */
  serversFrom: string;
  /** What must hold for it to start. Two under different conditions may never run together. */
  condition?: string;
  /** It starts only when code says so. */
  onDemand?: boolean;
  /** Names the programs of its application that run it; none, where any may. */
  programs(): string[];
  /** Gives it a group id that the others do not get. */
  regroup?(id: string): Edit[] | undefined;
}

export interface Pausing {
  /** All of one pass of its loop, where the cycle leaves out the ways that skip the poll. */
  pass?: Step[];
  /** What the client makes of a pause at a site. Nothing, if it is another consumer's or meant to last. */
  pauseAt(site: Site): Pause | undefined;
  /** The calls that pause it from anywhere in its application. */
  pausedFromOutside?(): Site[];
}

export interface Pause {
  /** No record reaches the handler afterwards, or none that its resumes could come from. */
  total: boolean;
  /** Each place in the application that may undo it, nearest first. */
  resumes(): Iterable<Site>;
  /** Whether code at a site runs only when a poll has given records, though outside their loop. */
  needsRecords?(site: Site): boolean;
  /** A statement by which its loop goes without polling for as long as the pause lasts. */
  skipsPoll?(): Site | undefined;
  /** Ways to add a resume. */
  addResume(): Remedy[];
  /** Ways to do without the wait at a site. */
  keepPolling?(wait: Site): Remedy[];
}

/** What runs at the same time as a worker: the poll thread, or while that waits, other workers. */
export type Company = 'poll' | 'workers' | 'nothing';

export interface Confinement {
  /** What follows, as a clause, where the call at a step is made on another thread. Nothing, if it may be. */
  harmOf(placed: Placed, beside: Company): string | undefined;
  /** What code outside its cycle does to the client from other threads. */
  intrusions(): Intrusion[];
}

export interface Intrusion {
  /** `shares` starts the poll loop on several threads. */
  kind: 'calls' | 'closes' | 'shares';
  site: Site;
  method: string;
  thread: string;
  /** What follows, as a clause. */
  harm: string;
  /** From where the thread begins to the site. */
  way: Site[];
  remedies(): Remedy[];
}
