import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyExample } from '../lsp/projects';
import { startEditor } from './editor';
import { plannerIn } from './planner-view';

test('the planner opens from the lens', async ({ onTestFinished }) => {
  const editor = await startEditor();
  onTestFinished(() => editor.stop());
  const window = await editor.open(copyExample(join(editor.projects, 'billing')).root, { width: 1400, height: 1000 });
  await window.openFile('BillingListener.java');
  await window.page.locator('.codelens-decoration a', { hasText: 'Plan…' }).click();
  await expect.poll(plannerIn(window).headline, { timeout: 30_000 }).toContain('925 s against 300 s');
}, 300_000);
