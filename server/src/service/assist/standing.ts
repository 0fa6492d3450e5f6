import type { Consumer } from '../../clients/consumer';
import type { Mention } from '../../clients/facts/setting-facts';
import { variantsInWords } from '../../config/variants';
import { groupBy } from '../../text/group';
import { type Site, siteKey } from '../../text/source';
import { handlerOf, originOf, placeOf } from '../describe';
import type { Contest } from './contests';
import type { Written } from './dialect';
import type { Explanation, Place } from './help';
import { isAt, overlaps, type Use, type Uses } from './uses';
import { nameOf, shown } from './wording';

/** What becomes of a written setting, for one consumer or, where none is known to read it, in its files. */
export interface Standing {
  consumer?: Consumer;
  profile?: string;
  value: string | undefined;
  assumed?: string;
  origin: Place;
  /** The written setting is the one in force. */
  wins: boolean;
  losers: Mention[];
}

const MAX_ROWS = 6;
const MAX_READERS = 3;

const mentionsOf = ({ setting }: Use): Partial<Mention>[] => [setting, ...setting.overridden];

const placed = (name: string, site: Site | undefined, assumed: string | undefined): Place => ({
  text: originOf({ name, value: undefined, site, assumed }),
  site,
});

export function standingsOf(written: Written, contests: readonly Contest[], uses: Uses): Standing[] {
  const name = nameOf(written);
  const usersOf = (place: Pick<Written, 'keySite' | 'value'>): Use[] =>
    uses
      .writtenIn(place.keySite.source.path)
      .filter((use) => use.setting.name === name && mentionsOf(use).some((each) => isAt(each, place)));
  const ofUse = ({ consumer, setting }: Use, losers: Mention[]): Standing => ({
    consumer,
    profile: consumer.profile,
    value: setting.value,
    assumed: setting.assumed,
    origin: placed(name, setting.site ?? setting.keySite, setting.assumed),
    wins: isAt(setting, written),
    losers: [...losers, ...setting.overridden],
  });
  const direct = usersOf(written);
  const found = new Map(direct.map((use) => [use, ofUse(use, [])]));
  const unread: Standing[] = [];
  for (const { profile, entries, bootsDefault } of contests) {
    const [winner, losers] = [entries.at(-1), entries.slice(0, -1)];
    if (!winner) continue;
    const readers = usersOf({ keySite: winner.keySite, value: winner.site });
    // A consumer's settings name only the winner among files.
    for (const use of readers) if (use.consumer.profile === profile) found.set(use, ofUse(use, losers));
    const isShown =
      [...found.keys()].some((use) => readers.includes(use)) ||
      unread.some(({ origin }) => origin.site === winner.keySite);
    if (bootsDefault !== undefined)
      unread.push({
        profile,
        value: bootsDefault,
        origin: { text: "the default of Boot's own key" },
        wins: false,
        losers,
      });
    else if (!isShown) {
      const wins = overlaps(winner.keySite, written.keySite);
      unread.push({ profile, value: winner.value, origin: placed(name, winner.keySite, winner.assumed), wins, losers });
    }
  }
  return [...found.values(), ...unread];
}

function readersOf(standings: readonly Standing[]): Place[] {
  // What holds under the usual profiles is not repeated for the others.
  const readers = [...groupBy(standings, ({ consumer }) => (consumer ? siteKey(consumer.site) : '')).values()].map(
    (same) => {
      const consumer = same[0]?.consumer;
      const profiles = same.map(({ profile }) => profile);
      const scope = profiles.includes(undefined)
        ? ''
        : ` in ${variantsInWords(profiles.flatMap((each) => each ?? []))}`;
      return { text: (consumer ? handlerOf(consumer).name : 'what reads this file') + scope, site: consumer?.site };
    },
  );
  const more = readers.length - MAX_READERS;
  return more > 1 ? [...readers.slice(0, MAX_READERS), { text: `${more} more` }] : readers;
}

export function tabulate(written: Written, standings: readonly Standing[]): Pick<Explanation, 'inForce' | 'overrides'> {
  const alike = groupBy(
    standings,
    ({ value, origin }) => `${value ?? ''} ${origin.site?.source.path ?? ''} ${origin.text}`,
  );
  const inForce = [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map(({ value, origin, wins }) => ({
      value: shown(written.spec, value),
      origin,
      overridesThis: !wins,
      readers: readersOf(same),
    })),
  );
  const losers = standings.flatMap(({ wins, losers }) => (wins ? losers : [])).filter((each) => !isAt(each, written));
  const overrides = [...new Map(losers.map((each) => [siteKey(each.keySite), each])).values()].map(
    ({ keySite, value }) => ({
      text: `${shown(written.spec, value)} in ${placeOf(keySite)}`,
      site: keySite,
    }),
  );
  return { inForce: inForce.slice(0, MAX_ROWS), overrides: overrides.slice(0, MAX_ROWS) };
}
