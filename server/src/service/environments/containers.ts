import { composeContainers } from '../../config/deployments/compose';
import type { Container } from '../../config/deployments/deployment';
import { helmContainers } from '../../config/deployments/helm';
import { containersOf, type FindData } from '../../config/deployments/kubernetes';
import { dataOf, type KubernetesObject, objectsIn } from '../../config/deployments/kubernetes-objects';
import { plainName } from '../../config/deployments/sketch';
import { groupBy } from '../../text/group';
import type { Source } from '../../text/source';
import { tracked } from '../../workspace/memo';
import { baseName, folderOf } from '../../workspace/paths';
import type { Environment, FileSet } from './environment';

/** The containers that some files describe. A manifest is parsed only when it is asked for. */
export class Containers {
  /** `elsewhere` gives the workspace's other manifests that have a name. */
  constructor(
    private readonly environment: Environment,
    readonly set: FileSet,
    private readonly elsewhere: (name: string) => readonly Source[],
  ) {}

  /** Those of some manifests, with all those of the Compose and values files. */
  among(manifests: readonly Source[]): Container[] {
    const workloads = manifests.flatMap(objectsIn);
    // Of files that are applied together, the last to describe a workload wins.
    const applied = this.environment.isDeclared
      ? [...new Map(workloads.map((each) => [`${each.kind} ${each.namespace ?? ''} ${each.name}`, each])).values()]
      : workloads;
    return [...applied.flatMap(this.#ofWorkload), ...this.#ofKind('compose'), ...this.#ofKind('values')];
  }

  readonly #ofWorkload = tracked((object: KubernetesObject) =>
    this.#assuming(containersOf(object, this.#finder(object))),
  );

  readonly #ofKind = tracked((kind: 'compose' | 'values'): Container[] => {
    const { files } = this.environment;
    const sources = this.set.ofKind(kind);
    if (kind === 'compose') return composeContainers(sources, this.set.ofKind('env'), files);
    const chartOf = ({ path }: Source): string | undefined =>
      [folderOf(path), folderOf(folderOf(path))].find((folder) => files.source(`${folder}/Chart.yaml`));
    const [first] = sources;
    // Values that lie in no chart are for the one chart beside them, or else each for a chart of its own.
    const charts = new Set(sources.flatMap((source) => chartOf(source) ?? []));
    const homeOf = (source: Source): string =>
      chartOf(source) ?? (charts.size === 1 ? [...charts][0] : undefined) ?? nameIn(source.path, first?.path);
    return [...groupBy(sources, homeOf)].flatMap(([home, own]) =>
      this.#assuming(helmContainers(own, baseName(home), this.#finder(undefined))),
    );
  });

  #assuming(containers: Container[]): Container[] {
    const { assumed } = this.environment;
    if (!assumed) return containers;
    return containers.map((container) => ({
      ...container,
      grace: container.grace && { ...container.grace, assumed },
      variables: new Map([...container.variables].map(([name, entry]) => [name, { ...entry, assumed }])),
      unread: container.unread ?? (container.mounted.length > 0 ? container.site : undefined),
    }));
  }

  #finder(user: KubernetesObject | undefined): FindData {
    return (kind, name) => {
      const among = (sources: readonly Source[]): KubernetesObject[] =>
        sources
          .flatMap(objectsIn)
          .filter((each) => each.kind === kind && each.name === name)
          .filter(({ namespace }) => !namespace || !user?.namespace || namespace === user.namespace);
      const own = among(this.set.naming([plainName(name)]));
      if (this.environment.isDeclared) {
        const object = own.at(-1) ?? among(this.environment.shared.naming([plainName(name)])).at(-1);
        return object && dataOf(object);
      }
      // Nothing says which of two namesakes is deployed.
      const beside = own.filter(({ part }) => part.site.source === user?.part.site.source);
      const [object, rival] = [beside, own].find(({ length }) => length > 0) ?? among(this.elsewhere(plainName(name)));
      return object && !rival ? dataOf(object) : undefined;
    };
  }
}

/** `billing-values.yaml` and `billing/values-prod.yaml` are both billing's. Another file adds to the first. */
function nameIn(path: string, first = path): string {
  const [, before] = /([^/]*?)[._-]?values[^/]*$/.exec(path) ?? [];
  if (before === undefined) return path === first ? path.replace(/\.\w+$/, '') : nameIn(first);
  return before === '' ? folderOf(path) : before;
}
