import type { FlowFacts } from '../facts/flow-facts';
import type { Listening } from './listening';

export const flowFacts: (listening: Listening) => FlowFacts = () => ({});
