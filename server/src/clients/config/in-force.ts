import type { SettingSpec } from '../../catalog/settings/model';
import { UNSEEN } from '../../program/builtins/maps';
import { constantOf, force, isNull, type MapValue, type Value } from '../../program/values';
import type { InForce, Settings } from '../facts/setting-facts';

/** A value as the text that it stands for: a class by its name, a list by its items. */
export function spelled(value: Value): string | undefined {
  const known = force(value);
  if (known.kind === 'constant') return known.value === null ? undefined : String(known.value).trim();
  if (known.kind !== 'list' || known.extent !== 'exact') return undefined;
  const items = known.items.map(spelled);
  return items.includes(undefined) ? undefined : items.join(',');
}

/** The settings in a map that a client is given. */
export function settingsIn(
  map: MapValue,
  library: string,
  specOf: (name: string) => SettingSpec | undefined,
): Settings {
  const get = (name: string): InForce => {
    const spec = specOf(name);
    const { value, writings = [] } = map.entries.get(name) ?? {};
    const known = value && force(value);
    if (!known || (known.kind === 'constant' && isNull(known) && !known.assumed)) {
      const assumed = map.openedAt && UNSEEN;
      return { name, spec, value: spec?.default?.toString(), defaultOf: library, assumed, overridden: [] };
    }
    const { site, assumed } = constantOf(known) ?? {};
    const overridden = writings
      .slice(0, -1)
      .map((each) => ({ keySite: each.keySite, site: constantOf(each.value)?.site, value: spelled(each.value) }));
    return { name, spec, value: spelled(known), site, assumed, keySite: writings.at(-1)?.keySite, overridden };
  };
  return { library, get, given: [...map.entries.keys()].map(get).filter(({ defaultOf }) => !defaultOf) };
}
