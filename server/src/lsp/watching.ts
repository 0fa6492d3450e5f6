import { DidChangeWatchedFilesNotification, type Disposable, WatchKind } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { pathOf } from './documents';
import { analysedFiles } from './protocol';
import type { Session } from './session';

/** Tells the workspace what changes on disk. */
export async function watchFiles({ connection, capabilities, documents, workspace }: Session): Promise<void> {
  // Not every editor watches files, and none watches outside its folders.
  documents.onSettled((path) => workspace.changed(path));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const path of new Set(changes.map(({ uri }) => pathOf(uri)))) {
      if (path && !/\/(\.git|node_modules)\//.test(path)) workspace.changed(path);
    }
  });
  if (!capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
  await connection.client.register(DidChangeWatchedFilesNotification.type, {
    watchers: [
      // A folder that is moved or deleted gives one event, under its own name.
      { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
      { globPattern: analysedFiles, kind: WatchKind.Change },
      { globPattern: '**/.gitignore', kind: WatchKind.Change },
    ],
  });
}

/** Has the editor also watch the files of environments that lie outside its folders. */
export class OutsideWatch {
  #watched = '[]';
  #registration: Promise<Disposable> | undefined;

  constructor(private readonly session: Session) {}

  async announce(): Promise<void> {
    const { connection, capabilities, workspace } = this.session;
    const { dynamicRegistration, relativePatternSupport } = capabilities.workspace?.didChangeWatchedFiles ?? {};
    const places = workspace.unwatched();
    if (!dynamicRegistration || JSON.stringify(places) === this.#watched) return;
    this.#watched = JSON.stringify(places);
    const watchers = places.map(({ folder, isDeep }) => {
      const pattern = isDeep ? '**/*' : '*';
      return {
        globPattern: relativePatternSupport
          ? { baseUri: URI.file(folder).toString(), pattern }
          : `${folder}/${pattern}`,
      };
    });
    const before = this.#registration;
    this.#registration = connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
    await this.#registration;
    (await before)?.dispose();
  }
}
