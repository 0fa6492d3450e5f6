import type { Rule } from '../rule';
import type { GroupRule } from './group-rule';

export const flowRules: readonly Rule[] = [];

export const groupRules: readonly GroupRule[] = [];
