import type { Deployment } from '../../config/deployments/deployment';
import { type Entry, readConfig } from '../../config/entries';
import type { Source } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Workspace } from '../../workspace/workspace';

const ENVIRONMENT_NAMES = ['DOTNET_ENVIRONMENT', 'ASPNETCORE_ENVIRONMENT'];
const MOUNTED_FILE = /\/appsettings(?:\.([^/]+))?\.json$/i;

/** Whether a container changes anything that a host's configuration could hold. */
export const configuresHost = ({ variables, mounted }: Deployment): boolean =>
  variables.size > 0 || mounted.some(({ path }) => MOUNTED_FILE.test(path));

/** A host's `appsettings.json`, under the file of its environment, under its container's variables. Keys are dotted, and their case does not count. */
export class AppSettings {
  readonly sources: Source[];
  readonly #entries: Map<string, Entry>;
  readonly #local: Map<string, Entry>;

  constructor(workspace: Workspace, host: Module, profiles?: readonly string[], deployment?: Deployment) {
    const environments =
      profiles ?? ENVIRONMENT_NAMES.flatMap((name) => deployment?.variables.get(name)?.value ?? []).slice(0, 1);
    const paths = workspace.matching(/\/appsettings[^/]*\.json$/i);
    const named = (name: string): Source[] => {
      const wanted = `${host.folder}/${name}.json`.toLowerCase();
      return paths.flatMap((path) => (path.toLowerCase() === wanted && workspace.source(path)) || []);
    };
    const chosen = environments.flatMap((name) => named(`appsettings.${name}`));
    this.sources = [...named('appsettings'), ...(chosen.length > 0 ? chosen : named('appsettings.Production'))];
    // A mounted file takes the place of the image's own.
    const entriesOf = (environment: string | undefined): Entry[] => {
      const mounted = deployment?.mounted.findLast(({ path }) => {
        const [isSettings, own] = MOUNTED_FILE.exec(path) ?? [];
        return isSettings && own?.toLowerCase() === environment?.toLowerCase();
      });
      if (mounted) return mounted.read()?.documents[0]?.entries ?? [];
      return entriesIn(named(environment === undefined ? 'appsettings' : `appsettings.${environment}`));
    };
    const isNamed = chosen.length > 0 || (!profiles && environments.length > 0);
    this.#entries = byKey([
      ...[undefined, ...(isNamed ? environments : ['Production'])].flatMap(entriesOf),
      ...[...(deployment?.variables.values() ?? [])].map((entry) => ({
        ...entry,
        key: entry.key.replaceAll('__', '.').replace(/\.(\d+)(?=\.|$)/g, '[$1]'),
        deployed: true as const,
      })),
    ]);
    this.#local = byKey(isNamed ? [] : entriesIn(named('appsettings.Development')));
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

const entriesIn = (sources: Source[]): Entry[] =>
  sources.flatMap((source) => readConfig(source).documents[0]?.entries ?? []);

/** An unknown value is given some text, since an empty one counts as unset. */
const byKey = (entries: Entry[]): Map<string, Entry> =>
  new Map(
    entries.map((entry) => [
      normalised(entry.key),
      { ...entry, key: entry.key.replaceAll(':', '.'), value: entry.unknown ? '?' : entry.value },
    ]),
  );

const normalised = (key: string): string => key.replaceAll(':', '.').toLowerCase();
