import { BOOTSTRAP_SERVERS } from '../catalog/kafka';
import type { Run } from '../program/interpreter/run';
import { force, type MapValue, stringOf, type Value } from '../program/values';
import { variableAt } from '../program/written';
import { type Site, siteKey, textOf } from '../text/source';
import type { Membership } from './facts/flow-facts';
import { entryOf, textSetting } from './settings';

/** What the clients' memberships have in common. */

const INSTANCE_ID = 'group.instance.id';

/** The placeholder or the environment variable that gives the address, or else the map that holds it. */
export function serversFrom(run: Run, { entries, holder, site }: MapValue): string {
  const expr = entries.get(BOOTSTRAP_SERVERS)?.writings?.at(-1)?.expr;
  const variable = variableAt(run, expr);
  const written = [...(variable?.annotations ?? []), variable?.init ?? expr ?? []].flat().map(textOf).join();
  return /\$\{[^}:]+|getenv\([^)]+/.exec(written)?.[0] ?? holder ?? siteKey(site);
}

/** `isReadOnce` says of the place that sets an id whether all who get it from there get one value. */
export function instanceIdIn(properties: MapValue, isReadOnce: (keySite: Site) => boolean): Membership['instanceId'] {
  const setting = textSetting(INSTANCE_ID, entryOf(properties, INSTANCE_ID));
  const keySite = properties.entries.get(INSTANCE_ID)?.writings?.at(-1)?.keySite;
  const key = setting.value ?? (keySite && isReadOnce(keySite) ? siteKey(keySite) : '');
  return key ? { ...setting, site: setting.site ?? keySite, key } : undefined;
}

/** Whether a value is a known string, or a list of nothing else. */
export function isAllKnown(value: Value | undefined): boolean {
  const known = value && force(value);
  return known?.kind === 'list'
    ? known.extent === 'exact' && known.items.every(isAllKnown)
    : stringOf(known) !== undefined;
}
