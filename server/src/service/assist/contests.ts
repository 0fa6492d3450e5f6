import { BOOT_SETTINGS } from '../../catalog/settings/boot';
import { convertedByBoot } from '../../clients/config/boot-values';
import { readerOf, type SettingEntry, settingsFileOf } from '../../clients/config/files';
import type { Versions } from '../../clients/config/versions';
import type { Mention } from '../../clients/facts/setting-facts';
import { springIn } from '../../clients/spring/files';
import type { ConfigDocument } from '../../config/entries';
import { SpringProperties } from '../../config/spring-properties';
import type { Analysis } from '../analysis';
import { keyMeant } from './config-dialects';
import type { Written } from './dialect';
import { exists, nameOf } from './wording';

/** What config files alone say of a setting: which of their entries for it wins. */

export interface Contest {
  /** Set where these are the files of a profile that was not chosen. */
  profile?: string;
  /** The last wins. */
  entries: (Mention & { assumed?: string })[];
  /** Boot's default for its own key, where that overrides them all. */
  bootsDefault?: string;
}

/** `spring.kafka.properties` loses to Boot's own keys, and those to `spring.kafka.consumer.properties`. */
const rankOf = ({ shared, reader }: SettingEntry): number => (shared ? 0 : reader === 'boot' ? 1 : 2);

function springContest(written: Written, documents: readonly ConfigDocument[], versions: Versions): Contest {
  const isRival = (entry: SettingEntry): boolean => {
    const key = keyMeant(entry, true);
    return key !== undefined && nameOf(key) === nameOf(written) && exists(key, versions);
  };
  const rivals = documents
    .flatMap((document) => settingsFileOf(document.source)?.entries.filter((each) => each.document === document) ?? [])
    .filter(isRival)
    // The items of a list are one entry.
    .filter((entry, index, all) => all.findIndex(({ keySite }) => keySite === entry.keySite) === index)
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  const properties = new SpringProperties(documents);
  const entries = rivals.map((entry) => {
    const list = /^(.*)\[0\]$/.exec(entry.key)?.[1];
    const { value, assumed } =
      (list ? new SpringProperties([entry.document]).get(list) : properties.resolve([entry])) ?? {};
    const converted = entry.boot && value ? convertedByBoot(entry.boot, value) : undefined;
    return { keySite: entry.keySite, site: entry.site, value: converted?.toString() ?? value?.trim(), assumed };
  });
  const boots = [...BOOT_SETTINGS.values()].find(
    (spec) => spec.clientKey === nameOf(written) && exists({ reader: 'boot', spec }, versions),
  );
  return { entries, bootsDefault: rivals.at(-1)?.shared && boots?.default?.toString() };
}

/** One for each choice of profiles that loads the entry. `siblings` are the settings in its file. */
export function contestsFor(
  analysis: Analysis,
  written: Written,
  siblings: readonly Written[],
  versions: Versions,
): Contest[] {
  const { entry, inSpring, spec } = written;
  if (!entry) return [];
  if (!inSpring) {
    const rivals = siblings.flatMap((each) => (each.spec === spec && each.entry) || []);
    return [{ entries: rivals.map(({ keySite, value }) => ({ keySite, value: value.trim() })) }];
  }
  const spring = springIn(analysis.workspace);
  const own = readerOf(analysis.workspace, entry.site.source.path);
  const chosen = analysis.project().profiles;
  const usual = spring.configOf(own, chosen);
  const others = chosen ? [] : usual.profiles.map((profile) => ({ profile, config: spring.configOf(own, [profile]) }));
  return [{ profile: undefined, config: usual }, ...others]
    .filter(({ config }) => config.documents.includes(entry.document))
    .map(({ profile, config }) => ({ profile, ...springContest(written, config.documents, versions) }));
}
