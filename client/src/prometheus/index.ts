import { commands, Disposable, EventEmitter, type ExtensionContext, ProgressLocation, window, workspace } from 'vscode';
import type { Fault } from '../../../server/src/lag/failure';
import type { PrometheusConnection, PrometheusSettings } from '../../../server/src/prometheus/settings';
import { absolutePath, digest } from '../clusters/binding';
import { freeName } from '../clusters/entries';
import { askFile, decide, pick, showProblem, unlessCancelled } from '../clusters/prompts';
import { folderOf, valuesOf, writeEntry } from '../clusters/setting';
import { type Place, Vault } from '../clusters/vault';
import type { LagProcess } from '../lag/process';
import { readServers, type ServerEntry } from './entries';
import { askSecret, askSignIn, askUrl } from './questions';

const resolved = ({ scope }: Place, settings: PrometheusSettings): PrometheusSettings => ({
  ...settings,
  trustStore: absolutePath(settings.trustStore, folderOf(scope)),
});

/** All that has a say in where a secret goes. */
function bindingOf(place: Place, settings: PrometheusSettings): string {
  return digest({ ...resolved(place, settings), exporterLabels: undefined });
}

/** The Prometheus servers in the settings. None is contacted but through `connection`, which a user's act calls. */
export class PrometheusServers implements Disposable {
  readonly #vault: Vault<{ secret?: string }>;
  readonly #changed = new EventEmitter<void>();
  readonly #registrations: Disposable;
  readonly onDidChange = this.#changed.event;

  constructor(
    context: ExtensionContext,
    private readonly lag: LagProcess,
  ) {
    this.#vault = new Vault(context, ['prometheus']);
    this.#registrations = Disposable.from(
      workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('pollwise.prometheus')) this.#changed.fire();
      }),
      workspace.onDidGrantWorkspaceTrust(() => this.#changed.fire()),
      commands.registerCommand('pollwise.prometheus.add', () => unlessCancelled(() => this.#edit())),
    );
  }

  list(): ServerEntry[] {
    return readServers(valuesOf('prometheus'));
  }

  /** The only one, or the user's choice. With none, the user is asked to add one. */
  async choose(): Promise<ServerEntry> {
    const [first, ...others] = this.list();
    if (!first) return this.#edit();
    const choices = [first, ...others].map((entry) => ({
      label: entry.name,
      description: `${entry.settings?.url ?? ''} · ${entry.scope} settings`,
      detail: entry.problem,
      value: entry,
    }));
    return others.length === 0 ? first : pick('Prometheus', 'Which one?', choices);
  }

  /** Asks for whatever is missing. Escape throws, as in every prompt. */
  async connection(entry: ServerEntry): Promise<PrometheusConnection> {
    const { settings } = entry;
    if (!settings) return showProblem(entry, 'pollwise.prometheus');
    const binding = bindingOf(entry, settings);
    if (entry.scope === 'workspace' && !this.#vault.hasConsent(entry, binding)) {
      await decide(`Connect to ${entry.name}?`, `This workspace names it: ${settings.url}`, { Connect: true });
      await this.#vault.setConsent(entry, binding);
    }
    if (!settings.auth) return { settings: resolved(entry, settings) };
    const kept = (await this.#vault.secrets(entry, binding))?.secret;
    const secret = kept ?? (await askSecret(settings));
    if (kept === undefined) await this.#vault.keep(entry, binding, { secret });
    return { settings: resolved(entry, settings), secret };
  }

  async edit(entry: ServerEntry): Promise<ServerEntry> {
    return entry.settings ? this.#edit(entry) : showProblem(entry, 'pollwise.prometheus');
  }

  async remove(entry: ServerEntry): Promise<void> {
    const detail = `It is taken out of the ${entry.scope} settings, and its token or password is deleted.`;
    await decide(`Remove ${entry.name}?`, detail, { Remove: true });
    await this.#vault.forget(entry);
    await writeEntry('prometheus', entry.scope, entry, undefined);
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  async #edit(old?: ServerEntry): Promise<ServerEntry> {
    const scope = old?.scope ?? 'user';
    const { settings, secret } = await this.#tried({ name: '', scope }, await this.#asked(old?.settings));
    const taken = this.list().map(({ name }) => name);
    const place = { name: old?.name ?? freeName(new URL(settings.url).host, taken), scope };
    const binding = bindingOf(place, settings);
    await this.#vault.keep(place, binding, secret === undefined ? {} : { secret });
    await this.#vault.setConsent(place, binding);
    const raw = { name: place.name, ...settings };
    await writeEntry('prometheus', scope, old, raw);
    return { ...place, raw, settings };
  }

  async #asked(known?: PrometheusSettings): Promise<PrometheusConnection> {
    return askSignIn({ ...known, url: await askUrl(known?.url) });
  }

  /** Until it answers, or the user keeps it all the same. */
  async #tried(place: Place, draft: PrometheusConnection): Promise<PrometheusConnection> {
    const { settings } = draft;
    const fault: Fault | null = await window.withProgress(
      { location: ProgressLocation.Window, title: 'Asking Prometheus…' },
      () => this.lag.tryPrometheus({ ...draft, settings: resolved(place, settings) }),
    );
    if (!fault) return draft;
    const withAuthority = async (): Promise<PrometheusConnection> => ({
      ...draft,
      settings: { ...settings, trustStore: await askFile('Trust Store') },
    });
    const correction = await decide('Prometheus was not read', `${fault.message}\n\n${fault.remedy}`, {
      ...(fault.step === 'tls' && { 'Choose a Trust Store…': withAuthority }),
      'Change…': () => (fault.step === 'credentials' ? askSignIn(settings) : this.#asked(settings)),
      'Save Anyway': null,
    });
    return correction ? this.#tried(place, await correction()) : draft;
  }
}
