import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FileChangeType } from 'vscode-languageserver';
import { checkJson, folderWith, pollwise } from '../cli/harness';
import { Client, codes, eventually, scratch } from '../lsp/client';
import { boot, RESOURCES } from './support';

const COMMENTED = 'group.id=g\r\nmax.poll.records=100 # was 500\r\n';

const placesIn = ({ findings }) => findings.map(({ rule, file, line }) => `${rule} ${file}:${line}`);

describe('the command line', () => {
  test('checks a lone config file that is named, and no other', () => {
    const folder = folderWith({ 'a/consumer.properties': COMMENTED, 'b/consumer.properties': COMMENTED });
    expect(placesIn(checkJson(folder, 'a/consumer.properties'))).toEqual(['invalid-config a/consumer.properties:2']);
    expect(pollwise(folder, 'check', 'a/consumer.properties').status).toBe(1);
  });

  test("gives a config file's finding for the file, and for a listener that reads it", () => {
    const folder = folderWith(boot('consumer.session-timeout=9000'));
    for (const path of [`${RESOURCES}/application.properties`, 'src/main/java/app/Listener.java'])
      expect(placesIn(checkJson(folder, path))).toContain(`ignored-config ${RESOURCES}/application.properties:1`);
  });

  test('--fix moves a comment', () => {
    const folder = folderWith({ 'consumer.properties': COMMENTED });
    expect(pollwise(folder, 'check', '--fix').status).toBe(0);
    expect(readFileSync(join(folder, 'consumer.properties'), 'utf8')).toBe(
      'group.id=g\r\n# was 500\r\nmax.poll.records=100\r\n',
    );
  });

  test('says nothing of a huge YAML file that holds no settings', () => {
    const { stderr, status } = pollwise(folderWith({ 'pnpm-lock.yaml': 'a: b\n'.repeat(500_000) }), 'check');
    expect(stderr).not.toContain('pnpm-lock');
    expect(status).toBe(0);
  });
});

describe('the editor', () => {
  test('follows a config file as it is created, saved without its byte-order mark, and deleted', async () => {
    const root = scratch();
    const path = join(root, 'consumer.properties');
    const client = await Client.start([root]);
    const save = async (text: string, type: FileChangeType) => {
      writeFileSync(path, text);
      await client.changedOnDisk(type, path);
    };
    await save('\uFEFFgroup.id=g\n', FileChangeType.Created);
    await eventually(() => codes(client.pushed(path))).toEqual(['ignored-config']);
    await save('group.id=g\n', FileChangeType.Changed);
    await eventually(() => client.pushed(path)).toEqual([]);
    await save(COMMENTED, FileChangeType.Changed);
    await eventually(() => codes(client.pushed(path))).toEqual(['invalid-config']);
    rmSync(path);
    await client.changedOnDisk(FileChangeType.Deleted, path);
    await eventually(() => client.pushed(path)).toEqual([]);
  });

  test('checks an open config file that is in no folder', async () => {
    const path = join(scratch(), 'consumer.properties');
    writeFileSync(path, COMMENTED);
    const client = await Client.start([]);
    await client.open(path);
    await eventually(() => codes(client.pushed(path))).toEqual(['invalid-config']);
  });
});
