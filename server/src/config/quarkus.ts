import { posix } from 'node:path';
import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import type { Edit } from '../text/edit';
import type { Mistake, Site, Source } from '../text/source';
import { addEntry } from './config-edits';
import { type ConfigDocument, type Entry, readConfig } from './entries';
import { Expansion, type Interpolated } from './placeholders';
import type { Resolved } from './spring-properties';

/** What a packaged application runs under. */
const USUAL_PROFILE = 'prod';
/** These never run in production. */
const LOCAL_PROFILE = /^(dev|test)$/;

/** Keys that bring in a source which cannot be read. */
const REMOTE_SOURCE =
  /^((quarkus|smallrye)\.config\.locations|quarkus\.((kubernetes|consul|spring-cloud)-config\.enabled|vault\.secret-config-kv-path))$/;

const PROFILE_FILE = /^application-(.+)\.\w+$/;

/** `%prod,staging.a."b.c"` is the key `a.b.c` of two profiles. */
export function splitProfile(key: string): { prefix?: string; profiles: string[]; name: string } {
  const [, prefix, rest = key] = /^(%[^.]+)\.(.*)$/s.exec(key) ?? [];
  return { prefix, profiles: prefix?.slice(1).split(',') ?? [], name: rest.replaceAll('"', '') };
}

const entriesByProfile = perNode((document: ConfigDocument) =>
  groupBy(
    document.entries.flatMap((entry) => {
      const { profiles, name } = splitProfile(entry.key);
      return (profiles.length > 0 ? profiles : ['']).map((profile) => ({ profile, name, entry }));
    }),
    ({ profile }) => profile,
  ),
);

const profileOf = ({ path }: Source): string | undefined => PROFILE_FILE.exec(posix.basename(path))?.[1];

/** The settings that a Quarkus or MicroProfile application starts with. Its keys are not relaxed as Spring's are. */
export class QuarkusConfig {
  readonly active: readonly string[];
  readonly profiles: readonly string[];
  readonly mistakes: Mistake[];
  readonly remote: Site | undefined;
  /** The last wins. */
  readonly documents: ConfigDocument[];
  readonly #winners = new Map<string, Entry>();

  /** Of `sources` and of `profiles`, the last wins. */
  constructor(sources: readonly Source[], profiles: readonly string[] = [USUAL_PROFILE]) {
    const loaded = sources.filter((source) => [undefined, ...profiles].includes(profileOf(source)));
    this.active = profiles;
    this.documents = loaded.flatMap((source) => readConfig(source).documents);
    this.mistakes = loaded.flatMap((source) => readConfig(source).mistakes);
    for (const document of this.documents)
      for (const profile of ['', ...profiles])
        for (const { name, entry } of entriesByProfile(document).get(profile) ?? []) this.#winners.set(name, entry);
    const named = [
      ...sources.flatMap((source) => profileOf(source) ?? []),
      ...this.documents.flatMap((document) => [...entriesByProfile(document).keys()]),
    ];
    this.profiles = [...new Set(named)].filter((name) => name && name !== USUAL_PROFILE && !LOCAL_PROFILE.test(name));
    this.remote = [...this.#winners].find(([name, { value }]) => REMOTE_SOURCE.test(name) && value !== 'false')?.[1]
      .site;
  }

  /** An empty value takes a key away. */
  get(key: string): Resolved | undefined {
    const entry = this.#winners.get(key);
    const found = entry && { entry, ...this.#expansion().ofEntries(entry, [entry]) };
    return found?.value === '' ? undefined : found;
  }

  under(prefix: string): Map<string, Resolved> {
    const keys = [...this.#winners.keys()].filter((key) => key.startsWith(`${prefix}.`));
    return new Map(
      keys.flatMap((key) => {
        const found = this.get(key);
        return found ? [[key.slice(prefix.length + 1), found] as const] : [];
      }),
    );
  }

  interpolate(text: string, site: Site): Interpolated {
    return this.#expansion().ofText(text, site);
  }

  /** Adds an entry to the file that has its closest relatives. Gives nothing where the key is set. */
  add(path: string[], value: string, profile?: string): Edit[] | undefined {
    const key = path.join('.');
    const parent = `${path.slice(0, -1).join('.')}.`;
    const homes = this.documents.filter(({ source }) => [undefined, profile].includes(profileOf(source)));
    const home =
      homes.findLast(({ entries }) => entries.some((entry) => splitProfile(entry.key).name.startsWith(parent))) ??
      homes.at(-1);
    if (!home || this.#winners.has(key)) return undefined;
    const words = [...(profile && !profileOf(home.source) ? [`%${profile}`] : []), ...key.split('.')];
    return addEntry(home, words, value, true);
  }

  #expansion(): Expansion {
    return new Expansion((name) => [this.#winners.get(name) ?? []].flat());
  }
}
