import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { ConnectionSettings } from '../../../server/src/lag/connection/settings';

const byKey = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export const digest = (settings: object = {}): string =>
  createHash('sha256').update(JSON.stringify(settings, byKey)).digest('hex');

/**
 * What consent and secrets are bound to. Every setting has a say in where Pollwise dials, whom it trusts or who it
 * claims to be, so all of them count; the order in which they are written does not.
 */
export const fingerprint = (settings: ConnectionSettings): string =>
  digest({ ...settings, bootstrapServers: settings.bootstrapServers.toSorted() });

export const absolutePath = (path: string | undefined, folder: string): string | undefined =>
  path &&
  resolve(
    folder,
    path.replace(/^~(?=[\\/])/, () => homedir()),
  );

export function withAbsolutePaths(settings: ConnectionSettings, folder: string): ConnectionSettings {
  if (!settings.tls) return settings;
  const absolute = (path?: string): string | undefined => absolutePath(path, folder);
  const { trustStore, keyStore, keyFile } = settings.tls;
  return {
    ...settings,
    tls: { trustStore: absolute(trustStore), keyStore: absolute(keyStore), keyFile: absolute(keyFile) },
  };
}
