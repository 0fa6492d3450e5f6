// What `latency` and `alerts` share: the consumers that were asked for.
import type { ConsumerReport } from '../service/report';
import type { Service } from '../service/service';
import { narrow } from './narrow';
import { placeOf } from './place';
import { projectsOf } from './projects';
import { openServices, type VariantOptions } from './services';
import { refusal } from './status';
import { shownPath, warn } from './terminal';

export interface MeteredOptions extends VariantOptions {
  group?: string[];
}

export interface MeteredProject {
  service: Service;
  consumers: ConsumerReport[];
}

export async function meteredProjects(
  paths: string[],
  options: MeteredOptions,
  grammarFolder: string,
): Promise<MeteredProject[]> {
  const groups = options.group;
  const found: MeteredProject[] = [];
  for (const { project, service } of openServices(projectsOf(paths), options, { grammarFolder })) {
    const { consumers, skipped } = narrow(await service.report(), project);
    for (const { path, reason } of skipped) warn(`${shownPath(path)} is skipped: ${reason}`);
    // With a label misspelt, a query would match more than was meant.
    const [mistake] = service.settingsFile().mistakes;
    if (mistake) throw refusal(`${placeOf(mistake.site).file}:${placeOf(mistake.site).line}: ${mistake.message}`);
    const isWanted = ({ groupId }: ConsumerReport): boolean => !groups || groups.some((group) => group === groupId);
    found.push({ service, consumers: consumers.filter(isWanted) });
  }
  const known = new Set(found.flatMap(({ consumers }) => consumers.map(({ groupId }) => groupId)));
  const unknown = groups?.find((group) => !known.has(group));
  if (unknown !== undefined) throw refusal(`no consumer here has the group "${unknown}"`);
  if (known.size === 0) throw refusal(`no Kafka consumer is found in ${paths.join(', ')}`);
  return found;
}
