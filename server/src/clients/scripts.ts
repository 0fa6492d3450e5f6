import { NEST_COMMON } from '../catalog/nest';
import type { Latency } from '../config/project-settings';
import type { Unit } from '../program/form';
import type { Application } from '../program/interpreter/run';
import type { Scope } from '../program/interpreter/scope';
import { nodesAround } from '../program/walk';
import type { Site } from '../text/source';
import { applicationAround } from './applications';
import type { Project } from './consumer';
import { nestFramework } from './nestjs/framework';

/** What the clients for Node have in common. */

/** Whether a file's module declares a package, or the file imports it. */
export const mayUse = (unit: Unit, { program }: Pick<Project, 'program'>, name: string): boolean =>
  unit.imports.some(({ from }) => from === name) ||
  unit.source.text.replaceAll('"', "'").includes(`require('${name}')`) ||
  program.workspace.modules.library(program.moduleOf(unit.source.path), name) !== undefined;

/** Any of them may be used inside a NestJS application. */
export const scriptApplication = (unit: Unit, project: Project): Application => ({
  ...applicationAround(unit, project),
  home: unit.source.path,
  framework: mayUse(unit, project, NEST_COMMON) ? nestFramework : undefined,
});

/** The P99 above the statement that sets a handler up. */
export function latencyAround({ run, unit }: Scope, call: Site): Latency | undefined {
  const statement = nodesAround(unit, call).findLast((node) => node.kind === 'evaluate' || node.kind === 'exit');
  return statement && run.program.notes(unit).latencies.get(statement);
}

/** A file that exports nothing is a program of its own. */
export const scriptPrograms = ({ exports, source }: Unit): string[] =>
  exports.length === 0 && !/\bexports\b/.test(source.text) ? [source.path] : [];
