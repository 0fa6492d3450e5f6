import { type Connection, Emitter, type Location, type Range, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { Site } from '../text/source';
import { normalizePath } from '../workspace/disk';

/** The path behind a `file:` URI. Other schemes, such as a diff's old side, name no file of the project. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? normalizePath(parsed.fsPath) : undefined;
}

export const rangeOf = ({ source, start, end }: Site): Range => ({
  start: source.position(start),
  end: source.position(end),
});

/** The files open in the editor, by path. */
export class Documents {
  readonly #open = new Map<string, TextDocument>();
  readonly #edited = new Emitter<string>();
  readonly #settled = new Emitter<string>();
  /** A file was opened, edited or closed. */
  readonly onEdited = this.#edited.event;
  /** A file was saved or closed, so the disk has its text. */
  readonly onSettled = this.#settled.event;

  /** How often a file was opened or closed, which may change its `uri`. */
  openings = 0;

  constructor(connection: Connection) {
    const synced = new TextDocuments(TextDocument);
    const withPath =
      (handle: (path: string, document: TextDocument) => void) =>
      ({ document }: { document: TextDocument }): void => {
        const path = pathOf(document.uri);
        if (path) handle(path, document);
      };
    synced.onDidChangeContent(
      withPath((path, document) => {
        if (this.#open.get(path) !== document) this.openings++;
        this.#open.set(path, document);
        this.#edited.fire(path);
      }),
    );
    synced.onDidSave(withPath((path) => void this.#settled.fire(path)));
    synced.onDidClose(
      withPath((path) => {
        this.openings++;
        this.#open.delete(path);
        this.#edited.fire(path);
        this.#settled.fire(path);
      }),
    );
    synced.listen(connection);
  }

  paths(): string[] {
    return [...this.#open.keys()];
  }

  text(path: string): string | undefined {
    return this.#open.get(path)?.getText();
  }

  languageId(path: string): string | undefined {
    return this.#open.get(path)?.languageId;
  }

  version(path: string): number | null {
    return this.#open.get(path)?.version ?? null;
  }

  /** Editors escape URIs in different ways, and some compare them as text: an open file keeps its editor's spelling. */
  uri(path: string): string {
    return this.#open.get(path)?.uri ?? URI.file(path).toString();
  }

  location(site: Site): Location {
    return { uri: this.uri(site.source.path), range: rangeOf(site) };
  }
}
