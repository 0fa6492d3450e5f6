import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { messageOf } from '../text/errors';
import { diskHost, holds, normalizePath } from '../workspace/disk';
import type { Host } from '../workspace/host';
import { isProductPath, MANIFESTS } from '../workspace/kinds';
import { baseName, folderOf, foldersUpTo, pathBelow, withoutEndSlash } from '../workspace/paths';
import { refusal } from './status';
import { shownPath, warn } from './terminal';

/** A folder to analyse, and the parts of it that were asked for. */
export interface Project {
  root: string;
  host: Host;
  /** Whether the file lies under a PATH of this project. */
  covers(path: string): boolean;
  /** Whether it lies in the module of such a PATH, so that skipping it may have changed the result. */
  dependsOn(path: string): boolean;
}

interface Target {
  path: string;
  isFile: boolean;
  module: string;
  root: string;
}

const rootMarkers = ['pollwise.yaml', '.git'];
/** A root skips a folder if it lists none of this many files: one alone might be ignored by its own name. */
const sampleSize = 20;

export function projectsOf(paths: readonly string[]): Project[] {
  const targets = paths.map(targetOf);
  const rootByPath = new Map(targets.map(({ path, root }) => [path, root]));
  return [...new Set(rootByPath.values())].sort().map((root) => {
    const own = targets.filter((target) => target.root === root);
    const modules = new Set(own.map(({ module }) => module));
    return {
      root,
      host: listingToo(own.filter(({ isFile }) => isFile).map(({ path }) => path)),
      // Where PATHs overlap, a file belongs to the innermost.
      covers: (path) => foldersUpTo('', path).flatMap((at) => rootByPath.get(at) ?? [])[0] === root,
      dependsOn: (path) => foldersUpTo('', path).some((at) => modules.has(at)),
    };
  });
}

const closedFolders = new Set<string>();

function warnOfClosed(folder: string, reason: string): void {
  if (!closedFolders.has(folder)) warn(`the folder ${shownPath(folder)} is not checked: ${reason}`);
  closedFolders.add(folder);
}

/** A file that is named is read, whatever an ignore file says. */
const listingToo = (files: string[]): Host => ({
  ...diskHost,
  list: (root, wanted) => [
    ...new Set([...diskHost.list(root, wanted, warnOfClosed), ...files.filter((file) => wanted(baseName(file)))]),
  ],
  lists: (root, path) => files.includes(path) || diskHost.lists(root, path),
});

function targetOf(given: string): Target {
  const path = existing(given);
  const isFile = !statSync(given).isDirectory();
  if (isFile && !isProductPath(baseName(path)))
    warn(`${given} is not checked: its name marks it as test or generated code`);

  const start = isFile ? folderOf(path) : path;
  const marked = foldersFrom(start).filter((folder) => holds(folder, [...rootMarkers, ...MANIFESTS]));
  // A lone file with nothing to mark its project is best seen from where the user stands.
  if (isFile && marked.length === 0) marked.push(...foldersFrom(start).filter((folder) => folder === existing('.')));

  const above = marked.filter((folder) => folder !== start);
  const samples = isFile ? [path] : above.length > 0 ? filesIn(path) : [];
  const skipping = above.find((folder) => samples.length > 0 && !samples.some((file) => isChecked(folder, file)));
  const candidates = skipping === undefined ? marked : marked.slice(0, marked.indexOf(skipping));

  const root = candidates.find((folder) => holds(folder, rootMarkers)) ?? candidates.at(-1) ?? start;
  return { path, isFile, module: candidates[0] ?? root, root };
}

/** Innermost first, as far as a git root, and short of the folders in which unrelated things gather. */
function foldersFrom(start: string): string[] {
  const shared = [homedir(), tmpdir(), '/tmp', '/var/tmp'].filter((folder) => existsSync(folder)).map(existing);
  const folders: string[] = [];
  for (const folder of foldersUpTo('', start)) {
    if (!folder.includes('/') || shared.includes(folder)) break;
    folders.push(folder);
    if (holds(folder, ['.git'])) break;
  }
  return folders;
}

const isProductOf = (root: string, file: string): boolean => isProductPath(pathBelow(root, file) ?? '');

const filesIn = (folder: string): string[] =>
  diskHost
    .list(folder, () => true)
    .filter((file) => isProductOf(folder, file))
    .slice(0, sampleSize);

const isChecked = (root: string, file: string): boolean => isProductOf(root, file) && diskHost.lists(root, file);

function existing(path: string): string {
  try {
    return withoutEndSlash(normalizePath(realpathSync.native(path)));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw refusal(`cannot check "${path}": ${isMissing ? 'there is no such file or folder' : messageOf(error)}`);
  }
}
