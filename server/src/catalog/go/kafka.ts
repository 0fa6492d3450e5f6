import { type EffectEntry, ITERATE, type SignalEntry } from '../model';
import { afterContext, CONFLUENT_GO, FRANZ, go, KAFKA_GO, SARAMA } from './model';

const POLL = { kind: 'poll', library: 'consumer' } as const;
const COMMIT = { kind: 'commit', library: 'consumer' } as const;
const SEND = {
  kind: 'remote',
  library: 'producer',
  sends: true,
  timeout: { perCall: true, defaultMs: 'bounded' },
} as const;

export const GO_KAFKA: readonly EffectEntry[] = [
  { ...POLL, types: KAFKA_GO, via: ['NewReader', 'Reader'], methods: ['ReadMessage', 'FetchMessage'], gives: 'record' },
  { ...POLL, types: SARAMA, via: ['Messages'], methods: [ITERATE], gives: 'record' },
  { ...POLL, types: FRANZ, methods: ['PollFetches', 'PollRecords'], gives: 'records' },
  { ...POLL, types: CONFLUENT_GO, methods: ['Poll', 'ReadMessage'], gives: 'record' },
  {
    ...POLL,
    types: CONFLUENT_GO,
    via: ['Events'],
    notVia: ['NewProducer', 'Producer'],
    methods: [ITERATE],
    gives: 'record',
  },
  { ...COMMIT, types: SARAMA, via: ['ConsumerGroupSession'], methods: ['MarkMessage', 'MarkOffset'] },
  { ...COMMIT, types: FRANZ, methods: ['MarkCommitRecords', 'MarkCommitOffsets'] },
  { ...COMMIT, types: CONFLUENT_GO, methods: /^(Commit(Message|Offsets)?|Store(Message|Offsets))$/ },
  { ...SEND, types: SARAMA, methods: ['SendMessage', 'SendMessages'] },
  // A send to the channel of an AsyncProducer.
  { ...SEND, types: SARAMA, via: ['Input'], methods: ['put'], async: true },
  { ...SEND, types: CONFLUENT_GO, methods: ['Produce'], async: true, reportsTo: 1 },
  ...afterContext(
    { ...COMMIT, types: KAFKA_GO, methods: ['CommitMessages'] },
    {
      ...COMMIT,
      types: FRANZ,
      methods: ['CommitRecords', 'CommitUncommittedOffsets', 'CommitOffsets', 'CommitOffsetsSync'],
    },
    { ...SEND, types: KAFKA_GO, methods: ['WriteMessages'] },
    { ...SEND, types: FRANZ, methods: ['ProduceSync'] },
    { ...SEND, types: FRANZ, methods: ['Produce'], async: true, reportsTo: 2 },
  ),
];

export const GO_SIGNALS: readonly SignalEntry<'seek' | 'pause' | 'resume' | 'flush' | 'decode'>[] = [
  { signal: 'seek', types: [...KAFKA_GO, ...SARAMA, ...FRANZ, ...CONFLUENT_GO], methods: /^(Seek|(Set|Reset)Offset)/ },
  { signal: 'pause', types: [...SARAMA, ...FRANZ, ...CONFLUENT_GO], methods: /^Pause/ },
  { signal: 'resume', types: [...SARAMA, ...FRANZ, ...CONFLUENT_GO], methods: /^Resume/ },
  {
    signal: 'decode',
    types: [
      'encoding/json',
      'encoding/xml',
      'google.golang.org/protobuf/proto',
      'google.golang.org/protobuf/encoding/protojson',
      'github.com/golang/protobuf/proto',
      'github.com/gogo/protobuf/proto',
      'github.com/json-iterator/go',
      'github.com/goccy/go-json',
      'github.com/bytedance/sonic',
    ].map(go),
    methods: ['Unmarshal'],
  },
  { signal: 'flush', types: CONFLUENT_GO, methods: ['Flush', 'CommitTransaction', 'Events'] },
  { signal: 'flush', types: FRANZ, methods: ['Flush', 'End', 'EndTransaction'] },
];
