import type { Rule } from '../rule';

export const flowRules: readonly Rule[] = [];
