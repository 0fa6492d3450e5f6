import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { groupBy } from '../text/group';
import type { Source } from '../text/source';
import { declare, type Build, type BuildFiles, type Library } from './build';
import { tracked, trackedValue } from './memo';
import { folderOf, foldersUpTo, nearest } from './paths';
import { lowestVersion } from './versions';

// Bundled services list what they ship under devDependencies, so that section is no test scope.
const SECTIONS = ['dependencies', 'optionalDependencies', 'peerDependencies', 'devDependencies'];

interface PackageManifest {
  name?: string;
  main?: string;
  libraries: ReadonlyMap<string, Library>;
}

export class Npm {
  readonly #files: BuildFiles;

  constructor(files: BuildFiles) {
    this.#files = files;
  }

  readonly manifest = tracked((folder: string) => {
    const source = this.#files.source(`${folder}/package.json`);
    return source && readManifest(source);
  });

  readonly #byName = trackedValue(() =>
    groupBy(this.#files.named('package.json').map(folderOf), (folder) => this.manifest(folder)?.name),
  );

  folderOfPackage(name: string, from: string): string | undefined {
    return nearest(from, this.#byName().get(name) ?? []);
  }

  build(folder: string): Build {
    // Node finds a package in the node_modules of any folder above.
    const libraries = new Map<string, Library>();
    for (const at of foldersUpTo(this.#files.root, folder)) {
      for (const [name, library] of this.manifest(at)?.libraries ?? []) {
        if (!libraries.has(name)) libraries.set(name, library);
      }
    }
    const names = [...(this.manifest(folder)?.libraries.keys() ?? [])];
    return { libraries, managed: new Map(), uses: names.flatMap((name) => this.folderOfPackage(name, folder) ?? []) };
  }
}

function readManifest(source: Source): PackageManifest {
  const tree = treeOf(source.text);
  const field = (name: string): Node | undefined => tree && findNodeAtLocation(tree, [name]);
  const libraries = new Map<string, Library>();
  for (const { children = [], offset, length } of SECTIONS.flatMap((section) => field(section)?.children ?? [])) {
    const [name, range = ''] = children.map(stringOf);
    const site = { source, start: offset, end: offset + length };
    if (name) declare(libraries, name, { version: lowestVersion(range), site });
  }
  return { name: stringOf(field('name')), main: stringOf(field('main')), libraries };
}

function treeOf(text: string): Node | undefined {
  try {
    return parseTree(text);
  } catch {
    // The parser recovers from every mistake but nesting deep enough to overflow the stack.
    return undefined;
  }
}

const stringOf = (node: Node | undefined): string | undefined =>
  node?.type === 'string' ? (node.value as string) : undefined;
