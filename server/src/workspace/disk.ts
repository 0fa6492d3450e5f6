import fs, { closeSync, constants, existsSync, fstatSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import { resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type * as Fdir from 'fdir';
import type { Host } from './host';
import { type IgnoreRules, ignoreRulesOf } from './ignore-file';
import { isToolPath, JVM_MANIFESTS, MANIFESTS } from './kinds';
import { baseName, folderOf, foldersUpTo, pathBelow, withoutEndSlash } from './paths';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- its ES module needs import.meta.url, which the bundle lacks
const { fdir } = require('fdir') as typeof Fdir;

const LIMIT_MB = 2;
const OUTPUT_NAMES = new Set(['target', 'build', 'out', 'dist', 'bin', 'coverage']);
const READ_FAILURES: Record<string, string> = {
  EACCES: 'permission to read it is denied',
  EPERM: 'permission to read it is denied',
  ENOENT: 'it does not exist, or is a link to nothing',
  ELOOP: 'it is a link that leads back to itself',
  EISDIR: 'it is not a regular file',
  ESPIPE: 'it is not a regular file',
};

function reasonOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return READ_FAILURES[code] ?? message;
}

/** Absolute, with forward slashes, and the drive letter in lower case as editors send it. */
export function normalizePath(native: string): string {
  return resolve(native)
    .replaceAll(sep, '/')
    .replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** As with git, a link to a file is a file, and a link to a folder is not followed. */
export const diskHost: Host = {
  list(root, wanted, onClosed) {
    const filter = new Filter(withoutEndSlash(root));
    // The crawler spells the root its own way, so only what follows the root is taken from it.
    const start = normalizePath(`${filter.root}/`);
    const crawled = withoutEndSlash(start).length;
    // The crawler passes over such a folder in silence.
    const readdirSync = (folder: string, options: { withFileTypes: true }): fs.Dirent[] => {
      try {
        return fs.readdirSync(folder, options);
      } catch (error) {
        onClosed?.(normalizePath(folder), reasonOf(error));
        return [];
      }
    };
    return new fdir({ pathSeparator: '/', relativePaths: true, fs: { readdirSync } as unknown as typeof fs })
      .exclude((_, path) => filter.skipsFolder(filter.root + withoutEndSlash(path).slice(crawled)))
      .crawl(start)
      .sync()
      .filter((relative) => wanted(baseName(relative)))
      .map((relative) => `${filter.root}/${relative}`)
      .filter((path) => !filter.skipsFile(path));
  },

  lists(root, path) {
    const filter = new Filter(withoutEndSlash(root));
    if (pathBelow(filter.root, path) === undefined) return false;
    const folders = foldersUpTo(filter.root, folderOf(path)).slice(0, -1).reverse();
    if (folders.some((folder) => filter.skipsFolder(folder) || !entryAt(folder)?.isDirectory())) return false;
    const entry = entryAt(path);
    return entry !== undefined && (entry.isFile() || entry.isSymbolicLink()) && !filter.skipsFile(path);
  },

  read(path) {
    try {
      return legacyHookDecode(readBytes(path));
    } catch (cause) {
      throw new Error(reasonOf(cause), { cause });
    }
  },

  hasMark(path) {
    try {
      return Buffer.from('\uFEFF').equals(readBytes(path).subarray(0, 3));
    } catch {
      return false;
    }
  },
};

/** One byte more than the limit. Its pages cost nothing until a file fills them. */
const buffer = Buffer.allocUnsafeSlow(LIMIT_MB * 2 ** 20 + 1);

/** The bytes last only until the next read. */
function readBytes(path: string): Uint8Array {
  // Opening a named pipe would otherwise wait for a writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let length = 0;
    // A read at a position fails on a pipe or a terminal, and takes nothing from it.
    for (let count = 1; count > 0 && length < buffer.length; length += count) {
      count = readSync(file, buffer, length, buffer.length - length, length);
    }
    if (length > 0 && length < buffer.length) return buffer.subarray(0, length);
    if (!fstatSync(file).isFile()) throw new Error(READ_FAILURES.EISDIR);
    if (length > 0) throw new Error(`it is larger than the limit of ${LIMIT_MB} MB`);
    return new Uint8Array();
  } finally {
    closeSync(file);
  }
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

interface IgnoreFile {
  folder: string;
  rules: IgnoreRules;
}

/** What one walk leaves out. */
class Filter {
  readonly #inForce = new Map<string, readonly IgnoreFile[]>();

  constructor(readonly root: string) {}

  skipsFolder(folder: string): boolean {
    return isToolPath(baseName(folder)) || this.#isOutput(folder) || this.#ignores(folderOf(folder), `${folder}/`);
  }

  skipsFile(path: string): boolean {
    return this.#ignores(folderOf(path), path);
  }

  #isOutput(folder: string): boolean {
    const name = baseName(folder);
    if (!OUTPUT_NAMES.has(name)) return false;
    const parent = folderOf(folder);
    // Ports-and-adapters projects have `adapter/out`, as a package or as a module.
    if (name === 'out' && /^(?:adapter|port)s?$/.test(baseName(parent))) return false;
    // A module may have such a name. Eclipse, though, copies the manifest into `bin`.
    if (name !== 'bin' && holds(folder, JVM_MANIFESTS)) return false;
    // Beside a package.json, `bin` holds the package's commands.
    if (holds(parent, MANIFESTS)) return name !== 'bin' || holds(parent, JVM_MANIFESTS);
    const fromRootName = folder.slice(folderOf(this.root).length);
    return !/\/(?:src|java|kotlin)\//.test(fromRootName) && !folder.includes('/src/main/');
  }

  #ignores(parent: string, path: string): boolean {
    for (const { folder, rules } of this.#ignoreFiles(parent)) {
      const isIgnored = rules(path.slice(folder.length + 1));
      if (isIgnored !== undefined) return isIgnored;
    }
    return false;
  }

  /** Nearest first, as the nearest has the last word. */
  #ignoreFiles(folder: string): readonly IgnoreFile[] {
    let files = this.#inForce.get(folder);
    if (!files) {
      const above = folder.length > this.root.length ? this.#ignoreFiles(folderOf(folder)) : [];
      const rules = readIgnoreFile(`${folder}/.gitignore`);
      files = rules ? [{ folder, rules }, ...above] : above;
      this.#inForce.set(folder, files);
    }
    return files;
  }
}

export const holds = (folder: string, names: readonly string[]): boolean =>
  names.some((name) => existsSync(`${folder}/${name}`));

function readIgnoreFile(path: string): IgnoreRules | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return ignoreRulesOf(diskHost.read(path));
  } catch {
    // Git, too, goes on as if an unreadable ignore file were empty.
    return undefined;
  }
}
