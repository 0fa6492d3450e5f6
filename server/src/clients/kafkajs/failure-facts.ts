import type { FailureFacts } from '../facts/failure-facts';
import type { Running } from './running';

export const failureFacts: (running: Running) => FailureFacts = () => ({});
