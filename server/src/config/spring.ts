import { posix } from 'node:path';
import { createFile, type Edit } from '../text/edit';
import { type Mistake, type Site, Source } from '../text/source';
import { addEntry } from './config-edits';
import { type ConfigDocument, readConfig } from './entries';
import { closestRelative, relaxedWords } from './keys';
import type { Interpolated } from './placeholders';
import { isResourceFolder, type Layer, type SpringFiles, SpringLayers } from './spring-layers';
import { activeProfiles, conditionsOf, includedProfiles } from './spring-profiles';
import { entriesAt, type Resolved, SpringProperties } from './spring-properties';

export type { Interpolated, Resolved, SpringFiles };

/** Keys that point at a configuration server, with the key that switches it off. Most act only in a bootstrap file. */
const REMOTE_SOURCES = [
  { key: 'spring.cloud.config.uri', enabled: 'spring.cloud.config.enabled', anyFile: true },
  { key: 'spring.cloud.config.discovery', enabled: 'spring.cloud.config.enabled' },
  { key: 'spring.cloud.nacos.config', enabled: 'spring.cloud.nacos.config.enabled' },
  { key: 'spring.cloud.nacos.server-addr', enabled: 'spring.cloud.nacos.config.enabled' },
  { key: 'spring.cloud.consul.config', enabled: 'spring.cloud.consul.config.enabled' },
  { key: 'spring.cloud.zookeeper.config', enabled: 'spring.cloud.zookeeper.config.enabled' },
  { key: 'spring.cloud.kubernetes.config', enabled: 'spring.cloud.kubernetes.config.enabled' },
  { key: 'spring.cloud.vault', enabled: 'spring.cloud.vault.enabled' },
  { key: 'apollo.bootstrap', enabled: 'apollo.bootstrap.enabled', anyFile: true },
  { key: 'apollo.meta', enabled: 'apollo.bootstrap.enabled', anyFile: true },
];

/** The settings that a Spring Boot service starts with, under one choice of profiles. */
export class SpringConfig {
  /** The profiles in force, of which the last wins: `default` where none is chosen. */
  readonly active: readonly string[];
  /** Every profile that some file, document or group names, sorted. */
  readonly profiles: readonly string[];
  readonly mistakes: Mistake[];
  /** What shows a source that could override these settings but cannot be read. */
  readonly remote: Site | undefined;
  /** What shows that its main config file is not in the repository, so that defaults may not be what runs. */
  readonly missing?: Site;
  /** Its container says which profiles are active. */
  readonly hasDeployedProfiles: boolean;
  readonly #layers: readonly Layer[];
  readonly #properties: SpringProperties;

