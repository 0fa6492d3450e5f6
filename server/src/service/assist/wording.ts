import { ASSIGNOR_PACKAGE, COOPERATIVE_ASSIGNOR, EAGER_ASSIGNORS, JAVA_SETTINGS } from '../../catalog/settings/java';
import { CONTAINER_DEFAULTS, meaningOf, meaningOfValue } from '../../catalog/settings/meanings';
import type { SettingSpec } from '../../catalog/settings/model';
import { existsIn, specIn, type Versions } from '../../clients/config/versions';
import { atLeast } from '../../workspace/versions';
import type { Key, Opening } from './dialect';
import type { Suggestion } from './help';
import { inLargerUnits } from './units';

/** What is said of a setting, in the versions in use. */

const MAX_SHOWN = 80;
const DESERIALIZERS = ['String', 'ByteArray', 'Long', 'Integer'].map(
  (type) => `org.apache.kafka.common.serialization.${type}Deserializer`,
);
const SPRINGS_DESERIALIZER = {
  name: 'org.springframework.kafka.support.serializer.ErrorHandlingDeserializer',
  boot: '2.3',
};

const versionFor = ({ reader }: Key, { boot, clients }: Versions): string | undefined =>
  reader === 'boot' ? boot : reader === 'client' ? clients : undefined;

function libraryOf({ reader, framework }: Key, { boot, library }: Versions): string {
  if (reader === 'framework' && framework) return framework.name;
  return reader === 'boot'
    ? boot
      ? `Spring Boot ${boot}`
      : 'the current Spring Boot'
    : reader === 'client'
      ? library
      : 'KafkaJS 2';
}

export const exists = (key: Key, versions: Versions): boolean => existsIn(key.spec, versionFor(key, versions));

/** The name under which a consumer's settings list it. */
export const nameOf = ({ spec }: Key): string => spec.clientKey ?? spec.name;

function clientKeyOf(key: Key): Key | undefined {
  const spec = JAVA_SETTINGS.get(key.spec.clientKey ?? '');
  return spec && { ...key, reader: 'client', spec };
}

/** A value as a reader would have it. A secret's is never shown. */
export function shown({ type, unit }: SettingSpec, value: string | undefined): string {
  if (type === 'password') return 'hidden';
  if (value === undefined) return 'not known';
  const larger = inLargerUnits(value, unit);
  if (larger) return `${value} (${larger})`;
  // An address may hold a password.
  const short = value.replace(/\b(?:[a-z]\w*\.){2,}(?=[A-Z])/g, '').replace(/(?<=\/\/)[^/@\s]*@/, '');
  return short.length > MAX_SHOWN ? `${short.slice(0, MAX_SHOWN)}…` : short || 'empty';
}

const briefly = (spec: SettingSpec, value: string): string =>
  inLargerUnits(value, spec.unit) ?? (spec.unit ? `${value} ${spec.unit === 'ms' ? 'ms' : 'B'}` : shown(spec, value));

function defaultOf(key: Key, versions: Versions): { value: string | undefined; library: string } {
  const own = key.framework?.defaults[nameOf(key)];
  if (key.framework && own !== undefined) return { value: own, library: key.framework.name };
  const containers = key.inSpring ? CONTAINER_DEFAULTS[nameOf(key)] : undefined;
  if (containers && atLeast(versions.clients, containers.since ?? '0'))
    return { value: containers.value, library: "Spring Kafka's listener containers" };
  const value = specIn(key.spec, versionFor(key, versions)).default?.toString();
  const client = clientKeyOf(key);
  return value === undefined && client ? defaultOf(client, versions) : { value, library: libraryOf(key, versions) };
}

export function factsOf(key: Key, versions: Versions): string[] {
  const { since, until } = key.spec;
  if (!exists(key, versions)) {
    const change = until && atLeast(versionFor(key, versions), until) ? `went in ${until}` : `came in ${since ?? ''}`;
    return [`It has no effect in ${libraryOf(key, versions)}: this key ${change}.`];
  }
  const { value, library } = defaultOf(key, versions);
  return [value === undefined ? `No default in ${library}.` : `Default of ${library}: ${shown(key.spec, value)}.`];
}

function valuesOf(key: Key, versions: Versions): readonly string[] {
  const { type, values, pattern } = specIn(key.spec, versionFor(key, versions));
  const client = clientKeyOf(key);
  if (type === 'boolean') return ['true', 'false'];
  if (values) return pattern ? [...values, 'by_duration:PT1H'] : values;
  if (client) return valuesOf(client, versions);
  if (key.spec.name === 'partition.assignment.strategy') {
    const cooperative = atLeast(versions.clients, COOPERATIVE_ASSIGNOR.since) ? [COOPERATIVE_ASSIGNOR.name] : [];
    return [...cooperative, ...EAGER_ASSIGNORS].map((name) => `${ASSIGNOR_PACKAGE}.${name}`);
  }
  if (key.spec.name.endsWith('.deserializer')) {
    const hasSprings = key.inSpring && atLeast(versions.boot, SPRINGS_DESERIALIZER.boot);
    return hasSprings ? [...DESERIALIZERS, SPRINGS_DESERIALIZER.name] : DESERIALIZERS;
  }
  return [defaultOf(key, versions).value ?? []].flat();
}

/** `leavesBoots` is set where Spring's own tools complete the keys that Boot binds. */
export function suggestionsFor(opening: Opening, versions: Versions, leavesBoots: boolean): Suggestion[] {
  const isOurs = (key: Key): boolean => exists(key, versions) && !(leavesBoots && key.reader === 'boot');
  if ('keys' in opening) {
    return opening.keys.filter(isOurs).map((key) => {
      const { value } = defaultOf(key, versions);
      return {
        kind: key.isConstant ? 'constant' : 'key',
        label: key.label,
        text: key.label + (key.suffix ?? ''),
        detail: value === undefined ? '' : `default ${briefly(key.spec, value)}`,
        meaning: meaningOf(key.spec),
      };
    });
  }
  const key = opening.setting;
  const usual = defaultOf(key, versions).value?.toLowerCase();
  return (isOurs(key) ? valuesOf(key, versions) : []).map((value) => ({
    kind: 'value',
    label: value,
    text: value,
    detail: [inLargerUnits(value, key.spec.unit), value.toLowerCase() === usual && 'default']
      .filter(Boolean)
      .join(', '),
    meaning: meaningOfValue(key.spec, value),
  }));
}
