import type { Rule } from '../rule';
import { eagerRebalance } from './eager-rebalance';
import { heartbeatRatio } from './heartbeat-ratio';
import { ignoredConfig } from './ignored-config';
import { inflatedPollInterval } from './inflated-poll-interval';
import { invalidConfig } from './invalid-config';
import type { SettingRule } from './setting-rule';

export const settingRules: readonly (SettingRule & Rule)[] = [
  invalidConfig,
  ignoredConfig,
  heartbeatRatio,
  inflatedPollInterval,
  eagerRebalance,
].map((rule) => ({
  ...rule,
  check: (assessment) => rule.checkSettings(assessment.consumer.configuration(), assessment),
}));
