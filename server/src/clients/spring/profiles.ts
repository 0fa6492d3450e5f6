import type { Unit } from '../../program/form';
import type { Application, Framework } from '../../program/interpreter/run';
import { groupBy } from '../../text/group';
import { siteKey } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Workspace } from '../../workspace/workspace';
import { clustersIn } from '../addresses';
import { applicationAround, applicationOf } from '../applications';
import type { Consumer, Project } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { type Config, Environment } from './environment';
import { type ConfigOf, springIn } from './files';
import { SpringFramework } from './framework';

const MAX_HOSTS = 16;
/** Each loads all the config files anew. */
const MAX_PROFILES = 100;

type Find<F> = (application: Application & { framework: F }) => Consumer[];

/** A framework that has applications, config files and profiles. */
export interface Platform<F extends Framework> {
  in(workspace: Workspace): {
    configOf: ConfigOf<Config>;
    /** The applications that a module's code runs in. */
    hostsOf(module: Module): readonly Module[];
  };
  frameworkOf(environment: Environment): F;
}

const SPRING: Platform<SpringFramework> = {
  in: springIn,
  frameworkOf: (environment) => new SpringFramework(environment),
};

const bySite = (consumers: Consumer[]): ReadonlyMap<string, readonly Consumer[]> =>
  groupBy(consumers, ({ site }) => siteKey(site));

/** Each consumer of one application, followed by itself under each profile that changes something that it reads. */
function variantsIn<F extends Framework>(
  platform: Platform<F>,
  host: Module,
  application: Application,
  project: Project,
  find: Find<F>,
): Consumer[][] {
  const files = platform.in(project.program.workspace);
  const findIn = (environment: Environment): Consumer[] =>
    find({ ...application, framework: platform.frameworkOf(environment) }).map((consumer) =>
      withGroupLatency(consumer, project),
    );
  const { deployment } = project;
  const isDeployed = (container = deployment): boolean =>
    !!container && files.configOf(host, undefined, container).hasDeployedProfiles;
  // A container's profiles win over those of pollwise.yaml, but not over those that the user has just chosen.
  const profilesIn = (container = deployment): readonly string[] | undefined =>
    project.profiles === project.settings.profiles && isDeployed(container) ? undefined : project.profiles;
  const profiles = profilesIn();
  const environment = new Environment(files.configOf(host, profiles, deployment), profiles?.at(-1));
  project.asked?.checks.push(
    (container) =>
      environment.answersAlike(files.configOf(host, profilesIn(container), container)) &&
      (environment.profiles.length === 0 || !isDeployed(container)),
  );
  const usual = findIn(environment);
  if (profiles ?? isDeployed())
    return usual.filter(({ dormant }) => dormant !== 'profile').map((consumer) => [consumer]);
  if (usual.length === 0) return [];
  // Reading them tells the environment which keys matter.
  if (project.wantsAddresses) for (const { addresses } of usual) clustersIn(addresses);

  const others = environment.profiles.slice(0, MAX_PROFILES).flatMap((profile) => {
    const config = files.configOf(host, [profile], deployment);
    if (environment.answersAlike(config)) return [];
    return bySite(findIn(new Environment(config, profile)).map((consumer) => ({ ...consumer, profile })));
  });
  return [...bySite(usual)].flatMap(([site, consumers]) =>
    consumers.map((consumer, nth) => {
      const variants = [consumer, ...others.flatMap((found) => found.get(site)?.[nth] ?? [])];
      const running = variants.filter(({ dormant }) => !dormant);
      // What no profile switches on is left to the deployment.
      return running.length > 0 ? running : variants;
    }),
  );
}

/** Finds a file's consumers in each application that holds it, under the chosen profiles or else under each. */
export function onPlatform<F extends Framework>(
  platform: Platform<F>,
  unit: Unit,
  project: Project,
  find: Find<F>,
): Consumer[][] {
  const { workspace } = project.program;
  const own = project.program.moduleOf(unit.source.path);
  const hosts = platform.in(workspace).hostsOf(own).slice(0, MAX_HOSTS);
  const found =
    hosts.length > 0
      ? hosts.flatMap((host) =>
          variantsIn(platform, host, applicationOf(workspace.modules.closure(host), project), project, find),
        )
      : variantsIn(platform, own, applicationAround(unit, project), project, find);
  const kept = new Set(distinct(found.flatMap((variants) => variants.slice(0, 1))));
  return found.filter(([first]) => first && kept.has(first));
}

export const inEachApplication = (unit: Unit, project: Project, find: Find<SpringFramework>): Consumer[][] =>
  onPlatform(SPRING, unit, project, find);
