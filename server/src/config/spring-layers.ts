import { posix } from 'node:path';
import { type Mistake, type Site, Source } from '../text/source';
import type { Deployment } from './deployments/deployment';
import { springOverrides } from './deployments/overrides';
import { type ConfigDocument, type ConfigFile, readConfig } from './entries';
import { externalConfigOf, type Mounted, mountedAtLocation } from './spring-mounted';
import { applies, profilesNamedBy } from './spring-profiles';
import { commaSeparated, entriesAt, SpringProperties } from './spring-properties';

export interface SpringFiles {
  /** Resource folders and external config folders, the one that wins first. */
  folders: readonly string[];
  /** The paths of the .properties, .yml and .yaml files directly in a folder. */
  list(folder: string): readonly string[];
  source(path: string): Source | undefined;
  /** The paths that `@PropertySource` names. They lose to every other file. */
  propertySources: readonly string[];
  /** The files that a config server gives it, by their folder and their names, of which the last wins. */
  served?: { folder: string; names: readonly string[] };
  /** What shows that its main config file is not in the repository. */
  missing?: Site;
  /** The container that it runs in. */
  deployment?: Deployment;
}

export interface Layer {
  document: ConfigDocument;
  /** The profile in its file's name. */
  profile: string | undefined;
  /** It comes from the container or a config server, so no entry is added to it. */
  isDeployed?: boolean;
}

/** Of each list, the last wins. */
const BASE_NAMES = ['bootstrap', 'application'];
const EXTENSIONS = ['.yaml', '.yml', '.properties'];
const SUBFOLDERS = ['.', 'config'];

const MAX_IMPORT_DEPTH = 32;

/** Folders that are searched as one, so that a file in an earlier one hides its namesakes: the classpath. */
type Root = readonly string[];

export const isResourceFolder = (folder: string): boolean =>
  /\/resources[^/]*$|\/src\/main\/(resources\/.*|[^/]+)$/.test(folder);

/** The documents that Spring Boot loads for some profiles. */
export class SpringLayers {
  /** The last wins. */
  readonly layers: Layer[] = [];
  readonly profiles = new Set<string>();
  readonly mistakes: Mistake[] = [];
  /** The first sign of a source that cannot be read. */
  unread: Site | undefined;
  readonly #classpath: Root;
  readonly #loaded = new Set<unknown>();
  readonly #overrides: readonly ConfigDocument[];

