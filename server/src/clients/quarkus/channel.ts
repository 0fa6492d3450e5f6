import { JAVA_SETTINGS } from '../../catalog/settings/java';
import {
  ALL_CHANNELS,
  CHANNEL_KEYS,
  CONNECTOR_LIBRARY,
  INCOMING,
  KAFKA_CONNECTOR,
  OTHER_CHANNEL_KEYS,
} from '../../catalog/settings/smallrye';
import { mapOf, open, setWritten } from '../../program/builtins/maps';
import type { Annotation } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { type MapValue, stringOf } from '../../program/values';
import { typesOf } from '../../program/walk';
import type { Edit } from '../../text/edit';
import { simpleName } from '../../text/names';
import type { Site } from '../../text/source';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { textsWith } from '../mentions';
import { annotated, element } from '../spring/annotations';
import type { Environment } from '../spring/environment';

/** One incoming channel's connector and settings. */

export const channelPrefix = (name: string): string => `${INCOMING}.${name}`;

export const isConnectorsOwn = (key: string): boolean =>
  Object.hasOwn(CHANNEL_KEYS, key) || OTHER_CHANNEL_KEYS.test(key);

/** Whether the application's own code may write to a channel, which then needs no connector. */
function mayBeFedByCode(run: Run, name: string): boolean {
  const { program, modules } = run.application;
  const types = ['@Outgoing', 'Emitter']
    .flatMap((word) => program.workspace.mentioning(word, { extensions: JVM_EXTENSIONS, modules }))
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(typesOf);
  const methods = types.flatMap((type) => type.methods);
  const writers: Annotation[] = [
    ...methods.flatMap(({ annotations }) => annotations.filter((each) => simpleName(each.name) === 'Outgoing')),
    ...[...types.flatMap(({ fields }) => fields), ...methods.flatMap(({ params }) => params)]
      .filter(({ type }) => type?.name.endsWith('Emitter'))
      .flatMap((variable) => annotated(variable, 'Channel') ?? []),
  ];
  return writers.some((writer) => (stringOf(element(run, writer, 'value')) ?? name) === name);
}

/** Quarkus gives a channel with no source the connector of its build, if that has only one. */
export function isOnKafka(run: Run, environment: Environment, name: string, libraries: readonly string[]): boolean {
  const connector = environment.get(`${channelPrefix(name)}.connector`);
  if (connector) return stringOf(connector)?.trim() === KAFKA_CONNECTOR;
  const connectors = libraries.filter((each) => CONNECTOR_LIBRARY.test(each));
  return (
    connectors.some((each) => each.startsWith('quarkus-')) &&
    connectors.every((each) => each.endsWith('-kafka')) &&
    ['messaging', 'reactive-messaging'].every(
      (word) => stringOf(environment.get(`quarkus.${word}.auto-connector-attachment`)) !== 'false',
    ) &&
    !mayBeFedByCode(run, name)
  );
}

export interface ChannelSettings {
  /** What the client is given, and the connector's own keys. */
  properties: MapValue;
  attributes: MapValue;
}

/** Quarkus's `kafka.*`, under the connector's keys, under the channel's. */
export function settingsOf(
  run: Run,
  environment: Environment,
  name: string,
  site: Site,
  isQuarkus: boolean,
): ChannelSettings {
  const [properties, attributes] = [mapOf(run, site), mapOf(run, site)];
  const put = (prefix: string, keyOf: (written: string) => string | undefined): void => {
    for (const [written, value] of environment.under(prefix)) {
      const key = keyOf(written);
      const { keySite } = environment.config.get(`${prefix}.${written}`)?.entry ?? {};
      if (key) setWritten(run, isConnectorsOwn(key) ? attributes : properties, key, value, keySite);
    }
  };
  // Projects keep keys of their own there too.
  put('kafka', (written) =>
    [written.toLowerCase().replace(/[^a-z\d]/g, '.')].find(
      (key) => JAVA_SETTINGS.has(key) && (isQuarkus || key === 'bootstrap.servers'),
    ),
  );
  for (const prefix of [ALL_CHANNELS, channelPrefix(name)])
    put(prefix, (written) => (written.includes('_') ? written.toLowerCase().replaceAll('_', '.') : written));
  const isAddedTo =
    attributes.entries.has('kafka-configuration') ||
    [`"${name}")`, 'default-kafka-broker', 'ClientCustomizer'].some((word) =>
      textsWith(run, word, JVM_EXTENSIONS).some((text) =>
        /ClientCustomizer|inject\.Produces[^]*Map<String, ?(Object|Any)/.test(text),
      ),
    );
  for (const map of [properties, attributes]) {
    if (environment.remote ?? isAddedTo) open(run, map, environment.remote ?? site);
    map.holder = `channel ${name} ${run.application.modules[0]?.folder ?? ''}`;
    map.configure = (key, value): Edit[] | undefined => environment.add([channelPrefix(name), key], value);
  }
  return { properties, attributes };
}
