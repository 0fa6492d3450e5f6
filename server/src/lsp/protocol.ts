// What the server and its VS Code client must agree on.
import type { Location, Position, WorkspaceEdit } from 'vscode-languageserver';
import type { Metered } from '../budget/metered';
import type { Change, Plan, Preview } from '../budget/plan';
import type { Delivery, Unknown } from '../service/report';
import { wantedExtensions } from '../service/files';
import { BUILD_FILE_NAMES, MANIFEST_NAMES } from '../workspace/stacks';

export { suggestsKafka } from '../service/files';

/** The command behind a consumer's CodeLens. */
export const showBudgetCommand = 'pollwise.showBudget';
export type ShowBudgetArguments = [uri: string, position: Position];

/** The files whose text the analysis may read: sources and settings, and build files. */
export const analysedFiles = `**/{${[...[...wantedExtensions, '.gradle', '.gradle.kts'].map((end) => `*${end}`), '.env.*', ...BUILD_FILE_NAMES].join(',')}}`;
/** The files that may name a Kafka client among a project's libraries. */
export const manifestFiles = `**/{${[...MANIFEST_NAMES, '*.versions.toml'].join(',')}}`;
export { EDITOR_IDS } from '../workspace/stacks';

/** A request with no parameters, answered with `ConsumerInfo[]`. */
export const consumersRequest = 'pollwise/consumers';
/** A notification with no parameters: that answer has changed. */
export const consumersChanged = 'pollwise/consumersChanged';

/** A request with no parameters, answered with `NamedCluster[]`. It analyses every profile anew, so ask sparingly. */
export const clustersRequest = 'pollwise/clusters';
export type { NamedCluster } from '../service/report';

/** A request with `{ text }`, a start-up log, answered with a `LogComparison`. */
export const compareLogRequest = 'pollwise/compareLog';
export type { LogComparison } from '../service/startup-log';

/** A request with no parameters, answered with `EnvironmentInfo[]`. */
export const environmentsRequest = 'pollwise/environments';
export type { EnvironmentInfo } from '../service/report';
/** The client's own command. A client that has it in `capabilities.experimental` is sent `environmentStatus`. */
export const pickEnvironmentCommand = 'pollwise.pickEnvironment';
/** A notification with an `EnvironmentStatus`. */
export const environmentStatus = 'pollwise/environmentStatus';

export interface EnvironmentStatus {
  chosen: string | null;
  /** There may be one to choose. */
  isOffered: boolean;
  /** Why the chosen one cannot be used in full. */
  faults: string[];
}

/** The client's own command, given `{ planId }`. It is offered only where `capabilities.experimental` has this key. */
export const openPlannerCommand = 'pollwise.openPlanner';

/** A request with `{ id }`, answered with a `PlanAnswer`, or null where no consumer has that id now. */
export const planRequest = 'pollwise/plan';
/** A notification with no parameters: such an answer may have changed. */
export const plansChanged = 'pollwise/plansChanged';

export interface PlanAnswer {
  /** How its metrics are found. */
  metered: Metered;
  plan: Plan;
  notice: string;
  /** By the id of a call, or of the handler. */
  places: Record<string, Location>;
}

/** A request with a `ChangeRequest`, answered with a `ChangeAnswer`, or null as above. It writes nothing. */
export const changeRequest = 'pollwise/change';

export interface ChangeRequest {
  id: string;
  change: Change;
}

export interface ChangeAnswer {
  preview: Preview;
  /** Absent where there is nothing to write. */
  edit?: WorkspaceEdit;
  /** Those that it edits, each with its first changed line. */
  files: { uri: string; line: number; isNew: boolean }[];
}

/** A consumer in the workspace. Every string is plain text. */
export interface ConsumerInfo {
  /** Its listener, poll call or run call. */
  location: Location;
  /** The code that gets the records, which may be in another file. */
  handler: Location;
  /** All of the handler's code. */
  extent: Location;
  planId: string;
  /** Such as `BillingListener.onCharge`. */
  name: string;
  client: string;
  groupId: string | null;
  topics: string[];
  deadlineMs: number | null;
  headline: string;
  /** Such as "evicted above 600 ms a record". */
  breakingPoint: string | null;
  delivery: Delivery;
  /** Where one has no place of its own, the consumer's. */
  unknowns: (Omit<Unknown, 'site'> & { location: Location })[];
  /** What takes its time, the slowest first. */
  slowCalls: { name: string; time: string; evidence: string; location: Location }[];
  findings: { rule: string; severity: 'error' | 'warning' | 'information'; message: string; location: Location }[];
}
