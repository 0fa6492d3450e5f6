import { entryAt, moveEntry } from '../../config/config-moves';
import type { Entry } from '../../config/entries';
import type { Run } from '../../program/interpreter/run';
import type { SettingFault } from '../facts/setting-facts';
import type { Environment } from '../spring/environment';
import { SETTINGS_FILES } from './files';
import { clientKeys, letters } from './guess';
import { NO_EFFECT } from './key-faults';
import { escaped, Readers } from './readers';
import { remedyOf } from './value-faults';

/** A key that a framework reads, but not where it is written. */
export interface Misplaced {
  entry: Entry;
  /** As a clause. */
  cause: string;
  /** Where it belongs, and the profile's prefix that it keeps there. */
  home: string[];
  profile?: string;
  /** What holds without it. */
  usual?: string;
  /** Its taking effect would need other changes too. */
  stays?: boolean;
}

/** By its name, or by a prefix of it that is bound to a class. */
function isReadByProject({ program, application }: Run, key: string): boolean {
  const readers = new Readers(program.workspace, application.modules);
  const [first = '', ...words] = key.split('.');
  const prefixes = words.reduceRight((rest, word) => `(\\.${escaped(word)}${rest})?`, '');
  const bound = new RegExp(`prefix\\s*=\\s*"${escaped(first)}${prefixes}\\.?"|"${escaped(key)}"`, 'g');
  const filled = new RegExp(`\\$\\{${escaped(key)}[:}]`, 'g');
  return (
    readers.count(`"${first}`, bound) +
      readers.count(key, filled) +
      readers.count(key, filled, SETTINGS_FILES.extensions) >
    0
  );
}

/** Nothing where it asks for what happens anyway, or the project reads it for itself. */
export function misplacedFault(run: Run, environment: Environment, misplaced: Misplaced): SettingFault[] {
  const { entry, cause, home, profile, usual, stays } = misplaced;
  if (entry.deployed) return [];
  const key = home.join('.');
  const rival = environment.config.get(key);
  const value = environment.config.interpolate(entry.value, entry.site).value ?? entry.value;
  const isRedundant = [rival?.value ?? usual, rival?.entry.value].some(
    (other) => other !== undefined && letters(other) === letters(value),
  );
  if (entry.value === '' || isRedundant || isReadByProject(run, entry.key.replace(/^%[^.]*\./, ''))) return [];
  const document = stays || rival ? undefined : entryAt(entry.keySite)?.document;
  const path = profile ? [profile, ...home] : home;
  return [
    {
      site: entry.keySite,
      cause,
      effect: NO_EFFECT,
      advice: `Use ${key}.`,
      remedies: () => remedyOf(`Change to ${key}`, document && moveEntry(document, entry, path, entry.value)),
    },
  ];
}

/** The client's keys that say nothing to a producer, and are too particular to be the project's own. */
const ONLY_A_CONSUMERS =
  /^(max\.(poll|partition)|auto\.(offset|commit)|enable\.auto|session|heartbeat|fetch|group\.|isolation|partition\.assignment)/;

export function clientKeyIn(name: string): string | undefined {
  const key = clientKeys.exact(name);
  return key && ONLY_A_CONSUMERS.test(key) ? key : undefined;
}
