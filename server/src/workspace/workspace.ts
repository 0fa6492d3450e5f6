import picomatch from 'picomatch';
import { groupBy } from '../text/group';
import { perNode } from '../text/once';
import type { Source } from '../text/source';
import { Files, type KeysOf, type Skipped } from './files';
import type { Host } from './host';
import { isBuildFile, isProductPath } from './kinds';
import { sameItems, tracked, trackedValue } from './memo';
import { Modules, type Ecosystem, type Module } from './modules';
import { baseName, withoutEndSlash } from './paths';
import { Search, type Index } from './search';

export { isGenerated, isMinified } from './kinds';

export interface Scope {
  /** Endings of file names, such as `.java`. */
  readonly extensions: readonly string[];
  /** Only files whose own module is one of these. Without it, the whole workspace. */
  readonly modules?: readonly Module[];
}

export interface WorkspaceOptions {
  /** Which files matter, by base name. Build manifests always do. */
  wanted(name: string): boolean;
  /** Globs from the root. It is tracked, and may use `source` and `exists` but no look-up that it would itself filter. */
  excluded(workspace: Workspace): readonly string[];
}

/**
 * The files under one root. Every read is tracked, and an unchanged answer keeps its identity. Look-ups that give
 * paths give them sorted, without excluded files, test code and generated code.
 */
export class Workspace {
  readonly root: string;
  readonly modules: Modules;
  readonly #files: Files;
  readonly #excluded: () => readonly string[];
  readonly #searches = new Map<string, Search>();
  /** A scope is usually written anew at each look-up, around lists that last. */
  readonly #searchesByLists = perNode<object, WeakMap<object, Search>>(() => new WeakMap());
  #skipped: readonly Skipped[] = [];

  constructor(root: string, host: Host, options: WorkspaceOptions) {
    this.root = withoutEndSlash(root);
    this.#files = new Files(this.root, host, (name) => isBuildFile(name) || options.wanted(name));
    this.#excluded = trackedValue(() => options.excluded(this), sameItems);
    this.modules = new Modules(this.root, this.#files);
  }

  /** Lays an editor's unsaved text over a file, or with undefined takes it away. */
  setText(path: string, text: string | undefined): void {
    this.#files.setText(path, text);
  }

  /** Notes that a file or a whole folder was created, changed or deleted on disk. */
  changed(path: string): void {
    this.#files.changed(withoutEndSlash(path));
  }

  /** Any listed file, excluded and test ones too. Undefined where it is absent or unreadable. */
  source(path: string): Source | undefined {
    return this.#files.source(path);
  }

  /** Whether the saved file begins with a byte-order mark, which its `Source` lacks. */
  hasMark(path: string): boolean {
    return this.#files.hasMark(path);
  }

  exists(path: string): boolean {
    return this.#files.exists(path);
  }

  named(name: string): readonly string[] {
    return this.#named(name);
  }

  matching(pattern: RegExp): readonly string[] {
    return this.#matching(`${pattern.flags}/${pattern.source}`);
  }

  count(scope: Scope): number {
    return this.#search(scope).members().size;
  }

  mentioning(word: string, scope: Scope): readonly string[] {
    return this.#search(scope).mentioning(word);
  }

  /** Files by the keys that `keysOf` finds in their text. Pass the same function each time: it names the index. */
  index(scope: Scope, keysOf: KeysOf): Index {
    return this.#search(scope).index(keysOf);
  }

  /** The same index's reading, a file at a time. */
  scan(scope: Scope, keysOf: KeysOf, pause: () => Promise<void>): Promise<void> {
    return this.#search(scope).scan(keysOf, pause);
  }

  /** The files asked for so far that cannot be read. Ask after the look-ups that it should cover. */
  skipped(): readonly Skipped[] {
    return this.#skippedAfter(this.#files.failuresMet);
  }

  readonly #isProduct = trackedValue(() => {
    const isExcluded = globMatcher(this.#excluded());
    return (path: string): boolean => {
      const relative = path.slice(this.root.length + 1);
      return isProductPath(relative) && !isExcluded(relative);
    };
  });

  readonly #product = trackedValue(() => this.#files.all().filter(this.#isProduct()), sameItems);

  readonly #byName = trackedValue(() => groupBy(this.#product(), baseName));

  readonly #byModule = tracked((ecosystem: Ecosystem) =>
    groupBy(this.#product(), (path) => this.modules.of(path, ecosystem)),
  );

  readonly #named = tracked((name: string) => this.#byName().get(name) ?? [], sameItems);

  readonly #matching = tracked((key: string) => {
    const slash = key.indexOf('/');
    const pattern = new RegExp(key.slice(slash + 1), key.slice(0, slash));
    return this.#product().filter((path) => path.search(pattern) >= 0);
  }, sameItems);

  readonly #skippedAfter = tracked<number, readonly Skipped[]>(() => {
    const skipped = this.#files.failures(this.#isProduct());
    if (JSON.stringify(skipped) !== JSON.stringify(this.#skipped)) this.#skipped = skipped;
    return this.#skipped;
  });

  #search(scope: Scope): Search {
    const byExtensions = this.#searchesByLists(scope.modules ?? this);
    let search = byExtensions.get(scope.extensions);
    if (search) return search;
    const modules = scope.modules && [...new Set(scope.modules)];
    const extensions = scope.extensions.toSorted();
    const key = JSON.stringify([extensions, modules?.map(({ ecosystem, folder }) => ecosystem + folder).sort()]);
    search = this.#searches.get(key) ?? new Search(this.#files, () => this.#pathsIn({ extensions, modules }));
    this.#searches.set(key, search);
    byExtensions.set(scope.extensions, search);
    return search;
  }

  #pathsIn({ extensions, modules }: Scope): readonly string[] {
    const lists = modules?.map((module) => this.#byModule(module.ecosystem).get(module) ?? []) ?? [this.#product()];
    const hasExtension = (path: string): boolean => extensions.some((extension) => path.endsWith(extension));
    return ([] as string[]).concat(...lists.map((paths) => paths.filter(hasExtension)));
  }
}

/** As in an ignore file, a glob that names a folder covers what is in it. */
function globMatcher(globs: readonly string[]): (relative: string) => boolean {
  const patterns = globs.map((glob) => withoutEndSlash(glob.replace(/^\.?\//, ''))).filter((glob) => glob !== '');
  if (patterns.length === 0) return () => false;
  const matches = picomatch(
    patterns.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nonegate: true },
  );
  return (relative) => matches(relative);
}
