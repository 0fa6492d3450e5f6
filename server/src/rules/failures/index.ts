import type { Rule } from '../rule';

export const failureRules: readonly Rule[] = [];
