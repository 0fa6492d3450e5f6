import type { SettingSpec } from '../../catalog/settings/model';
import { quote } from '../../config/advice';
import { constantOf, type MapValue } from '../../program/values';
import { type Edit, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { Limit } from '../consumer';
import type { Configuration, SettingFault, Settings } from '../facts/setting-facts';
import { clientObjection } from './client-values';
import type { Guesser } from './guess';
import { writingsOf } from './in-force';
import { sessionOf } from './session';
import { FAILS_TO_START, remedyOf, rewrite, valueFaults } from './value-faults';

/** Checks for clients that refuse a key which they do not know. */

export interface Strictness {
  names: Guesser;
  /** Whether a key that is not in the catalog is certain to be refused. `isNear` if it is nearly one that is. */
  refuses(key: string, isNear: boolean): boolean;
  /** Takes a key out of the place where it is written. */
  remove?(keySite: Site): Edit[] | undefined;
}

function rename(keySite: Site, from: string, to: string): Edit[] | undefined {
  const start = keySite.start + textOf(keySite).indexOf(from);
  return start < keySite.start ? undefined : [replace({ ...keySite, start, end: start + from.length }, to)];
}

export function unknownKeys(config: MapValue, settings: Settings, strictness: Strictness): SettingFault[] {
  return writingsOf(config).flatMap(([key, { keySite }]) => {
    if (settings.specOf(key) || !textOf(keySite).includes(key)) return [];
    const near = strictness.names.near(key);
    const meant = near !== undefined && settings.specOf(near) ? near : undefined;
    if (!strictness.refuses(key, meant !== undefined)) return [];
    return {
      site: keySite,
      cause: `${settings.library} has no setting ${quote(key)}`,
      effect: FAILS_TO_START,
      advice: meant ? `Did you mean ${meant}?` : 'Remove it.',
      meant,
      remedies: () =>
        meant && !settings.get(meant).keySite
          ? remedyOf(`Change to ${meant}`, rename(keySite, key, meant))
          : remedyOf('Remove it', strictness.remove?.(keySite)),
    };
  });
}

const isChecked = ({ type, values }: SettingSpec): boolean =>
  type === 'int' || type === 'boolean' || values !== undefined;

export const refusedValues = (config: MapValue, settings: Settings): SettingFault[] =>
  writingsOf(config).flatMap(([key, { value, keySite }]) => {
    const spec = settings.specOf(key);
    const known = spec && isChecked(spec) ? constantOf(value) : undefined;
    if (!spec || !known) return [];
    // A number is read as far as it has digits.
    const objectTo = (text: string): ReturnType<typeof clientObjection> =>
      clientObjection(spec, text.replace(/^(\d+)\.\d+$/, '$1'), undefined);
    return valueFaults(key, known, objectTo, (text) => rewrite(known, text)).map((fault) => ({ ...fault, keySite }));
  });

/** The session of a client that never compares it with its heartbeat. */
export function uncheckedSessionOf(interval: Limit, session: Limit): Pick<Configuration, 'refused' | 'heartbeat'> {
  const { refused } = sessionOf({ ...interval, value: 0 }, session, true);
  const isSet = (interval.site ?? session.site) && interval.value !== undefined && session.value !== undefined;
  return { refused, heartbeat: refused.length === 0 && isSet ? { interval, session } : undefined };
}
