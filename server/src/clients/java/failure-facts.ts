import type { FailureFacts } from '../facts/failure-facts';
import type { Loop } from './loop';

export const failureFacts: (loop: Loop) => FailureFacts = () => ({});
