import { renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { describe, expect, test } from 'vitest';
import { FileChangeType, type FileSystemWatcher, WatchKind } from 'vscode-languageserver';
import { Client, codes, eventually, scratch, uriOf } from './client';
import { copyExample, editFile, slowKafkaJs, writeFiles } from './projects';

const folder = (path: string) => ({ uri: uriOf(path), name: path });

describe('folders', () => {
  test('can be added and removed', async () => {
    const { root, listener } = copyExample(scratch());
    const reports = join(writeFiles(scratch(), slowKafkaJs), 'reports.ts');
    const client = await Client.start([root], { capabilities: { workspace: { workspaceFolders: true } } });
    await eventually(() => client.pushed(listener)).toHaveLength(1);
    await client.notify('workspace/didChangeWorkspaceFolders', {
      event: { added: [folder(dirname(reports))], removed: [] },
    });
    await eventually(() => codes(client.pushed(reports))).toEqual(['poll-budget']);
    expect(client.pushed(listener)).toHaveLength(1);
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: [folder(root)] } });
    await eventually(() => client.pushed(listener)).toEqual([]);
    expect(client.pushed(reports)).toHaveLength(1);
  });

  test('that nest report once, and a folder whose name only begins alike is its own', async () => {
    const outer = scratch();
    const [inner, alike] = [copyExample(join(outer, 'billing')), copyExample(join(outer, 'billing-v2'))];
    writeFiles(outer, { 'pollwise.yaml': 'rules: { swallowed-failure: off }\n' });
    const client = await Client.start([outer, inner.root]);
    for (const { listener, ledger, config } of [inner, alike]) {
      expect(codes(await client.pull(listener))).toEqual(['poll-budget']);
      expect(await client.pull(ledger)).toHaveLength(2);
      expect(await client.pull(config)).toHaveLength(1);
      expect(await client.ask('codeLens', listener)).toHaveLength(1);
    }
  });

  test('may be given as rootUri alone, with a closing slash', async () => {
    const { root, listener } = copyExample(scratch());
    const client = await Client.start([], { workspaceFolders: undefined, rootUri: `${uriOf(root)}/` });
    await eventually(() => codes(client.pushed(listener))).toEqual(['poll-budget']);
  });

  test("may have any name, and an open file keeps the editor's spelling of it", async () => {
    const { root, listener } = copyExample(join(scratch(), '计费 服务 (50%) #1+@'));
    const client = await Client.start([root]);
    await eventually(() => client.pushed(listener)).toHaveLength(1);
    await client.replace(listener, '1.85s', '3s');
    await eventually(() => client.pushed(listener)[0]?.message).toContain('× 3 s');
    expect(client.all('textDocument/publishDiagnostics')).toContainEqual(
      expect.objectContaining({ uri: uriOf(listener), version: 2 }),
    );
  });
});

describe('a file outside every folder', () => {
  test('is checked with its project for as long as it is open', async () => {
    const { listener, ledger } = copyExample(scratch());
    const client = await Client.start([]);
    await client.open(listener);
    await eventually(() => client.pushed(ledger)).toHaveLength(2);
    await client.close(listener);
    await eventually(() => [...client.pushed(ledger), ...client.pushed(listener)]).toEqual([]);
  });

  test('is checked alone where it has no project', async () => {
    const root = writeFiles(scratch(), { 'a.ts': slowKafkaJs['reports.ts'], 'b.ts': slowKafkaJs['reports.ts'] });
    const client = await Client.start([]);
    await client.open(join(root, 'a.ts'));
    expect(codes(await client.pull(join(root, 'a.ts')))).toEqual(['poll-budget']);
    expect(await client.pull(join(root, 'b.ts'))).toEqual([]);
  });
});

