import type { CommitFacts } from '../facts/commit-facts';
import type { Running } from './running';

export const commitFacts: (running: Running) => CommitFacts = () => ({});
