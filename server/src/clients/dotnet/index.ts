import { INSTRUMENTED_POLL } from '../../catalog/dotnet/kafka';
import type { Unit } from '../../program/form';
import { type Application, Run } from '../../program/interpreter/run';
import { callsNamed } from '../../program/walk';
import type { Module } from '../../workspace/modules';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround, applicationOf } from '../applications';
import type { Client, Consumer, Project } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { loopsAt } from '../loops/poll-loop';
import { AppSettings, configuresHost } from './app-settings';
import { dotnetConsumer } from './consumer';
import { hostWith } from './host';

const MAX_HOSTS = 12;

/** A file's own project if that has settings, or else each project with settings that uses it. */
function applicationsOf(unit: Unit, project: Project): Application[] {
  const { workspace } = project.program;
  const own = project.program.moduleOf(unit.source.path);
  const settingsOf = (host: Module): AppSettings =>
    new AppSettings(workspace, host, project.profiles, project.deployment);
  project.asked?.checks.push((deployment) => !configuresHost(deployment));
  const [ownSettings, around] = [settingsOf(own), applicationAround(unit, project)];
  const hosts = (ownSettings.sources.length > 0 ? [] : workspace.modules.dependents(own))
    .map((host) => ({ host, settings: settingsOf(host) }))
    .filter(({ settings }) => settings.sources.length > 0);
  if (hosts.length === 0) return [{ ...around, framework: hostWith(ownSettings) }];
  return hosts.slice(0, MAX_HOSTS).map(({ host, settings }) => ({
    ...applicationOf(workspace.modules.closure(host), project),
    framework: hostWith(settings),
  }));
}

export const dotnetClient: Client = {
  extensions: SOURCES.csharp.extensions,
  mayHold: (text) => text.includes('.Consume(') || text.includes(INSTRUMENTED_POLL),
  find(unit, project): Consumer[][] {
    const applications = applicationsOf(unit, project);
    const found = [...callsNamed(unit, 'Consume'), ...callsNamed(unit, INSTRUMENTED_POLL)].flatMap((call) => {
      const all = applications.flatMap((application) => loopsAt(new Run(application), call).map(dotnetConsumer));
      // A host that uses the library need not run its consumer.
      const named = all.filter(({ group }) => group.value !== undefined);
      const certain = named.filter(({ group }) => !group.assumed);
      return applications.length > 1 ? ([certain, named].find(({ length }) => length > 0) ?? all) : all;
    });
    return distinct(found).map((consumer) => [withGroupLatency(consumer, project)]);
  },
};
