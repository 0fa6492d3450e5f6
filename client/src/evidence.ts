import { Disposable, type TextDocument, type Uri, workspace } from 'vscode';
import { EDITOR_IDS, manifestFiles as manifests, suggestsKafka } from '../../server/src/lsp/protocol';

const dependencies = '**/{node_modules,site-packages}/**';
const languages = new Set(EDITOR_IDS);
/** By name, since other extensions give these files language ids of their own. */
const configFile = /\.(properties|ya?ml)$/;

const isOwnFile = (uri: Uri): boolean => uri.scheme === 'file' && !/\/(node_modules|site-packages)\//.test(uri.path);
const isSource = ({ languageId, uri }: TextDocument): boolean =>
  (languages.has(languageId) || configFile.test(uri.path)) && isOwnFile(uri);

/** Calls `found` once, as soon as a manifest or an open source or config file suggests Kafka, now or later. */
export function onKafkaEvidence(found: () => void): Disposable {
  let isLooking = true;

  function stop(): void {
    isLooking = false;
    listeners.dispose();
  }

  function examine({ path }: Uri, text: string): void {
    if (!isLooking || !suggestsKafka(path, text)) return;
    stop();
    found();
  }

  function examineDocument(document: TextDocument): void {
    if (isSource(document)) examine(document.uri, document.getText());
  }

  async function examineManifest(uri: Uri): Promise<void> {
    if (!isLooking || !isOwnFile(uri)) return;
    // One that is gone or unreadable is no evidence.
    await workspace.fs.readFile(uri).then(
      (bytes) => examine(uri, new TextDecoder().decode(bytes)),
      () => undefined,
    );
  }

  async function examineManifests(): Promise<void> {
    if (!isLooking) return;
    for (const uri of await workspace.findFiles(manifests, dependencies)) await examineManifest(uri);
  }

  const watcher = workspace.createFileSystemWatcher(manifests);
  const listeners = Disposable.from(
    watcher,
    watcher.onDidCreate(examineManifest),
    watcher.onDidChange(examineManifest),
    workspace.onDidChangeWorkspaceFolders(examineManifests),
    workspace.onDidOpenTextDocument(examineDocument),
    workspace.onDidChangeTextDocument(({ document }) => examineDocument(document)),
  );
  workspace.textDocuments.forEach(examineDocument);
  void examineManifests();
  return new Disposable(stop);
}