describe('changes on disk', () => {
  test('are watched for sources, settings, manifests and folders', async () => {
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
    const client = await Client.start([scratch()], { capabilities });
    await eventually(() => client.all('client/registerCapability')).toHaveLength(1);
    const watchers: FileSystemWatcher[] =
      client.all('client/registerCapability')[0].registrations[0].registerOptions.watchers;
    const watches = (path: string, event: number) =>
      watchers.some(
        ({ globPattern, kind }) => kind! & event && picomatch.isMatch(path, String(globPattern), { dot: true }),
      );
    const read = [
      'a/B.java',
      'a/b.ts',
      'b.js',
      'a/application.yml',
      'a.properties',
      'pom.xml',
      'build.gradle',
      'package.json',
      'pollwise.yaml',
      'V1__a.sql',
      '.gitignore',
    ];
    expect(read.filter((path) => !watches(path, WatchKind.Change))).toEqual([]);
    expect(watches('src/main', WatchKind.Delete)).toBe(true);
    expect(watches('app.log', WatchKind.Change)).toBe(false);
  });

  test('reach the findings: a file edited, a folder moved, a folder deleted', async () => {
    const { root, listener, config } = copyExample(scratch());
    const client = await Client.start([root]);
    await eventually(() => client.pushed(listener)).toHaveLength(1);
    editFile(config, 'records: 500', 'records: 400');
    await client.changedOnDisk(FileChangeType.Changed, config);
    await eventually(() => client.pushed(listener)[0]?.message).toContain('400 records');

    const moved = join(dirname(listener), '../moved');
    renameSync(dirname(listener), moved);
    await client.changedOnDisk(FileChangeType.Deleted, dirname(listener));
    await client.changedOnDisk(FileChangeType.Created, moved);
    await eventually(() => client.pushed(join(moved, 'BillingListener.java'))).toHaveLength(1);
    expect(client.pushed(listener)).toEqual([]);

    rmSync(moved, { recursive: true });
    await client.changedOnDisk(FileChangeType.Deleted, moved);
    await eventually(() => [...client.pushed(join(moved, 'BillingListener.java')), ...client.pushed(config)]).toEqual(
      [],
    );
  });

  test('are read on save and close, for an editor that watches nothing', async () => {
    const { root, listener, config } = copyExample(scratch());
    const client = await Client.start([root]);
    expect(await client.pull(listener)).toHaveLength(1);
    await client.replace(config, 'records: 500', 'records: 50');
    editFile(config, 'records: 500', 'records: 50');
    await client.notify('textDocument/didSave', { textDocument: { uri: uriOf(config) } });
    await client.close(config);
    expect(await client.pull(listener)).toEqual([]);
  });
});

describe('pollwise.profiles', () => {
  function exampleWithProfile() {
    const example = copyExample(scratch());
    writeFiles(dirname(example.config), { 'application-small.yml': 'spring.kafka.consumer.max-poll-records: 20\n' });
    return example;
  }

  test.each([{ profiles: ['small'] }, { pollwise: { profiles: ['small'] } }])(
    'comes from the initialization options %j',
    async (initializationOptions) => {
      const { root, listener } = exampleWithProfile();
      const client = await Client.start([root], { initializationOptions });
      expect(await client.pull(listener)).toEqual([]);
      await client.notify('workspace/didChangeConfiguration', { settings: { pollwise: { profiles: [] } } });
      expect(await client.pull(listener)).toHaveLength(1);
    },
  );

  test('is asked for by folder, and unsaved text survives a change of it', async () => {
    const [one, other] = [exampleWithProfile(), exampleWithProfile()];
    const client = await Client.start([one.root, other.root], { capabilities: { workspace: { configuration: true } } });
    await client.replace(one.listener, '1.85s', '20s');
    expect((await client.pull(one.listener))[0]?.message).toContain('500 records × 20 s');
    client.settings.set(one.root, { profiles: ['small'] });
    await client.notify('workspace/didChangeConfiguration', { settings: null });
    expect((await client.pull(one.listener))[0]?.message).toContain('20 records × 20 s');
    expect((await client.pull(other.listener))[0]?.message).toContain('500 records');
  });

  test('is named and ignored where it is no list', async () => {
    const { root, listener } = exampleWithProfile();
    const client = await Client.start([root], { initializationOptions: { profiles: 'small' } });
    expect(await client.pull(listener)).toHaveLength(1);
    expect(client.all('window/showMessage')).toMatchObject([{ message: expect.stringContaining('pollwise.profiles') }]);
  });
});
