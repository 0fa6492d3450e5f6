import type { FlowFacts } from '../facts/flow-facts';
import type { Loop } from './loop';

export const flowFacts: (loop: Loop) => FlowFacts = () => ({});
