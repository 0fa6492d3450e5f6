import { BOOT_PREFIX, BOOT_SETTINGS } from '../../catalog/settings/boot';
import { JAVA_SETTINGS } from '../../catalog/settings/java';
import type { SettingSpec } from '../../catalog/settings/model';
import { relaxed, segmentsOf } from '../../config/keys';

/** What a config file's key means to a consumer. Its specs are those of the newest version. */
export interface KeyMeaning {
  /** `client`: handed to the client as it is; `boot`: bound and converted by Spring Boot, if Boot knows it. */
  reader: 'client' | 'boot';
  /** As spelled, from below `spring.kafka` or a `properties` map. */
  name: string;
  /** It is in `spring.kafka.properties`, which producers read too. */
  shared?: true;
  boot?: SettingSpec;
  /** The client's setting that it is, or that Boot sets from it. */
  client?: SettingSpec;
}

const BOOT_BY_RELAXED = new Map([...BOOT_SETTINGS.values()].map((spec) => [relaxed(spec.name), spec]));

/** Keys below `spring.kafka` that are no consumer's. */
const OF_OTHERS = /^(producer|admin|streams|template|retry|jaas|ssl|security|bootstrapservers|clientid)(\.|$)/;

export const plainMeaning = (name: string): KeyMeaning => ({ reader: 'client', name, client: JAVA_SETTINGS.get(name) });

/** Nothing for a key outside `spring.kafka`, or one that is for other clients. */
export function springMeaning(key: string): KeyMeaning | undefined {
  if (!/^spring\W/i.test(key) || !relaxed(key).startsWith(`${BOOT_PREFIX}.`)) return undefined;
  const words = segmentsOf(key).join('.').split('.').slice(2);
  const name = words.join('.');
  const form = relaxed(name);
  if (form.startsWith('properties.')) return { ...plainMeaning(words.slice(1).join('.')), shared: true };
  if (form.startsWith('consumer.properties.')) return plainMeaning(words.slice(2).join('.'));
  if (OF_OTHERS.test(form)) return undefined;
  const boot = BOOT_BY_RELAXED.get(form.replace(/\.\d+$/, ''));
  return { reader: 'boot', name, boot, client: JAVA_SETTINGS.get(boot?.clientKey ?? '') };
}
