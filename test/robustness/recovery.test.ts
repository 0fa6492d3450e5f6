import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CancellationTokenSource, FileChangeType } from 'vscode-languageserver';
import { checkJson, folderWith, under } from '../cli/harness';
import { Client, codes, eventually, scratch, uriOf } from '../lsp/client';
import { slowKafkaJs, writeFiles } from '../lsp/projects';
import { isCode, SERVICES } from './projects';

const manyFiles = (folder: string) =>
  Object.fromEntries(
    Array.from({ length: 1500 }, (_, i) => [`${folder}/m${i % 30}/f${i}.ts`, `export const a = ${i};`]),
  );

test('the server follows a switch of branch, and back, though requests are cancelled meanwhile', async () => {
  const root = scratch();
  const branches = ['old', 'new'].map((name) => ({ ...manyFiles(name), ...under(name, slowKafkaJs) }));
  const [before, after] = ['old', 'new'].map((name) => join(root, name, 'reports.ts'));
  writeFiles(root, branches[0]);
  const client = await Client.start([root]);
  await eventually(() => codes(client.pushed(before))).toEqual(['poll-budget']);

  for (const [from, to] of [
    ['old', 'new'],
    ['new', 'old'],
  ]) {
    const files = branches[to === 'new' ? 1 : 0];
    rmSync(join(root, from), { recursive: true });
    writeFiles(root, files);
    const changes = Object.keys(files).flatMap((path) => [
      { uri: uriOf(join(root, path.replace(to, from))), type: FileChangeType.Deleted },
      { uri: uriOf(join(root, path)), type: FileChangeType.Created },
    ]);
    for (let at = 0; at < changes.length; at += 1000) {
      await client.notify('workspace/didChangeWatchedFiles', { changes: changes.slice(at, at + 1000) });
      const cancellation = new CancellationTokenSource();
      const asked = client.connection.sendRequest(
        'workspace/diagnostic',
        { previousResultIds: [] },
        cancellation.token,
      );
      cancellation.cancel();
      await Promise.allSettled([asked]);
    }
    await eventually(() => [before, after].map((path) => codes(client.pushed(path)))).toEqual(
      to === 'new' ? [[], ['poll-budget']] : [['poll-budget'], []],
    );
  }
  expect(codes(await client.pull(before))).toEqual(['poll-budget']);
});

test('every language is checked in GBK, in odd folders, among special files', () => {
  const comment = (path: string) => Buffer.from(`${path.endsWith('.py') ? '23' : '2f2f'}20cffbb7d1d5df955c0d0a`, 'hex');
  const files = SERVICES.flatMap(([name, own]) =>
    Object.entries(own).map(([path, text]) => [
      `账 单 (1)/[${name}] #%20/${path}`,
      isCode(path) ? Buffer.concat([comment(path), Buffer.from(text.replaceAll('\n', '\r\n'))]) : text,
    ]),
  );
  const root = folderWith(Object.fromEntries(files));
  execFileSync('mkfifo', [join(root, 'pipe')]);
  symlinkSync(join(root, 'pipe'), join(root, 'Pipe.java'));
  symlinkSync(join(root, 'loop.py'), join(root, 'loop.py'));
  const { findings, skipped } = checkJson(root);
  const overBudget = findings.filter(({ rule }) => rule === 'poll-budget').map(({ file }) => /\[(\w+)/.exec(file)[1]);
  expect(new Set(overBudget)).toEqual(new Set(SERVICES.map(([name]) => name)));
  expect(skipped.map(({ file, reason }) => `${file}: ${reason}`)).toEqual([
    'Pipe.java: it is not a regular file',
    'loop.py: it is a link that leads back to itself',
  ]);
});
