import type { Metered } from '../budget/metered';
import type { Plan, Preview } from '../budget/plan';
import type { Fix } from '../fixes/fix';
import type { Related, Severity } from '../rules/rule';
import type { Edit } from '../text/edit';
import type { Site } from '../text/source';

/** What the service tells its adapters. Results are immutable, and an unchanged one keeps its identity. */

export type { Fix, Related, Severity };

export const SEVERITY_RANK: Record<Severity, number> = { information: 0, warning: 1, error: 2 };

export interface Report {
  consumers: ConsumerReport[];
  findings: Finding[];
  skipped: SkippedFile[];
}

export interface ConsumerReport {
  /** The listener, poll call or run call. */
  site: Site;
  client: string;
  groupId: string | null;
  topics: string[];
  batchSize: number | null;
  deadlineMs: number | null;
  /** The chosen environment, where that runs it. */
  environment: string | null;
  /** One line of plain text. */
  headline: string;
  /** The itemised budget. All of it is plain text, which adapters must escape. */
  details(): Details;
  delivery(): Delivery;
  unknowns(): Unknown[];
  /** What an editor's lists show of it. */
  outline(): Outline;
  /** Under a profile where it differs, or else the chosen or default one. */
  plan(profile?: string): Planned & { metered: () => Metered };
  /** The patterns that its code can be rewritten to. */
  refactorings(): Pick<Fix, 'title' | 'edits'>[];
}

export interface Delivery {
  verdict: 'can lose' | 'can repeat' | 'guarded' | 'unknown';
  /** Clauses, the verdict's own first. */
  reasons: string[];
}

/** A setting, a call or a call's timeout that could not be worked out. */
export interface Unknown {
  kind: 'setting' | 'call' | 'timeout';
  name: string;
  reason: string;
  site?: Site;
}

export interface Planned {
  plan: Omit<Plan, 'id'>;
  /** What the figures cannot say, such as that there is no deadline. */
  notice: string;
  /** By the id of a call, or of the handler. */
  sites: Map<string, Site>;
}

/** A change to a plan. Its edits are what the preview shows. */
export interface Proposal {
  preview: Preview;
  edits: Edit[];
}

export interface Outline {
  /** Such as `BillingListener.onCharge`. */
  name: string;
  handler: Site;
  /** All of the handler's code. */
  extent: Site;
  breakingPoint: string | null;
  /** The slowest first, and then those that may take for ever. */
  slowCalls: Details['calls'];
}

/** A cluster as one consumer's settings name it. */
export interface NamedCluster {
  /** Each `host:port`. */
  bootstrapServers: string[];
  groupId: string | null;
  /** Set where only a profile that was not chosen gives these addresses. */
  profile: string | null;
}

export interface EnvironmentInfo {
  name: string;
  /** pollwise.yaml names it. Otherwise it was found in the workspace, and is named by its path. */
  isDeclared: boolean;
  /** How many it runs. */
  consumers: number;
  /** Why some of its files cannot be used. */
  faults: string[];
}

export interface Details {
  /** Sentences: the verdict, and what an overrun does. */
  summary: string[];
  settings: { name: string; value: string; origin: string; site?: Site }[];
  calls: { name: string; time: string; evidence: string; site: Site }[];
}

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  site: Site;
  /** Entries of `Report.consumers`. */
  consumers: ConsumerReport[];
  /** The profile that it was found under, where that was not the chosen or default one. */
  profile?: string;
  /** The call trail, then the settings used. */
  related: Related[];
  /** Other places, such as the config entry that sets a limit, where an editor shows this finding too. */
  alsoAt: Site[];
  /** The best first. */
  fixes(): Fix[];
}

export interface SkippedFile {
  path: string;
  reason: string;
  /** Pollwise failed on the file, as opposed to refusing it. */
  internal?: true;
  /** What could be read of it was used. */
  partly?: true;
}
