import type { Deployment } from '../../config/deployments/deployment';
import { SpringConfig, type SpringFiles } from '../../config/spring';
import { groupBy } from '../../text/group';
import { perNode } from '../../text/once';
import { sameItems, tracked, trackedValue } from '../../workspace/memo';
import type { Module } from '../../workspace/modules';
import { folderOf } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { servedTo } from './config-server';
import { missingConfigOf } from './missing-config';

/** Where a Spring application's configuration lives, and which modules are applications. */

const CONFIG_FILE = /\.(properties|ya?ml)$/;
export const APPLICATION_FILE = /\/(application|bootstrap)(-[^/]*)?\.(properties|ya?ml)$/;

const propertySourcesIn = (text: string): string[] => (text.includes('@PropertySource') ? ['source'] : []);

const propertyFilesNamedIn = (text: string): string[] =>
  (text.match(/@PropertySource\b[^)]{0,2000}/g) ?? [])
    .flatMap((annotation) => [...annotation.matchAll(/"(?:classpath:)?\/?([^"$:]+\.(?:properties|ya?ml))"/g)])
    .flatMap(([, name]) => name ?? []);

export type ConfigOf<C> = (host: Module, profiles: readonly string[] | undefined, deployment?: Deployment) => C;

export function memoised<C>(configOf: ConfigOf<C>): ConfigOf<C> {
  const configs = tracked((host: Module) =>
    tracked((deployment: Deployment | undefined) =>
      tracked((profiles: string) => configOf(host, profiles === '' ? undefined : profiles.split(','), deployment)),
    ),
  );
  return (host, profiles, deployment) => configs(host)(deployment)(profiles?.join(',') ?? '');
}

function build(workspace: Workspace): SpringWorkspace {
  const byFolder = trackedValue(() => groupBy(workspace.matching(CONFIG_FILE), folderOf));
  const list = tracked((folder: string) => byFolder().get(folder) ?? [], sameItems);
  const resourcesOf = (module: Module): string => `${module.folder}/src/main/resources`;
  const hasConfig = tracked((module: Module) =>
    [resourcesOf(module), module.folder].some((folder) =>
      [folder, `${folder}/config`].flatMap(list).some((path) => APPLICATION_FILE.test(path)),
    ),
  );
  const propertySources = tracked((host: Module) => {
    const modules = workspace.modules.closure(host);
    return workspace
      .index(
        { extensions: JVM_EXTENSIONS, modules },
        propertySourcesIn,
      )('source')
      .flatMap((path) => propertyFilesNamedIn(workspace.source(path)?.text ?? ''))
      .flatMap(
        (name) =>
          modules.map((module) => `${resourcesOf(module)}/${name}`).find((path) => workspace.exists(path)) ?? [],
      );
  }, sameItems);
  const configIn = (host: Module, profiles: readonly string[] | undefined, deployment?: Deployment): SpringConfig => {
    const files: SpringFiles = {
      folders: [host.folder, ...workspace.modules.closure(host).map(resourcesOf)],
      list,
      source: (path) => workspace.source(path),
      propertySources: propertySources(host),
      deployment,
    };
    const own = new SpringConfig(files, profiles);
    const served = servedTo(workspace, own);
    const missing = own.remote ? undefined : missingConfigOf(workspace, host, own);
    return (served ?? missing) ? new SpringConfig({ ...files, served, missing }, profiles) : own;
  };
  return {
    configOf: memoised(configIn),
    hostsOf: tracked((module: Module) => {
      const users = workspace.modules.dependents(module).filter(hasConfig);
      if (users.length === 0) return hasConfig(module) ? [module] : [];
      const starts =
        workspace.mentioning('@SpringBootApplication', { extensions: JVM_EXTENSIONS, modules: [module] }).length > 0;
      return starts && hasConfig(module) ? [module] : users;
    }, sameItems),
  };
}

interface SpringWorkspace {
  configOf: ConfigOf<SpringConfig>;
  /** The applications that a module's code runs in: itself, or those that use it as a library. */
  hostsOf(module: Module): readonly Module[];
}

export const springIn = perNode(build);
