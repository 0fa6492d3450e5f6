import type { SettingSpec } from '../../catalog/settings/model';
import { UNSEEN } from '../../program/builtins/maps';
import { constantOf, force, isNull, type Library, type MapValue, type Value } from '../../program/values';
import type { Writing } from '../../program/interpreter/heap';
import type { InForce, Settings } from '../facts/setting-facts';

const KAFKAS_CLASSES = /^org\.apache\.kafka\.(clients\.consumer\.(Range|RoundRobin|(Cooperative)?Sticky)Assignor)$/;

/** The name of a library's class that code gives as `X.class`. Of those that wildcard imports allow, Kafka's own. */
function classNamed({ routes }: Library): string | undefined {
  const names = routes.flatMap(
    ({ type, path }) => /^(.+)\.class(\.get(Canonical)?Name)?$/.exec([type, ...path].join('.'))?.[1] ?? [],
  );
  return names.length === 1 ? names[0] : names.find((name) => KAFKAS_CLASSES.test(name));
}

/** A value as the text that it stands for: a class by its name, a list by its items. */
export function spelled(value: Value): string | undefined {
  const known = force(value);
  if (known.kind === 'constant') return known.value === null ? undefined : String(known.value).trim();
  if (known.kind === 'library') return classNamed(known);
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
    const { site = writings.at(-1)?.expr, assumed } = constantOf(known) ?? {};
    const overridden = writings
      .slice(0, -1)
      .map((each) => ({ keySite: each.keySite, site: constantOf(each.value)?.site, value: spelled(each.value) }));
    return { name, spec, value: spelled(known), site, assumed, keySite: writings.at(-1)?.keySite, overridden };
  };
  return {
    library,
    get,
    specOf,
    // Working out a value may open more files.
    get given(): InForce[] {
      return [...map.entries.keys()].map(get).filter(({ defaultOf }) => !defaultOf);
    },
  };
}

/** Each key that a map has now, with the last place that set it. */
export const writingsOf = (map: MapValue): [string, Writing][] =>
  [...map.entries].flatMap(([key, { value, writings }]): [string, Writing][] => {
    const last = value && writings?.at(-1);
    return last ? [[key, { ...last, value }]] : [];
  });
