import { JAVA_CONSUMER_TYPES, KAFKAJS_PAYLOAD } from './kafka';
import type { SignalEntry } from './model';

export const FLOW_SIGNALS: readonly SignalEntry<'pause' | 'resume' | 'close'>[] = [
  { signal: 'pause', types: [...JAVA_CONSUMER_TYPES, KAFKAJS_PAYLOAD], methods: ['pause'] },
  { signal: 'resume', types: JAVA_CONSUMER_TYPES, methods: ['resume'] },
  { signal: 'close', types: JAVA_CONSUMER_TYPES, methods: ['close'] },
];
