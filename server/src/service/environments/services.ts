import { plainName } from '../../config/deployments/sketch';
import { groupBy } from '../../text/group';
import { sameItems, tracked, trackedValue } from '../../workspace/memo';
import type { Module } from '../../workspace/modules';
import { baseName, folderOf, foldersUpTo, pathBelow } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

/** What a consumer's service goes by, for a container to be told as its own. */
export interface ServiceIdentity {
  /** Its module's folder. */
  folder: string;
  /** The consumer's file; or for one in a library, a place in the module that runs it. */
  path: string;
  /** Each as `plainName` spells it. */
  names: string[];
}

const BUILD_FILE =
  /\/(pom\.xml|(build|settings)\.gradle(\.kts)?|package\.json|go\.mod|pyproject\.toml|requirements\.txt|[^/]+\.csproj)$/;

/** Where a build file names its module. */
const OWN_NAME: Record<string, (text: string) => string | undefined> = {
  'pom.xml': (text) => /<artifactId>([^<]+)/.exec(text.replace(/<parent>[^]*?<\/parent>/, ''))?.[1],
  'settings.gradle': (text) => /rootProject\.name\s*=\s*["']([^"']+)/.exec(text)?.[1],
  'package.json': (text) => /"name"\s*:\s*"([^"]+)/.exec(text)?.[1],
  'go.mod': (text) => /^module\s+(\S+)/m.exec(text)?.[1]?.replace(/\/v\d+$/, ''),
  'pyproject.toml': (text) => /^name\s*=\s*["']([^"']+)/m.exec(text)?.[1],
};

/** `billing` and `billing-service` are one service. */
function spellingsOf(name: string): string[] {
  const plain = plainName(name);
  const stem = plain.replace(/(?<=...)(service|svc|app)$/, '');
  return plain === '' ? [] : [plain, stem, `${stem}service`, `${stem}svc`, `${stem}app`];
}

export class Services {
  constructor(private readonly workspace: Workspace) {}

  /** `known` are the names that its framework gives it. */
  identityOf({ folder, ecosystem }: Module, file: string, known: readonly string[]): ServiceIdentity {
    const isInside = pathBelow(folder, file) !== undefined;
    // In these, one module often holds several programs, each in a folder.
    const programs = isInside && ['go', 'python', 'npm'].includes(ecosystem) ? foldersUpTo(folder, folderOf(file)) : [];
    const inner = programs
      .map(baseName)
      .filter((name) => !/^(src|lib|cmd|internal|pkg|app|kafka|services?)$/.test(name));
    const names = [...this.#namesAt(folder), ...[...known, ...inner].flatMap(spellingsOf)];
    return { folder, path: isInside ? file : `${folder}/-`, names: [...new Set(names)] };
  }

  /** The folders of the modules that go by a name. */
  called(name: string): string[] {
    return (this.#byName().get(name) ?? []).map(({ folder }) => folder);
  }

  /** The names of a module's programs, where it keeps several in the usual folders. */
  readonly programsIn = tracked((folder: string): string[] => {
    const paths = this.workspace
      .matching(/\/(apps|cmd|services)\/[^/]+\//)
      .flatMap((path) => pathBelow(folder, path) ?? []);
    const names = new Set(paths.flatMap((path) => /^(?:apps|cmd|services)\/([^/]+)\//.exec(path)?.[1] ?? []));
    return names.size > 1 ? [...names].flatMap(spellingsOf) : [];
  }, sameItems);

  /** The folder of the nearest module at or above a folder. */
  around(folder: string): string | undefined {
    return foldersUpTo('', folder).find((each) => this.#buildFiles().has(each));
  }

  readonly #buildFiles = trackedValue(() => groupBy(this.workspace.matching(BUILD_FILE), folderOf));

  readonly #namesAt = tracked((folder: string): string[] => {
    const declared = (this.#buildFiles().get(folder) ?? []).flatMap((path) => {
      const name = baseName(path);
      if (name.endsWith('.csproj')) return name.slice(0, -'.csproj'.length);
      return OWN_NAME[name.replace(/\.kts$/, '')]?.(this.workspace.source(path)?.text ?? '') ?? [];
    });
    return [...new Set([folder, ...declared].map(baseName).flatMap(spellingsOf))];
  }, sameItems);

  readonly #byName = trackedValue(() =>
    groupBy(
      [...this.#buildFiles().keys()].flatMap((folder) => this.#namesAt(folder).map((name) => ({ name, folder }))),
      ({ name }) => name,
    ),
  );
}
