import type { Site, Source } from '../text/source';

export interface Library {
  /** Undefined where the build leaves it to something outside the workspace. */
  version?: string;
  site?: Site;
}

/** What one module's manifest says, whichever tool reads it. */
export interface Build {
  libraries: ReadonlyMap<string, Library>;
  /** Versions that it imposes on libraries, also on those that reach it through other modules. */
  managed: ReadonlyMap<string, Library>;
  /** The folders of the workspace modules that it depends on directly. */
  uses: readonly string[];
}

/** The tracked reads that manifests need. */
export interface BuildFiles {
  readonly root: string;
  source(path: string): Source | undefined;
  /** The build files of one name or pattern in `stacks.ts`. */
  named(name: string): readonly string[];
  all(): readonly string[];
}

/** Reads one ecosystem's manifests. */
export interface BuildTool {
  build(folder: string): Build;
  /** The folders of modules that have no manifest of their own. */
  impliedFolders?(): string[];
}

export const SPRING_BOOT = 'spring-boot';
export const SPRING_BOOT_GROUP = 'org.springframework.boot';

/** The properties by which a project overrides the versions that Spring Boot manages. */
export const BOOT_VERSION_PROPERTIES = new Map([
  ['kafka-clients', 'kafka.version'],
  ['spring-kafka', 'spring-kafka.version'],
  ['postgresql', 'postgresql.version'],
  ['httpclient5', 'httpclient5.version'],
]);

/** The first declaration that gives a version wins. */
export function declare(libraries: Map<string, Library>, name: string, library: Library): void {
  const known = libraries.get(name);
  if (!known || (known.version === undefined && library.version !== undefined)) libraries.set(name, library);
}

const LONGEST_VALUE = 256;

/** Replaces each match of `reference` by its variable's value. Undefined where one is unknown or cyclic. */
export function interpolate(
  text: string,
  reference: RegExp,
  valueOf: (reference: string) => string | undefined,
): string | undefined {
  let result = text;
  for (let round = 0; round < 16 && result.length <= LONGEST_VALUE; round++) {
    if (!result.includes('$')) return result;
    result = result.replace(reference, (match) => valueOf(match) ?? match);
  }
  return undefined;
}
