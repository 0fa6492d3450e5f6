import { CancellationError, ProgressLocation, window } from 'vscode';
import type { Connection, ImportedConnection } from '../../../server/src/lag/connection/settings';
import type { Fault } from '../../../server/src/lag/failure';
import { withoutLinks } from '../plain-text';
import { formatMap } from './addresses';
import { correction, isLasting, STEP_CLAUSES } from './corrections';
import { type Change, changed, describeSasl, describeTls, type Draft, passwordsOf } from './draft';
import type { Scope } from './entries';
import { ask, type Choice, decide, pick, unlessCancelled } from './prompts';
import { askAddresses, askMap, askPasswords, askSasl, askTls } from './questions';
import { resolved } from './store';

/** The lag process, which alone opens connections. */
export interface Lag {
  tryConnection(connection: Connection): PromiseLike<{ faults: Fault[]; brokers: number }>;
  importProperties(path: string): PromiseLike<ImportedConnection | { fault: Fault }>;
}

const MAX_FAULTS_SHOWN = 3;

/** Leads the user from a draft to a connection that works, keeping every answer on the way. */
export class Dialogue {
  constructor(
    private readonly lag: Lag,
    private readonly scope: Scope,
    private readonly takenNames: string[],
  ) {}

  /** Shows every part of a draft, each a click from its question, until the user accepts it. */
  async review(first: Draft, accept: string, notes: string[] = []): Promise<Draft> {
    for (let draft = first; ;) {
      const { name, settings } = draft;
      const passwords = passwordsOf(settings);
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
      draft = (await unlessCancelled(() => changed(draft, change))) ?? draft;
    }
  }

  /** Resolves once the connection works, or the user wants it in spite of its faults. */
  async connect(first: Draft): Promise<Draft> {
    for (let draft = await askPasswords(first); ;) {
      const corrected = await this.#corrected(draft, await this.#try(draft));
      if (!corrected) return draft;
      draft = corrected;
    }
  }

  /** The draft to try next, or none if this one will do. Escape from a question leads back to the faults. */
  async #corrected(draft: Draft, faults: Fault[]): Promise<Draft | undefined> {
    const [fault] = faults;
    if (!fault) return undefined;
    const messages = new Set(faults.slice(0, MAX_FAULTS_SHOWN).map(({ message }) => message));
    const change = await decide<Change | undefined>(
      `${draft.name || draft.settings.bootstrapServers.join(', ')}: ${STEP_CLAUSES[fault.step]}`,
      [...messages, fault.remedy].join('\n\n'),
      {
        ...correction(draft, fault, faults),
        'All Settings…': (old) => this.review(old, 'Try again'),
        ...(isLasting(fault.step) ? {} : { 'Keep Trying': undefined }),
      },
    );
    if (!change) return undefined;
    const next = await unlessCancelled(async () => askPasswords(await changed(draft, change)));
    return next ?? this.#corrected(draft, faults);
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
