// What `latency` and `alerts` share: the consumers that were asked for.
import type { ConsumerReport } from '../service/report';
import { Service } from '../service/service';
import { refuseBadEnvironment } from './check';
import { placeOf } from './json';
import { narrow } from './narrow';
import { projectsOf } from './projects';
import { refusal } from './status';
import { shownPath, warn } from './terminal';

export interface MeteredOptions {
  profile?: string[];
  environment?: string;
  group?: string[];
}

export interface MeteredProject {
  service: Service;
  consumers: ConsumerReport[];
}

export async function meteredProjects(
  paths: string[],
  { profile: profiles, group: groups, environment }: MeteredOptions,
  grammarFolder: string,
): Promise<MeteredProject[]> {
  const found: MeteredProject[] = [];
  for (const project of projectsOf(paths)) {
    const service = new Service({ root: project.root, host: project.host, grammarFolder, profiles, environment });
    const { consumers, skipped } = narrow(await service.report(), project);
    for (const { path, reason } of skipped) warn(`${shownPath(path)} is skipped: ${reason}`);
    // With a label misspelt, a query would match more than was meant.
    const [mistake] = service.settingsFile().mistakes;
    if (mistake) throw refusal(`${placeOf(mistake.site).file}:${placeOf(mistake.site).line}: ${mistake.message}`);
    const isWanted = ({ groupId }: ConsumerReport): boolean => !groups || groups.some((group) => group === groupId);
    found.push({ service, consumers: consumers.filter(isWanted) });
  }
  refuseBadEnvironment(found.map(({ service }) => service));
  const known = new Set(found.flatMap(({ consumers }) => consumers.map(({ groupId }) => groupId)));
  const unknown = groups?.find((group) => !known.has(group));
  if (unknown !== undefined) throw refusal(`no consumer here has the group "${unknown}"`);
  if (known.size === 0) throw refusal(`no Kafka consumer is found in ${paths.join(', ')}`);
  return found;
}
