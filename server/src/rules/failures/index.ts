import type { Rule } from '../rule';
import { poisonPill } from './poison-pill';
import { swallowedFailure } from './swallowed-failure';
import { unboundedRetry } from './unbounded-retry';
import { uncheckedForward } from './unchecked-forward';

export const failureRules: readonly Rule[] = [swallowedFailure, uncheckedForward, poisonPill, unboundedRetry];
