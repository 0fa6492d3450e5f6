import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { copyExample, editFile, slowKafkaJs, writeFiles } from '../lsp/projects';
import { type Editor, eventually, openViews } from './clusters-user';
import { startEditor } from './editor';

vi.setConfig({ testTimeout: 300_000 });

let editor: Editor;
beforeAll(async () => {
  editor = await startEditor();
}, 900_000);
afterAll(() => editor?.stop());

async function open(folder: string) {
  const user = await openViews(editor, folder);
  const allLabels = () => user.consumerRows.locator('.label-name').allTextContents();
  return {
    ...user,
    allLabels,
    labels: async () => (await allLabels()).filter((label) => !/^(Delivery: |Not known)/.test(label)),
    activeFile: () => user.page.locator('.tab.active').getAttribute('data-resource-name'),
    async fixFromRow(label: string) {
      const row = user.consumerRows.filter({ has: user.page.getByText(label, { exact: true }) });
      await row.hover();
      await row.getByRole('button', { name: /Fix Consumer/ }).click();
    },
  };
}

test("the view leads to the example's findings, and its fixes clear them", async () => {
  const { root } = copyExample(join(editor.projects, 'billing'));
  const user = await open(root);
  await eventually(user.labels).toEqual(['billing', 'poll-budget', 'blocking-call', 'missing-idempotency']);
  expect(await user.consumerRows.first().textContent()).toContain('billing-event · BillingListener.onCharge');
  await eventually(user.allLabels).toContain('Delivery: can repeat');

  await user.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const log = 'ConsumerConfig values: \n\tgroup.id = billing\n\tmax.poll.records = 50\n';
  await user.page.evaluate((text) => navigator.clipboard.writeText(text), log);
  await user.window.command('Pollwise: Compare with Start-up Log');
  await eventually(() => user.window.text()).toContain('max.poll.records = 50, but Pollwise has 500');

  await user.consumerRows.filter({ hasText: 'blocking-call' }).click();
  await eventually(user.activeFile).toBe('SqlLedger.java');

  await user.fixFromRow('billing');
  expect((await user.choices('Fix Consumer'))[0]).toMatch(/\b81\b.*application\.yml/);
  expect(await user.activeFile()).toBe('BillingListener.java');
  await user.pick('Fix Consumer', /\b81\b/);
  await eventually(user.labels).toEqual(['billing', 'blocking-call', 'missing-idempotency']);
  await eventually(user.activeFile).toBe('application.yml');
  await eventually(() => user.window.text()).toContain('max-poll-records: 81');

  // This one also creates a file.
  await user.fixFromRow('missing-idempotency');
  expect((await user.choices('Fix Consumer')).join()).not.toMatch(/timeout/i);
  await user.pick('Fix Consumer', /Skip the insert/);
  await eventually(user.labels).toEqual(['billing', 'blocking-call']);
  await user.window.command('Pollwise: Fix Consumer');
  await user.pick('Fix Consumer', /timeout/i);
  await eventually(user.labels).toEqual(['billing']);
});

test('the view follows edits and a restart, and Go to Handler picks among several', async () => {
  const root = writeFiles(join(editor.projects, 'reports'), {
    ...slowKafkaJs,
    'audit.ts': `import { Kafka } from 'kafkajs';
import { render } from './render';
await new Kafka({ brokers: [] }).consumer({ groupId: '$(zap)' }).run({ eachMessage: render });`,
  });
  const user = await open(root);
  await eventually(user.labels).toEqual(['reports', 'poll-budget', '$(zap)']);

  await user.window.command('Pollwise: Go to Handler');
  expect((await user.choices('Go to Handler'))[1]).toContain('$(zap)');
  await user.pick('Go to Handler', 'render');
  await eventually(user.activeFile).toBe('render.ts');

  await user.window.command('Pollwise: Restart Server');
  editFile(join(root, 'audit.ts'), '$(zap)', 'audit');
  await eventually(user.labels).toEqual(['reports', 'poll-budget', 'audit']);

  // This fix is a snippet, whose reason is ready to be typed over.
  await user.fixFromRow('poll-budget');
  await user.pick('Fix Consumer', /ignore/i);
  await eventually(user.labels).toEqual(['audit', 'reports']);
  await user.page.keyboard.insertText('reports are rare');
  await eventually(() => user.window.text()).toMatch(/^ +\/\/ pollwise-ignore poll-budget: reports are rare$/m);
});

test('an empty view says why, and leads to the tour', async () => {
  const user = await open(writeFiles(join(editor.projects, 'notes'), { 'notes.txt': 'Nothing yet.\n' }));
  const view = user.page.locator('.pane', { has: user.page.getByRole('heading', { name: 'Workspace Consumers' }) });
  await view.getByRole('button', { name: 'Check Anyway' }).click();
  await view.getByText('No Kafka consumer was found').waitFor();

  await view.getByText('Take the tour').click();
  const picture = user.page.getByAltText(/Workspace Consumers view/);
  await eventually(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
});
