import type { Site } from '../../text/source';
import { baseName, folderOf, pathBelow } from '../../workspace/paths';
import type { Analysis } from '../analysis';
import { isWanted } from '../files';
import type { EnvironmentInfo } from '../report';

/** What adapters ask about a project's environments. All but `faults` are asked after a report. */
export class ProjectEnvironments {
  constructor(private readonly analysis: Analysis) {}

  /** The name that was chosen, known or not. */
  get wanted(): string | undefined {
    return this.analysis.environments.wanted;
  }

  faults(): { isUnknown: boolean; messages: string[] } {
    return this.analysis.environments.faults();
  }

  /** Where the chosen environment refers to a ConfigMap or a file that it lacks. */
  unread(): Site[] {
    const deployments = this.analysis.checked().flatMap(({ consumer }) => consumer.deployment ?? []);
    return [...new Set(deployments.flatMap(({ unread, site }) => (unread && unread !== site ? unread : [])))];
  }

  hasAny(): boolean {
    return this.analysis.checked().length > 0 && this.analysis.environments.names().length > 0;
  }

  /** Those of pollwise.yaml, then those found. */
  list(): EnvironmentInfo[] {
    const { environments } = this.analysis;
    const countIn = environments.counter(this.analysis.checked().map(({ consumer }) => consumer));
    const declared = new Set(environments.declared());
    return environments.names().map((name) => ({
      name,
      isDeclared: declared.has(name),
      consumers: countIn(name),
      faults: environments.mistakes([name]).map(({ message }) => message),
    }));
  }

  /** The folders of files that were asked for, where watching the project's own kinds of file would miss a change. */
  unwatched(): { folder: string; isDeep: boolean }[] {
    const { files, folders } = this.analysis.named.asked;
    const isInside = (path: string): boolean => pathBelow(this.analysis.workspace.root, `${path}/`) !== undefined;
    const deep = folders.filter((folder) => !isInside(folder));
    const missed = files.filter(
      (path) =>
        !(isInside(path) && (isWanted(baseName(path)) || folders.includes(path))) &&
        !deep.some((folder) => pathBelow(folder, path) !== undefined),
    );
    return [
      ...deep.map((folder) => ({ folder, isDeep: true })),
      ...[...new Set(missed.map(folderOf))].map((folder) => ({ folder, isDeep: false })),
    ];
  }
}

/** Why the chosen environment cannot be checked. Of several projects, only one need know its name. */
export function faultsAmong(projects: readonly ProjectEnvironments[]): string[] {
  const faults = projects.map((each) => each.faults());
  const known = faults.filter(({ isUnknown }) => !isUnknown);
  return (known.length > 0 ? known : faults.slice(0, 1)).flatMap(({ messages }) => messages);
}
