import { posix } from 'node:path';
import type { SpringConfig, SpringFiles } from '../../config/spring';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Workspace } from '../../workspace/workspace';

/** What the repository's own Spring Cloud Config server would give an application. It may serve others, so they are assumed. */
export function servedTo(workspace: Workspace, config: SpringConfig): SpringFiles['served'] {
  if (!config.remote) return undefined;
  const setting = (key: string): string | undefined => config.get(key)?.value?.trim();
  const asks =
    setting('spring.config.import')?.includes('configserver:') === true || config.under('spring.cloud.config').size > 0;
  const name = setting('spring.cloud.config.name') ?? setting('spring.application.name');
  if (!asks || !name || name === 'application') return undefined;
  const paths = ['yml', 'yaml', 'properties'].flatMap((ending) => workspace.named(`${name}.${ending}`));
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  const [folder, another] = [...folders].filter((each) => {
    const below = posix.relative(workspace.root, each);
    return /config/i.test(below) && !/k8s|kube|helm|deploy|docker|\.github/i.test(below);
  });
  if (!folder || another || workspace.mentioning('@EnableConfigServer', { extensions: JVM_EXTENSIONS }).length === 0)
    return undefined;
  // An `application` file at the root of its classpath is the server's own.
  return { folder, names: folder.endsWith('/resources') ? [name] : ['application', name] };
}
