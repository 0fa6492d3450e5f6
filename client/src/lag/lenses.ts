import { CodeLens, type CodeLensProvider, Disposable, EventEmitter, languages, Range, Uri, window } from 'vscode';
import type { ConsumerInfo } from '../../../server/src/lsp/protocol';
import type { Consumers } from '../consumers';
import { withoutIcons } from '../plain-text';
import type { Watches } from './watches';
import { headline } from './wording';

const NONE = '[]';

/** Live lag above each handler whose group is on a connected cluster. */
export class LagLenses implements CodeLensProvider, Disposable {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.#changed.event;
  readonly #listeners: Disposable;
  #registration: Disposable | undefined;
  #shown = NONE;

  constructor(
    private readonly watches: Watches,
    private readonly consumers: Consumers,
  ) {
    watches.addLooker(() =>
      window.visibleTextEditors.some(({ document }) => this.#handlersIn(document.uri).length > 0),
    );
    this.#listeners = Disposable.from(
      window.onDidChangeVisibleTextEditors(() => watches.reconsider()),
      watches.onDidChange(() => {
        const lenses = window.visibleTextEditors.flatMap(({ document }) => this.provideCodeLenses(document));
        const before = this.#shown;
        this.#shown = JSON.stringify(lenses);
        if (this.#shown === before) return;
        if (before === NONE) this.#register();
        else this.#changed.fire();
      }),
    );
  }

  provideCodeLenses({ uri }: { uri: Uri }): CodeLens[] {
    const { connected } = this.watches;
    return connected.flatMap((cluster) =>
      this.#handlersIn(uri).flatMap(({ groupId, location: { range } }) => {
        const group = groupId !== null && this.watches.view(cluster)?.at && this.watches.summary({ cluster, groupId });
        if (!group) return [];
        const text = `${connected.length > 1 ? `${cluster}: ` : ''}${group.lag === null ? '' : 'lag '}${headline(group)}`;
        return new CodeLens(new Range(range.start.line, range.start.character, range.end.line, range.end.character), {
          title: withoutIcons(text),
          tooltip: 'Show the group in Consumer Lag',
          command: 'pollwise.lag.reveal',
          arguments: [{ cluster, groupId }],
        });
      }),
    );
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#registration?.dispose();
  }

  /** The latest provider's lens comes first. After the budget's long one, lag would be out of sight. */
  #register(): void {
    this.#registration?.dispose();
    this.#registration = languages.registerCodeLensProvider({ scheme: 'file' }, this);
  }

  #handlersIn(uri: Uri): ConsumerInfo[] {
    const file = uri.toString();
    return this.consumers.all.filter(
      ({ groupId, location }) => groupId !== null && Uri.parse(location.uri).toString() === file,
    );
  }
}
