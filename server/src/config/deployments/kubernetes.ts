import { posix } from 'node:path';
import { lazily } from '../../text/once';
import type { Site } from '../../text/source';
import type { Entry } from '../document';
import type { Container, Deployment, GracePeriod, MountedFile } from './deployment';
import { readEmbedded } from './embedded';
import { dataOf, type KubernetesObject, podOf } from './kubernetes-objects';
import { type Part, unknownEntry } from './part';
import { expanded } from './references';

const DEFAULT_GRACE_MS = 30_000;
const REFERENCE = /\$\$|\$\(([\w.-]+)\)/g;
const SLEEP = /^(?:(?:\/usr)?(?:\/bin\/)?(?:ba|a)?sh -c )?(?:\/usr)?(?:\/bin\/)?sleep (\d{1,9}(?:\.\d+)?)([sm]?);?$/;

/** The data of the ConfigMap or Secret of a name, where the environment's files hold it. */
export type FindData = (kind: 'ConfigMap' | 'Secret', name: string) => Map<string, Part | undefined> | undefined;

const entryOf = (key: string, value: Part | undefined, keySite: Site): Entry =>
  value ? value.entry(key, keySite) : unknownEntry(key, keySite);

const withReferences = (entry: Entry, variables: ReadonlyMap<string, Entry>): Entry =>
  expanded(entry, REFERENCE, ([, name = '']) => variables.get(name));

/** Adds the items of an `env` list, each of which may refer to those before it. */
export function addVariables(variables: Map<string, Entry>, env: readonly Part[], find: FindData): void {
  for (const item of env) {
    const { text: name, site } = item.at('name');
    if (name === undefined) continue;
    const from = item.at('valueFrom');
    const reference = from.at('configMapKeyRef');
    const data = reference.exists ? find('ConfigMap', reference.at('name').text ?? '') : undefined;
    const key = reference.at('key').text ?? '';
    if (!from.exists) variables.set(name, withReferences(item.at('value').entry(name, site), variables));
    else if (!data || data.has(key) || reference.at('optional').text !== 'true')
      variables.set(name, entryOf(name, data?.get(key), site));
  }
}

/** Adds those of `envFrom`. Gives the last ConfigMap that is not to be seen. */
export function addSources(variables: Map<string, Entry>, envFrom: readonly Part[], find: FindData): Site | undefined {
  let unread: Site | undefined;
  for (const item of envFrom) {
    const isSecret = item.at('secretRef').exists;
    const { text: name = '', site } = item.at(isSecret ? 'secretRef' : 'configMapRef', 'name');
    const data = find(isSecret ? 'Secret' : 'ConfigMap', name);
    const prefix = item.at('prefix').text ?? '';
    for (const [key, value] of data ?? [])
      variables.set(prefix + key, entryOf(prefix + key, value, value?.keySite ?? site));
    if (data || isSecret) continue;
    unread = site;
    for (const [key, entry] of variables) variables.set(key, { ...entry, assumed: `the ConfigMap ${name}` });
  }
  return unread;
}

export const mountedAt = (path: string, value: Part | undefined, site: Site): MountedFile => ({
  path,
  site,
  read: lazily(() =>
    value?.text === undefined ? undefined : readEmbedded(posix.basename(path), { value: value.text, site: value.site }),
  ),
});

/** A volume's files by their paths in it. Undefined where they are not known. */
function filesOf(volume: Part, find: FindData): Map<string, Part | undefined> | undefined {
  const files = new Map<string, Part | undefined>();
  for (const source of [volume, ...volume.at('projected', 'sources').items]) {
    const isSecret = source.at('secret').exists;
    const from = source.at(isSecret ? 'secret' : 'configMap');
    if (!from.exists) continue;
    const data = find(isSecret ? 'Secret' : 'ConfigMap', from.at('name').text ?? from.at('secretName').text ?? '');
    const { items } = from.at('items');
    if (!data && items.length === 0 && !isSecret) return undefined;
    for (const item of items) files.set(item.at('path').text ?? '', data?.get(item.at('key').text ?? ''));
    if (items.length === 0) for (const [key, value] of data ?? []) files.set(key, value);
  }
  return files;
}

