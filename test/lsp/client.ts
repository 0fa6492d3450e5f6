// A small editor that speaks the protocol to the built server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { temporaryFolder } from './projects';

export const uriOf = (path: string) => pathToFileURL(path).href;

export const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 20 });

export function scratch() {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export class Client {
  readonly server = spawn(process.execPath, ['dist/cli.js', 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  readonly connection = lsp.createMessageConnection(this.server.stdout, this.server.stdin);
  /** What the server sent of its own accord, in order. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each method has its own shape
  readonly received: { method: string; params: any }[] = [];
  /** The answer to `workspace/configuration`, by folder. */
  readonly settings = new Map<string, unknown>();
  readonly #documents = new Map<string, TextDocument>();

  static async start(folders: string[], params: Partial<lsp.InitializeParams> = {}) {
    const client = new Client();
    await client.connection.sendRequest('initialize', {
      processId: null,
      rootUri: null,
      capabilities: {},
      workspaceFolders: folders.map((folder) => ({ uri: uriOf(folder), name: folder })),
      ...params,
    });
    await client.notify('initialized', {});
    return client;
  }

  private constructor() {
    this.connection.onNotification((method, params) => void this.received.push({ method, params }));
    this.connection.onRequest((method, params) => {
      this.received.push({ method, params });
      if (method !== 'workspace/configuration') return null;
      const { items } = params as lsp.ConfigurationParams;
      return items.map(({ scopeUri }) => this.settings.get(fileURLToPath(scopeUri!)) ?? null);
    });
    const errors: unknown[] = [];
    this.connection.onError(([error]) => errors.push(error));
    // Disposing fails the requests that a dead server would leave waiting.
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
    onTestFinished(async () => {
      try {
        const exit = once(this.server, 'exit');
        await this.connection.sendRequest('shutdown');
        await this.connection.sendNotification('exit');
        expect(await exit).toEqual([0, null]);
        expect(errors).toEqual([]);
        expect(this.all('window/logMessage')).toEqual([]);
      } finally {
        this.connection.dispose();
        this.server.kill();
      }
    });
  }

  notify(method: string, params: object) {
    return this.connection.sendNotification(method, params);
  }

  all(method: string) {
    return this.received.filter((message) => message.method === method).map(({ params }) => params);
  }

  text(path: string) {
    return this.#documents.get(path)?.getText() ?? (existsSync(path) ? readFileSync(path, 'utf8') : '');
  }

  /** The range of the first `needle` in a file. */
  find(path: string, needle: string) {
    const document = TextDocument.create('', '', 0, this.text(path));
    const at = document.getText().indexOf(needle);
    expect(at, needle).toBeGreaterThanOrEqual(0);
    return lsp.Range.create(document.positionAt(at), document.positionAt(at + needle.length));
  }

  open(path: string, text = this.text(path), languageId = '') {
    this.#documents.set(path, TextDocument.create(uriOf(path), '', 1, text));
    return this.notify('textDocument/didOpen', {
      textDocument: { uri: uriOf(path), languageId, version: 1, text },
    });
  }

  async replace(path: string, needle: string, text: string) {
    if (!this.#documents.has(path)) await this.open(path);
    await this.#change(path, { range: this.find(path, needle), text });
  }

  close(path: string) {
    this.#documents.delete(path);
    return this.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }

  changedOnDisk(type: lsp.FileChangeType, path: string) {
    return this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(path), type }] });
  }

  /** Applies an edit as unsaved text, refusing one that was made for another version. */
  async apply({ documentChanges = [] }: lsp.WorkspaceEdit) {
    for (const { textDocument, edits } of documentChanges.filter((change) => lsp.TextDocumentEdit.is(change))) {
      const path = fileURLToPath(textDocument.uri);
      expect(textDocument.version).toBe(this.#documents.get(path)?.version ?? null);
      if (!this.#documents.has(path)) await this.open(path);
      await this.#change(path, { text: TextDocument.applyEdits(this.#documents.get(path)!, edits as lsp.TextEdit[]) });
    }
  }

  /** What a Problems panel would hold for a file, from pushed diagnostics. */
  pushed(path: string): lsp.Diagnostic[] {
    return (
      this.all('textDocument/publishDiagnostics').findLast(({ uri }) => fileURLToPath(uri) === path)?.diagnostics ?? []
    );
  }

  async pull(path: string) {
    return (await this.ask<lsp.FullDocumentDiagnosticReport>('diagnostic', path)).items;
  }

  ask<T>(feature: string, path: string, params: object = {}) {
    return this.connection.sendRequest<T>(`textDocument/${feature}`, { textDocument: { uri: uriOf(path) }, ...params });
  }

  actions(path: string, range: lsp.Range, only?: string[]) {
    return this.ask<lsp.CodeAction[]>('codeAction', path, { range, context: { diagnostics: [], only } });
  }

  #change(path: string, change: lsp.TextDocumentContentChangeEvent) {
    const document = this.#documents.get(path)!;
    TextDocument.update(document, [change], document.version + 1);
    return this.notify('textDocument/didChange', {
      textDocument: { uri: document.uri, version: document.version },
      contentChanges: [change],
    });
  }
}

export const codes = (diagnostics: lsp.Diagnostic[]) => diagnostics.map(({ code }) => code).sort();
