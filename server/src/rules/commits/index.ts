import type { Rule } from '../rule';

export const commitRules: readonly Rule[] = [];
