import { JAVA_SETTINGS } from '../../catalog/settings/java';
import type { SettingSpec } from '../../catalog/settings/model';
import { quote } from '../../config/advice';
import { entryAt, moveEntry } from '../../config/config-moves';
import { segmentsOf } from '../../config/keys';
import { BYTE_ORDER_MARK } from '../../program/builtins/resources';
import { type Constant, constantOf } from '../../program/values';
import type { Writing } from '../../program/interpreter/heap';
import { type Edit, insert, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { SettingFault, Settings } from '../facts/setting-facts';
import { clientObjection } from './client-values';
import { clientKeys } from './guess';
import { spelled } from './in-force';
import type { Readers } from './readers';
import { remedyOf, rewrite } from './value-faults';
import { existsIn, specIn, type Versions } from './versions';

/** Keys that kafka-clients is given and passes over. */

export const NO_EFFECT = 'it has no effect';

const MARK_COMMENT = "# Keep this line first: Java reads the file's byte-order mark as part of it.\n";

/** A value as the client must be given it; nothing if there is no way to. */
export function valueFor(spec: SettingSpec, text: string, version: string | undefined): string | undefined {
  const objection = text.includes('${') ? undefined : clientObjection(specIn(spec, version), text.trim(), version);
  return objection ? objection.meant : text;
}

export function tooNew(
  spec: SettingSpec,
  site: Site,
  value: string | undefined,
  { library }: Versions,
): SettingFault[] {
  // A vendor's login module may read the keys of a later version by itself.
  if (spec.until || spec.name.startsWith('sasl.') || value?.toLowerCase() === String(spec.default)) return [];
  const cause = `${spec.name} needs kafka-clients ${spec.since ?? ''} and this is ${library}`;
  return [{ site, cause, effect: NO_EFFECT, advice: 'Upgrade the client, or remove the setting.' }];
}

function rename(
  keySite: Site,
  from: string,
  to: string,
  known: Constant | undefined,
  value: string,
): Edit[] | undefined {
  const isSame = value === String(known?.value ?? '');
  const { entry, document } = entryAt(keySite) ?? {};
  if (entry && document) {
    const parents = segmentsOf(entry.key).join('.').split('.').slice(0, -from.split('.').length);
    if (!isSame && entry.value !== known?.value) return undefined;
    return moveEntry(document, entry, [...parents, to], isSame ? entry.value : value);
  }
  const start = keySite.start + textOf(keySite).indexOf(from);
  const changed = isSame || !known ? [] : rewrite(known, value);
  return changed && [replace({ ...keySite, start, end: start + from.length }, to), ...changed];
}

function hiddenByMark(key: string, site: Site): SettingFault {
  return {
    site,
    cause: `The file starts with a byte-order mark, which Properties.load takes for part of the key ${key}`,
    effect: NO_EFFECT,
    advice: 'Save the file without the mark, or start it with a comment.',
    meant: key,
    remedies: () => remedyOf('Start the file with a comment', [insert(site.source, 0, MARK_COMMENT)]),
  };
}

export interface KeyContext {
  settings: Settings;
  versions: Versions;
  readers: () => Readers;
}

export function keyFaults(key: string, writing: Writing, { settings, versions, readers }: KeyContext): SettingFault[] {
  const { keySite } = writing;
  if (key.startsWith(BYTE_ORDER_MARK)) {
    const hidden = key.slice(1);
    return JAVA_SETTINGS.has(hidden) && !settings.get(hidden).keySite ? [hiddenByMark(hidden, keySite)] : [];
  }
  const spec = JAVA_SETTINGS.get(key);
  // A key that is pieced together, or named by a library's constant, cannot be judged where it stands.
  const isSpelled = textOf(keySite).includes(key) || entryAt(keySite)?.entry.key.includes(key);
  if (!isSpelled || (spec && existsIn(spec, versions.clients))) return [];
  const meant = spec ?? JAVA_SETTINGS.get(clientKeys.near(key) ?? '');
  if (!meant || readers().readsKey(key, keySite)) return [];
  const value = spelled(writing.value);
  if (spec) return tooNew(spec, keySite, value, versions);
  const rival = settings.get(meant.name);
  if (rival.keySite && rival.value === value) return [];
  const known = constantOf(writing.value);
  const fitting = valueFor(meant, String(known?.value ?? ''), versions.clients);
  const stopsCommits = (): boolean =>
    meant.name === 'enable.auto.commit' &&
    value === 'false' &&
    readers().count('.poll(') > 0 &&
    readers().count('.commit', /\.commit(Sync|Async)\(/g) === 0;
  const canRename = !rival.keySite && rival.spec && (!known || fitting !== undefined);
  return [
    {
      site: keySite,
      cause: `Kafka's consumer has no setting ${quote(key)}`,
      effect: NO_EFFECT,
      advice: `Did you mean ${meant.name}?`,
      meant: meant.name,
      remedies: () =>
        canRename && !stopsCommits()
          ? remedyOf(`Change to ${meant.name}`, rename(keySite, key, meant.name, known, fitting ?? ''))
          : [],
    },
  ];
}
