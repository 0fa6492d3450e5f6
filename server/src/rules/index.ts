import { blockingCall } from './blocking-call';
import { commitRules } from './commits';
import { failureRules } from './failures';
import { flowRules, groupRules } from './flow';
import { invalidDirective } from './invalid-directive';
import { missingIdempotency } from './missing-idempotency';
import { pollBudget } from './poll-budget';
import type { Rule, RulePage } from './rule';
import { settingRules } from './settings';
import { shutdownBudget } from './shutdown-budget';
import { unusedIgnore } from './unused-ignore';

export const consumerRules: readonly Rule[] = [
  pollBudget,
  shutdownBudget,
  blockingCall,
  missingIdempotency,
  ...commitRules,
  ...failureRules,
  ...flowRules,
  ...settingRules,
];

export const rules: readonly RulePage[] = [...consumerRules, ...groupRules, invalidDirective, unusedIgnore];
