// What a user does in pick lists, prompts, dialogs and the two views.
import { basename, dirname } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { startEditor } from './editor';

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

export async function openViews(editor: Editor, folder: string) {
  const window = await editor.open(folder, { width: 1200, height: 800 });
  const { page } = window;
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await page.screenshot({ path: `.cache/failures/${task.id}.png` });
    await page.close();
  });
  const widget = page.locator('.quick-input-widget');
  const dialog = page.locator('.monaco-dialog-box');
  const rowsOf = (view: string) =>
    page.locator('.pane', { has: page.getByRole('heading', { name: view }) }).getByRole('treeitem');
  await window.command('Focus on Workspace Consumers View');

  return {
    window,
    page,
    dialog,
    lagRows: rowsOf('Consumer Lag'),
    consumerRows: rowsOf('Workspace Consumers'),
    /** The rows of the list with this title. */
    async choices(title: string) {
      await widget.locator('.quick-input-title').getByText(title, { exact: true }).waitFor();
      await widget.locator('.monaco-list-row').first().waitFor();
      return widget.locator('.monaco-list-row').allTextContents();
    },
    async pick(title: string, label: string | RegExp) {
      await widget.locator('.quick-input-title').getByText(title, { exact: true }).waitFor();
      await widget
        .locator('.monaco-list-row', { has: page.locator('.label-name').getByText(label, { exact: true }) })
        .first()
        .click();
    },
    prompt: (text: string | RegExp) => widget.locator('.quick-input-message', { hasText: text }),
    /** Without `text`, accepts what is filled in. */
    async answer(prompt: string | RegExp, text?: string) {
      await this.prompt(prompt).waitFor();
      if (text !== undefined) await widget.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    },
    async chooseFile(title: string, path: string) {
      const heading = widget.locator('.quick-input-title').getByText(title, { exact: true });
      await heading.waitFor();
      await widget.locator('.monaco-list-row').first().waitFor();
      await widget.locator('.quick-input-box input').fill(`${dirname(path)}/`);
      await widget.locator('.monaco-list-row', { hasText: basename(path) }).click();
    },
    async decide(text: string | RegExp, button: string) {
      await dialog.filter({ hasText: text }).getByRole('button', { name: button }).click();
    },
  };
}
