import { JAVA_SETTINGS } from '../../catalog/settings/java';
import type { SettingSpec } from '../../catalog/settings/model';
import type { Run } from '../../program/interpreter/run';
import type { MapValue } from '../../program/values';
import type { Settings } from '../facts/setting-facts';
import { settingsIn } from './in-force';
import { existsIn, specIn, versionsOf } from './versions';

export type Defaults = Readonly<Record<string, SettingSpec['default']>>;

/** The settings of a consumer built on kafka-clients, from its properties. A framework may bring `defaults` of its own. */
export function javaSettings({ program, application }: Run, properties: MapValue, defaults: Defaults = {}): Settings {
  const { clients, library } = versionsOf(program.workspace.modules, application.modules[0]);
  return settingsIn(properties, library, (name) => {
    const spec = JAVA_SETTINGS.get(name);
    return spec && existsIn(spec, clients)
      ? { ...specIn(spec, clients), ...(name in defaults && { default: defaults[name] }) }
      : undefined;
  });
}
