import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { moveEntry } from '../../config/config-moves';
import { constant, type Constant, constantOf } from '../../program/values';
import type { SettingFault } from '../facts/setting-facts';
import type { Environment } from '../spring/environment';
import { type Home, homesOf, type Intended, intendedBy } from './boot-keys';
import { convertedByBoot } from './boot-values';
import { clientObjection } from './client-values';
import type { SettingEntry } from './files';
import { letters } from './guess';
import { NO_EFFECT, tooNew, valueFor } from './key-faults';
import type { Readers } from './readers';
import { bootObjection, commentIn, remedyOf, valueFaults } from './value-faults';
import { existsIn, specIn, type Versions } from './versions';

/** The faults of single entries below `spring.kafka`. */

export interface BootContext {
  environment: Environment;
  versions: Versions;
  readers: Readers;
  /** False where no consumer gets Boot's keys for the client. */
  reachesClient: boolean;
}

/** An entry's value, with its placeholders filled in where that can be done. */
export const valueOf = ({ value, site }: SettingEntry, environment: Environment): Constant | undefined =>
  constantOf(environment.interpolate(value, site)) ?? (commentIn(site) ? constant(value, site) : undefined);

export function refusalsOf(
  entry: SettingEntry,
  { environment, versions, readers, reachesClient }: BootContext,
): SettingFault[] {
  const { boot, client, name, keySite } = entry;
  const known = (boot ?? client) && valueOf(entry, environment);
  if (!known || (boot && !existsIn(boot, versions.boot))) return [];
  const label = boot?.name.replace(/^\w+\./, '') ?? name;
  const binding = boot ? valueFaults(label, known, (text) => bootObjection(specIn(boot, versions.boot), text)) : [];
  const passedOn = (text: string): string => String((boot && convertedByBoot(boot, text)) ?? text);
  const faults =
    binding.length > 0 || !client || !reachesClient || !existsIn(client, versions.clients)
      ? binding
      : valueFaults(label, known, (text) =>
          clientObjection(specIn(client, versions.clients), passedOn(text), versions.clients),
        );
  // Code that builds on Boot's properties may pass deserializers of its own.
  if (faults.length > 0 && client?.type === 'class' && readers.count('KafkaProperties') > 0) return [];
  return faults.map((fault) => ({ ...fault, keySite }));
}

function valueAt({ spec, byBoot }: Home, text: string, versions: Versions): string | undefined {
  if (!spec) return text;
  if (!byBoot || spec.type === 'class') {
    const client = spec.clientKey === undefined ? spec : { ...spec, name: spec.clientKey };
    return valueFor(client, text, versions.clients);
  }
  const objection = text.includes('${') ? undefined : bootObjection(spec, text);
  return objection ? objection.meant : text;
}

function causeOf({ boot, reader, name, key }: SettingEntry, { boot: version }: Versions): string {
  if (boot?.since) return `${BOOT_PREFIX}.${boot.name} needs Spring Boot ${boot.since} and this is ${version ?? ''}`;
  return reader === 'client' ? `Kafka's consumer has no setting "${name}"` : `Spring Boot passes ${key} to no consumer`;
}

function misplaced(entry: SettingEntry, intended: Intended, cause: string, context: BootContext): SettingFault[] {
  const { environment, versions, readers } = context;
  const homes = homesOf(intended, entry, versions.boot);
  const [home] = homes;
  const known = valueOf(entry, environment);
  const text = known && String(known.value).trim();
  const rivals = homes
    .flatMap(({ path }) => environment.config.get(path.join('.')) ?? [])
    .filter((rival) => rival.entry.keySite !== entry.keySite);
  const isRedundant = rivals.some(({ value }) => value?.trim() === text || /Serializer$/.test(text ?? ''));
  if (!home || entry.value === '' || isRedundant || readers.readsSpringKey(entry.key)) return [];
  const key = home.path.join('.');
  const value = valueAt(home, text ?? entry.value, versions);
  // Where a placeholder gives a value that needs converting, the fix would have to edit its source too.
  const moved = value === (text ?? entry.value) ? entry.value : text === entry.value.trim() ? value : undefined;
  const isManual = /manual/i.test(environment.config.get(`${BOOT_PREFIX}.listener.ack-mode`)?.value ?? '');
  const wouldClash =
    rivals.some((rival) => rival.entry.site.source === entry.site.source) ||
    (isManual && intended.clientKey === 'enable.auto.commit' && value === 'true');
  const shown = entry.reader === 'client' && !home.byBoot ? home.path.at(-1) : key;
  return [
    {
      site: entry.keySite,
      cause,
      effect: NO_EFFECT,
      advice: entry.boot || entry.client ? `Use ${key}.` : `Did you mean ${shown ?? key}?`,
      meant: intended.clientKey,
      remedies: () =>
        moved === undefined || wouldClash
          ? []
          : remedyOf(`Change to ${shown ?? key}`, moveEntry(entry.document, entry, home.path, moved)),
    },
  ];
}

/** Boot has defaults for a few of its keys, which override what all clients share. */
function shadowed(entry: SettingEntry, context: BootContext): SettingFault[] {
  const typed = [...BOOT_SETTINGS.values()].find((spec) => spec.clientKey === entry.name && spec.default !== undefined);
  const { environment, versions, readers } = context;
  if (!typed || !existsIn(typed, versions.boot) || letters(entry.value) === letters(String(typed.default))) return [];
  // Streams takes the shared keys as they are.
  if (environment.config.under(`${BOOT_PREFIX}.streams`).size > 0 || readers.count('KafkaProperties') > 0) return [];
  const cause = `Boot's ${typed.name}, even when it is not set, overrides ${BOOT_PREFIX}.properties.${entry.name}`;
  return misplaced(entry, { clientKey: entry.name }, cause, context);
}

/** In a `properties` map, Boot turns a list into one key for each item. */
function listInMap(
  { reader, name, key, keySite }: SettingEntry,
  { readers, reachesClient }: BootContext,
): SettingFault[] {
  const list = reader === 'client' && name.endsWith('.0') ? JAVA_SETTINGS.get(name.slice(0, -'.0'.length)) : undefined;
  if (!list || !reachesClient || readers.readsSpringKey(key)) return [];
  const cause = `Boot hands this list to the client as ${name} and so on`;
  return [{ site: keySite, cause, effect: NO_EFFECT, advice: 'Write one value, with commas between the items.' }];
}

export function ignoredOf(entry: SettingEntry, context: BootContext): SettingFault[] {
  const { environment, versions, readers, reachesClient } = context;
  const { boot, client, keySite, key, shared } = entry;
  const intended = intendedBy(entry, versions);
  const container = intended ? intended.container : boot;
  // It asks for what happens anyway.
  if (container?.default !== undefined && letters(entry.value) === letters(String(container.default))) return [];
  if (intended)
    return reachesClient || intended.container ? misplaced(entry, intended, causeOf(entry, versions), context) : [];
  if (boot?.since && !boot.until && !existsIn(boot, versions.boot) && !readers.readsSpringKey(key))
    return [
      { site: keySite, cause: causeOf(entry, versions), effect: NO_EFFECT, advice: 'Upgrade Boot, or set it in code.' },
    ];
  if (boot || !client || !reachesClient) return listInMap(entry, context);
  if (existsIn(client, versions.clients)) return shared ? shadowed(entry, context) : [];
  return readers.readsSpringKey(key)
    ? []
    : tooNew(client, keySite, valueOf(entry, environment)?.value?.toString(), versions);
}
