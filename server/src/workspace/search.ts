import { hasWord } from '../text/word';
import type { Files, KeysOf } from './files';
import { Journal } from './journal';
import { sameItems, tracked, trackedValue } from './memo';

export type Index = (key: string) => readonly string[];

const NONE: readonly string[] = [];

/** Text look-ups over one set of files. Each keeps its own answer and retests only the files that changed. */
export class Search {
  readonly #files: Files;
  readonly members: () => ReadonlySet<string>;
  /** Edits to members, and files joining or leaving. Edits elsewhere stop here and reach no look-up. */
  readonly #journal = new Journal();
  #seen: { members: ReadonlySet<string>; revision: number } | undefined;

  constructor(files: Files, paths: () => readonly string[]) {
    const stablePaths = trackedValue(paths, sameItems);
    this.#files = files;
    this.members = trackedValue(() => new Set(stablePaths()));
  }

  readonly #revision = trackedValue(() => {
    const members = this.members();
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

  readonly index = tracked((keysOf: KeysOf): Index => this.#invert((path) => this.#files.keysIn(path, keysOf)));

  /** Does the reading for an index a file at a time, for a caller that has other things to do between. */
  async scan(keysOf: KeysOf, pause: () => Promise<void>): Promise<void> {
    for (const path of this.members()) {
      this.#files.keysIn(path, keysOf);
      await pause();
    }
  }

  readonly mentioning = (word: string): readonly string[] => this.#mentions(word)();

  /** The outer cell holds the index, so that whatever depends on the answer keeps the index alive. */
  readonly #mentions = tracked((word: string) => {
    const isIn = hasWord(word);
    const index = this.#invert((path) => (isIn(this.#files.scan(path) ?? '') ? [word] : NONE));
    return () => index(word);
  });

  #invert(keysIn: (path: string) => readonly string[]): Index {
    const postings = new Postings();
    let seen: number | undefined;
    const version = trackedValue(() => {
      const revision = this.#revision();
      const members = this.members();
      if (seen === undefined) for (const path of members) postings.add(path, keysIn(path));
      else for (const path of this.#journal.since(seen)) postings.update(path, members.has(path) ? keysIn(path) : NONE);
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

  add(path: string, keys: readonly string[]): void {
    if (keys.length === 0) return;
    for (const key of keys) this.#pathsByKey.set(key, (this.#pathsByKey.get(key) ?? new Set<string>()).add(path));
    this.#keysByPath.set(path, keys);
  }

  update(path: string, keys: readonly string[]): void {
    const before = this.#keysByPath.get(path) ?? NONE;
    if (sameItems(before, keys)) return;
    this.version++;
    // Keys that stay are replaced too: a substring keeps the whole of the old text in memory.
    for (const key of before) {
      const paths = this.#pathsByKey.get(key);
      paths?.delete(path);
      if (paths?.size === 0) this.#pathsByKey.delete(key);
    }
    this.#keysByPath.delete(path);
    this.add(path, keys);
  }
}
