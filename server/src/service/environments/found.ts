import type { DeploymentFiles } from '../../config/deployments/deployment';
import { partsOf } from '../../config/deployments/part';
import { isEnvFile, sketchOf } from '../../config/deployments/sketch';
import { groupBy } from '../../text/group';
import type { Source } from '../../text/source';
import { sameItems, tracked, trackedValue } from '../../workspace/memo';
import { baseName, folderOf, pathBelow } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { type Environment, FileSet } from './environment';

const YAML = { extensions: ['.yaml', '.yml'] };
const COMPOSE_BASES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
const OVERRIDE = /\.override(\.ya?ml)$/;
/** What stays on a developer's machine, or only shows the way. `.env` itself is always read. */
const NOT_DEPLOYED =
  /^\.env$|(^|[._-])(example|sample|template|tpl|dist|defaults?|test(ing)?|ci|local|dev(elopment)?|bak)([._-]|$)/i;

function keysOf(text: string, path: string): string[] {
  const { kind, names, images } = sketchOf(text, path);
  if (kind === undefined || kind === 'kustomization' || (path.includes('/templates/') && text.includes('{{')))
    return [];
  if (kind === 'values' && !/values[^/]*$/.test(path)) return [];
  const isBuilt = kind === 'compose' && /\bbuild["']?\s*:/.test(text);
  const mayRunOwnCode =
    isBuilt ||
    images.length > 0 ||
    kind === 'values' ||
    text.includes(kind === 'compose' ? 'environment' : 'ConfigMap');
  return [
    kind,
    ...(mayRunOwnCode ? ['offered'] : []),
    ...(isBuilt ? ['built'] : []),
    ...names.map((name) => `name ${name}`),
  ];
}

/** Whether a Compose file only adds to another's services. */
const isOverlay = (source: Source): boolean =>
  [...(partsOf(source).documents[0]?.at('services').members.values() ?? [])].some(
    (service) => !['image', 'build', 'extends'].some((key) => service.at(key).exists),
  );

/** The environments that the workspace's own files show. Each is named by its path: a folder of manifests, or a file. */
export class FoundEnvironments {
  readonly #files: DeploymentFiles;

  constructor(private readonly workspace: Workspace) {
    this.#files = {
      source: (path) => workspace.source(path),
      below: (folder) => workspace.matching(/\.(properties|ya?ml|json)$/).filter((path) => pathBelow(folder, path)),
    };
  }

  names(): string[] {
    return this.#namesOf([...this.#with('offered'), ...this.#envFiles()]);
  }

  /** Those that could be tied to a service of these names, whose code is at `path`. */
  near(names: readonly string[], path: string): string[] {
    const isAbove = (file: string): boolean => pathBelow(folderOf(file), path) !== undefined;
    const charts = this.#with('values');
    return this.#namesOf([
      ...names.flatMap((name) => this.#with(`name ${name}`)),
      ...[...this.#with('built'), ...this.#envFiles()].filter(isAbove),
      // These build on a file that may be the one to name the service.
      ...this.#with('compose').filter((each) => /\/(docker-)?compose[.-].+\.ya?ml$/.test(each)),
      ...charts,
    ]);
  }

  /** The manifests anywhere in the workspace that give something a name. */
  manifestsNaming(name: string): Source[] {
    return this.#sources(this.#with(`name ${name}`).filter((path) => this.#isManifest(path)));
  }

  readonly get = tracked((name: string): Environment | undefined => {
    const { root } = this.workspace;
    const path = name === '.' ? root : `${root}/${name}`;
    const manifests = this.#manifestsIn(path);
    const sources = manifests.length > 0 ? this.#sources(manifests) : this.#composedAt(path);
    if (sources.length === 0) return undefined;
    const isPatched =
      manifests.length > 0 && ['yaml', 'yml'].some((end) => this.workspace.exists(`${path}/kustomization.${end}`));
    return {
      name,
      isDeclared: false,
      shared: new FileSet(sources),
      byFolder: new Map(),
      files: this.#files,
      assumed: isPatched ? 'Kustomize' : this.#with('values').includes(path) ? "the chart's templates" : undefined,
      mistakes: () => [],
    };
  });

  /** A file, after those that it builds on. */
  #composedAt(path: string): Source[] {
    const folder = folderOf(path);
    if (this.#envFiles().includes(path)) return this.#sources([path]);
    if (this.#with('values').includes(path)) {
      const chart = [folder, folderOf(folder)].find((each) => this.workspace.exists(`${each}/Chart.yaml`));
      return this.#sources([...new Set([...(chart ? [`${chart}/values.yaml`] : []), path])]);
    }
    const [source] = this.#with('compose').includes(path) ? this.#sources([path]) : [];
    if (!source) return [];
    if (COMPOSE_BASES.includes(baseName(path))) return this.#sources([path, path.replace(/\.ya?ml$/, '.override$&')]);
    const bases = isOverlay(source) ? this.#sources(COMPOSE_BASES.map((base) => `${folder}/${base}`)) : [];
    return [...bases.slice(0, 1), source];
  }

  #namesOf(paths: readonly string[]): string[] {
    const places = paths.map((path) => (this.#isManifest(path) ? folderOf(path) : path.replace(OVERRIDE, '$1')));
    return [...new Set(places)].map((place) => pathBelow(this.workspace.root, place) ?? '.').sort();
  }

  #with(key: string): readonly string[] {
    return this.workspace.index(YAML, keysOf)(key);
  }

  #sources(paths: readonly string[]): Source[] {
    return paths.flatMap((path) => this.workspace.source(path) ?? []);
  }

  #isManifest(path: string): boolean {
    return this.#manifests().has(path);
  }

  readonly #manifests = trackedValue(() => new Set(this.#with('kubernetes')));

  readonly #byFolder = trackedValue(() => groupBy(this.#with('kubernetes'), folderOf));

  readonly #manifestsIn = tracked((folder: string) => this.#byFolder().get(folder) ?? [], sameItems);

  readonly #envFiles = trackedValue(
    () =>
      this.workspace
        .matching(/\.env$|\/\.env\.[^/]+$/)
        .filter((path) => isEnvFile(path) && !NOT_DEPLOYED.test(baseName(path))),
    sameItems,
  );
}
