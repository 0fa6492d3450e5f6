import { type Signal, signal, untracked } from '@preact/signals-core';
import { messageOf } from '../text/errors';
import { Source } from '../text/source';
import type { Host } from './host';
import { Journal } from './journal';
import { isToolPath } from './kinds';
import { sameItems, tracked, trackedValue } from './memo';
import { baseName, foldersUpTo, pathBelow } from './paths';

/** Past this many events, one walk is cheaper than asking about each path. */
const MANY_EVENTS = 100;

/** How many characters are kept from files that have been scanned only once, as most soon are again. */
const KEPT_ON_SPEC = 32e6;

export type KeysOf = (text: string, path: string) => Iterable<string>;

export interface Skipped {
  path: string;
  reason: string;
}

/** What is known of a file that has been asked for. */
interface Entry {
  /** Whether it was asked for by name, not only met in a scan. */
  named: boolean;
  stale: boolean;
  source?: Source;
  failure?: string;
  keys?: Map<KeysOf, readonly string[]>;
}

const bump = (count: Signal<number>): void => void (count.value = count.peek() + 1);

/** The files on disk with unsaved text laid over them. Events are only noted; the next read applies them. */
export class Files {
  readonly journal = new Journal();
  readonly #root: string;
  readonly #host: Host;
  readonly #wanted: (name: string) => boolean;
  readonly #events = signal(0);
  /** The events that may bear on any file: all but the further edits to one that has been edited. */
  readonly #wideEvents = signal(0);
  readonly #edits = new Map<string, Signal<number>>();
  readonly #changedOnDisk = new Set<string>();
  readonly #changedInEditor = new Set<string>();
  readonly #overlays = new Map<string, string>();
  readonly #entries = new Map<string, Entry>();
  /** Open files that are not on disk. One that is there but ignored stays out, as it does on the command line. */
  readonly #unsaved = new Set<string>();
  #listed: ReadonlySet<string> | undefined;
  #sorted: readonly string[] | undefined;
  #failuresMet = 0;
  #scanned = 0;

  constructor(root: string, host: Host, wanted: (name: string) => boolean) {
    this.#root = root;
    this.#host = host;
    this.#wanted = wanted;
  }

