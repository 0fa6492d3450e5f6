import type { RulePage } from '../rule';

export const settingRules: readonly RulePage[] = [];
