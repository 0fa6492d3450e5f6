import { homedir } from 'node:os';
import { ConfigurationTarget, type ExtensionContext, workspace } from 'vscode';
import type { Connection, ConnectionSettings, Secrets } from '../../../server/src/lag/connection/settings';
import { fingerprint, withAbsolutePaths } from './binding';
import { type Entry, readEntries, rewritten, type Scope } from './entries';

const TARGETS = { user: ConfigurationTarget.Global, workspace: ConfigurationTarget.Workspace };

/** A cluster's place in the settings. */
export type Place = Pick<Entry, 'name' | 'scope'>;

function values(): Record<Scope, unknown> {
  const found = workspace.getConfiguration('pollwise').inspect('clusters');
  return { user: found?.globalValue, workspace: workspace.isTrusted ? found?.workspaceValue : undefined };
}

/** A workspace's paths start from its first folder, and the user's from their home. */
export const resolved = (scope: Scope, settings: ConnectionSettings): ConnectionSettings =>
  withAbsolutePaths(
    settings,
    (scope === 'workspace' ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined) ?? homedir(),
  );

/** Where a cluster is kept: its settings, its secrets, and the user's consent to connect to it from this workspace. */
export class Store {
  constructor(private readonly context: ExtensionContext) {}

  entries(): Entry[] {
    return readEntries(values());
  }

  async write(
    scope: Scope,
    old: Entry | undefined,
    next: (ConnectionSettings & { name: string }) | undefined,
  ): Promise<void> {
    const list = rewritten(values()[scope], old, next);
    await workspace.getConfiguration('pollwise').update('clusters', list.length > 0 ? list : undefined, TARGETS[scope]);
  }

  /** Only those that were entered for these very settings. */
  async secrets(place: Place, settings: ConnectionSettings): Promise<Secrets | undefined> {
    if (!settings.tls && !settings.sasl) return undefined;
    // A key ring that stays locked is as good as an empty one.
    const stored = await this.context.secrets.get(this.#secretKey(place)).then(undefined, () => undefined);
    if (stored === undefined) return undefined;
    const { boundTo, secrets } = JSON.parse(stored) as { boundTo: string; secrets: Secrets };
    return boundTo === fingerprint(resolved(place.scope, settings)) ? secrets : undefined;
  }

  async keepSecrets(place: Place, { settings, secrets }: Connection): Promise<void> {
    if (Object.keys(secrets).length === 0) return this.context.secrets.delete(this.#secretKey(place));
    const boundTo = fingerprint(resolved(place.scope, settings));
    await this.context.secrets.store(this.#secretKey(place), JSON.stringify({ boundTo, secrets }));
  }

  async forget(place: Place): Promise<void> {
    await this.setConsent(place);
    await this.context.secrets.delete(this.#secretKey(place));
  }

  hasConsent(place: Place, settings: ConnectionSettings): boolean {
    return this.context.workspaceState.get(consentKey(place)) === fingerprint(resolved(place.scope, settings));
  }

  /** Gives consent to these settings, or without any withdraws it. */
  async setConsent(place: Place, settings?: ConnectionSettings): Promise<void> {
    await this.context.workspaceState.update(
      consentKey(place),
      settings && fingerprint(resolved(place.scope, settings)),
    );
  }

  /** SecretStorage is shared by all workspaces, and two of them may use one name. */
  #secretKey({ name, scope }: Place): string {
    const owner =
      scope === 'user' ? scope : (workspace.workspaceFile ?? workspace.workspaceFolders?.[0]?.uri)?.toString();
    return JSON.stringify([owner, name]);
  }
}

const consentKey = ({ name, scope }: Place): string => `consent ${scope} ${name}`;
