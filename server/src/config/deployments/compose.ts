import { posix } from 'node:path';
import { parseSpringDuration } from '../../text/duration';
import { groupBy } from '../../text/group';
import type { Site, Source } from '../../text/source';
import type { Entry } from '../document';
import { formatOf, readConfig } from '../entries';
import type { Container, DeploymentFiles, GracePeriod, MountedFile } from './deployment';
import { interpolated, variablesIn } from './dotenv';
import { sliceOf } from './embedded';
import { mountedAt } from './kubernetes';
import { type Part, partsOf, unknownEntry } from './part';

const DEFAULT_GRACE_MS = 10_000;
const MAX_EXTENDS = 8;

/** One file's say about a service, with the folder that its paths start from. */
interface Layer {
  service: Part;
  folder: string;
}

const pathFrom = (folder: string, path: string): string =>
  (posix.isAbsolute(path) ? path : posix.join(folder, path)).replace(/\/$/, '');

/** Such as `1m30s`. */
function millisecondsOf(text: string): number | undefined {
  if (!/^(\d{1,9}(us|ms|s|m|h))+$/.test(text)) return undefined;
  return (text.match(/\d+\D+/g) ?? []).reduce((sum, part) => sum + (parseSpringDuration(part) ?? 0), 0);
}

/** The files of one Compose project, of which the last wins. */
class ComposeProject {
  readonly #folder: string;
  readonly #roots: Part[];
  readonly #shell: ReadonlyMap<string, Entry>;

  constructor(
    sources: readonly Source[],
    envFiles: readonly Source[],
    private readonly files: DeploymentFiles,
  ) {
    this.#folder = posix.dirname(sources[0]?.path ?? '');
    this.#roots = sources.flatMap((source) => partsOf(source).documents);
    this.#shell = variablesIn(envFiles.length > 0 ? envFiles : [files.source(`${this.#folder}/.env`) ?? []].flat());
  }

