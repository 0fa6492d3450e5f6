import { CONFIG_ENUMS } from '../../catalog/dotnet/kafka';
import { RDKAFKA_SETTINGS } from '../../catalog/settings/librdkafka';
import { copyOf, entriesOf, mapOf, open, setEntry } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { finishConstruction } from '../../program/objects/fields';
import {
  defer,
  force,
  type Instance,
  type MapValue,
  stringOf,
  unknown,
  type Value,
  writtenCall,
} from '../../program/values';
import { calledName } from '../../program/written';
import { capitalised } from '../../text/names';
import { lazily } from '../../text/once';
import type { Site } from '../../text/source';

/** `ConsumerConfig` has a property for each of librdkafka's keys, named by the key's words. */

export const propertyOf = (key: string): string => key.split('.').map(capitalised).join('');

const keys = lazily(() => new Map([...RDKAFKA_SETTINGS.keys()].map((key) => [key.replaceAll('.', ''), key])));

/** The property that a name means, in any case. */
export function propertyFor(name: string): string | undefined {
  const key = keys().get(name.toLowerCase());
  return key && propertyOf(key);
}

/** Whether a map is a `ConsumerConfig`, and not a dictionary. */
export function typedConfigs(run: Run, map: MapValue): boolean {
  const made = writtenCall(map.site);
  return (
    run.table<MapValue, true>(typedConfigs).has(map) || (made?.kind === 'new' && calledName(made).endsWith('Config'))
  );
}

/** An enum's member, by its name or, in a settings file, by its number. */
function memberOf(members: Record<string, string>, value: Value): Value {
  const [known, text] = [force(value), stringOf(value)?.toLowerCase()];
  if (known.kind !== 'constant' || text === undefined) return known;
  const member = Object.entries(members).find(([name]) => name.toLowerCase() === text);
  return member ? { ...known, value: member[1], derived: true } : unknown();
}

/** The properties of a project's subclass of `ConsumerConfig`. A binder or a base constructor may set any of them. */
function ofSubclass(run: Run, object: Instance, site: Site): MapValue {
  finishConstruction(run, object);
  const own = [...object.fields].flatMap(([name, { value }]) =>
    value && propertyFor(name) ? [[name, value] as const] : [],
  );
  const config = mapOf(run, site, Object.fromEntries(own));
  open(run, config, site);
  return config;
}

/** What a builder is given, under librdkafka's own keys. */
export function propertiesOf(run: Run, given: Value | undefined, site: Site): MapValue {
  const object = given ? definite(given) : unknown();
  const known = object.kind === 'instance' ? ofSubclass(run, object, site) : object;
  const config = copyOf(run, known, known.kind === 'map' ? known.site : site);
  for (const [name, value] of entriesOf(config)) {
    if (!/^[A-Z][A-Za-z\d]*$/.test(name)) continue;
    const [key, members] = [keys().get(name.toLowerCase()), CONFIG_ENUMS[name]];
    const { writings } = config.entries.get(name) ?? {};
    config.entries.delete(name);
    if (key) setEntry(run, config, key, members ? defer(() => memberOf(members, value)) : value, writings);
  }
  return config;
}
