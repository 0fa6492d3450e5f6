import { distance } from 'fastest-levenshtein';
import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { SPRING_DESERIALIZER_KEYS } from '../../catalog/settings/mistakes';
import type { SettingSpec } from '../../catalog/settings/model';
import type { SettingEntry } from './files';
import { clientKeys, guesser, isProducers, letters } from './guess';
import { existsIn, type Versions } from './versions';

/** Where a key below `spring.kafka` that binds to nothing belongs. */

/** A key of the client's, or one of Boot's for the container. */
export type Intended = { clientKey: string; container?: undefined } | { container: SettingSpec; clientKey?: undefined };

const LISTENER = 'listener.';

const listenerKeys = guesser(
  [...BOOT_SETTINGS.keys()].flatMap((name) => (name.startsWith(LISTENER) ? [[name.slice(LISTENER.length), name]] : [])),
);

/** Keys that say nothing to a producer, and are too particular to be the project's own. */
const CONSUMERS_OWN =
  /^(max\.poll|auto\.(offset|commit)|enable\.auto|session|heartbeat|fetch|group\.id|\w+\.deserializer)/;
const CONTAINERS_OWN = /\.(ack-\w+|concurrency|poll-timeout|missing-topics-fatal|async-acks)$/;

const ofClient = (clientKey: string | undefined, pattern = /./): Intended | undefined =>
  clientKey && pattern.test(clientKey) ? { clientKey } : undefined;

function ofContainer(name: string | undefined, pattern = /./): Intended | undefined {
  const container = name && pattern.test(name) ? BOOT_SETTINGS.get(name) : undefined;
  return container && { container };
}

function belowConsumer(name: string, value: string): Intended | undefined {
  const [head = '', ...words] = name.split('.');
  const rest = words.join('.');
  if (letters(head) === 'listener') return ofContainer(listenerKeys.exact(rest));
  if (/^prop/.test(head) && rest) return ofClient(clientKeys.exact(rest));
  if (SPRING_DESERIALIZER_KEYS.test(name)) return { clientKey: name };
  // Boot reads strings unless it is told otherwise.
  if (isProducers(name))
    return /String/.test(value) ? undefined : { clientKey: `${/^key/i.test(name) ? 'key' : 'value'}.deserializer` };
  return ofClient(clientKeys.near(name)) ?? ofContainer(listenerKeys.exact(name), CONTAINERS_OWN);
}

export function intendedBy(
  { reader, name, boot, client, value }: SettingEntry,
  versions: Versions,
): Intended | undefined {
  if (boot) return existsIn(boot, versions.boot) ? undefined : ofClient(boot.clientKey);
  if (reader === 'client')
    return client ? undefined : (ofClient(clientKeys.near(name)) ?? ofContainer(listenerKeys.exact(name), /ack-mode/));
  const [head = '', ...words] = name.split('.');
  const [section, rest] = [letters(head), words.join('.')];
  if (section === 'consumer') return belowConsumer(rest, value);
  if (section === 'listener')
    return ofContainer(listenerKeys.near(rest)) ?? ofClient(clientKeys.exact(rest), CONSUMERS_OWN);
  const resembles = (word: string): boolean => !/\d/.test(section) && distance(section, word) <= 2;
  if (resembles('consumer')) return ofClient(clientKeys.exact(rest));
  if (resembles('listener')) return ofContainer(listenerKeys.exact(rest));
  return ofClient(clientKeys.exact(name), CONSUMERS_OWN) ?? ofContainer(listenerKeys.exact(name), CONTAINERS_OWN);
}

/** A key at which a setting binds. `spec` is that of whichever reads its value. */
export interface Home {
  path: string[];
  spec: SettingSpec | undefined;
  byBoot: boolean;
}

const at = (...names: string[]): string[] => [...BOOT_PREFIX.split('.'), ...names];

/** The keys that set something in this version of Boot, the best first. */
export function homesOf(
  { clientKey, container }: Intended,
  { reader, shared }: SettingEntry,
  version: string | undefined,
): Home[] {
  const typed = (container ? [container] : [...BOOT_SETTINGS.values()].filter((spec) => spec.clientKey === clientKey))
    .filter((spec) => existsIn(spec, version))
    .map((spec) => ({ path: at(...spec.name.split('.')), spec, byBoot: true }));
  if (container) return typed;
  const inMap = (...map: string[]): Home => ({
    path: at(...map, clientKey),
    spec: JAVA_SETTINGS.get(clientKey),
    byBoot: false,
  });
  const own = inMap('consumer', 'properties');
  // Boot takes a store's location as a resource, and the client as a path.
  if (reader === 'boot') return clientKey.startsWith('ssl.') ? [own, ...typed] : [...typed, own];
  if (!shared) return [own, ...typed];
  const isShadowed = typed.some(({ spec }) => spec.default !== undefined);
  return isShadowed ? [...typed, own] : [inMap('properties'), ...typed, own];
}
