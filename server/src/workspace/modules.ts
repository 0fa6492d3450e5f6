import { groupBy } from '../text/group';
import type { Build, BuildTool, Library } from './build';
import { type BuildTools, buildToolsOf } from './build-tools';
import type { Files } from './files';
import { buildFileKind } from './kinds';
import { sameItems, tracked, trackedValue } from './memo';
import { baseName, folderOf, foldersUpTo } from './paths';
import { type Ecosystem, ECOSYSTEMS } from './stacks';

export type { Library } from './build';

export type { Ecosystem } from './stacks';

/** Interned: compare by identity. */
export interface Module {
  readonly folder: string;
  readonly ecosystem: Ecosystem;
}

/** Module boundaries, what depends on what, and library versions. Every read is tracked. */
export class Modules {
  readonly #root: string;
  readonly #files: Files;
  readonly #tools: BuildTools;
  readonly #interned = new Map<string, Module>();

  constructor(root: string, files: Files) {
    this.#root = root;
    this.#files = files;
    this.#tools = buildToolsOf({ root, source: files.source, named: this.#named, all: files.all });
  }

  /** The nearest module around a file, or else the root. */
  of(path: string, ecosystem: Ecosystem): Module {
    return this.#around(ecosystem)(folderOf(path));
  }

  /** The module, then those it depends on outside test scope, nearest first. */
  readonly closure = tracked((module: Module): readonly Module[] => {
    const reached = new Set([module]);
    for (const each of reached) for (const used of this.#uses(each)) reached.add(used);
    return [...reached];
  }, sameItems);

  /** The other modules whose closure holds this one. */
  readonly dependents = tracked(
    (module: Module): readonly Module[] =>
      [...this.#all(module.ecosystem).values()].filter(
        (other) => other !== module && this.closure(other).includes(module),
      ),
    sameItems,
  );

  readonly byPackageName = tracked((name: string): Module | undefined => {
    const folder = this.#tools.npm.folderOfPackage(name, this.#root);
    return folder === undefined ? undefined : this.#intern(folder, 'npm');
  });

  readonly manifestOf = tracked(
    (module: Module): { main?: string } => ({ main: this.#tools.npm.manifest(module.folder)?.main }),
    (a, b) => a.main === b.main,
  );

  /** A library that the module's closure declares, by npm name or Maven artifactId; `spring-boot` is Boot itself. */
  library(module: Module, name: string): Library | undefined {
    return this.#librariesOf(module)(name);
  }

  readonly libraries = tracked((module: Module): readonly string[] => {
    const names = this.closure(module).flatMap((each) => [...this.#build(each).libraries.keys()]);
    return [...new Set(names)].sort();
  }, sameItems);

  readonly #librariesOf = tracked((module: Module) =>
    tracked((name: string) => this.#findLibrary(module, name), sameLibrary),
  );

  #findLibrary(module: Module, name: string): Library | undefined {
    const builds = this.closure(module).map(this.#build);
    const declared = builds.find(({ libraries }) => libraries.has(name))?.libraries.get(name);
    if (!declared) return undefined;
    for (const { libraries, managed } of builds) {
      const stated = [libraries.get(name), managed.get(name)].find((library) => library?.version !== undefined);
      if (stated) return { version: stated.version, site: stated.site ?? declared.site };
      // The nearest declaration wins, even one that leaves the version to a BOM outside the workspace.
      if (libraries.has(name)) break;
    }
    return declared;
  }

  readonly #buildFiles = trackedValue(() => groupBy(this.#files.all(), (path) => buildFileKind(baseName(path))));

  readonly #named = tracked((name: string) => this.#buildFiles().get(name) ?? [], sameItems);

  readonly #folders = tracked((ecosystem: Ecosystem) => {
    const tool: BuildTool = this.#tools[ecosystem];
    const folders = [
      ...ECOSYSTEMS[ecosystem].manifests.flatMap(this.#named).map(folderOf),
      ...(tool.impliedFolders?.() ?? []),
    ];
    return [...new Set([this.#root, ...folders])].sort();
  }, sameItems);

  readonly #all = tracked(
    (ecosystem: Ecosystem) => new Map(this.#folders(ecosystem).map((at) => [at, this.#intern(at, ecosystem)])),
  );

  readonly #around = tracked((ecosystem: Ecosystem) =>
    tracked((folder: string) => {
      const all = this.#all(ecosystem);
      return this.#intern(foldersUpTo(this.#root, folder).find((at) => all.has(at)) ?? this.#root, ecosystem);
    }),
  );

  readonly #build = tracked(({ folder, ecosystem }: Module): Build => this.#tools[ecosystem].build(folder));

  readonly #uses = tracked(
    (module: Module) => this.#build(module).uses.flatMap((folder) => this.#all(module.ecosystem).get(folder) ?? []),
    sameItems,
  );

  #intern(folder: string, ecosystem: Ecosystem): Module {
    const module = this.#interned.get(ecosystem + folder) ?? { folder, ecosystem };
    this.#interned.set(ecosystem + folder, module);
    return module;
  }
}

const sameLibrary = (a: Library | undefined, b: Library | undefined): boolean =>
  a === b ||
  (a !== undefined &&
    b !== undefined &&
    a.version === b.version &&
    a.site?.source === b.site?.source &&
    a.site?.start === b.site?.start);
