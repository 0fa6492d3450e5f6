import type { EffectEntry, SignalEntry } from '../model';
import { inNamespace } from './model';

const confluent = (...names: string[]): string[] => inNamespace('Confluent.Kafka', ...names);

const DOTNET_CONSUMERS = confluent('ConsumerBuilder', 'IConsumer');
/** Confluent.Kafka.Extensions.Diagnostics polls for one record, and gives it to a function. */
export const INSTRUMENTED_POLL = 'ConsumeWithInstrumentation';
const PRODUCERS = confluent('ProducerBuilder', 'DependentProducerBuilder', 'IProducer');

/** The enums of `ConsumerConfig`'s properties, which have the same names, and what librdkafka is given for each member. */
export const CONFIG_ENUMS: Record<string, Record<string, string>> = {
  AutoOffsetReset: { Latest: 'latest', Earliest: 'earliest', Error: 'error' },
  GroupProtocol: { Classic: 'classic', Consumer: 'consumer' },
  IsolationLevel: { ReadUncommitted: 'read_uncommitted', ReadCommitted: 'read_committed' },
  PartitionAssignmentStrategy: { Range: 'range', RoundRobin: 'roundrobin', CooperativeSticky: 'cooperative-sticky' },
  SecurityProtocol: { Plaintext: 'plaintext', Ssl: 'ssl', SaslPlaintext: 'sasl_plaintext', SaslSsl: 'sasl_ssl' },
};

const SEND = {
  kind: 'remote',
  library: 'producer',
  types: PRODUCERS,
  async: true,
  sends: true,
  parameters: ['topic'],
  timeout: { perCall: true, defaultMs: 'bounded' },
} as const;

export const DOTNET_KAFKA: readonly EffectEntry[] = [
  { kind: 'poll', library: 'consumer', types: DOTNET_CONSUMERS, methods: ['Consume'], gives: 'record' },
  { kind: 'commit', library: 'consumer', types: DOTNET_CONSUMERS, methods: ['Commit', 'StoreOffset'] },
  { ...SEND, methods: ['Produce', 'ProduceAsync'] },
];

export const DOTNET_SIGNALS: readonly SignalEntry<
  'seek' | 'pause' | 'resume' | 'flush' | 'decode' | 'drain' | 'enqueue'
>[] = [
  { signal: 'seek', types: DOTNET_CONSUMERS, methods: ['Seek'] },
  { signal: 'pause', types: DOTNET_CONSUMERS, methods: ['Pause'] },
  { signal: 'resume', types: DOTNET_CONSUMERS, methods: ['Resume'] },
  { signal: 'flush', types: PRODUCERS, methods: ['Flush', 'CommitTransaction'] },
  { signal: 'decode', types: inNamespace('System.Text.Json', 'JsonSerializer'), methods: ['Deserialize'] },
  { signal: 'decode', types: inNamespace('System.Text.Json', 'JsonDocument', 'Nodes.JsonNode'), methods: ['Parse'] },
  { signal: 'decode', types: inNamespace('Newtonsoft.Json', 'JsonConvert'), methods: ['DeserializeObject'] },
  { signal: 'decode', types: inNamespace('Newtonsoft.Json.Linq', 'JObject', 'JToken'), methods: ['Parse'] },
  {
    signal: 'enqueue',
    types: [
      /^System\.(Collections\.Concurrent\.(BlockingCollection|ConcurrentQueue)|Threading\.Channels\.Channel(Writer)?)$/,
    ],
    methods: ['Add', 'TryAdd', 'Enqueue', 'WriteAsync', 'TryWrite'],
  },
  { signal: 'drain', types: inNamespace('System.Threading', 'SemaphoreSlim', 'Semaphore'), methods: /^Wait/ },
];
