import { posix } from 'node:path';
import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import type { Edit } from '../text/edit';
import { type Mistake, type Site, Source } from '../text/source';
import { addEntry } from './config-edits';
import type { Deployment } from './deployments/deployment';
import { systemOverrides } from './deployments/overrides';
import { type ConfigDocument, type Entry, readConfig } from './entries';
import { Expansion, type Interpolated } from './placeholders';
import { commaSeparated, type Resolved } from './spring-properties';
import { variableFor, variablesUnder } from './variables';

/** What a packaged application runs under. */
const USUAL_PROFILE = 'prod';
/** These never run in production. */
const LOCAL_PROFILE = /^(dev|test)$/;

/** Keys that bring in a source which cannot be read. */
const REMOTE_SOURCE =
  /^((quarkus|smallrye)\.config\.locations|quarkus\.((kubernetes|consul|spring-cloud)-config\.enabled|vault\.secret-config-kv-path))$/;

const MOUNTED_FILE = /\/config\/(?:application(?:-([^/]+))?\.(?:properties|ya?ml)|\*)$/;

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
  readonly hasDeployedProfiles: boolean;
  readonly #winners = new Map<string, Entry>();
  readonly #variables: ConfigDocument | undefined;

  /** Of `sources` and of `profiles`, the last wins. `unread` is a file of its own that cannot be read. */
  constructor(sources: readonly Source[], chosen?: readonly string[], deployment?: Deployment, unread?: string) {
    const [variables, properties] = deployment ? systemOverrides(deployment) : [];
    const deployed =
      properties?.entries.findLast(({ key }) => key === 'quarkus.profile') ??
      (variables && variableFor(variables, 'quarkus.profile'));
    const profiles = chosen ?? commaSeparated(deployed?.value || USUAL_PROFILE);
    const mounted = (deployment?.mounted ?? [])
      .flatMap((file) => {
        const [isLoaded, profile] = MOUNTED_FILE.exec(file.path) ?? [];
        return isLoaded && [undefined, ...profiles].includes(profile) ? [{ file, profile }] : [];
      })
      .sort((a, b) => Number(!!a.profile) - Number(!!b.profile))
      .map(({ file }) => file);
    this.#variables = variables;
    this.hasDeployedProfiles = !!deployed;
    const loaded = sources.filter((source) => [undefined, ...profiles].includes(profileOf(source)));
    this.active = profiles;
    this.documents = loaded.flatMap((source) => readConfig(source).documents);
    this.mistakes = loaded.flatMap((source) => readConfig(source).mistakes);
    for (const document of [...this.documents, ...mounted.flatMap((file) => file.read()?.documents ?? [])])
      for (const profile of ['', ...profiles])
        for (const { name, entry } of entriesByProfile(document).get(profile) ?? []) this.#winners.set(name, entry);
    for (const entry of properties?.entries ?? []) this.#winners.set(splitProfile(entry.key).name, entry);
    const named = [
      ...sources.flatMap((source) => profileOf(source) ?? []),
      ...this.documents.flatMap((document) => [...entriesByProfile(document).keys()]),
    ];
    this.profiles = [...new Set(named)].filter((name) => name && name !== USUAL_PROFILE && !LOCAL_PROFILE.test(name));
    const given = (variables?.entries ?? []).map(
      (entry) => [entry.key.toLowerCase().replaceAll('_', '.'), entry] as const,
    );
    this.remote =
      [...this.#winners, ...given].find(([name, { value }]) => REMOTE_SOURCE.test(name) && value !== 'false')?.[1]
        .site ??
      deployment?.unread ??
      (unread === undefined ? undefined : new Source(unread, '').lineAt(0)) ??
      mounted.find((file) => file.read()?.mistakes.length !== 0)?.site ??
      (deployed?.unknown && deployed.site);
  }

  /** A system property wins over a variable, and a variable over every file. */
  #winner(key: string): Entry | undefined {
    const entry = this.#winners.get(key);
    const variables = this.#variables;
    if (!variables || entry?.deployed) return entry;
    const names = [key, ...this.active.map((profile) => `%${profile}.${key}`)];
    return names.flatMap((name) => variableFor(variables, name) ?? []).at(-1) ?? entry;
  }

  /** An empty value takes a key away. */
  get(key: string): Resolved | undefined {
    const entry = this.#winner(key);
    const found = entry && { entry, ...this.#expansion().ofEntries(entry, [entry]) };
    return found?.value === '' ? undefined : found;
  }

  under(prefix: string): Map<string, Resolved> {
    const keys = [...this.#winners.keys()].filter((key) => key.startsWith(`${prefix}.`));
    const rests = keys.map((key) => key.slice(prefix.length + 1));
    for (const [rest] of this.#variables ? variablesUnder(this.#variables, prefix, rests) : [])
      keys.push(`${prefix}.${rest}`);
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
    if (!home || this.#winner(key)) return undefined;
    const words = [...(profile && !profileOf(home.source) ? [`%${profile}`] : []), ...key.split('.')];
    return addEntry(home, words, value, true);
  }

  #expansion(): Expansion {
    return new Expansion((name) => [this.#winner(name) ?? []].flat());
  }
}
