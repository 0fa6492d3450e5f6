import * as v from 'valibot';
import {
  type ClientCapabilities,
  type Connection,
  DidChangeConfigurationNotification,
  type InitializeParams,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { showMessage } from './messages';
import type { Choices } from './project';

const section = 'pollwise';
const WithProfiles = v.nullish(v.object({ profiles: v.nullish(v.array(v.string())) }));
const WithEnvironment = v.nullish(v.object({ environment: v.nullish(v.string()) }));
const Wrapped = v.object({ [section]: v.unknown() });

/** The editor's `pollwise` settings: a folder's own where it can be asked, else those that it sent. */
export class Settings {
  readonly #capabilities: ClientCapabilities['workspace'];
  #sent: Choices;

  constructor(
    private readonly connection: Connection,
    { capabilities, initializationOptions }: InitializeParams,
  ) {
    this.#capabilities = capabilities.workspace;
    this.#sent = this.#choicesIn(
      v.is(Wrapped, initializationOptions) ? initializationOptions[section] : initializationOptions,
    );
  }

  async watch(onChange: () => void): Promise<void> {
    this.connection.onDidChangeConfiguration(({ settings }) => {
      if (v.is(Wrapped, settings)) this.#sent = this.#choicesIn(settings[section]);
      onChange();
    });
    if (this.#capabilities?.didChangeConfiguration?.dynamicRegistration) {
      // Naming the section would have VS Code send the window's value, which would hide a folder's empty one.
      await this.connection.client.register(DidChangeConfigurationNotification.type, {});
    }
  }

  async choices(folder: string): Promise<Choices> {
    if (!this.#capabilities?.configuration) return this.#sent;
    const asked: unknown = await this.connection.workspace
      .getConfiguration({ scopeUri: URI.file(folder).toString(), section })
      .catch((error: unknown) => this.connection.console.warn(`The editor gave no settings: ${String(error)}`));
    const { profiles = this.#sent.profiles, environment = this.#sent.environment } = this.#choicesIn(asked);
    return { profiles, environment };
  }

  #choicesIn(settings: unknown): Choices {
    return { profiles: this.#profilesIn(settings), environment: this.#environmentIn(settings) };
  }

  #environmentIn(settings: unknown): string | undefined {
    if (v.is(WithEnvironment, settings)) return settings?.environment?.length ? settings.environment : undefined;
    if (typeof settings === 'object')
      showMessage(this.connection, 'Warning', 'pollwise.environment is ignored: it must be a name, like "prod".');
    return undefined;
  }

  #profilesIn(settings: unknown): string[] | undefined {
    if (v.is(WithProfiles, settings)) return settings?.profiles?.length ? settings.profiles : undefined;
    showMessage(this.connection, 'Warning', 'pollwise.profiles is ignored: it must be a list of names, like ["prod"].');
    return undefined;
  }
}
