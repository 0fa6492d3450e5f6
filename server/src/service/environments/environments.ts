import type { Consumer } from '../../clients/consumer';
import { quote, unknownName } from '../../config/advice';
import type { Deployment } from '../../config/deployments/deployment';
import type { ProjectSettings } from '../../config/project-settings';
import { perNode } from '../../text/once';
import type { Mistake } from '../../text/source';
import { tracked, trackedValue } from '../../workspace/memo';
import type { Module } from '../../workspace/modules';
import type { NamedFiles } from '../../workspace/named-files';
import { baseName, foldersUpTo } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { Containers } from './containers';
import { declaredEnvironment } from './declared';
import type { Environment, FileSet } from './environment';
import { FoundEnvironments } from './found';
import { type ServiceIdentity, Services } from './services';
import { deploymentsOf } from './ties';

/** A container that runs a consumer. */
export interface Placement {
  environment: string;
  /** The environment's name, with the container's where it has several. */
  label: string;
  deployment: Deployment;
}

interface Surroundings {
  workspace: Workspace;
  named: NamedFiles;
  settings(): ProjectSettings;
  /** The modules that may hold a consumer. */
  modules(): readonly Module[];
}

const MAX_PLACEMENTS = 32;
const MAX_SUGGESTED = 12;

const samePlacements = (a: readonly Placement[], b: readonly Placement[]): boolean =>
  a.length === b.length && a.every((each, at) => each.label === b[at]?.label && each.deployment === b[at].deployment);

function labelled(environment: string, deployments: readonly Deployment[]): Placement[] {
  const areNamedApart = new Set(deployments.map(({ name }) => name)).size === deployments.length;
  return deployments.map((deployment) => {
    const own = areNamedApart ? deployment.name : baseName(deployment.site.source.path);
    return { environment, deployment, label: deployments.length > 1 ? `${environment} (${own})` : environment };
  });
}

/** A project's environments, and where each runs a consumer. Every read is tracked. */
export class Environments {
  readonly #found: FoundEnvironments;
  readonly #services: Services;

  constructor(
    private readonly around: Surroundings,
    readonly wanted: string | undefined,
  ) {
    this.#found = new FoundEnvironments(around.workspace);
    this.#services = new Services(around.workspace);
  }

  /** Undefined where the project has none of that name. */
  readonly chosen = trackedValue(() => (this.wanted !== undefined && this.#get(this.wanted) ? this.wanted : undefined));

  declared(): string[] {
    return [...this.around.settings().environments.keys()];
  }

  /** Those of pollwise.yaml, then those found. */
  names(): string[] {
    return [...new Set([...this.declared(), ...this.#found.names()])];
  }

  mistakes(names = this.declared()): Mistake[] {
    return names.flatMap((name) => this.#get(name)?.mistakes() ?? []);
  }

  /** Why the environment that was asked for cannot be checked. */
  faults(): { isUnknown: boolean; messages: string[] } {
    const { wanted } = this;
    if (wanted !== undefined && !this.#get(wanted)) return { isUnknown: true, messages: [this.#unknown(wanted)] };
    return { isUnknown: false, messages: this.mistakes([wanted ?? []].flat()).map(({ message }) => message) };
  }

  #unknown(name: string): string {
    const known = this.declared().length > 0 ? this.declared() : this.names();
    if (known.length > 0) return unknownName('environment', name, known.slice(0, MAX_SUGGESTED));
    return `Unknown environment ${quote(name)}. Name its files under "environments" in pollwise.yaml.`;
  }

  /** In the chosen environment; or else in each of pollwise.yaml's; or where that has none, in each that is found. */
  placementsOf(consumer: Consumer): readonly Placement[] {
    return this.#placements(JSON.stringify(this.#identityOf(consumer)));
  }

  /** Gives how many of these consumers an environment would apply to, were it chosen. */
  counter(consumers: readonly Consumer[]): (name: string) => number {
    const services = consumers.map((consumer) => this.#identityOf(consumer));
    return (name) => services.filter((service) => this.#deployments(name, service, true).length > 0).length;
  }

  #identityOf({ site, handler, run: { application, program } }: Consumer): ServiceIdentity {
    const { framework, modules } = application;
    const name = framework?.setting('spring.application.name') ?? framework?.setting('quarkus.application.name');
    const [host = program.moduleOf(site.source.path)] = modules;
    // A shared wrapper polls for whichever service gives it the handler.
    const user = program.moduleOf(handler.source.path);
    const isUsers = user === host || !program.workspace.modules.closure(host).includes(user);
    const { path } = (isUsers ? handler : site).source;
    return this.#services.identityOf(isUsers ? user : host, path, name ? [String(name.value)] : []);
  }

  readonly #placements = tracked((key: string): Placement[] => {
    const service = JSON.parse(key) as ServiceIdentity;
    const [chosen, declared] = [this.chosen(), this.declared()];
    const named = chosen === undefined ? declared : [chosen];
    const placements: Placement[] = [];
    for (const name of named.length > 0 ? named : this.#found.near(service.names, service.path)) {
      if (placements.length < MAX_PLACEMENTS)
        placements.push(...labelled(name, this.#deployments(name, service, named.length > 0)));
    }
    return placements.slice(0, MAX_PLACEMENTS);
  }, samePlacements);

  #deployments(name: string, service: ServiceIdentity, isVouched: boolean): readonly Deployment[] {
    const environment = this.#get(name);
    if (!environment) return [];
    const [own] = foldersUpTo('', service.path).flatMap((folder) => environment.byFolder.get(folder) ?? []);
    return deploymentsOf(this.#containers(environment)(own ?? environment.shared), {
      service,
      services: this.#services,
      vouched: own ? 'service' : isVouched ? 'project' : undefined,
      isAlone: this.#hasOneService,
    });
  }

  readonly #hasOneService = trackedValue(() => {
    const modules = this.around.modules();
    // A library beside its application is no second service.
    const used = new Set(modules.flatMap((module) => this.around.workspace.modules.closure(module).slice(1)));
    return modules.filter((module) => !used.has(module)).length <= 1;
  });

  readonly #containers = perNode((environment: Environment) =>
    perNode((set: FileSet) => new Containers(environment, set, (name) => this.#found.manifestsNaming(name))),
  );

  readonly #get = tracked((name: string): Environment | undefined => {
    const { workspace, named } = this.around;
    const written = this.around.settings().environments.get(name);
    return written
      ? declaredEnvironment(name, written, workspace.root, named)
      : this.#found.get(name.replace(/^\.\/|\/$/g, ''));
  });
}
