import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { DiagnosticSeverity, type WorkspaceDiagnosticReport } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Client, codes, eventually, scratch, uriOf } from './client';
import { copyExample, slowKafkaJs, withoutKafka, writeFiles } from './projects';

describe('pushed diagnostics', () => {
  test('cover files that are not open, with their rule, page and trail', async () => {
    const { root, listener, ledger } = copyExample(scratch());
    const client = await Client.start([root]);
    await eventually(() => codes(client.pushed(listener))).toEqual(['poll-budget']);
    await eventually(() => codes(client.pushed(ledger))).toEqual(['blocking-call', 'missing-idempotency']);

    expect(client.pushed(listener)[0]).toMatchObject({ source: 'pollwise', severity: DiagnosticSeverity.Error });
    for (const { code, codeDescription } of [...client.pushed(listener), ...client.pushed(ledger)]) {
      expect(codeDescription?.href).toMatch(new RegExp(`/docs/rules/${code}\\.md$`));
      expect(existsSync(fileURLToPath(codeDescription!.href))).toBe(true);
    }
    const blocking = client.pushed(ledger).find(({ code }) => code === 'blocking-call')!;
    expect(blocking.range.start.line).toBe(client.find(ledger, 'getForObject').start.line);
    expect(blocking.relatedInformation?.map(({ location }) => fileURLToPath(location.uri))).toContain(listener);
  });

  test('follow unsaved text in a config file, and the disk again once it is closed', async () => {
    const { root, listener, config } = copyExample(scratch());
    const client = await Client.start([root]);
    await eventually(() => codes(client.pushed(listener))).toEqual(['poll-budget']);
    await client.replace(config, 'max-poll-records: 500', 'max-poll-records: 50');
    await eventually(() => [...client.pushed(listener), ...client.pushed(config)]).toEqual([]);
    await client.close(config);
    await eventually(() => codes(client.pushed(listener))).toEqual(['poll-budget']);
  });

  test('end on the last of a burst of edits, and leave alone the files that did not change', async () => {
    const { root, listener, ledger } = copyExample(scratch());
    const client = await Client.start([root]);
    await eventually(() => client.pushed(ledger)).toHaveLength(2);
    await client.replace(listener, '1.85s', '2s');
    for (let seconds = 2; seconds < 40; seconds++) void client.replace(listener, `=${seconds}s`, `=${seconds + 1}s`);
    await eventually(() => client.pushed(listener)[0]?.message).toContain('× 40 s');
    const uris = client.all('textDocument/publishDiagnostics').map(({ uri }) => fileURLToPath(uri));
    expect(uris.filter((path) => path === ledger)).toHaveLength(1);
  });

  test('are not sent at all in a project without Kafka', async () => {
    const root = writeFiles(scratch(), withoutKafka);
    const client = await Client.start([root]);
    await client.replace(join(root, 'shop.ts'), 'hello', 'bye');
    expect(await client.pull(join(root, 'shop.ts'))).toEqual([]);
    expect(await client.ask('codeLens', join(root, 'shop.ts'))).toEqual([]);
    expect(client.received).toEqual([]);
  });
});

describe('pulled diagnostics', () => {
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } };

  test('are never pushed too, and a config edit asks for a refresh', async () => {
    const { root, listener, config } = copyExample(scratch());
    const client = await Client.start([root], { capabilities });
    expect(codes(await client.pull(listener))).toEqual(['poll-budget']);
    await eventually(() => client.all('workspace/diagnostic/refresh')).toHaveLength(1);
    await client.replace(config, 'max-poll-records: 500', 'max-poll-records: 50');
    expect(await client.pull(listener)).toEqual([]);
    await eventually(() => client.all('workspace/diagnostic/refresh').length).toBeGreaterThan(1);
    expect(client.all('textDocument/publishDiagnostics')).toEqual([]);
  });

  test('say "unchanged" for a result that the editor has', async () => {
    const { root, listener } = copyExample(scratch());
    const client = await Client.start([root], { capabilities });
    const { resultId } = await client.ask<{ resultId: string }>('diagnostic', listener);
    const again = () => client.ask('diagnostic', listener, { previousResultId: resultId });
    expect(await again()).toEqual({ kind: 'unchanged', resultId });
    await client.replace(listener, '1.85s', '3s');
    expect(await again()).toMatchObject({ kind: 'full', items: [{ code: 'poll-budget' }] });
  });

  test('cover the workspace, and empty a file that became clean', async () => {
    const { root, listener, ledger, config } = copyExample(scratch());
    const client = await Client.start([root], { capabilities });
    const pullAll = async (previousResultIds: object[]) =>
      (await client.connection.sendRequest<WorkspaceDiagnosticReport>('workspace/diagnostic', { previousResultIds }))
        .items;
    const first = await pullAll([]);
    expect(first.map(({ uri }) => fileURLToPath(uri)).sort()).toEqual([listener, ledger, config].sort());

    await client.replace(listener, '1.85s', '0.01s');
    const second = await pullAll(first.map(({ uri, resultId }) => ({ uri, value: resultId })));
    expect(Object.fromEntries(second.map((item) => [fileURLToPath(item.uri), item]))).toMatchObject({
      [listener]: { kind: 'full', items: [], version: 2 },
      [config]: { kind: 'full', items: [], version: null },
      [ledger]: { kind: 'unchanged' },
    });
  });
});

