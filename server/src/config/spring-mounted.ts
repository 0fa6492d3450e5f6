import { posix } from 'node:path';
import type { Site } from '../text/source';
import type { Deployment, MountedFile } from './deployments/deployment';
import { springOverrides } from './deployments/overrides';
import { commaSeparated, SpringProperties } from './spring-properties';

/** Which of a container's mounted files Spring Boot loads. */

export interface Mounted {
  file: MountedFile;
  profile: string | undefined;
  assumed?: string;
}

const FILE_NAME = /^(?:application(?:-(.+))?\.(?:properties|ya?ml)|\*)$/;
/** Boot looks in its working folder, which only the image knows, and in `config` and its subfolders there. */
const IN_CONFIG = /\/config(\/[^/]+)?$/;

/** A location names a file, whose profile variants are loaded too, or a folder. A relative one is matched by its end. */
export function mountedAtLocation({ mounted }: Deployment, location: string): Mounted[] {
  const target = posix.normalize(location.replace(/^(optional:)?(file:)?/, ''));
  const isFile = /\.(properties|ya?ml)$/.test(target);
  const folder = (isFile ? posix.dirname(target) : target).replace(/\/$/, '');
  const { name: stem, ext } = posix.parse(target);
  return mounted.flatMap((file): Mounted[] => {
    const { dir, base, name, ext: own } = posix.parse(file.path);
    if (dir !== (folder || '/') && !(folder === '.' || (!folder.startsWith('/') && dir.endsWith(`/${folder}`))))
      return [];
    if (!isFile || base === '*') return FILE_NAME.test(base) ? [{ file, profile: FILE_NAME.exec(base)?.[1] }] : [];
    if (own !== ext || !`${name}-`.startsWith(`${stem}-`)) return [];
    return [{ file, profile: name.slice(stem.length + 1) || undefined }];
  });
}

function inUsualPlaces({ mounted }: Deployment): Mounted[] {
  return mounted.flatMap((file): Mounted[] => {
    const { dir, base } = posix.parse(file.path);
    const [isLoaded, profile] = FILE_NAME.exec(base) ?? [];
    if (isLoaded && IN_CONFIG.test(dir)) return [{ file, profile }];
    return isLoaded && base !== '*' ? [{ file, profile, assumed: "the image's own config" }] : [];
  });
}

/** Of `files`, the last wins. With `replacesPackaged`, the files in the jar are not loaded. */
export function externalConfigOf(deployment: Deployment): {
  files: Mounted[];
  replacesPackaged: boolean;
  unread?: Site;
} {
  const { documents, isWhole } = springOverrides(deployment);
  const properties = new SpringProperties(documents);
  const named = ['location', 'additional-location', 'import'].map((key) => properties.get(`spring.config.${key}`));
  let unread = deployment.unread ?? (isWhole ? undefined : deployment.site);
  const located = named.flatMap((found) => {
    if (found && found.value === undefined) unread ??= found.site;
    return commaSeparated(found?.value?.replaceAll(';', ',')).flatMap((location) => {
      const files = mountedAtLocation(deployment, location);
      if (files.length === 0 && !/classpath:|configtree:/.test(location)) unread ??= found?.site;
      return files;
    });
  });
  const profiles = properties.get('spring.profiles.active');
  if (profiles && profiles.value === undefined) unread ??= profiles.site;
  const only = named[0]?.value;
  const usual = only ? [] : inUsualPlaces(deployment).filter(({ file }) => !located.some((each) => each.file === file));
  return {
    files: [...usual, ...located],
    replacesPackaged: !!only && located.length > 0 && !only.includes('classpath:'),
    unread,
  };
}
