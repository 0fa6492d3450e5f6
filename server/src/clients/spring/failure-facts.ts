import type { FailureFacts } from '../facts/failure-facts';
import type { Listening } from './listening';

export const failureFacts: (listening: Listening) => FailureFacts = () => ({});
