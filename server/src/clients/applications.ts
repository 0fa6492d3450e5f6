import type { Unit } from '../program/form';
import type { Application } from '../program/interpreter/run';
import type { Module } from '../workspace/modules';
import type { Project } from './consumer';

export const applicationOf = (
  modules: readonly Module[],
  { program, settings, hasNotes, deployment, asked }: Project,
): Application => ({
  program,
  modules,
  hasNotes,
  deployment,
  asked,
  callLatency: settings.callLatency,
});

/** A file's module with all that it uses and all that use it, any of which may make or call its consumer. */
export function applicationAround(unit: Unit, project: Project): Application {
  const { modules } = project.program.workspace;
  const own = project.program.moduleOf(unit.source.path);
  return applicationOf([...new Set([...modules.closure(own), ...modules.dependents(own)])], project);
}
