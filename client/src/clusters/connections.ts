import { EventEmitter } from 'vscode';
import type { Connection } from '../../../server/src/lag/connection/settings';
import { missingPasswords } from './draft';
import type { Entry } from './entries';
import { resolved, type Store } from './store';

interface State {
  entry: Entry;
  /** Only with the user's consent to these settings, and every password that they need. */
  connection?: Connection;
}

/** Which clusters there are and which may be dialled, worked out from the store alone. It never asks the user. */
export class Connections {
  #states: Map<string, State>;
  #steps: Promise<void> = Promise.resolve();
  readonly #changes = new EventEmitter<string>();
  readonly onDidChange = this.#changes.event;

  constructor(private readonly store: Store) {
    this.#states = new Map(store.entries().map((entry) => [entry.name, { entry }]));
  }

  get states(): State[] {
    return [...this.#states.values()];
  }

  async get(name: string): Promise<Connection | undefined> {
    await this.#steps;
    return this.#states.get(name)?.connection;
  }

  /** Reads the store again, after making a change to it, whose halves are never seen apart. */
  update(change?: () => Promise<void>): Promise<void> {
    const step = this.#steps.then(change).finally(() => this.#read());
    this.#steps = step.catch(() => undefined);
    return step;
  }

  async #read(): Promise<void> {
    const before = this.#states;
    const states = await Promise.all(
      this.store.entries().map(async (entry) => ({ entry, connection: await this.#connection(entry) })),
    );
    this.#states = new Map(states.map((state) => [state.entry.name, state]));
    const comparable = (state?: State): string => JSON.stringify([state?.entry, state?.connection]);
    for (const name of new Set([...before.keys(), ...this.#states.keys()])) {
      if (comparable(before.get(name)) !== comparable(this.#states.get(name))) this.#changes.fire(name);
    }
  }

  async #connection(entry: Entry): Promise<Connection | undefined> {
    const { settings, scope } = entry;
    if (!settings || !this.store.hasConsent(entry, settings)) return undefined;
    const connection = {
      settings: resolved(scope, settings),
      secrets: (await this.store.secrets(entry, settings)) ?? {},
    };
    return missingPasswords(connection).length === 0 ? connection : undefined;
  }
}
