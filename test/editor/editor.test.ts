import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { copyExample, editFile, slowKafkaJs, withoutKafka, writeFiles } from '../lsp/projects';
import { startEditor } from './editor';
import { run } from './install';

vi.setConfig({ testTimeout: 300_000 });

let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  editor = await startEditor();
}, 900_000);
afterAll(() => editor?.stop());

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

/** The poll-budget finding shows on the listener and on its config entry. */
const incident = ['blocking-call', 'missing-idempotency', 'poll-budget', 'poll-budget'];

async function open(folder: string) {
  const window = await editor.open(folder);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await window.page.screenshot({ path: `.cache/failures/${task.id}.png` });
    await window.page.close();
  });
  await window.showProblems();
  return window;
}

test('the example shows its three findings, its lens and its hover, and the quick fixes clear it', async () => {
  const { root } = copyExample(join(editor.projects, 'billing'));
  const window = await open(root);
  await eventually(() => window.problems()).toEqual(incident);

  await window.openFile('BillingListener.java');
  await eventually(() => window.lenses()).toEqual([expect.stringMatching(/^billing · 500 records in 300 s/)]);
  const hover = await window.showBudget();
  expect(await hover.getByRole('row', { name: 'max.poll.records' }).innerText()).toMatch(/500\s+.*application\.yml/);
  await window.page.keyboard.press('Escape');

  await window.applyFix('missing-idempotency', /Skip the insert/);
  await eventually(() => window.problems()).toEqual(['blocking-call', 'poll-budget', 'poll-budget']);
  await window.applyFix('blocking-call', /timeout/i);
  await eventually(() => window.problems()).toEqual(['poll-budget', 'poll-budget']);
  // This one is asked for in the listener, and edits application.yml, which is not open.
  await window.applyFix('poll-budget', /\b81\b/);
  await eventually(() => window.problems()).toEqual([]);
  await eventually(() => window.lenses()).toEqual([expect.stringMatching(/^billing · 81 records in 300 s/)]);

  // Only files with a tab are saved, and one edited in the background gets its tab a moment later.
  await window.page.locator('.tab.dirty', { hasText: 'application.yml' }).waitFor();
  await window.command('File: Save All Files');
  await eventually(() => window.page.locator('.tab.dirty').count()).toBe(0);
  expect(readdirSync(join(root, 'src/main/resources/db/migration'))).toHaveLength(2);
  expect((await run(process.execPath, ['dist/cli.js', 'check', root, '--format=json'])).stdout).toMatch(
    /"findings": ?\[\]/,
  );
});

test('a config edit, on disk or unsaved, updates the handler, and a restart keeps it', async () => {
  const { root, config } = copyExample(join(editor.projects, '计费 service'));
  const window = await open(root);
  await window.openFile('application.yml');
  await eventually(() => window.problems()).toEqual(incident);

  await window.retype(/max-poll-records/, 3, '50');
  await eventually(() => window.problems()).toEqual(['blocking-call', 'missing-idempotency']);
  await window.retype(/max-poll-records/, 2, '300');
  await window.command('Pollwise: Restart Server');
  await eventually(() => window.problem('poll-budget').first().innerText()).toContain('300 records');
  await eventually(() => window.problems()).toEqual(incident);

  await window.command('View: Revert and Close Editor');
  await eventually(() => window.problem('poll-budget').first().innerText()).toContain('500 records');
  await window.openFile('BillingListener.java');
  // A busy editor can miss a change on disk, so the file is written until it is seen.
  const lensesAfterEdit = () => {
    editFile(config, 'group-id: billing', 'group-id: $(zap)');
    return window.lenses();
  };
  await expect
    .poll(lensesAfterEdit, { timeout: 60_000, interval: 2000 })
    .toEqual([expect.stringMatching(/^\$\(zap\) · /)]);
});

test("a KafkaJS finding links to its rule's page, and can be ignored with a reason", async () => {
  const window = await open(writeFiles(join(editor.projects, 'reports'), slowKafkaJs));
  await eventually(() => window.problems()).toEqual(['poll-budget']);

  await window.problem('poll-budget').getByText('poll-budget', { exact: true }).click();
  const preview = window.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  await preview.getByRole('heading', { name: 'poll-budget' }).waitFor();

  await window.applyFix('poll-budget', /ignore/i);
  await eventually(() => window.problems()).toEqual([]);
  await window.page.keyboard.insertText('reports are rare');
  await eventually(() => window.text()).toMatch(/^ +\/\/ pollwise-ignore poll-budget: reports are rare$/m);
});

test('a folder without Kafka starts no server, until it gains Kafka', async () => {
  const root = writeFiles(join(editor.projects, 'shop'), withoutKafka);
  const window = await open(root);
  await window.openFile('shop.ts');
  await window.command('Developer: Show Running Extensions');
  await window.page.locator('.runtime-extensions-editor').getByText('Pollwise', { exact: true }).waitFor();
  // Only a started server has a log.
  const logs = (awaited: string) => window.choices('Output: Show Output Channels', awaited);
  expect(await logs('Window')).not.toContain('Pollwise');

  writeFiles(root, slowKafkaJs);
  await eventually(() => window.problems()).toEqual(['poll-budget']);
  expect(await logs('Pollwise')).toContain('Pollwise');
});

test('a server that keeps dying says so, and starts again from that message', async () => {
  const server = join(editor.extension, 'dist/cli.js');
  const intact = readFileSync(server);
  onTestFinished(() => writeFileSync(server, intact));
  writeFileSync(server, 'process.exit(1);');
  const window = await open(writeFiles(join(editor.projects, 'crash'), slowKafkaJs));
  await window.command('Notifications: Show Notifications');
  const message = window.page.locator('.notifications-center .monaco-list-row', { hasText: 'server has stopped' });
  await message.waitFor();

  writeFileSync(server, intact);
  await message.getByRole('button', { name: 'Restart' }).click();
  await eventually(() => window.problems()).toEqual(['poll-budget']);
});
