import { posix } from 'node:path';
import { BOOT_PREFIX } from '../../catalog/settings/boot';
import type { ConfigDocument } from '../../config/entries';
import { SpringConfig } from '../../config/spring';
import { profilesNamedBy } from '../../config/spring-profiles';
import { mapOf } from '../../program/builtins/maps';
import { BYTE_ORDER_MARK, loadEntries } from '../../program/builtins/resources';
import type { Run } from '../../program/interpreter/run';
import type { MapValue } from '../../program/values';
import { perNode } from '../../text/once';
import type { Module } from '../../workspace/modules';
import { atLeast } from '../../workspace/versions';
import type { Configuration, Wiring } from '../facts/setting-facts';
import { consumerProperties } from '../spring/boot-properties';
import { Environment } from '../spring/environment';
import { APPLICATION_FILE, springIn } from '../spring/files';
import { type BootContext, ignoredOf, refusalsOf } from './boot-entries';
import { bypassedClientKeys, bypassedContainerKeys } from './bypass';
import type { SettingsFile } from './files';
import { javaConfiguration } from './java-configuration';
import { javaSettings } from './java-settings';
import { Readers } from './readers';
import { versionsOf } from './versions';

/** Config files, checked by themselves. */

const loneConfiguration = (run: Run, properties: MapValue): Configuration =>
  javaConfiguration(run, properties, javaSettings(run, properties), {
    joins: true,
    namesDeserializers: true,
    isLone: true,
  });

/** A file of the client's own keys that no consumer is seen to read. */
export function plainConfiguration(run: Run, { source }: SettingsFile): Configuration {
  const properties = mapOf(run, { source, start: 0, end: 0 });
  loadEntries(run, properties, source);
  // Boot reads its own files past a byte-order mark.
  const hidden = [...properties.entries.keys()].find((key) => key.startsWith(BYTE_ORDER_MARK));
  if (hidden && APPLICATION_FILE.test(source.path)) properties.entries.delete(hidden);
  const found = loneConfiguration(run, properties);
  const readers = new Readers(run.program.workspace, undefined);
  // Code that picks a value out may convert it.
  const isConverted = ({ setting, site }: Configuration['refused'][number]): boolean =>
    setting !== undefined && readers.readsKey(setting, site);
  return { ...found, refused: found.refused.filter((fault) => !isConverted(fault)) };
}

/** The profiles under which a document is read. */
function profilesOf(document: ConfigDocument): string[] | undefined {
  const named = /^(?:application|bootstrap)-(.+)$/.exec(posix.parse(document.source.path).name)?.[1];
  const profiles = [...(named ? [named] : []), ...profilesNamedBy(document).slice(0, 1)];
  return profiles.length > 0 ? profiles : undefined;
}

interface Reading {
  environment: Environment;
  /** The application loads it, as opposed to its being served or mounted from elsewhere. */
  isLoaded: boolean;
}

/** Nothing for a document that the chosen profiles leave out. */
function readingOf(
  run: Run,
  host: Module,
  document: ConfigDocument,
  chosen: readonly string[] | undefined,
): Reading | undefined {
  const { source } = document;
  const spring = springIn(run.program.workspace);
  const profiles = profilesOf(document);
  const loading = (names: readonly string[] | undefined): SpringConfig | undefined =>
    [spring.configOf(host, names)].find(({ documents }) => documents.includes(document));
  const config = loading(chosen ?? profiles);
  if (config) return { environment: new Environment(config, (chosen ?? profiles)?.at(-1)), isLoaded: true };
  if (chosen && profiles && !profiles.some((name) => chosen.includes(name))) return undefined;
  const files = { folders: [], list: () => [], source: () => source, propertySources: [source.path] };
  return { environment: new Environment(new SpringConfig(files, profiles)), isLoaded: false };
}

/** Libraries that make consumers from Boot's keys without a listener or a poll in sight. */
const BINDERS = /stream-(binder-)?kafka|cloud-starter-bus|integration-kafka|reactor-kafka|spring-modulith/;

/** A file of keys below `spring.kafka`. `wirings` are those of the consumers that are found in its application. */
export function springConfigurations(
  run: Run,
  { entries, source }: SettingsFile,
  host: Module,
  chosen: readonly string[] | undefined,
  wirings: readonly Wiring[],
): Configuration[] {
  const { workspace } = run.program;
  const stated = versionsOf(workspace.modules, host);
  if (!atLeast(stated.boot, '2.0')) return [];
  const hasBinder = workspace.modules.libraries(host).some((name) => BINDERS.test(name));
  const isBypassed = (all: readonly (boolean | undefined)[]): boolean =>
    !hasBinder && all.length > 0 && all.every((takes) => takes === false);
  const containers = wirings.filter(({ container }) => container);
  const contextOf = perNode((document: ConfigDocument): (BootContext & Reading) | undefined => {
    const reading = readingOf(run, host, document, chosen);
    return (
      reading && {
        ...reading,
        versions: reading.isLoaded ? stated : versionsOf(workspace.modules, undefined),
        readers: reading.isLoaded ? Readers.around(workspace, host) : new Readers(workspace, undefined),
        reachesClient: !reading.isLoaded || !isBypassed(wirings.map(({ takesClientKeys }) => takesClientKeys)),
      }
    );
  });
  const placed = entries.flatMap((entry) => {
    const context = contextOf(entry.document);
    return context ? [[entry, context] as const] : [];
  });
  const loaded = placed.filter(([, { isLoaded }]) => isLoaded);
  const ignored = [
    ...placed.flatMap(([entry, context]) => ignoredOf(entry, context)),
    ...bypassedClientKeys(
      loaded.filter(([, { reachesClient }]) => !reachesClient),
      wirings,
    ),
    ...(isBypassed(containers.map(({ takesContainerKeys }) => takesContainerKeys))
      ? bypassedContainerKeys(loaded, containers)
      : []),
  ];
  // A consumer that is found has its settings judged together, with all that its code adds.
  const unread = new Set(
    placed
      .filter(([entry, { isLoaded }]) => (entry.client ?? false) && (!isLoaded || wirings.length === 0))
      .map(([, context]) => context),
  );
  const start = { source, start: 0, end: 0 };
  return [
    { refused: placed.flatMap(([entry, context]) => refusalsOf(entry, context)), ignored },
    ...[...unread].map(({ environment }) =>
      loneConfiguration(run, consumerProperties(run, environment, start, BOOT_PREFIX, true)),
    ),
  ];
}
