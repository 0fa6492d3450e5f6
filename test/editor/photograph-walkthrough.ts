import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { copyExample } from '../lsp/projects';
import { startEditor } from './editor';

/** The walkthrough's pictures, cut small enough to be read beside its steps. */
export async function photographWalkthrough() {
  for (const theme of ['Dark', 'Light']) {
    const editor = await startEditor({
      'workbench.colorTheme': `Default ${theme} Modern`,
      'breadcrumbs.enabled': false,
      'editor.stickyScroll.enabled': false,
      'editor.occurrencesHighlight': 'off',
      'editor.lineNumbers': 'off',
      'editor.glyphMargin': false,
    });
    try {
      const { root } = copyExample(join(editor.projects, 'billing'));
      const window = await editor.open(root, { width: 1100, height: 900 }, 1.5);
      const { page } = window;
      const shoot = async (name: string, part: Locator, size: { width: number; height: number }) => {
        await page.waitForTimeout(1500);
        const clip = { ...(await part.boundingBox())!, ...size };
        await page.screenshot({ path: `.cache/screenshots/walkthrough/${name}-${theme.toLowerCase()}.png`, clip });
      };

      await window.command('Focus on Workspace Consumers View');
      await page.locator('.pane-header', { hasText: 'Consumer Lag' }).click();
      await page.getByText('Delivery: can repeat').waitFor();
      const { x, width } = (await page.locator('.part.sidebar').boundingBox())!;
      await page.mouse.move(x + width + 2, 400);
      await page.mouse.down();
      await page.mouse.move(x + 620, 400, { steps: 5 });
      await page.mouse.up();
      await shoot('consumers', page.locator('.part.sidebar'), { width: 610, height: 230 });

      await window.command('View: Toggle Primary Side Bar Visibility');
      await window.openFile('BillingListener.java');
      await page.locator('.codelens-decoration a').first().waitFor();
      await window.showProblems();
      await window.showFixes('poll-budget', /records/);
      await shoot('fix', page.locator('.part.editor'), { width: 760, height: 430 });
      await page.keyboard.press('Escape');

      await window.command('View: Toggle Panel Visibility');
      await page.locator('.codelens-decoration a', { hasText: 'Plan…' }).click();
      await page.frameLocator('iframe.webview.ready').frameLocator('#active-frame').getByText('The ways out').waitFor();
      await window.command('View: Toggle Maximize Editor Group');
      await page.setViewportSize({ width: 820, height: 900 });
      await shoot('plan', page.locator('.part.editor'), { width: 760, height: 470 });
    } finally {
      await editor.stop();
    }
  }
}
