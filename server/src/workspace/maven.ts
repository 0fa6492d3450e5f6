import { posix } from 'node:path';
import { groupBy } from '../text/group';
import { lazily } from '../text/once';
import {
  BOOT_VERSION_PROPERTIES,
  declare,
  interpolate,
  SPRING_BOOT,
  SPRING_BOOT_GROUP,
  type Build,
  type BuildFiles,
  type Library,
} from './build';
import { tracked, trackedValue } from './memo';
import { folderOf, nearest } from './paths';
import { readPom, type Coordinates, type Fields, type Pom } from './pom';
import { exactVersion } from './versions';

/**
 * Coordinates with their properties filled in, each when it is asked for: every module inherits hundreds. What a POM
 * inherits is filled in with its own properties, not its parent's.
 */
class Artifact {
  constructor(
    private readonly written: Coordinates,
    private readonly lineage: readonly Pom[],
  ) {}

  get group(): string | undefined {
    return this.#field('groupId');
  }

  /** It often ends in a Scala version that is set elsewhere. */
  get name(): string {
    return this.#field('artifactId') ?? this.written.fields.get('artifactId') ?? '';
  }

  get scope(): string | undefined {
    return this.#field('scope');
  }

  /** Whether a version is written, resolvable or not. */
  get versioned(): boolean {
    return this.written.fields.has('version');
  }

  get library(): Library {
    return { version: exactVersion(this.#field('version') ?? ''), site: this.written.site };
  }

  #field(name: string): string | undefined {
    const text = this.written.fields.get(name);
    return (text?.includes('$') ? resolve(this.lineage, text) : text) || undefined;
  }
}

export class Maven {
  readonly #files: BuildFiles;

  constructor(files: BuildFiles) {
    this.#files = files;
  }

  readonly #pom = tracked((path: string) => {
    const source = this.#files.source(path);
    return source && readPom(source);
  });

  readonly #byArtifact = trackedValue(() =>
    groupBy(this.#files.named('pom.xml'), (path) => this.#pom(path)?.project.get('artifactId')),
  );

  build(folder: string): Build | undefined {
    const pom = this.#pom(`${folder}/pom.xml`);
    if (!pom) return undefined;
    const lineage = this.#lineage(pom);
    const management = this.#management(lineage, new Set([pom]));
    const dependencies = artifacts(lineage, (each) => each.dependencies);
    const isForTests = ({ name, scope }: Artifact): boolean =>
      (scope ?? management.find((each) => each.name === name)?.scope) === 'test';
    const uses = dependencies.flatMap((dependency) => {
      const used = this.#find(dependency.group, dependency.name, pom);
      return used && !isForTests(dependency) ? folderOf(used.path) : [];
    });
    // Of most modules, only what they use is ever asked.
    const versions = lazily(() => versionsOf(lineage, management, dependencies, isForTests));
    return {
      uses,
      get libraries() {
        return versions().libraries;
      },
      get managed() {
        return versions().managed;
      },
    };
  }

  /** The POM and its parents in the workspace, nearest first. */
  #lineage(pom: Pom): Pom[] {
    const lineage: Pom[] = [];
    for (let at: Pom | undefined = pom; at && !lineage.includes(at); at = this.#parent(at)) lineage.push(at);
    return lineage;
  }

  #parent(pom: Pom): Pom | undefined {
    const parent = pom.parent?.fields;
    const name = parent?.get('artifactId');
    if (!parent || !name || parent.get('groupId') === SPRING_BOOT_GROUP) return undefined;
    const path = posix.join(folderOf(pom.path), (parent.get('relativePath') || '..').replaceAll('\\', '/'));
    const beside = this.#pom(path.endsWith('.xml') ? path : posix.join(path, 'pom.xml'));
    return beside?.project.get('artifactId') === name ? beside : this.#find(parent.get('groupId'), name, pom);
  }

  #find(group: string | undefined, name: string, from: Pom): Pom | undefined {
    const candidates = (this.#byArtifact().get(name) ?? []).filter((path) => {
      const pom = this.#pom(path);
      if (!pom || pom === from) return false;
      const own = resolve([pom], '${project.groupId}');
      return own === undefined || group === undefined || own === group;
    });
    const path = nearest(from.path, candidates);
    return path === undefined ? undefined : this.#pom(path);
  }

  /** Managed dependencies in order of precedence: the lineage's own, then those of imported workspace BOMs. */
  #management(lineage: readonly Pom[], seen: Set<Pom>): Artifact[] {
    const own = artifacts(lineage, (pom) => pom.managed);
    const imported = own
      .filter(({ scope }) => scope === 'import')
      .flatMap(({ group, name }) => {
        const bom = lineage[0] && this.#find(group, name, lineage[0]);
        return bom && !seen.has(bom) ? this.#management(this.#lineage(bom), seen.add(bom)) : [];
      });
    return own.concat(imported);
  }
}

function versionsOf(
  lineage: readonly Pom[],
  management: readonly Artifact[],
  dependencies: readonly Artifact[],
  isForTests: (dependency: Artifact) => boolean,
): Omit<Build, 'uses'> {
  const managed = new Map<string, Library>();
  for (const { name, versioned, library } of management.toReversed()) if (versioned) managed.set(name, library);

  const libraries = new Map<string, Library>();
  for (const { name, versioned, library } of dependencies.filter((each) => !isForTests(each))) {
    if (!libraries.has(name)) libraries.set(name, versioned ? library : (managed.get(name) ?? library));
  }

  const parents = artifacts(lineage, ({ parent }) => (parent ? [parent] : []));
  const plugins = artifacts(lineage, (each) => each.plugins);
  for (const artifact of [...parents, ...management, ...dependencies, ...plugins]) {
    if (artifact.group === SPRING_BOOT_GROUP) declare(libraries, SPRING_BOOT, artifact.library);
  }
  // Properties override Boot's versions through a parent, but not through an imported BOM.
  if (parents.some(({ group }) => group === SPRING_BOOT_GROUP)) {
    for (const [name, property] of BOOT_VERSION_PROPERTIES) {
      const version = exactVersion(resolve(lineage, `\${${property}}`) ?? '');
      if (version && !managed.has(name)) managed.set(name, { version });
    }
  }
  return { libraries, managed };
}

function artifacts(lineage: readonly Pom[], section: (pom: Pom) => readonly Coordinates[]): Artifact[] {
  const found: Artifact[] = [];
  for (const pom of lineage) {
    for (const written of section(pom))
      if (written.fields.get('artifactId')) found.push(new Artifact(written, lineage));
  }
  return found;
}

function resolve(lineage: readonly Pom[], text: string): string | undefined {
  const first = (name: string, ...places: (Fields | undefined)[]): string | undefined =>
    places.find((fields) => fields?.has(name))?.get(name);
  return interpolate(text, /\$\{[^${}]*\}/g, (reference) => {
    const name = reference.slice(2, -1);
    const [, ofParent, field] = /^(?:project\.|pom\.)?(parent\.)?(groupId|artifactId|version)$/.exec(name) ?? [];
    const own = ofParent ? undefined : lineage[0]?.project;
    return (
      first(name, ...lineage.map(({ properties }) => properties)) ??
      (field && first(field, own, lineage[0]?.parent?.fields))
    );
  });
}
