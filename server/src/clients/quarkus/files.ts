import { posix } from 'node:path';
import { QuarkusConfig } from '../../config/quarkus';
import { perNode } from '../../text/once';
import type { Source } from '../../text/source';
import { sameItems, tracked } from '../../workspace/memo';
import type { Module } from '../../workspace/modules';
import { foldersUpTo } from '../../workspace/paths';
import { readPom } from '../../workspace/pom';
import type { Workspace } from '../../workspace/workspace';
import { memoised } from '../spring/files';

/** Where a Quarkus application's configuration lives, and which modules are applications. */

const CONFIG_FILE = /\/(application(-[^/]*)?\.(properties|ya?ml)|META-INF\/microprofile-config\.properties)$/;

/** The last wins: YAML over .properties, and a profile's file over the plain one of its format. */
const rankOf = (path: string): number =>
  (path.includes('/META-INF/') ? 0 : path.endsWith('.properties') ? 2 : 4) + Number(/\/application-[^/]*$/.test(path));

const PACKAGING_PLUGIN = /<artifactId>quarkus-maven-plugin<|\bid[ (]*["']io\.quarkus["']/;

const isPackaged = (workspace: Workspace, { folder }: Module): boolean =>
  ['pom.xml', 'build.gradle', 'build.gradle.kts'].some((name) =>
    PACKAGING_PLUGIN.test(workspace.source(`${folder}/${name}`)?.text ?? ''),
  );

export const quarkusIn = perNode((workspace: Workspace) => {
  const filesIn = tracked(
    (folder: string) =>
      workspace
        .matching(CONFIG_FILE)
        .filter((path) => posix.dirname(path).replace(/\/META-INF$/, '') === folder)
        .sort((a, b) => rankOf(a) - rankOf(b)),
    sameItems,
  );
  const resourcesOf = ({ folder }: Module): readonly string[] => filesIn(`${folder}/src/main/resources`);
  const configOf = memoised((host, profiles, deployment) => {
    const paths = [
      ...workspace.modules.closure(host).toReversed().flatMap(resourcesOf),
      ...filesIn(`${host.folder}/config`),
    ];
    const sources = paths.flatMap((path) => workspace.source(path) ?? []);
    const unread = paths.find((path) => !workspace.source(path));
    return new QuarkusConfig(sources, profiles, deployment, unread);
  });
  return {
    configOf,
    hostsOf: tracked((module: Module): readonly Module[] => {
      const users = workspace.modules.dependents(module).filter((each) => resourcesOf(each).length > 0);
      if (users.length === 0) return [module];
      // An application that another builds on still runs by itself.
      const runsAlone = resourcesOf(module).length > 0 && isPackaged(workspace, module);
      return runsAlone ? [...new Set([...users, module])] : users;
    }, sameItems),
  };
});

/** The name of what a folder builds, and the file that gives it. Gradle names a subproject after its folder. */
export function artifactIn(workspace: Workspace, folder: string): { name?: string; source: Source } | undefined {
  const gradle = (at: string, name: string): Source | undefined =>
    workspace.source(`${at}/${name}.gradle`) ?? workspace.source(`${at}/${name}.gradle.kts`);
  const pom = workspace.source(`${folder}/pom.xml`);
  if (pom) return { name: readPom(pom).project.get('artifactId'), source: pom };
  const own = gradle(folder, 'settings');
  if (own) return { name: /^[ \t]*rootProject\.name\s*=\s*["'](.+?)["']/m.exec(own.text)?.[1], source: own };
  const source = foldersUpTo(workspace.root, folder)
    .map((each) => gradle(each, 'settings'))
    .find((each) => each);
  const renames = source && /(?<!rootProject)\.(name|projectDir)\s*=/.test(source.text);
  return source && !renames ? { name: posix.basename(folder), source } : undefined;
}

const PLATFORM_VERSION =
  /(?:<quarkus\.(?:platform\.)?version>|\bquarkus(?:Platform)?Version\s*=(?:\s*["'])?)\s*(\d+\.\d+)/;

/** Builds give it as a property for the platform's BOM. */
export function quarkusVersion(workspace: Workspace, { folder }: Module): string | undefined {
  return foldersUpTo(workspace.root, folder)
    .flatMap((each) => [`${each}/pom.xml`, `${each}/gradle.properties`])
    .map((path) => PLATFORM_VERSION.exec(workspace.source(path)?.text ?? '')?.[1])
    .find((version) => version);
}