function mountedIn(container: Part, pod: Part, find: FindData): MountedFile[] {
  const volumes = new Map(pod.at('volumes').items.map((volume) => [volume.at('name').text, volume]));
  return container.at('volumeMounts').items.flatMap((mount) => {
    const { text: folder, site } = mount.at('mountPath');
    const volume = volumes.get(mount.at('name').text);
    if (!folder || !volume) return [];
    const [files, only] = [filesOf(volume, find), mount.at('subPath').text];
    if (only !== undefined) return [mountedAt(folder, files?.get(only), site)];
    // A ConfigMap out of sight may hold any file.
    if (!files) return [mountedAt(posix.join(folder, '*'), undefined, site)];
    return [...files].map(([path, value]) => mountedAt(posix.join(folder, path), value, site));
  });
}

export function graceOf(seconds: Part, usualMs: number | undefined): GracePeriod {
  const name = 'terminationGracePeriodSeconds';
  if (!seconds.exists) return { name, ms: usualMs };
  return {
    name,
    ms: /^\d{1,9}$/.test(seconds.text ?? '') ? Number(seconds.text) * 1000 : undefined,
    site: seconds.site,
  };
}

export function preStopOf(hook: Part): Deployment['preStop'] {
  if (!hook.exists) return undefined;
  const words = hook.at('exec', 'command').items.map(({ text }) => text?.trim());
  const [, amount = hook.at('sleep', 'seconds').text, unit] = SLEEP.exec(words.join(' ')) ?? [];
  const ms = Number(amount) * (unit === 'm' ? 60_000 : 1000);
  return { ms: Number.isFinite(ms) ? ms : undefined, site: hook.keySite };
}

export const commandOf = (words: readonly Part[], variables: ReadonlyMap<string, Entry>): Entry[] =>
  words.map((word) => withReferences(word.entry(''), variables));

/** The containers of a workload. One without an image is a patch for another file's. */
export function containersOf(object: KubernetesObject, find: FindData): Container[] {
  const pod = podOf(object);
  const containers = pod?.at('containers').items ?? [];
  return containers.flatMap((container, index): Container[] => {
    const image = container.at('image').text;
    if (!pod || image === undefined) return [];
    const variables = new Map<string, Entry>();
    const unread = addSources(variables, container.at('envFrom').items, find);
    addVariables(variables, container.at('env').items, find);
    const own = container.at('name').text ?? '';
    return [
      {
        name: object.name,
        platform: 'kubernetes',
        site: object.part.at('metadata', 'name').site,
        grace: graceOf(pod.at('terminationGracePeriodSeconds'), DEFAULT_GRACE_MS),
        preStop: preStopOf(container.at('lifecycle', 'preStop')),
        variables,
        command: commandOf([...container.at('command').items, ...container.at('args').items], variables),
        mounted: mountedIn(container, pod, find),
        unread,
        image,
        // The rest are sidecars, unless their own names say otherwise.
        names: index === 0 ? [own, object.name] : [own],
      },
    ];
  });
}

/** ConfigMaps that are named without their workload, which is taken to use all that they hold. */
export function configMapsAlone(maps: readonly KubernetesObject[]): Deployment | undefined {
  const [first] = maps;
  if (!first) return undefined;
  const data = maps.flatMap((map) => [...dataOf(map)]).flatMap(([key, value]) => (value ? [{ key, value }] : []));
  return {
    name: first.name,
    platform: 'kubernetes',
    site: first.part.at('metadata', 'name').site,
    variables: new Map(data.map(({ key, value }) => [key, value.entry(key)])),
    command: [],
    mounted: data.map(({ key, value }) => mountedAt(`/config/${key}`, value, value.keySite)),
  };
}
