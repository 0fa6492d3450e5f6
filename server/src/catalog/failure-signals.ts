import { ACKNOWLEDGMENT, JAVA_CONSUMER_TYPES } from './kafka';
import type { SignalEntry } from './model';

export const FAILURE_SIGNALS: readonly SignalEntry<'seek' | 'nack'>[] = [
  { signal: 'seek', types: JAVA_CONSUMER_TYPES, methods: ['seek', 'seekToBeginning', 'seekToEnd'] },
  { signal: 'seek', types: ['kafkajs'], via: ['consumer', 'Consumer'], methods: ['seek'] },
  { signal: 'nack', types: [ACKNOWLEDGMENT], methods: ['nack'] },
];
