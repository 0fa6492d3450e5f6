// What the extension and the planner's page say to each other.
import type { FetchedLatency } from '../../../server/src/budget/metered';
import type { Change, Live, Plan, Preview } from '../../../server/src/budget/plan';

export type ToPlanner =
  /** After `ready`, and after each edit that changes it. Null is the calculator. `notice` tells why it is not current. */
  | { type: 'plan'; plan: Plan | null; notice: string; window?: string }
  | { type: 'live'; live: Live | null }
  /** Answers `fetch`. With neither part, the user has cancelled. */
  | { type: 'fetched'; latency?: FetchedLatency; problem?: string }
  /** Answers `preview`, and also an `apply` that could not be done as it was shown. */
  | { type: 'preview'; change: Change; preview: Preview }
  /** Answers an `apply` that was done, after the `plan` that results. */
  | { type: 'applied'; change: Change };

export type FromPlanner =
  | { type: 'ready' }
  /** Shows the source of a call, or of the handler. */
  | { type: 'reveal'; id: string }
  | { type: 'preview'; change: Change }
  | { type: 'apply'; change: Change }
  /** Asks Prometheus for the P99. */
  | { type: 'fetch'; window: string }
  | { type: 'copy'; markdown: string };

/** What the page saves. The extension reads `planId` to restore its tab after a reload. */
export interface PlannerState {
  planId: string | null;
  /** By field, what was typed over the plan. */
  typed: Record<string, string>;
}