  /** `profiles` stands in for `spring.profiles.active`. */
  constructor(
    private readonly files: SpringFiles,
    profiles?: readonly string[],
  ) {
    const plain = new SpringLayers(files, undefined).documents;
    let active = activeProfiles(plain, new SpringProperties(plain), profiles);
    let loaded: SpringLayers;
    let before: number;
    // Before Boot 2.4, a profile's own documents could include more profiles.
    do {
      loaded = new SpringLayers(files, active);
      this.#properties = new SpringProperties(loaded.documents);
      before = active.length;
      active = [...new Set([...active, ...includedProfiles(loaded.documents, this.#properties)])];
    } while (active.length > before);

    const groups = [...this.under('spring.profiles.group').keys()].map((key) => key.replace(/\.\d+$/, ''));
    this.#layers = loaded.layers;
    this.active = active;
    this.profiles = [...new Set([...loaded.profiles, ...groups])].sort();
    this.hasDeployedProfiles = loaded.layers.some(
      ({ isDeployed, document }) =>
        isDeployed && document.entries.some((entry) => entry === this.get('spring.profiles.active')?.source),
    );
    this.mistakes = loaded.mistakes;
    this.missing = files.missing;
    this.remote = loaded.unread ?? this.#configServer();
  }

  /** The documents that are loaded, of which the last wins. */
  get documents(): ConfigDocument[] {
    return this.#layers.map(({ document }) => document);
  }

  /** The value that wins, by relaxed name. A list reads as its items joined by commas. */
  get(key: string): Resolved | undefined {
    return this.#properties.get(key);
  }

  /** The values that win below `prefix`, by the rest of their keys: as spelled, less brackets. */
  under(prefix: string): Map<string, Resolved> {
    return this.#properties.under(prefix);
  }

  /** Resolves the placeholders of a string in code. `site` covers its characters, without quotes. */
  interpolate(text: string, site: Site): Interpolated {
    return this.#properties.interpolate(text, site);
  }

  /**
   * Adds an entry beside its closest relatives, for one profile or else for all.
   * Gives nothing where the entry would not win, or the file cannot be edited safely.
   */
  add(path: string[], value: string, profile?: string): Edit[] | undefined {
    if (profile !== undefined && !this.active.includes(profile)) {
      return new SpringConfig(this.files, [profile]).add(path, value, profile);
    }
    const key = path.join('.');
    const holder = this.#layers.findLastIndex(({ document }) => entriesAt(document, key).length > 0);
    const isHome = (layer: Layer): boolean =>
      !layer.isDeployed &&
      belongsTo(layer, profile) &&
      !this.files.propertySources.includes(layer.document.source.path);
    const [home] = this.#layers
      .slice(holder + 1)
      .filter(isHome)
      .map(({ document }) => ({
        document,
        ...closestRelative(document.entries, (entry) => entry.key, relaxedWords(key)),
      }))
      .reverse()
      .sort((a, b) => b.shared - a.shared || this.#folderRank(a.document) - this.#folderRank(b.document));
    if (home) return addEntry(home.document, path, value);
    return this.#layers.some(isHome) ? undefined : this.#addInNewFile(path, value, profile);
  }

  #addInNewFile(path: string[], value: string, profile: string | undefined): Edit[] | undefined {
    const { files } = this;
    const folder = files.folders.find(isResourceFolder) ?? files.folders[0];
    if (folder === undefined) return undefined;
    const sibling = files.list(folder).find((path) => posix.basename(path).startsWith('application'));
    const name = profile === undefined ? 'application' : `application-${profile}`;
    const file = `${folder}/${name}${sibling ? posix.extname(sibling) : '.properties'}`;
    const [empty] = readConfig(new Source(file, '')).documents;
    const text = empty && addEntry(empty, path, value)?.[0]?.text;
    if (text === undefined || files.list(folder).includes(file) || posix.dirname(file) !== folder) return undefined;

    const created = new Source(file, text);
    const after = new SpringConfig(
      {
        folders: files.folders,
        deployment: files.deployment,
        served: files.served,
        propertySources: files.propertySources,
        list: (listed) => (listed === folder ? [...files.list(listed), file] : files.list(listed)),
        source: (read) => (read === file ? created : files.source(read)),
      },
      this.active,
    );
    const hides = this.#layers.some(
      ({ document, isDeployed }) => !isDeployed && !after.#layers.some((layer) => layer.document === document),
    );
    return !hides && after.get(path.join('.'))?.entry.site.source === created ? [createFile(file, text)] : undefined;
  }

  #folderRank({ source }: ConfigDocument): number {
    const rank = this.files.folders.findIndex((folder) => source.path.startsWith(`${folder}/`));
    return rank < 0 ? this.files.folders.length : rank;
  }

  #configServer(): Site | undefined {
    for (const { key, enabled, anyFile } of REMOTE_SOURCES) {
      if (this.get(enabled)?.value?.trim() === 'false') continue;
      const sign = [this.get(key), ...this.under(key).values()].find(
        (found) => found && (anyFile || posix.basename(found.entry.site.source.path).startsWith('bootstrap')),
      );
      if (sign) return sign.entry.site;
    }
    return undefined;
  }
}

/** Whether a layer is that of just this profile, or of none. */
function belongsTo(layer: Layer, profile: string | undefined): boolean {
  const named = [layer.profile ?? [], conditionsOf(layer.document)].flat();
  return profile === undefined ? named.length === 0 : named.length > 0 && named.every((name) => name === profile);
}
