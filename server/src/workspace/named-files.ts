import { type Signal, signal } from '@preact/signals-core';
import { messageOf } from '../text/errors';
import { Source } from '../text/source';
import type { Host } from './host';
import { sameItems, tracked } from './memo';
import { pathBelow } from './paths';
import type { Workspace } from './workspace';

/** A file's text, or as a clause why it cannot be had. */
type Read = Source | string;

const isAlike = (a: Read, b: Read): boolean =>
  typeof a === 'string' || typeof b === 'string' ? a === b : a.text === b.text;

function versionIn(versions: Map<string, Signal<number>>, path: string): number {
  const version = versions.get(path) ?? signal(0);
  versions.set(path, version);
  return version.value;
}

function raise(version: Signal<number> | undefined): void {
  if (version) version.value = version.peek() + 1;
}

/** Files that the user names, which may be ignored by git or lie outside the root. Every read is tracked. */
export class NamedFiles {
  readonly #overlays = new Map<string, string>();
  readonly #files = new Map<string, Signal<number>>();
  readonly #folders = new Map<string, Signal<number>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly host: Host,
  ) {}

  read(path: string): Read {
    return this.workspace.source(path) ?? this.#unlisted(path);
  }

  source(path: string): Source | undefined {
    const read = this.read(path);
    return typeof read === 'string' ? undefined : read;
  }

  /** The files in and below a folder, sorted. */
  readonly below = tracked((folder: string): readonly string[] => {
    versionIn(this.#folders, folder);
    return this.host.list(folder, () => true).sort();
  }, sameItems);

  /** What has been asked for so far that the workspace's own listing does not cover. */
  get asked(): { files: string[]; folders: string[] } {
    return { files: [...this.#files.keys()], folders: [...this.#folders.keys()] };
  }

  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.#overlays.delete(path);
    else this.#overlays.set(path, text.replace(/^\uFEFF/, ''));
    raise(this.#files.get(path));
  }

  /** A file or a whole folder was created, changed or deleted on disk. */
  changed(path: string): void {
    const isAtOrBelow = (each: string): boolean => each === path || pathBelow(path, each) !== undefined;
    for (const [file, version] of this.#files) if (isAtOrBelow(file)) raise(version);
    for (const [folder, version] of this.#folders)
      if (isAtOrBelow(folder) || pathBelow(folder, path) !== undefined) raise(version);
  }

  readonly #unlisted = tracked((path: string): Read => {
    versionIn(this.#files, path);
    try {
      return new Source(path, this.#overlays.get(path) ?? this.host.read(path));
    } catch (error) {
      return messageOf(error);
    }
  }, isAlike);
}
