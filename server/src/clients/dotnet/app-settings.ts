import { type Entry, readConfig } from '../../config/entries';
import type { Source } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Workspace } from '../../workspace/workspace';

/** A host's `appsettings.json`, under the file of its environment. Keys are dotted, and their case does not count. */
export class AppSettings {
  readonly sources: Source[];
  readonly #entries: Map<string, Entry>;
  readonly #local: Map<string, Entry>;

  constructor(workspace: Workspace, host: Module, environments: readonly string[] = []) {
    const paths = workspace.matching(/\/appsettings[^/]*\.json$/i);
    const named = (name: string): Source[] => {
      const wanted = `${host.folder}/${name}.json`.toLowerCase();
      return paths.flatMap((path) => (path.toLowerCase() === wanted && workspace.source(path)) || []);
    };
    const chosen = environments.flatMap((name) => named(`appsettings.${name}`));
    this.sources = [...named('appsettings'), ...(chosen.length > 0 ? chosen : named('appsettings.Production'))];
    this.#entries = entriesIn(this.sources);
    this.#local = entriesIn(chosen.length > 0 ? [] : named('appsettings.Development'));
  }

  /** A group that only the developers' file names. Its other values, such as timeouts, say nothing of production's. */
  localGroup(key: string): Entry | undefined {
    const entry = /group(\.?id)?$/i.test(key) && !this.get(key)?.value ? this.#local.get(normalised(key)) : undefined;
    return entry?.value ? entry : undefined;
  }

  get(key: string): Entry | undefined {
    return this.#entries.get(normalised(key));
  }

  /** The entries below a section, each with the rest of its key. */
  under(section: string): [string, Entry][] {
    const prefix = normalised(section);
    return [...this.#entries].flatMap(([key, entry]): [string, Entry][] => {
      const isBelow = prefix === '' || key.startsWith(`${prefix}.`) || key.startsWith(`${prefix}[`);
      return isBelow ? [[entry.key.slice(prefix.length).replace(/^\./, ''), entry]] : [];
    });
  }
}

const entriesIn = (sources: Source[]): Map<string, Entry> =>
  new Map(
    sources
      .flatMap((source) => readConfig(source).documents[0]?.entries ?? [])
      .map((entry) => [normalised(entry.key), { ...entry, key: entry.key.replaceAll(':', '.') }]),
  );

const normalised = (key: string): string => key.replaceAll(':', '.').toLowerCase();
