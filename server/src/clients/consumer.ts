import type { Asked, Deployment } from '../config/deployments/deployment';
import type { ProjectSettings } from '../config/project-settings';
import type { Unit } from '../program/form';
import type { Run } from '../program/interpreter/run';
import type { Language } from '../program/language';
import type { Program } from '../program/program';
import type { Duration, Step } from '../program/steps';
import type { Value } from '../program/values';
import type { Edit } from '../text/edit';
import type { Site } from '../text/source';
import type { CommitFacts } from './facts/commit-facts';
import type { FailureFacts } from './facts/failure-facts';
import type { FlowFacts } from './facts/flow-facts';
import type { MeterFacts } from './facts/meter-facts';
import type { SettingFacts } from './facts/setting-facts';
import type { StopFacts } from './facts/stop-facts';

/** A Kafka client or framework: it finds consumers, and knows their deadline and what a missed one does. */
export interface Client {
  /** Whether a file's text could hold one of its consumers. It runs on every file, so it must be quick. */
  mayHold(text: string): boolean;
  extensions: readonly string[];
  /** Each consumer under the chosen or default profile, followed by itself under any profile where it differs. */
  find(unit: Unit, project: Project): Consumer[][];
}

export interface Project {
  program: Program;
  settings: ProjectSettings;
  hasNotes: boolean;
  /** The profiles chosen; with none, each is checked. */
  profiles: readonly string[] | undefined;
  /** The container whose variables and files apply. */
  deployment?: Deployment;
  asked?: Asked;
  /** A profile that changes only a consumer's addresses counts as one where it differs. */
  wantsAddresses?: boolean;
}

export interface Setting<T> {
  name: string;
  /** Absent where it is set to something unknown. */
  value: T | undefined;
  /** Where it is set; absent for a default. */
  site?: Site;
  /** Such as `default of kafka-clients 3.6.1`; absent where it is set. */
  defaultOf?: string;
  /** What could override it. */
  assumed?: string;
}

export interface Limit extends Setting<number> {
  /** Consumers whose limits have the same holder are changed together. */
  holder: string;
  /** The largest value that the client or broker accepts. */
  max?: number;
  /** The smallest, and as a clause why. */
  least?: { value: number; reason: string };
  /** Changes the entry that wins, or adds one. */
  change(value: number): Edit[] | undefined;
  /** Sets it for this consumer alone. */
  override?(value: number): Edit[] | undefined;
}

/** A change that only the client knows how to make. */
export interface Remedy {
  title: string;
  keepsBehaviour: boolean;
  edits: Edit[];
}

export interface Consumer extends CommitFacts, FailureFacts, FlowFacts, MeterFacts, SettingFacts, StopFacts {
  client: string;
  /** The listener, poll call or run call. */
  site: Site;
  /** What a comment about the whole handler stands above. */
  handler: Site;
  language: Language;
  run: Run;
  /** Set where this is the consumer under a profile or environment that was not chosen; `config/variants` words it. */
  profile?: string;
  /** The container that runs it, in the environment that this variant stands for. */
  deployment?: Deployment;
  /** That environment's name. */
  environment?: string;
  /** What keeps it from running under this profile. */
  dormant?: 'profile' | 'property';
  group: Setting<string>;
  topics: string[];
  /** Its bootstrap servers. No rule reads them, so they are left unevaluated. */
  addresses: Value | undefined;
  /** `max.poll.records`, where the client has one. */
  batch?: Limit;
  /** Without `batch`: one record must fit the deadline, or a fetch of so many bytes. */
  fetchBytes?: number;
  /** Absent where nothing evicts it, as with partitions that it assigns itself. */
  deadline?: Limit;
  /** Why it has none, as a clause that follows "It", unless that it assigns its own partitions. */
  noDeadline?: string;
  /** How many deadlines may pass before eviction is certain, if more than one. */
  grace?: number;
  /** What it does from one poll or heartbeat to the next. */
  cycle: Step[];
  /** Its own code polls, so its cycle also holds what it does when idle or failing. */
  ownsLoop: boolean;
  /** Where another thread polls for it: the limits of that poll, which its handler cannot miss. */
  polledApart?: Pick<Consumer, 'batch' | 'deadline'>;
  /** How its handler is moved off an event loop, where its framework has workers. `advice` is a sentence. */
  toWorker?: { advice: string; remedies(): Remedy[] };
  /** Its handler runs on an event loop, although not all of its language does. */
  eventLoop?: boolean;
  /** Where heartbeats share that loop: the limits that hold for the time during which it is blocked. */
  whenBlocked?: Pick<Consumer, 'deadline' | 'batch' | 'fetchBytes'>;
  /** What follows its leaving the group, as a clause: "the batch is redelivered". */
  overrun: string;
  /** What becomes of a record whose handler throws, as a clause. */
  failure: string;
  /** The longest single delay that its error handling spends on the poll thread. */
  backOff?: Duration;
  deadLetter?(): Remedy | undefined;
  heartbeats?(): Remedy[];
  /** The patterns that its code can be rewritten to. */
  refactorings?(): Remedy[];
}
