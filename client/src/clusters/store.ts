import type { ExtensionContext } from 'vscode';
import type { Connection, ConnectionSettings, Secrets } from '../../../server/src/lag/connection/settings';
import { fingerprint, withAbsolutePaths } from './binding';
import { type Entry, readEntries, type Scope } from './entries';
import { folderOf, valuesOf, writeEntry } from './setting';
import { type Place, Vault } from './vault';

export const resolved = (scope: Scope, settings: ConnectionSettings): ConnectionSettings =>
  withAbsolutePaths(settings, folderOf(scope));

const bindingOf = ({ scope }: Place, settings: ConnectionSettings): string => fingerprint(resolved(scope, settings));

/** Where a cluster is kept: its settings, its secrets, and the user's consent to connect to it from this workspace. */
export class Store {
  readonly #vault: Vault<Secrets>;

  constructor(context: ExtensionContext) {
    this.#vault = new Vault(context);
  }

  entries(): Entry[] {
    return readEntries(valuesOf('clusters'));
  }

  write(
    scope: Scope,
    old: Entry | undefined,
    next: (ConnectionSettings & { name: string }) | undefined,
  ): Promise<void> {
    return writeEntry('clusters', scope, old, next);
  }

  /** Only those that were entered for these very settings. */
  async secrets(place: Place, settings: ConnectionSettings): Promise<Secrets | undefined> {
    return settings.tls || settings.sasl ? this.#vault.secrets(place, bindingOf(place, settings)) : undefined;
  }

  keepSecrets(place: Place, { settings, secrets }: Connection): Promise<void> {
    return this.#vault.keep(place, bindingOf(place, settings), secrets);
  }

  forget(place: Place): Promise<void> {
    return this.#vault.forget(place);
  }

  hasConsent(place: Place, settings: ConnectionSettings): boolean {
    return this.#vault.hasConsent(place, bindingOf(place, settings));
  }

  /** Gives consent to these settings, or without any withdraws it. */
  setConsent(place: Place, settings?: ConnectionSettings): Promise<void> {
    return this.#vault.setConsent(place, settings && bindingOf(place, settings));
  }
}
