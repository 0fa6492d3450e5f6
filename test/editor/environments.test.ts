import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { copyExample, editFile, writeFiles } from '../lsp/projects';
import { startEditor } from './editor';

vi.setConfig({ testTimeout: 300_000 });

let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  editor = await startEditor();
}, 900_000);
afterAll(() => editor?.stop());

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

test('the mended example turns red in an environment that raises the batch, and the fix edits its ConfigMap', async () => {
  const { root, config } = copyExample(join(editor.projects, 'billing'));
  editFile(config, 'max-poll-records: 500', 'max-poll-records: 81');
  writeFiles(editor.projects, {
    'ops/staging.env': 'SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS=60\n',
    'billing/pollwise.yaml':
      'rules: { swallowed-failure: off, blocking-call: off, missing-idempotency: off }\nenvironments:\n  staging: [../ops/staging.env]\n',
  });
  const window = await editor.open(root, { width: 1400, height: 900 });
  const { page } = window;
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await page.screenshot({ path: `.cache/failures/${task.id}.png` });
    await page.close();
  });
  const status = page.locator('.statusbar-item', { hasText: 'Pollwise:' });
  const choose = (name: string) =>
    vi.waitFor(
      async () => {
        await page.keyboard.press('Escape');
        await status.click({ timeout: 4000 });
        await page.locator('.quick-input-list .label-name').getByText(name, { exact: true }).click({ timeout: 4000 });
      },
      { timeout: 60_000 },
    );
  const lensIs = (start: string) => eventually(() => window.lenses()).toEqual([expect.stringContaining(start)]);

  await window.showProblems();
  await window.openFile('BillingListener.java');
  await lensIs('billing · 81 records');
  await eventually(() => status.innerText()).toContain('no environment');
  expect(await window.problems()).toEqual([]);

  await choose('k8s/prod');
  await lensIs('billing · in k8s/prod · 400 records');
  await eventually(() => window.problems()).toEqual(['poll-budget', 'poll-budget']);
  await page.locator('.monaco-editor .squiggly-error').waitFor();

  await window.applyFix('poll-budget', /\b81\b/);
  await eventually(() => window.problems()).toEqual([]);
  await page.locator('.tab.dirty', { hasText: 'config.yaml' }).waitFor();
  await window.command('File: Save All Files');
  await eventually(() => readFileSync(join(root, 'k8s/prod/config.yaml'), 'utf8')).toContain("MAX_POLL_RECORDS: '81'");

  await choose('staging');
  await window.openFile('BillingListener.java');
  await lensIs('billing · in staging · 60 records');
  writeFiles(editor.projects, { 'ops/staging.env': 'SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS=70\n' });
  await lensIs('billing · in staging · 70 records');
});
