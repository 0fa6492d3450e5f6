import { BOOT_DEFAULT_SERVERS, BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import type { SettingSpec } from '../../catalog/settings/model';
import { mapOf, open, setWritten } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { constant, constantOf, defer, type MapValue, unknown, type Value } from '../../program/values';
import type { Edit } from '../../text/edit';
import type { Site } from '../../text/source';
import { convertedByBoot } from '../config/boot-values';
import { existsIn, versionsOf } from '../config/versions';
import type { Environment } from './environment';

/** The properties that Boot's `KafkaProperties` builds for a consumer. */

type Bound = SettingSpec & { clientKey: string };

export const BOUND_KEYS = [...BOOT_SETTINGS.values()].filter(
  (spec): spec is Bound => spec.clientKey !== undefined && spec.clientKey !== BOOTSTRAP_SERVERS,
);

/** A profile that changes one of these has its consumers checked again. The rest are read only if they are needed. */
const SHAPES_CONSUMER = /\.(group-id|enable-auto-commit|\w+-deserializer|max-poll-\w+|heartbeat-interval)$/;

export function boundValue(spec: SettingSpec, value: Value): Value {
  const text = constantOf(value);
  if (!text || !['duration', 'size', 'enum', 'boolean'].includes(spec.type)) return value;
  const converted = convertedByBoot(spec, String(text.value));
  if (converted === undefined) return unknown();
  return spec.type === 'duration' ? { ...text, value: converted, duration: true } : { ...text, value: converted };
}

/** What all clients of a `KafkaProperties` connect to. Boot's default holds only where all config was read. */
export const commonServers = (environment: Environment, prefix: string, site: Site): Value =>
  environment.get(`${prefix}.bootstrap-servers`) ??
  (environment.remote ? unknown() : { ...constant(BOOT_DEFAULT_SERVERS, site), derived: true });

/** What a `KafkaProperties` bound to `prefix` builds for a consumer, with or without what all clients share. */
export function consumerProperties(
  run: Run,
  environment: Environment,
  site: Site,
  prefix: string,
  shared: boolean,
): MapValue {
  const map = mapOf(run, site);
  const { boot } = versionsOf(run.program.workspace.modules, run.application.modules[0]);
  const bound = BOUND_KEYS.filter((spec) => existsIn(spec, boot));
  const keySiteOf = (name: string): Site | undefined => environment.config.get(`${prefix}.${name}`)?.entry.keySite;
  let { unread } = environment;
  if (shared) environment.putAll(run, map, `${prefix}.properties`);
  const inherited = map.entries.get(BOOTSTRAP_SERVERS)?.value;
  const servers = (): Value =>
    environment.get(`${prefix}.consumer.bootstrap-servers`) ?? inherited ?? commonServers(environment, prefix, site);
  const ownServers = keySiteOf('consumer.bootstrap-servers');
  // A consumer's own properties may be laid over a map that has the addresses, and must not hide them.
  if (shared || ownServers)
    setWritten(run, map, BOOTSTRAP_SERVERS, defer(servers), ownServers ?? keySiteOf('bootstrap-servers'));
  for (const spec of bound) {
    // Boot's own default overrides what all clients share.
    if (spec.default !== undefined) map.entries.delete(spec.clientKey);
    const read = (): Value => environment.get(`${prefix}.${spec.name}`) ?? unknown();
    const value = SHAPES_CONSUMER.test(spec.name) ? read() : defer(read);
    const found = environment.config.get(`${prefix}.${spec.name}`);
    const converted = defer(() => boundValue(spec, value));
    if (found && found.value !== '') setWritten(run, map, spec.clientKey, converted, found.entry.keySite);
    // `${BATCH:}` sets nothing, unless a deployment fills it in.
    else if (found?.assumed && SHAPES_CONSUMER.test(spec.name)) unread ??= found.site;
  }
  environment.putAll(run, map, `${prefix}.consumer.properties`);
  if (unread) open(run, map, unread);
  map.holder = `${prefix} ${run.application.modules[0]?.folder ?? ''}`;
  map.configure = (key, value): Edit[] | undefined => {
    // The client's own key works in every version of Boot; one of Boot's is used only if every version has it.
    const typed = bound.find((each) => each.clientKey === key && each.since === undefined);
    const path = typed ? typed.name.split('.') : ['consumer', 'properties', key];
    return environment.add([...prefix.split('.'), ...path], value);
  };
  return map;
}

/** Whether a map holds what Boot builds from `spring.kafka`. */
export const isFromBoot = ({ holder }: MapValue): boolean => holder?.startsWith(`${BOOT_PREFIX} `) === true;
