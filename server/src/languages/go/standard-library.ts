import { CONFLUENT_GO, FRANZ, go, KAFKA_GO, NANOSECONDS, SARAMA } from '../../catalog/go/model';
import { first, fresh, named } from '../../program/builtins/intrinsics';
import { mapOf } from '../../program/builtins/maps';
import { callOnPlain } from '../../program/builtins/plain';
import { format, toText } from '../../program/interpreter/operators';
import type { Intrinsic } from '../../program/language';
import { callLibrary } from '../../program/libraries/library';
import { marksOf } from '../../program/marks';
import { assume, constant, isNull, library, list, type MapValue, stringOf, unknown } from '../../program/values';
import { RUNTIME_INTRINSICS } from './runtime';
import { converted, variableOf } from './setting-values';
import { VIPER_INTRINSICS } from './viper';

const getenv: Intrinsic = ([name], at) => variableOf(stringOf(name), at);

const parsing =
  (type: string): Intrinsic =>
  ([text]) =>
    text?.kind === 'constant' ? converted(text, type) : unknown(marksOf(text ? [text] : []));

const sprintf: Intrinsic = ([template, ...args], { site }) =>
  template?.kind === 'constant'
    ? format([{ ...template, value: String(template.value).replace(/%[+#\d.]*[vqwxf]/g, '%s') }, ...args], site)
    : unknown(marksOf(args));

const split: Intrinsic = ([text, ...args], at) =>
  text?.kind === 'constant' && text.value !== '' ? callOnPlain(text, 'split', args, at) : list([unknown()], 'unknown');

const flag: Intrinsic = ([name, fallback]) => fallback && assume(fallback, `the flag -${stringOf(name) ?? ''}`);

/** Sarama's settings are nested structs, which code assigns one by one. */
const saramaConfig: Intrinsic = (_, { scope: { run }, site }) => {
  const struct = (fields: Record<string, MapValue> = {}): MapValue => ({
    ...mapOf(run, site, fields),
    missing: () => unknown(),
  });
  const Group = struct({ Session: struct(), Heartbeat: struct(), Rebalance: struct() });
  return struct({ Consumer: struct({ Group, Offsets: struct({ AutoCommit: struct() }) }) });
};

/** Structs of libraries that are only data. */
const PLAIN_STRUCTS: [readonly string[], string[]][] = [
  [KAFKA_GO, ['ReaderConfig', 'WriterConfig', 'Message']],
  [SARAMA, ['ProducerMessage']],
  [FRANZ, ['Record', 'EpochOffset']],
  [CONFLUENT_GO, ['ConfigMap', 'Message', 'TopicPartition']],
  [[go('go.mongodb.org/mongo-driver/bson')], ['M']],
];

export const GO_INTRINSICS = new Map<string, Intrinsic>([
  ...RUNTIME_INTRINSICS,
  ...VIPER_INTRINSICS,
  ...named(go('os'), ['Getenv', 'LookupEnv'], getenv),
  ...named(go('strconv'), ['Atoi', 'ParseInt', 'ParseUint', 'ParseFloat'], parsing('int')),
  [`${go('strconv')}.ParseBool`, parsing('bool')],
  ...named(go('strconv'), ['Itoa', 'FormatInt'], ([value]) => toText(value)),
  [`${go('time')}.ParseDuration`, parsing('Duration')],
  ...Object.entries(NANOSECONDS).map(([name, count]): [string, Intrinsic] => [
    `${go('time')}.${name}=`,
    (_, { site }) => constant(count, site),
  ]),
  [`${go('fmt')}.Sprintf`, sprintf],
  [`${go('strings')}.Split`, split],
  [`${go('strings')}.TrimSpace`, first],
  ...['flag', 'github.com/spf13/pflag'].flatMap((path) => named(go(path), ['String', 'Int', 'Bool', 'Duration'], flag)),
  [`${go('runtime')}.getFlag`, flag],
  ...named(go('errors'), ['Is', 'As'], ([error], { site }) => (isNull(error) ? constant(false, site) : error)),
  [`${go('encoding/json')}.Marshal`, (args) => unknown(marksOf(args))],
  [`${go('time')}.Now`, fresh],
  [`${go('os')}.Hostname`, fresh],
  ...named(go('github.com/google/uuid'), ['New', 'NewString', 'NewRandom', 'NewV7'], fresh),
  ...named(go('math/rand'), ['Int', 'Intn', 'IntN', 'Int63'], fresh),
  // Of a request's parts, only its context can hold a timeout.
  [
    `${go('net/http')}.NewRequestWithContext`,
    ([context = unknown(), ...parts], at) =>
      callLibrary({ ...library(go('net/http')), marks: marksOf(parts) }, 'WithContext', [context], at),
  ],
  ...SARAMA.flatMap((type) => [
    ...named(type, ['NewConfig'], saramaConfig),
    ...named(type, ['StringEncoder', 'ByteEncoder'], first),
  ]),
  ...PLAIN_STRUCTS.flatMap(([types, names]) =>
    types.flatMap((type) =>
      named(
        type,
        names.map((name) => `${name}.new`),
        first,
      ),
    ),
  ),
]);
