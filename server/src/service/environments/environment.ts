import type { DeploymentFiles } from '../../config/deployments/deployment';
import { type Sketch, sketchOf } from '../../config/deployments/sketch';
import { groupBy } from '../../text/group';
import { lazily, perNode } from '../../text/once';
import type { Mistake, Source } from '../../text/source';

export const sketchIn = perNode(({ text, path }: Source): Sketch => sketchOf(text, path));

/** Files that are deployed together, of which the last wins. */
export class FileSet {
  constructor(readonly sources: readonly Source[]) {}

  readonly #byKind = lazily(() => groupBy(this.sources, (source) => sketchIn(source).kind));

  readonly #byName = lazily(() =>
    groupBy(
      this.sources.flatMap((source) => sketchIn(source).names.map((name) => ({ name, source }))),
      ({ name }) => name,
    ),
  );

  /** The images that may hold the project's own code. */
  readonly images = lazily(() => new Set(this.sources.flatMap((source) => sketchIn(source).images)));

  ofKind(kind: NonNullable<Sketch['kind']>): readonly Source[] {
    return this.#byKind().get(kind) ?? [];
  }

  /** The manifests that give something one of these names. */
  naming(names: readonly string[]): Source[] {
    const sources = names.flatMap((name) => this.#byName().get(name) ?? []).map(({ source }) => source);
    return [...new Set(sources)].filter((source) => sketchIn(source).kind === 'kubernetes');
  }
}

/** One way in which the project's services are deployed. */
export interface Environment {
  name: string;
  /** pollwise.yaml names it. Otherwise it was found in the workspace. */
  isDeclared: boolean;
  /** Those that are for any service. */
  shared: FileSet;
  /** Those that pollwise.yaml gives to the service in a folder. */
  byFolder: ReadonlyMap<string, FileSet>;
  files: DeploymentFiles;
  /** What could override all of it. */
  assumed?: string;
  /** Why some of its files cannot be read. */
  mistakes(): Mistake[];
}
