import { KAFKAJS_PAYLOAD } from './kafka';
import type { SignalEntry } from './model';

export const COMMIT_SIGNALS: readonly SignalEntry<'resolve'>[] = [
  { signal: 'resolve', types: [KAFKAJS_PAYLOAD], methods: ['resolveOffset'] },
];
