import { faultsAmong } from '../service/environments/overview';
import { Service, type ServiceOptions } from '../service/service';
import type { Project } from './projects';
import { refusal } from './status';

/** The options that choose which of a project's settings apply. */
export interface VariantOptions {
  profile?: string[];
  environment?: string;
}

/** A service for each project. A run that lacks some of the settings that it was asked to use must not pass. */
export function openServices(
  projects: readonly Project[],
  { profile: profiles, environment }: VariantOptions,
  more: Pick<ServiceOptions, 'grammarFolder' | 'onFailure'>,
): { project: Project; service: Service }[] {
  const opened = projects.map((project) => ({
    project,
    service: new Service({ root: project.root, host: project.host, profiles, environment, ...more }),
  }));
  const faults = faultsAmong(opened.map(({ service }) => service.environments));
  if (faults.length > 0) throw refusal(faults.join('\n'));
  return opened;
}
