import { join } from 'node:path';
import { copyExample } from '../lsp/projects';
import { startEditor } from './editor';

const THEMES = { dark: 'Default Dark Modern', light: 'Default Light Modern', contrast: 'Default High Contrast' };

/** Durations round 400 ms with a long tail, the same each time. */
const durations = Array.from({ length: 5000 }, (_, index) => {
  const share = (index + 0.5) / 5000;
  return `${Math.round(400 * (share / (1 - share)) ** (1 / 3))} ms`;
}).join('\n');

/** The example's planner beside its code, then every section at full width and at 400 px. */
export async function photographPlanner() {
  for (const [name, theme] of Object.entries(THEMES)) {
    const editor = await startEditor({
      'workbench.colorTheme': theme,
      'workbench.activityBar.location': 'hidden',
      'breadcrumbs.enabled': false,
      'editor.stickyScroll.enabled': false,
    });
    try {
      const { root } = copyExample(join(editor.projects, 'billing'));
      const window = await editor.open(root, { width: 1500, height: 860 }, 1.25);
      const { page } = window;
      const shoot = async (view: string) => {
        await page.waitForTimeout(1500);
        await page.screenshot({ path: `.cache/screenshots/planner-${view}-${name}.png` });
      };
      await window.command('View: Toggle Primary Side Bar Visibility');
      await window.openFile('BillingListener.java');
      await page.locator('.codelens-decoration a', { hasText: 'Plan…' }).click();
      const planner = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
      await planner.getByText('The ways out').click();
      await shoot('finding');

      await planner.getByRole('textbox', { name: 'max.poll.records' }).fill('50');
      await planner.getByRole('textbox', { name: 'max.poll.interval.ms' }).fill('240 s');
      await planner.getByRole('button', { name: 'Apply…' }).click();
      await window.command('View: Toggle Maximize Editor Group');
      await page.setViewportSize({ width: 1000, height: 3300 });
      for (const summary of await planner.locator('details:not([open]) > summary').elementHandles())
        await summary.click();
      await planner
        .locator('input[type=file]')
        .setInputFiles({ name: 'durations.txt', mimeType: 'text/plain', buffer: Buffer.from(durations) });
      await shoot('sections');
      await page.setViewportSize({ width: 410, height: 4800 });
      await shoot('narrow');
    } finally {
      await editor.stop();
    }
  }
}
