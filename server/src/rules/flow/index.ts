import type { Rule } from '../rule';
import { consumeLoop } from './consume-loop';
import { consumerThreadSafety } from './consumer-thread-safety';
import { groupConflict } from './group-conflict';
import type { GroupRule } from './group-rule';
import { pauseWithoutResume } from './pause-without-resume';
import { unboundedBuffer } from './unbounded-buffer';

export const flowRules: readonly Rule[] = [unboundedBuffer, pauseWithoutResume, consumerThreadSafety, consumeLoop];

export const groupRules: readonly GroupRule[] = [groupConflict];
