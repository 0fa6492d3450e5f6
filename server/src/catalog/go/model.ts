import type { EffectEntry } from '../model';

/** The type of a Go package's values, by its import path less any major version. */
export const go = (path: string): string => `go ${path}`;

const PATHS = {
  kafkaGo: ['github.com/segmentio/kafka-go'],
  sarama: ['github.com/IBM/sarama', 'github.com/Shopify/sarama', 'gopkg.in/Shopify/sarama'],
  franz: ['github.com/twmb/franz-go/pkg/kgo'],
  confluent: ['github.com/confluentinc/confluent-kafka-go/kafka', 'gopkg.in/confluentinc/confluent-kafka-go/kafka'],
};

export const KAFKA_PACKAGES = Object.values(PATHS).flat();
export const KAFKA_GO = PATHS.kafkaGo.map(go);
export const SARAMA = PATHS.sarama.map(go);
export const FRANZ = PATHS.franz.map(go);
export const CONFLUENT_GO = PATHS.confluent.map(go);

export const GRPC = [go('google.golang.org/grpc')];
/** Stands for whichever generated function makes a client from a connection. */
export const NEW_STUB = 'NewStub';

/** What starts a goroutine, however many there are: the `go` statement, and a `WaitGroup`. */
export const GOROUTINES = ['runtime', 'sync'].map(go);

/** A `time.Duration` counts nanoseconds. */
export const NANOSECONDS = {
  Nanosecond: 1,
  Microsecond: 1e3,
  Millisecond: 1e6,
  Second: 1e9,
  Minute: 6e10,
  Hour: 3.6e12,
};

const WITH_CONTEXT = new WeakSet<EffectEntry>();

/** Calls whose first argument is a context. Their models count the arguments after it. */
export function afterContext(...entries: EffectEntry[]): EffectEntry[] {
  for (const entry of entries) WITH_CONTEXT.add(entry);
  return entries;
}

export const takesContext = (entry: EffectEntry): boolean => WITH_CONTEXT.has(entry);
