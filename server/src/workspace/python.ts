import type { Source } from '../text/source';
import { type Build, type BuildFiles, type BuildTool, declare, type Library } from './build';
import { tracked } from './memo';
import { folderOf, foldersUpTo } from './paths';
import { ECOSYSTEMS } from './stacks';

/** Python's manifests all spell a requirement much alike, so one reading serves them, half typed or not. */

/** `name[extra] >= 1.2` at the start of a line or a string, or `name = "^1.2"` and `name = { version = "1.2" }`. */
const REQUIREMENT =
  /(?:^[ \t]*|["'])([A-Za-z][\w.-]*)(?:\[[^\]\r\n]*\])?["']?[ \t]*(?:=[ \t]*(?:\{[^}\r\n]*?version[ \t]*=[ \t]*)?["']([^"'\r\n]*)|\(?([=~<>!]=?[^"';#\r\n]*)|(?=[,;@\]#]|$))/gm;
/** A package of a lock file, in TOML or in Pipenv's JSON. */
const LOCKED = /^name = "([\w.-]+)"\s+version = "(\d[^"]*)"|"([\w.-]+)": \{[^{}]*?"version": "==(\d[^"]*)"/gm;

const normalised = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** An installer takes the newest release that it may, so only a pin or an upper bound tells of an older one. */
function versionIn(specifier: string): string | undefined {
  const pinned = /(?:^|==|~=|\^|~)\s*(\d+(?:\.\d+)*)/.exec(specifier.trim())?.[1];
  return pinned ?? (specifier.includes('<') ? />=?\s*(\d+(?:\.\d+)*)/.exec(specifier)?.[1] : undefined);
}

function requirementsIn(source: Source): [string, Library][] {
  const text = source.text.replace(/(?<=^|\s)#.*/gm, (comment) => ' '.repeat(comment.length));
  return Array.from(text.matchAll(REQUIREMENT), ({ 0: whole, 1: name = '', 2: table, 3: range, index }) => [
    normalised(name),
    { version: versionIn(table ?? range ?? ''), site: { source, start: index, end: index + whole.length } },
  ]);
}

const lockedIn = (source: Source): [string, Library][] =>
  Array.from(source.text.matchAll(LOCKED), (match) => [
    normalised(match[1] ?? match[3] ?? ''),
    { version: match[2] ?? match[4] },
  ]);

export function pythonProjects(files: BuildFiles): BuildTool {
  const { manifests, versions } = ECOSYSTEMS.python;
  const sourcesIn = (folder: string, names: readonly string[]): Source[] =>
    names
      .flatMap((name) => files.named(name))
      .flatMap((path) => (folderOf(path) === folder && files.source(path)) || []);
  const stated = tracked((folder: string) => [
    ...sourcesIn(folder, versions).flatMap(lockedIn),
    ...sourcesIn(folder, manifests).flatMap(requirementsIn),
  ]);
  const nameOf = (folder: string): string =>
    normalised(/^name\s*=\s*["']([\w.-]+)/m.exec(files.source(`${folder}/pyproject.toml`)?.text ?? '')?.[1] ?? '');
  return {
    build(folder): Build {
      const libraries = new Map<string, Library>();
      for (const at of foldersUpTo(files.root, folder))
        for (const [name, library] of stated(at))
          if (at === folder || !libraries.has(name)) declare(libraries, name, library);
      const packages = files
        .named('pyproject.toml')
        .map(folderOf)
        .filter((other) => libraries.has(nameOf(other)));
      // Services often import shared code from a folder above their own, by no manifest's word.
      const uses = [...packages, ...foldersUpTo(files.root, folder)].filter((other) => other !== folder);
      return { libraries, managed: new Map(), uses };
    },
  };
}