  containers(): Container[] {
    const services = this.#roots.flatMap((root) =>
      [...root.at('services').members].map(([name, service]) => ({ name, service, root })),
    );
    return [...groupBy(services, ({ name }) => name)].flatMap(([name, parts]) => {
      const layers = parts.flatMap(({ service, root }) => this.#extended({ service, folder: this.#folder }, root, 0));
      return parts[0] ? [this.#container(name, parts[0].service.keySite, layers)] : [];
    });
  }

  #extended(layer: Layer, root: Part, depth: number): Layer[] {
    const reference = layer.service.at('extends');
    const [name, file] = [reference.text ?? reference.at('service').text, reference.at('file').text];
    if (name === undefined || depth >= MAX_EXTENDS) return [layer];
    const source = file === undefined ? undefined : this.files.source(pathFrom(layer.folder, file));
    const home = file === undefined ? root : source && partsOf(source).documents[0];
    const folder = source ? posix.dirname(source.path) : layer.folder;
    return [...(home ? this.#extended({ service: home.at('services', name), folder }, home, depth + 1) : []), layer];
  }

  #entry(part: Part, key = ''): Entry {
    return interpolated(part.entry(key), this.#shell);
  }

  #text(part: Part | undefined): string | undefined {
    return (part && this.#entry(part).value) || undefined;
  }

  #container(name: string, site: Site, layers: readonly Layer[]): Container {
    const last = (key: string): Part | undefined =>
      layers.findLast(({ service }) => service.at(key).exists)?.service.at(key);
    const { variables, unread } = this.#envFiles(layers);
    for (const { service } of layers)
      for (const entry of this.#assignments(service.at('environment'))) variables.set(entry.key, entry);
    return {
      name,
      platform: 'compose',
      site,
      grace: this.#grace(last('stop_grace_period')),
      variables,
      command: ['entrypoint', 'command'].flatMap((key) => last(key)?.listed.map((word) => this.#entry(word)) ?? []),
      mounted: layers.flatMap((layer) => [...this.#volumes(layer), ...this.#configs(layer)]),
      unread,
      // Its registry and tag are often variables.
      image: last('image')?.text,
      names: [name, last('container_name')?.text ?? ''],
      build: this.#build(layers),
    };
  }

  #grace(period: Part | undefined): GracePeriod {
    const name = 'stop_grace_period';
    if (!period) return { name, ms: DEFAULT_GRACE_MS };
    const { value, site, assumed } = this.#entry(period);
    return { name, ms: millisecondsOf(value), site, assumed };
  }

  #build(layers: readonly Layer[]): Container['build'] {
    const layer = layers.findLast(({ service }) => service.at('build').exists);
    if (!layer) return undefined;
    const build = layer.service.at('build');
    const written = build.text === undefined ? build.at('context') : build;
    const folder = written.exists ? this.#text(written) : '.';
    if (folder === undefined) return undefined;
    const context = pathFrom(layer.folder, folder);
    return { context, dockerfile: pathFrom(context, this.#text(build.at('dockerfile')) ?? 'Dockerfile') };
  }

  #envFiles(layers: readonly Layer[]): { variables: Map<string, Entry>; unread: Site | undefined } {
    const named = layers.flatMap(({ service, folder }) =>
      service.at('env_file').listed.map((item) => {
        const path = this.#text(item.text === undefined ? item.at('path') : item);
        return { site: item.site, source: path === undefined ? undefined : this.files.source(pathFrom(folder, path)) };
      }),
    );
    const variables = variablesIn(named.flatMap(({ source }) => source ?? []));
    return { variables, unread: named.find(({ source }) => !source)?.site };
  }

  /** A name without a value takes the shell's. */
  #assignments(environment: Part): Entry[] {
    const passed = (key: string, keySite: Site): Entry => this.#shell.get(key) ?? unknownEntry(key, keySite);
    return [
      ...[...environment.members].map(([key, value]) =>
        value.exists ? this.#entry(value, key) : passed(key, value.keySite),
      ),
      ...environment.items.map((item) => {
        const { text = '', site } = item;
        const [key = ''] = text.split('=', 1);
        const keySite = { ...site, end: Math.min(site.end, site.start + key.length) };
        if (key === text) return passed(key, keySite);
        const whole = item.entry(key, keySite);
        return whole.unknown ? whole : interpolated(sliceOf(whole, key, key.length + 1, text.length), this.#shell);
      }),
    ];
  }

  #mount(from: string, to: string, site: Site): MountedFile[] {
    const file = (path: string, inside: string): MountedFile => ({
      path: inside,
      site,
      read: () => {
        const source = this.files.source(path);
        return source && formatOf(path) === formatOf(inside) ? readConfig(source) : undefined;
      },
    });
    if (formatOf(to)) return [file(from, to)];
    // Other folders hold data or code, and may be huge.
    if (!/conf|setting/i.test(posix.basename(from) + posix.basename(to))) return [];
    return this.files.below(from).map((path) => file(path, posix.join(to, path.slice(from.length))));
  }

  #volumes({ service, folder }: Layer): MountedFile[] {
    return service.at('volumes').items.flatMap((volume) => {
      const [from, to] = this.#text(volume)?.split(':') ?? [this.#text(volume.at('source')), volume.at('target').text];
      return from?.startsWith('.') && to ? this.#mount(pathFrom(folder, from), to, volume.site) : [];
    });
  }

  #configs({ service, folder }: Layer): MountedFile[] {
    return service.at('configs').items.flatMap((use) => {
      const [name = '', target] = [use.at('source').text, use.at('target').text];
      const config = this.#roots.map((root) => root.at('configs', name)).findLast(({ exists }) => exists);
      const file = this.#text(config?.at('file'));
      if (target === undefined) return [];
      return file
        ? this.#mount(pathFrom(folder, file), target, use.site)
        : [mountedAt(target, config?.at('content'), use.site)];
    });
  }
}

/** `envFiles` stand in for the `.env` beside the first file, as `--env-file` does. */
export const composeContainers = (
  sources: readonly Source[],
  envFiles: readonly Source[],
  files: DeploymentFiles,
): Container[] => (sources.length > 0 ? new ComposeProject(sources, envFiles, files).containers() : []);
