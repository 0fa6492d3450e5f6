import { type CallPattern, type EffectEntry, ITERATE, type SignalEntry } from '../model';
import { packages } from './model';

type Receivers = Pick<CallPattern, 'types' | 'via'>;

const KAFKA_PYTHON: Receivers = { types: packages('kafka'), via: ['KafkaConsumer'] };
export const AIOKAFKA: Receivers = { types: packages('aiokafka'), via: ['AIOKafkaConsumer'] };
export const CONFLUENT: Receivers = {
  types: packages('confluent_kafka'),
  via: [/^(Deserializing|Avro|AIO)?Consumer$/],
};
const CONSUMERS = [KAFKA_PYTHON, AIOKAFKA, CONFLUENT];
const PRODUCERS: Receivers = { types: packages('kafka', 'aiokafka', 'confluent_kafka'), via: [/Producer$/] };

const POLL = { kind: 'poll', library: 'consumer' } as const;
const SEND = {
  kind: 'remote',
  library: 'producer',
  async: true,
  sends: true,
  parameters: ['topic'],
  timeout: { perCall: true, defaultMs: 'bounded' },
} as const;

/** aiokafka's polls and commits are taken to be awaited. */
export const PYTHON_KAFKA: readonly EffectEntry[] = [
  { ...POLL, ...KAFKA_PYTHON, methods: [ITERATE], gives: 'records' },
  { ...POLL, ...KAFKA_PYTHON, methods: ['poll'], gives: 'partitions' },
  { ...POLL, ...AIOKAFKA, methods: [ITERATE, 'getone'], gives: 'record' },
  { ...POLL, ...AIOKAFKA, methods: ['getmany'], gives: 'partitions' },
  { ...POLL, ...CONFLUENT, methods: ['poll'], gives: 'record' },
  { ...POLL, ...CONFLUENT, methods: ['consume'], gives: 'records' },
  ...CONSUMERS.map((consumer): EffectEntry => ({
    kind: 'commit',
    library: 'consumer',
    ...consumer,
    methods: ['commit', 'commit_async', 'store_offsets'],
  })),
  { ...SEND, types: AIOKAFKA.types, via: PRODUCERS.via, methods: ['send'], queuesFirst: true },
  { ...SEND, ...PRODUCERS, methods: ['send', 'send_and_wait', 'produce'] },
];

export const PYTHON_SIGNALS: readonly SignalEntry<'seek' | 'pause' | 'resume' | 'flush' | 'decode' | 'enqueue'>[] = [
  ...CONSUMERS.flatMap((consumer) => [
    { signal: 'seek', ...consumer, methods: /^seek/ } as const,
    { signal: 'pause', ...consumer, methods: ['pause'] } as const,
    { signal: 'resume', ...consumer, methods: ['resume'] } as const,
  ]),
  { signal: 'flush', ...PRODUCERS, methods: ['flush', 'commit_transaction', 'transaction', 'stop', 'close'] },
  { signal: 'decode', types: packages('json', 'orjson', 'ujson', 'pickle', 'msgpack'), methods: ['loads', 'unpackb'] },
  { signal: 'decode', types: packages('pydantic'), methods: ['model_validate_json', 'parse_raw'] },
  { signal: 'decode', types: packages('confluent_kafka'), via: [/^(Avro|JSON|Protobuf)Deserializer$/], methods: [''] },
  { signal: 'decode', types: packages('kafkit'), via: ['Deserializer'], methods: ['deserialize'] },
  { signal: 'decode', types: packages('avro'), via: ['DatumReader'], methods: ['read'] },
  { signal: 'decode', types: packages('fastavro'), methods: ['schemaless_reader'] },
  { signal: 'decode', types: packages('ast'), methods: ['literal_eval'] },
  {
    signal: 'enqueue',
    types: packages('queue', 'asyncio', 'multiprocessing'),
    via: [/Queue$/],
    methods: ['put', 'put_nowait'],
  },
];
