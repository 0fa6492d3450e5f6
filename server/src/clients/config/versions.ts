import { CLIENTS_OF_BOOT, CLIENTS_OF_SPRING_KAFKA } from '../../catalog/settings/boot';
import type { SettingSpec } from '../../catalog/settings/model';
import type { Module, Modules } from '../../workspace/modules';
import { atLeast } from '../../workspace/versions';

/** The versions that decide which keys exist. One that is absent is the current one. */
export interface Versions {
  clients?: string;
  boot?: string;
  /** The client, as a message names it: `kafka-clients 3.6.1`. */
  library: string;
}

/** Kafka's artifacts that bring the client of their own version. */
const BRINGING_CLIENTS = ['kafka-streams', 'kafka_2.13', 'kafka_2.12', 'kafka_2.11', 'kafka_2.10'];

export function versionsOf(modules: Modules, module: Module | undefined): Versions {
  const stated = (name: string): string | undefined => module && modules.library(module, name)?.version;
  const [own, boot] = [stated('kafka-clients'), stated('spring-boot')];
  const broughtBy = (table: typeof CLIENTS_OF_BOOT, version: string | undefined): string | undefined =>
    version && table.find(([line]) => atLeast(version, line))?.[1];
  const brought = (): string | undefined =>
    broughtBy(CLIENTS_OF_BOOT, boot) ??
    broughtBy(CLIENTS_OF_SPRING_KAFKA, stated('spring-kafka')) ??
    BRINGING_CLIENTS.map(stated).find((version) => version);
  const clients = own ?? brought();
  if (!own && boot) return { clients, boot, library: `kafka-clients in Spring Boot ${boot}` };
  return { clients, boot, library: clients ? `kafka-clients ${clients}` : 'the current kafka-clients' };
}

export const existsIn = ({ since = '0', until }: SettingSpec, version: string | undefined): boolean =>
  atLeast(version, since) && !(until && atLeast(version, until));

/** A setting as one version defines it. */
export const specIn = (spec: SettingSpec, version: string | undefined): SettingSpec => ({
  ...spec,
  ...spec.earlier?.find(({ before }) => !atLeast(version, before)),
});