test('the config entry shows the finding once, and leads to every consumer that shares it', async () => {
  const { root, listener, config } = copyExample(scratch());
  const client = await Client.start([root]);
  const [alone] = await client.pull(config);
  expect(alone?.message).toBe((await client.pull(listener))[0]?.message);
  expect(alone?.range.start.line).toBe(client.find(config, 'max-poll-records').start.line);

  const twins = ['Refund', 'Credit'].map((name) => ({ name, path: join(dirname(listener), `${name}Listener.java`) }));
  for (const { name, path } of twins) {
    await client.open(path, readFileSync(listener, 'utf8').replaceAll('BillingListener', `${name}Listener`));
  }
  const shared = await client.pull(config);
  expect(shared).toHaveLength(1);
  expect(shared[0]?.message).toContain('also affects 2 more consumers');
  expect(shared[0]?.relatedInformation?.map(({ location }) => fileURLToPath(location.uri)).sort()).toEqual(
    [listener, ...twins.map(({ path }) => path)].sort(),
  );
});

test('a mistake in a comment or in pollwise.yaml is shown at that spot', async () => {
  const { root, listener } = copyExample(scratch());
  writeFiles(root, { 'pollwise.yaml': '# Margins\nsafetyFactor: plenty\nrules: { swallowed-failure: off }\n' });
  const client = await Client.start([root]);
  expect(await client.pull(join(root, 'pollwise.yaml'))).toMatchObject([
    { code: 'invalid-directive', range: { start: { line: 1 } } },
  ]);
  await client.replace(listener, '1.85s', 'slow');
  expect(await client.pull(listener)).toMatchObject([
    { code: 'invalid-directive', range: { start: { line: client.find(listener, 'p99').start.line } } },
  ]);
});

test('a file that is skipped says so, and the rest is checked', async () => {
  const root = writeFiles(scratch(), { ...slowKafkaJs, 'huge.ts': slowKafkaJs['reports.ts'] });
  truncateSync(join(root, 'huge.ts'), 200_000_000);
  const client = await Client.start([root]);
  expect(await client.pull(join(root, 'huge.ts'))).toMatchObject([
    { source: 'pollwise', message: expect.stringContaining('could not check this file') },
  ]);
  expect(codes(await client.pull(join(root, 'reports.ts')))).toEqual(['poll-budget']);
});

test('a byte-order mark, CRLF and wide characters leave a range on its text', async () => {
  const { root, ledger } = copyExample(scratch());
  const client = await Client.start([root]);
  const covered = async () => {
    const document = TextDocument.create('', '', 0, client.text(ledger));
    return (await client.pull(ledger)).map(({ range }) => document.getText(range).replaceAll('\r', ''));
  };
  const plain = await covered();
  await client.open(
    ledger,
    `\uFEFF${client.text(ledger).replaceAll('\n', '\r\n').replace('BigDecimal rate', '/* 汇率 💶 */ $&')}`,
  );
  expect(plain).toHaveLength(2);
  expect(await covered()).toEqual(plain);
});

test('a document that is no file, such as the old side of a diff, changes nothing', async () => {
  const { root, listener } = copyExample(scratch());
  const client = await Client.start([root]);
  const uri = uriOf(listener).replace('file:', 'git:');
  await client.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'java', version: 1, text: '' } });
  expect(await client.connection.sendRequest('textDocument/diagnostic', { textDocument: { uri } })).toMatchObject({
    items: [],
  });
  expect(codes(await client.pull(listener))).toEqual(['poll-budget']);
});
