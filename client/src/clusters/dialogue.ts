import { CancellationError, ProgressLocation, window } from 'vscode';
import type { Connection, ImportedConnection } from '../../../server/src/lag/connection/settings';
import type { Fault, Step } from '../../../server/src/lag/failure';
import { withoutLinks } from '../plain-text';
import { formatMap, unreachable } from './addresses';
import { fingerprint } from './binding';
import {
  type Change,
  describeSasl,
  describeTls,
  type Draft,
  missingPasswords,
  type Password,
  sendsPassword,
  without,
} from './draft';
import type { Scope } from './entries';
import { ask, type Choice, decide, pick, unlessCancelled } from './prompts';
import { askAddresses, askMap, askMappings, askPasswords, askSasl, askTls } from './questions';
import { resolved } from './store';

/** The lag process, which alone opens connections. */
export interface Lag {
  tryConnection(connection: Connection): PromiseLike<{ faults: Fault[]; brokers: number }>;
  importProperties(path: string): PromiseLike<ImportedConnection | { fault: Fault }>;
}

const STEPS: Record<Step, string> = {
  settings: 'its settings cannot be used',
  'name-lookup': 'the name look-up failed',
  refused: 'the connection was refused',
  timeout: 'no answer came in time',
  tls: 'TLS failed',
  mechanism: 'the mechanism is wrong',
  credentials: 'the credentials were refused',
  'advertised-listener': 'an advertised listener cannot be reached',
  acl: 'a permission is missing',
  broker: 'a broker failed',
};
const MAX_FAULTS_SHOWN = 3;

/** Every password that its settings call for. A key in a key store may have one of its own. */
function passwordsOf(draft: Draft): Password[] {
  const names = missingPasswords({ ...draft, secrets: {} });
  return names.flatMap((name): Password[] => (name === 'keyStorePassword' ? [name, 'keyPassword'] : [name]));
}

/** The likeliest correction, by its button. */
function correction(draft: Draft, step: Step, faults: Fault[]): Record<string, Change> {
  const advertised = unreachable(faults);
  if (step === 'advertised-listener')
    return { 'Add Mapping…': advertised.length > 0 ? (old) => askMappings(old, advertised) : askMap };
  if (step === 'credentials' && sendsPassword(draft.settings))
    return { 'Enter Password…': (old) => askPasswords(old, ['password']) };
  if (step === 'credentials' || step === 'mechanism' || step === 'acl') return { 'Change Authentication…': askSasl };
  if (step === 'tls') return { 'Change Encryption…': askTls };
  if (step === 'name-lookup' || step === 'refused' || step === 'timeout') return { 'Change Addresses…': askAddresses };
  return {};
}

/** Leads the user from a draft to a connection that works, keeping every answer on the way. */
export class Dialogue {
  /** The password that came from SecretStorage, and the settings that it was entered for. */
  #stored: { password: string | undefined; boundTo: string } | undefined;

  constructor(
    private readonly lag: Lag,
    private readonly scope: Scope,
    private readonly takenNames: string[],
    stored?: Connection,
  ) {
    this.#stored = stored && { password: stored.secrets.password, boundTo: fingerprint(stored.settings) };
  }

  /** Shows every part of a draft, each a click from its question, until the user accepts it. */
  async review(first: Draft, accept: string, notes: string[] = []): Promise<Draft> {
    for (let draft = first; ;) {
      const { name, settings } = draft;
      const passwords = passwordsOf(draft);
      const choices: Choice<Change | undefined>[] = [
        { label: accept, value: undefined },
        { label: 'Name', description: name || settings.bootstrapServers[0], value: (old) => this.#askName(old) },
        { label: 'Addresses', description: settings.bootstrapServers.join(', '), value: askAddresses },
        { label: 'Encryption', description: describeTls(draft), value: askTls },
        { label: 'Authentication', description: describeSasl(settings), value: askSasl },
        ...(passwords.length > 0
          ? [{ label: 'Passwords', description: 'enter again', value: (old: Draft) => askPasswords(old, passwords) }]
          : []),
        { label: 'Address map', description: formatMap(settings.addressMap) || 'none', value: askMap },
        ...notes.map((note) => ({ label: 'Not imported', detail: note, value: (old: Draft) => Promise.resolve(old) })),
      ];
      const change = await pick('Cluster', 'Pick a part to change it', choices);
      if (!change) return draft;
      draft = await this.#changed(draft, change);
    }
  }

  /** Resolves once the connection works, or the user wants it in spite of its faults. */
  async connect(first: Draft): Promise<Draft> {
    for (let draft = await askPasswords(first); ;) {
      const faults = await this.#try(draft);
      const [fault] = faults;
      if (!fault) return draft;
      const texts = faults.slice(0, MAX_FAULTS_SHOWN).map(({ message }) => message);
      const change = await decide<Change | undefined>(
        `${draft.name || draft.settings.bootstrapServers.join(', ')}: ${STEPS[fault.step]}`,
        [...new Set(texts), fault.remedy].join('\n\n'),
        {
          ...correction(draft, fault.step, faults),
          'All Settings…': (old) => this.review(old, 'Try again'),
          // A broker may come back, but a refused password stays refused.
          ...(['settings', 'credentials', 'mechanism'].includes(fault.step) ? {} : { 'Keep Anyway': undefined }),
        },
      );
      if (!change) return draft;
      draft = await askPasswords(await this.#changed(draft, change));
    }
  }

  /** Escape leaves the draft as it was. A stored password never follows a change of the settings. */
  async #changed(draft: Draft, change: Change): Promise<Draft> {
    const next = (await unlessCancelled(() => change(draft))) ?? draft;
    const stored = this.#stored;
    if (!stored || fingerprint(next.settings) === stored.boundTo) return next;
    this.#stored = undefined;
    return next.secrets.password === stored.password ? without(next, 'password') : next;
  }

  async #askName(draft: Draft): Promise<Draft> {
    const problem = (name: string): string | undefined =>
      this.takenNames.includes(name) ? 'Another cluster has this name.' : undefined;
    return {
      ...draft,
      name: await ask({ title: 'Name', prompt: 'What the explorer calls it.', value: draft.name, problem }),
    };
  }

  async #try({ settings, secrets }: Draft): Promise<Fault[]> {
    const title = withoutLinks(`Connecting to ${settings.bootstrapServers.join(', ')}…`);
    const result = await window.withProgress(
      { location: ProgressLocation.Notification, title, cancellable: true },
      (_, token) =>
        Promise.race([
          this.lag.tryConnection({ settings: resolved(this.scope, settings), secrets }),
          new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined))),
        ]),
    );
    if (!result) throw new CancellationError();
    return result.faults;
  }
}
