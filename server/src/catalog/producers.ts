import { KAFKAJS_API } from './kafka';
import type { EffectEntry } from './model';
import { NEST_MICROSERVICES } from './nest';

export const PRODUCERS = /^org\.apache\.kafka\.clients\.producer\.(Kafka)?Producer$/;
export const KAFKA_TEMPLATES = /^org\.springframework\.kafka\.(core|requestreply)\.\w*Kafka(Template|Operations)$/;

const SEND = { kind: 'remote', async: true, sends: true, timeout: { perCall: true, defaultMs: 'bounded' } } as const;

/** Calls that send a record to Kafka. */
export const SENDS: readonly EffectEntry[] = [
  { ...SEND, library: 'KafkaProducer', types: [PRODUCERS], methods: ['send'] },
  { ...SEND, library: 'KafkaTemplate', types: [KAFKA_TEMPLATES], methods: ['send', 'sendDefault', 'sendAndReceive'] },
  {
    ...SEND,
    library: 'producer',
    types: KAFKAJS_API,
    via: ['producer', 'Producer', 'Transaction'],
    methods: ['send', 'sendBatch'],
  },
  {
    ...SEND,
    library: 'ClientKafka',
    types: [NEST_MICROSERVICES],
    via: [/^ClientKafka/],
    methods: ['emit', 'emitBatch'],
  },
];
