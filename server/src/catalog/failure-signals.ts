import { ACKNOWLEDGMENT, JAVA_CONSUMER_TYPES, KAFKAJS_API } from './kafka';
import type { SignalEntry } from './model';
import { KAFKA_TEMPLATES, PRODUCERS } from './producers';

export const FAILURE_SIGNALS: readonly SignalEntry<'seek' | 'nack' | 'flush' | 'decode'>[] = [
  { signal: 'seek', types: JAVA_CONSUMER_TYPES, methods: ['seek', 'seekToBeginning', 'seekToEnd'] },
  { signal: 'seek', types: KAFKAJS_API, via: ['consumer', 'Consumer'], methods: ['seek'] },
  { signal: 'nack', types: [ACKNOWLEDGMENT], methods: ['nack'] },
  // Each waits for all that a producer has been given.
  { signal: 'flush', types: [PRODUCERS, KAFKA_TEMPLATES], methods: ['flush', 'close', 'commitTransaction'] },
  { signal: 'decode', types: ['global'], via: ['JSON'], methods: ['parse'] },
  { signal: 'decode', types: [/^(com\.fasterxml|tools)\.jackson\.databind\./], methods: ['readValue', 'readTree'] },
  { signal: 'decode', types: [/^com\.google\.gson\./], methods: ['fromJson', 'parseString'] },
  { signal: 'decode', types: [/^com\.alibaba\.fastjson2?\.JSON/], methods: ['parse', 'parseObject', 'parseArray'] },
  { signal: 'decode', types: ['org.json.JSONObject'], methods: ['new'] },
  { signal: 'decode', types: ['java.io.ObjectInputStream'], methods: ['readObject'] },
  { signal: 'decode', types: ['@kafkajs/confluent-schema-registry'], methods: ['decode'] },
  { signal: 'decode', types: [/^(jakarta|javax)\.json\./], methods: ['fromJson', 'readObject', 'readArray'] },
  { signal: 'decode', types: ['io.vertx.core.json.Json'], methods: ['decodeValue'] },
  {
    signal: 'decode',
    types: [/^kotlinx\.serialization\./],
    methods: ['decodeFromString', 'decodeFromByteArray', 'parseToJsonElement'],
  },
  { signal: 'decode', types: [/^com\.squareup\.moshi\./], methods: ['fromJson'] },
  { signal: 'decode', types: [/^cn\.hutool\.json\./], methods: ['toBean', 'parseObj', 'parseArray'] },
  { signal: 'decode', types: [/^ca\.uhn\.fhir\./], methods: ['parseResource'] },
  // Protobuf's classes are generated, under any name.
  {
    signal: 'decode',
    types: [/./],
    methods: ['parseFrom', 'ParseFrom', 'ParseFromString', 'deserializeBinary'],
  },
  { signal: 'decode', types: ['@msgpack/msgpack', 'msgpackr', 'cbor-x'], methods: ['decode', 'unpack'] },
  { signal: 'decode', types: ['avsc', 'avro-js'], methods: ['fromBuffer'] },
];
