import type { CommitFacts } from '../facts/commit-facts';
import type { Loop } from './loop';

export const commitFacts: (loop: Loop) => CommitFacts = () => ({});
