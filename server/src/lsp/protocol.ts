// What the server and its VS Code client must agree on.
import type { Location, Position } from 'vscode-languageserver';
import { wantedExtensions } from '../service/files';

/** The command behind a consumer's CodeLens. */
export const showBudgetCommand = 'pollwise.showBudget';
export type ShowBudgetArguments = [uri: string, position: Position];

/** The files whose text the analysis may read: sources and settings, and Gradle's scripts and catalogs. */
export const analysedFiles = `**/*{${[...wantedExtensions, '.gradle', '.gradle.kts', '.toml'].join(',')}}`;

/** A request with no parameters, answered with `ConsumerInfo[]`. */
export const consumersRequest = 'pollwise/consumers';
/** A notification with no parameters: that answer has changed. */
export const consumersChanged = 'pollwise/consumersChanged';

/** A request with no parameters, answered with `NamedCluster[]`. It analyses every profile anew, so ask sparingly. */
export const clustersRequest = 'pollwise/clusters';
export type { NamedCluster } from '../service/report';

/** A consumer in the workspace. Every string is plain text. */
export interface ConsumerInfo {
  /** Its listener, poll call or run call. */
  location: Location;
  /** The code that gets the records, which may be in another file. */
  handler: Location;
  /** Such as `BillingListener.onCharge`. */
  name: string;
  client: string;
  groupId: string | null;
  topics: string[];
  deadlineMs: number | null;
  headline: string;
  /** Such as "evicted above 600 ms a record". */
  breakingPoint: string | null;
  /** What takes its time, the slowest first. */
  slowCalls: { name: string; time: string; evidence: string; location: Location }[];
  findings: { rule: string; severity: 'error' | 'warning' | 'information'; message: string; location: Location }[];
}
