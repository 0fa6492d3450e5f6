import type { CommitFacts } from '../facts/commit-facts';
import type { Listening } from './listening';

export const commitFacts: (listening: Listening) => CommitFacts = () => ({});