  /** `active` is undefined to load only what applies whatever the profiles. */
  constructor(
    private readonly files: SpringFiles,
    private readonly active: readonly string[] | undefined,
  ) {
    const external = files.deployment && externalConfigOf(files.deployment);
    this.#overrides = files.deployment ? springOverrides(files.deployment).documents : [];
    this.#classpath = files.folders.filter(isResourceFolder);
    const roots = new Set(files.folders.map((folder) => (isResourceFolder(folder) ? this.#classpath : [folder])));
    for (const path of files.propertySources) this.#loadFile(path, undefined, 0);
    for (const name of external?.replacesPackaged ? [] : BASE_NAMES) {
      for (const root of [...roots].reverse()) this.#loadNamed(root, SUBFOLDERS, name, EXTENSIONS, 0);
    }
    if (files.served) this.#loadServed(files.served);
    this.#loadMounted(external?.files ?? [], 0);
    this.unread ??= external?.unread;
    for (const document of this.#overrides) this.layers.push({ document, profile: undefined, isDeployed: true });
  }

  get documents(): ConfigDocument[] {
    return this.layers.map(({ document }) => document);
  }

  #loadServed({ folder, names }: NonNullable<SpringFiles['served']>): void {
    const from = this.layers.length;
    for (const name of names) this.#loadNamed([folder], ['.'], name, EXTENSIONS, 0);
    for (const layer of this.layers.slice(from)) layer.isDeployed = true;
  }

  /** Loads the files called `name`, then each active profile's variants of them. Tells whether there are any. */
  #loadNamed(root: Root, subfolders: string[], name: string, extensions: string[], depth: number): boolean {
    const listings = subfolders.map((subfolder) =>
      root.flatMap((folder) => this.files.list(posix.join(folder, subfolder))),
    );
    for (const path of listings.flat()) {
      const { name: stem, ext } = posix.parse(path);
      if (stem.startsWith(`${name}-`) && extensions.includes(ext)) this.profiles.add(stem.slice(name.length + 1));
    }
    let found = false;
    for (const profile of [undefined, ...(this.active ?? [])]) {
      for (const listing of listings) {
        for (const extension of extensions) {
          const ending = `/${profile === undefined ? name : `${name}-${profile}`}${extension}`;
          const path = listing.find((path) => path.endsWith(ending));
          if (path === undefined) continue;
          this.#loadFile(path, profile, depth);
          found = true;
        }
      }
    }
    return found;
  }

  #loadFile(path: string, profile: string | undefined, depth: number): void {
    if (this.#loaded.has(path)) return;
    this.#loaded.add(path);
    const source = this.files.source(path);
    const start = { source: source ?? new Source(path, ''), start: 0, end: 0 };
    this.#load(source && readConfig(source), start, { profile }, depth);
  }

  #loadMounted(files: readonly Mounted[], depth: number): void {
    for (const wanted of [undefined, ...(this.active ?? [])]) {
      for (const { file, profile, assumed } of files) {
        if (profile !== wanted || this.#loaded.has(file)) continue;
        this.#loaded.add(file);
        const read = file.read();
        const documents = (read?.documents ?? []).map((document) =>
          assumed ? { ...document, entries: document.entries.map((entry) => ({ ...entry, assumed })) } : document,
        );
        this.#load(read && { ...read, documents }, file.site, { profile, isDeployed: true }, depth);
      }
    }
  }

  #load(file: ConfigFile | undefined, site: Site, layer: Omit<Layer, 'document'>, depth: number): void {
    const { documents = [], mistakes = [] } = file ?? {};
    const onKubernetes = ['kubernetes', 'helm'].includes(this.files.deployment?.platform ?? '');
    for (const mistake of mistakes) this.mistakes.push(mistake);
    if (documents.length === 0) this.unread ??= site;
    for (const document of documents) {
      for (const name of profilesNamedBy(document)) this.profiles.add(name);
      if (!applies(document, this.active, onKubernetes)) continue;
      this.layers.push({ document, ...layer });
      for (const entry of entriesAt(document, 'spring.config.import')) {
        const locations = new SpringProperties([...this.documents, ...this.#overrides]).resolve([entry])?.value;
        if (locations === undefined || depth >= MAX_IMPORT_DEPTH) this.unread ??= entry.site;
        else {
          for (const location of commaSeparated(locations.replaceAll(';', ','))) {
            if (!this.#import(location, site.source.path, depth + 1)) this.unread ??= entry.site;
          }
        }
      }
    }
  }

  /** Tells whether all that the location adds is known. */
  #import(location: string, importer: string, depth: number): boolean {
    const [, optional, scheme, target = ''] = /^(optional:)?(?:([\w*-]+):)?([^[]*)/.exec(location) ?? [];
    const { deployment } = this.files;
    const mounted = deployment && (scheme ?? 'file') === 'file' ? mountedAtLocation(deployment, location) : [];
    if (mounted.length > 0 && (scheme ?? target.startsWith('/'))) {
      this.#loadMounted(mounted, depth);
      return true;
    }
    const root = this.#rootOf(scheme, importer);
    // An absolute path is one on the machine that runs the service.
    if (!root || (root !== this.#classpath && /^(\/|\w:)/.test(target))) return false;
    const { dir, name, ext } = posix.parse(target);
    if (target.endsWith('/')) return this.#loadNamed(root, [target], 'application', EXTENSIONS, depth) || !!optional;
    if (EXTENSIONS.includes(ext)) return this.#loadNamed(root, [dir], name, [ext], depth) || !!optional;
    const path = root.map((folder) => posix.join(folder, target)).find((path) => this.files.source(path));
    if (path) this.#loadFile(path, undefined, depth);
    return !!path || !!optional;
  }

  #rootOf(scheme: string | undefined, importer: string): Root | undefined {
    if (scheme === undefined) return [posix.dirname(importer)];
    if (scheme === 'classpath') return this.#classpath;
    // A service is run from its module's folder.
    if (scheme === 'file') return this.files.folders.map((folder) => folder.replace(/\/(src\/main\/.*|config)$/, ''));
    return undefined;
  }
}
