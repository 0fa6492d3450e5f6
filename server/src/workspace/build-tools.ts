import type { BuildFiles, BuildTool } from './build';
import { dotnetProjects } from './dotnet';
import { goModules } from './go';
import { Gradle } from './gradle';
import { Maven } from './maven';
import { Npm } from './npm';
import { folderOf } from './paths';
import { pythonProjects } from './python';
import { type Ecosystem, GRADLE_SETTINGS } from './stacks';

function jvm(files: BuildFiles): BuildTool {
  const [maven, gradle] = [new Maven(files), new Gradle(files)];
  return {
    build: (folder) => maven.build(folder) ?? gradle.build(folder),
    impliedFolders: () => [
      ...GRADLE_SETTINGS.flatMap((name) => files.named(name)).flatMap((path) => [
        ...gradle.projects(folderOf(path)).values(),
      ]),
      ...files.all().flatMap((path) => {
        const sourceSet = path.indexOf('/src/main/', files.root.length);
        return sourceSet < 0 ? [] : path.slice(0, sourceSet);
      }),
    ],
  };
}

export type BuildTools = Record<Ecosystem, BuildTool> & { npm: Npm };

export const buildToolsOf = (files: BuildFiles): BuildTools => ({
  go: goModules(files),
  jvm: jvm(files),
  npm: new Npm(files),
  python: pythonProjects(files),
  dotnet: dotnetProjects(files),
});
