// What the extension and the history page say to each other. Every string is plain text.
import type { History } from '../../../server/src/lag/view';

/** The page's buttons. It sends one of these, or `ready` when it has loaded. */
export const HISTORY_ACTIONS = ['connect', 'loadHistory', 'goToHandler', 'fixConsumer'] as const;
export type HistoryAction = (typeof HISTORY_ACTIONS)[number];

export interface HistoryPage {
  cluster: string;
  groupId: string;
  subtitle: string;
  status: string;
  tone: 'error' | 'warning' | 'info' | 'good' | 'quiet';
  reason: string;
  /** Why the figures are not live. Empty where they are. */
  notice: string;
  figures: [name: string, value: string][];
  notes: string[];
  history: History;
  /** What came of asking Prometheus for more of it. */
  pastNote: string;
  actions: Record<HistoryAction, boolean>;
}
