import { blockingCall } from './blocking-call';
import { commitRules } from './commits';
import { failureRules } from './failures';
import { flowRules, groupRules } from './flow';
import { invalidDirective } from './invalid-directive';
import { missingIdempotency } from './missing-idempotency';
import { pollBudget } from './poll-budget';
import type { Rule, RulePage } from './rule';
import { settingRules } from './settings';
import { unusedIgnore } from './unused-ignore';

export const consumerRules: readonly Rule[] = [
  pollBudget,
  blockingCall,
  missingIdempotency,
  ...commitRules,
  ...failureRules,
  ...flowRules,
  ...settingRules,
];

export const rules: readonly RulePage[] = [...consumerRules, ...groupRules, invalidDirective, unusedIgnore];

/** Names kept for rules that this version lacks. They are no mistake, so that one project can serve mixed versions. */
export const RESERVED_NAMES = [
  ...['auto-commit-loss', 'commit-before-processing', 'out-of-order-commit', 'commit-off-by-one', 'never-committed'],
  ...['unchecked-async-commit', 'swallowed-failure', 'unchecked-forward', 'ack-mode-mismatch', 'poison-pill'],
  ...['unbounded-retry', 'unbounded-buffer', 'pause-without-resume', 'consumer-thread-safety', 'consume-loop'],
  ...['group-conflict', 'invalid-config', 'ignored-config', 'heartbeat-ratio', 'inflated-poll-interval'],
  ...['shutdown-budget', 'eager-rebalance'],
].filter((reserved) => !rules.some(({ name }) => name === reserved));