  /** The journal's revision, once all events are applied. */
  readonly revision = trackedValue(() => {
    if (this.#events.value > 0 || !this.#listed) this.#applyEvents();
    return this.journal.revision;
  });

  readonly all = trackedValue((): readonly string[] => {
    this.revision();
    return (this.#sorted ??= [...(this.#listed ?? []), ...this.#unsaved].sort());
  }, sameItems);

  readonly exists = tracked((path: string) => {
    this.#follow(path);
    return this.#has(path);
  });

  readonly source = tracked((path: string) => {
    this.#follow(path);
    if (!this.#has(path)) return undefined;
    const entry = this.#entry(path);
    entry.named = true;
    return this.#load(path, entry);
  });

  readonly hasMark = tracked((path: string) => {
    this.#follow(path);
    return this.#host.hasMark?.(path) ?? false;
  });

  /** Grows whenever a read fails, which no signal can tell: it happens in the middle of a computation. */
  get failuresMet(): number {
    return this.#failuresMet;
  }

  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.#overlays.delete(path);
    else this.#overlays.set(path, text.replace(/^\uFEFF/, ''));
    this.#changedInEditor.add(path);
    bump(this.#edits.get(path) ?? this.#wideEvents);
    if (text === undefined) this.#edits.delete(path);
    else if (!this.#edits.has(path)) this.#edits.set(path, signal(0));
    bump(this.#events);
  }

  changed(path: string): void {
    if (isToolPath(pathBelow(this.#root, path) ?? '')) return;
    this.#changedOnDisk.add(path);
    bump(this.#wideEvents);
    bump(this.#events);
  }

  /** An existing file's text, untracked, for a caller that follows the journal. */
  scan(path: string): string | undefined {
    const entry = this.#entry(path);
    const first = entry.stale && !entry.named;
    const text = this.#load(path, entry)?.text;
    if (first && (this.#scanned += text?.length ?? 0) > KEPT_ON_SPEC) entry.source = undefined;
    return text;
  }

  /** As `scan`, and worked out once for each version of the file, however many scopes hold it. */
  keysIn(path: string, keysOf: KeysOf): readonly string[] {
    const known = (this.#entry(path).keys ??= new Map<KeysOf, readonly string[]>());
    let keys = known.get(keysOf);
    if (!keys) {
      const text = this.scan(path);
      const found = text === undefined ? [] : [...keysOf(text, path)];
      known.set(keysOf, (keys = found.length > 1 ? [...new Set(found)] : found));
    }
    return keys;
  }

  /** The files asked for so far that cannot be read now. */
  failures(isScanned: (path: string) => boolean): Skipped[] {
    this.revision();
    const failures: Skipped[] = [];
    this.#entries.forEach((entry, path) => {
      if (!entry.stale && entry.failure === undefined) return;
      if (!this.#has(path) || !(entry.named || isScanned(path))) return;
      this.#load(path, entry);
      if (entry.failure !== undefined) failures.push({ path, reason: entry.failure });
    });
    return failures.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Applies all events, and depends on those that may bear on a path. So a keystroke redoes one file's look-ups. */
  #follow(path: string): number {
    const events = this.#wideEvents.value + (this.#edits.get(path)?.value ?? 0);
    untracked(this.revision);
    return events;
  }

  #has(path: string): boolean {
    return this.#listed?.has(path) === true || this.#unsaved.has(path);
  }

  #entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (!entry) this.#entries.set(path, (entry = { named: false, stale: true }));
    return entry;
  }

  #load(path: string, entry: Entry): Source | undefined {
    if (!entry.stale && (entry.source || entry.failure !== undefined)) return entry.source;
    entry.stale = false;
    try {
      const text = this.#overlays.get(path) ?? this.#host.read(path);
      if (entry.source?.text !== text) entry.source = new Source(path, text);
      entry.failure = undefined;
    } catch (error) {
      entry.source = undefined;
      entry.failure = messageOf(error);
      this.#failuresMet++;
    }
    return entry.source;
  }

  #applyEvents(): void {
    const onDisk = this.#changedOnDisk;
    const touched = new Set(this.#changedInEditor);
    for (const path of onDisk) if (this.#has(path) || this.#overlays.has(path)) touched.add(path);
    if (!this.#listed || onDisk.size > MANY_EVENTS || [...onDisk].some((path) => this.#mayChangeListing(path))) {
      this.#relist(touched);
    }
    for (const path of touched) this.#refresh(path);
    onDisk.clear();
    this.#changedInEditor.clear();
  }

  /** False for a file that was only rewritten, and for one that is of no interest. */
  #mayChangeListing(path: string): boolean {
    const name = baseName(path);
    if (name === '.gitignore' || !this.#host.lists(this.#root, path)) return true;
    if (this.#wanted(name)) return !this.#listed?.has(path);
    // It may have taken the place of a folder.
    return [...(this.#listed ?? [])].some((listed) => pathBelow(path, listed) !== undefined);
  }

  #relist(touched: Set<string>): void {
    const before = this.#listed;
    const now = new Set(this.#host.list(this.#root, this.#wanted));
    this.#listed = now;
    this.#sorted = undefined;
    if (!before) return;
    for (const path of this.#overlays.keys()) touched.add(path);
    for (const path of before) if (!now.has(path)) touched.add(path);
    for (const path of now) {
      if (!before.has(path) || foldersUpTo('', path).some((at) => this.#changedOnDisk.has(at))) touched.add(path);
    }
  }

  #refresh(path: string): void {
    const unsaved = this.#overlays.has(path) && !this.#listed?.has(path) && this.#isNewFile(path);
    if (unsaved !== this.#unsaved.has(path)) {
      if (unsaved) this.#unsaved.add(path);
      else this.#unsaved.delete(path);
      this.#sorted = undefined;
    }
    const entry = this.#entries.get(path);
    if (entry) Object.assign(entry, { stale: true, keys: undefined });
    if (entry && !this.#has(path)) entry.source = undefined;
    this.journal.record(path);
  }

  #isNewFile(path: string): boolean {
    const relative = pathBelow(this.#root, path);
    if (relative === undefined || isToolPath(relative) || !this.#wanted(baseName(path))) return false;
    try {
      this.#host.read(path);
      return false;
    } catch {
      return true;
    }
  }
}
