import type { Files } from './files';
import { Journal } from './journal';
import { sameItems, tracked, trackedValue } from './memo';

export type KeysOf = (text: string, path: string) => Iterable<string>;
export type Index = (key: string) => readonly string[];

/** Text look-ups over one set of files. Each keeps its own answer and retests only the files that changed. */
export class Search {
  readonly #files: Files;
  readonly #members: () => ReadonlySet<string>;
  /** Edits to members, and files joining or leaving. Edits elsewhere stop here and reach no look-up. */
  readonly #journal = new Journal();
  #seen: { members: ReadonlySet<string>; revision: number } | undefined;

  constructor(files: Files, paths: () => readonly string[]) {
    const stablePaths = trackedValue(paths, sameItems);
    this.#files = files;
    this.#members = trackedValue(() => new Set(stablePaths()));
  }

  readonly #revision = trackedValue(() => {
    const members = this.#members();
    const revision = this.#files.revision();
    const seen = this.#seen ?? { members, revision };
    if (members !== seen.members) {
      for (const path of members) if (!seen.members.has(path)) this.#journal.record(path);
      for (const path of seen.members) if (!members.has(path)) this.#journal.record(path);
    }
    for (const path of this.#files.journal.since(seen.revision)) if (members.has(path)) this.#journal.record(path);
    this.#seen = { members, revision };
    return this.#journal.revision;
  });

  readonly index = tracked((keysOf: KeysOf): Index => this.#invert(keysOf));

  readonly mentioning = (word: string): readonly string[] => this.#mentions(word)();

  /** The outer cell holds the index, so that whatever depends on the answer keeps the index alive. */
  readonly #mentions = tracked((word: string) => {
    const index = this.#invert((text) => (text.includes(word) ? [word] : []));
    return () => index(word);
  });

  #invert(keysOf: KeysOf): Index {
    const postings = new Postings();
    let seen: number | undefined;
    const version = trackedValue(() => {
      const revision = this.#revision();
      const members = this.#members();
      for (const path of seen === undefined ? members : this.#journal.since(seen)) {
        const text = members.has(path) ? this.#files.scan(path) : undefined;
        postings.update(path, text === undefined ? [] : [...keysOf(text, path)]);
      }
      seen = revision;
      return postings.version;
    });
    return tracked((key: string): readonly string[] => {
      version();
      return postings.paths(key);
    }, sameItems);
  }
}

class Postings {
  version = 0;
  readonly #keysByPath = new Map<string, readonly string[]>();
  readonly #pathsByKey = new Map<string, Set<string>>();

  paths(key: string): string[] {
    return [...(this.#pathsByKey.get(key) ?? [])].sort();
  }

  update(path: string, found: readonly string[]): void {
    const keys = found.length > 1 ? [...new Set(found)] : found;
    const before = this.#keysByPath.get(path) ?? [];
    if (sameItems(before, keys)) return;
    this.version++;
    // Keys that stay are replaced too: a substring keeps the whole of the old text in memory.
    for (const key of before) {
      const paths = this.#pathsByKey.get(key);
      paths?.delete(path);
      if (paths?.size === 0) this.#pathsByKey.delete(key);
    }
    for (const key of keys) this.#pathsByKey.set(key, (this.#pathsByKey.get(key) ?? new Set<string>()).add(path));
    if (keys.length > 0) this.#keysByPath.set(path, keys);
    else this.#keysByPath.delete(path);
  }
}
