import type { FlowFacts } from '../facts/flow-facts';
import type { Running } from './running';

export const flowFacts: (running: Running) => FlowFacts = () => ({});
