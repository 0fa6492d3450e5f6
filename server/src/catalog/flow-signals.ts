import { JAVA_CONSUMER_TYPES, KAFKAJS_API, KAFKAJS_PAYLOAD } from './kafka';
import type { SignalEntry } from './model';
import { JAVA_QUEUES } from './threads';

export const SPRING_CONTAINERS = [
  /^org\.springframework\.kafka\.(listener\.\w*ListenerContainer(Registry)?|config\.KafkaListenerEndpointRegistry)$/,
];

const SMALLRYE = 'io.smallrye.reactive.messaging';

const KAFKAJS_CONSUMER = { types: KAFKAJS_API, via: ['consumer', 'Consumer'] };

/** The Java consumer's methods that need its thread, and that no other signal or effect stands for. */
const CONFINED =
  /^((un)?subscribe|subscription|assign(ment)?|position|committed|paused|(beginning|end)Offsets|offsetsForTimes|currentLag|partitionsFor|listTopics|enforceRebalance)$/;

export const FLOW_SIGNALS: readonly SignalEntry<'pause' | 'resume' | 'close' | 'consumer-call' | 'enqueue'>[] = [
  { signal: 'pause', types: [...JAVA_CONSUMER_TYPES, KAFKAJS_PAYLOAD], methods: ['pause'] },
  { signal: 'pause', ...KAFKAJS_CONSUMER, methods: ['pause'] },
  { signal: 'pause', types: SPRING_CONTAINERS, methods: ['pause', 'pausePartition'] },
  { signal: 'resume', types: JAVA_CONSUMER_TYPES, methods: ['resume'] },
  { signal: 'resume', ...KAFKAJS_CONSUMER, methods: ['resume'] },
  { signal: 'resume', types: [KAFKAJS_PAYLOAD], via: ['pause'], methods: [''] },
  { signal: 'resume', types: SPRING_CONTAINERS, methods: ['resume', 'resumePartition'] },
  ...(['pause', 'resume'] as const).flatMap((signal) => [
    { signal, types: [`${SMALLRYE}.PausableChannel`], methods: [signal] },
    { signal, types: [`${SMALLRYE}.ChannelRegistry`], via: ['getPausable'], methods: [signal] },
  ]),
  { signal: 'close', types: JAVA_CONSUMER_TYPES, methods: ['close'] },
  { signal: 'consumer-call', types: JAVA_CONSUMER_TYPES, methods: CONFINED },
  { signal: 'enqueue', types: JAVA_QUEUES, methods: /^((put|offer|add)(First|Last)?|addAll|push)$/ },
];
