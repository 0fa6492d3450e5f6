import { type ExtensionContext, workspace } from 'vscode';
import type { Scope } from './entries';

/** An entry's place in the settings. */
export interface Place {
  name: string;
  scope: Scope;
}

/** Secrets, and the user's consent to connect from this workspace. Each holds only for the fingerprint it was given to. */
export class Vault<Secrets extends object> {
  /** `kind` keeps its keys apart from those of clusters. */
  constructor(
    private readonly context: ExtensionContext,
    private readonly kind: string[] = [],
  ) {}

  async secrets(place: Place, fingerprint: string): Promise<Secrets | undefined> {
    // A key ring that stays locked is as good as an empty one.
    const stored = await this.context.secrets.get(this.#secretKey(place)).then(undefined, () => undefined);
    if (stored === undefined) return undefined;
    const { boundTo, secrets } = JSON.parse(stored) as { boundTo: string; secrets: Secrets };
    return boundTo === fingerprint ? secrets : undefined;
  }

  async keep(place: Place, boundTo: string, secrets: Secrets): Promise<void> {
    if (Object.keys(secrets).length === 0) return this.context.secrets.delete(this.#secretKey(place));
    await this.context.secrets.store(this.#secretKey(place), JSON.stringify({ boundTo, secrets }));
  }

  async forget(place: Place): Promise<void> {
    await this.setConsent(place, undefined);
    await this.context.secrets.delete(this.#secretKey(place));
  }

  hasConsent(place: Place, fingerprint: string): boolean {
    return this.context.workspaceState.get(this.#consentKey(place)) === fingerprint;
  }

  async setConsent(place: Place, fingerprint: string | undefined): Promise<void> {
    await this.context.workspaceState.update(this.#consentKey(place), fingerprint);
  }

  #consentKey({ name, scope }: Place): string {
    return [...this.kind, 'consent', scope, name].join(' ');
  }

  /** SecretStorage is shared by all workspaces, and two of them may use one name. */
  #secretKey({ name, scope }: Place): string {
    const owner =
      scope === 'user' ? scope : (workspace.workspaceFile ?? workspace.workspaceFolders?.[0]?.uri)?.toString();
    return JSON.stringify([owner, name, ...this.kind]);
  }
}
