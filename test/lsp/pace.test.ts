import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { startServer } from '../bench/editor.mjs';
import { Client, codes, eventually, scratch, uriOf } from './client';
import { copyExample, withoutKafka, writeFiles } from './projects';

/** A large folder, whose first scan cannot end before `release` gives the server the settings that it asked for. */
async function inFirstScan() {
  const example = copyExample(scratch());
  const others = Array.from({ length: 600 }, (_, index) => [`src/main/java/Other${index}.java`, 'class Other {}']);
  writeFiles(example.root, Object.fromEntries(others));
  const capabilities = { workspace: { configuration: true }, window: { workDoneProgress: true } };
  const client = await Client.start([], { capabilities });
  let release = () => {};
  const settings = new Promise((resolve) => (release = () => resolve([null])));
  client.connection.onRequest('workspace/configuration', () => settings);
  const progress: string[] = [];
  client.connection.onUnhandledProgress(({ value }) => progress.push((value as { kind: string }).kind));
  const added = [{ uri: uriOf(example.root), name: 'large' }];
  await client.notify('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  return { ...example, client, release, progress };
}

test('requests are answered during the first scan, which shows its progress and takes in edits', async () => {
  const { client, release, progress, config, listener, ledger } = await inFirstScan();
  const key = client.find(config, 'max-poll-records');
  const hover = async () =>
    ((await client.ask<lsp.Hover>('hover', config, { position: key.start })).contents as lsp.MarkupContent).value;
  const early = await hover();
  expect(early).toMatch(/max.poll.records.*still checking/s);
  expect(early).not.toContain('In force');
  expect(await client.ask('completion', config, { position: key.end })).not.toEqual([]);
  expect(await client.actions(ledger, client.find(ledger, 'class'), ['quickfix'])).toEqual([]);

  // The fixes of a problem that the editor shows are worth waiting for.
  const range = client.find(listener, '@KafkaListener');
  const diagnostics = [{ range, message: '', source: 'pollwise' }];
  const fixes = client.ask<lsp.CodeAction[]>('codeAction', listener, { range, context: { diagnostics } });
  await client.replace(config, 'max-poll-records: 500', 'max-poll-records: 499');
  release();
  expect(await fixes).not.toEqual([]);
  expect(codes(await client.pull(listener))).toContain('poll-budget');
  expect(await hover()).toMatch(/In force.*499.*BillingListener/s);
  await eventually(() => [progress[0], progress.at(-1)]).toEqual(['begin', 'end']);
});

test('a cancelled request ends without waiting for the scan, which goes on', async () => {
  const { client, release, listener } = await inFirstScan();
  const params = { textDocument: { uri: uriOf(listener) }, range: client.find(listener, 'class') };
  for (const feature of ['diagnostic', 'codeLens', 'inlayHint']) {
    const source = new lsp.CancellationTokenSource();
    const answer = client.connection.sendRequest(`textDocument/${feature}`, params, source.token);
    // By this answer, the first request has reached its handler.
    await client.ask('completion', listener, { position: params.range.start });
    source.cancel();
    await expect(answer).rejects.toMatchObject({ code: lsp.LSPErrorCodes.RequestCancelled });
  }
  release();
  expect(codes(await client.pull(listener))).toContain('poll-budget');
});

test('without Kafka, the server needs no grammar and no Kafka client', async () => {
  const bare = scratch();
  cpSync('dist', bare, { recursive: true, filter: (path) => !/\.(wasm|map)$|lag[\w-]*\.\w+$/.test(path) });
  async function messagesOn(root: string, file: string) {
    const server = await startServer(join(bare, 'cli.js'), root);
    onTestFinished(() => void server.stop());
    const messages: string[] = [];
    server.connection.onNotification('window/showMessage', ({ message }) => void messages.push(message));
    await server.open(file);
    for (const feature of ['completion', 'hover', 'codeLens', 'diagnostic'])
      await server.ask(feature, file, { position: { line: 0, character: 0 } });
    return messages;
  }
  expect(await messagesOn(writeFiles(scratch(), withoutKafka), 'shop.ts')).toEqual([]);
  const { root, listener } = copyExample(scratch());
  expect(await messagesOn(root, listener)).toEqual([expect.stringContaining('.wasm')]);
});
