import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyExample, editFile } from '../lsp/projects';
import { startEditor } from './editor';

const THEMES = { dark: 'Default Dark Modern', light: 'Default Light Modern' };

const PRODUCTION = `# pollwise-ignore heartbeat-ratio: the platform sets both
spring.kafka.consumer.heartbeat-interval=20000
spring.kafka.consumer.max-poll-records=50
spring.kafka.consumer.auto-offset-reset=earliest
spring.kafka.consumer.properties.max.poll.interval.ms=600000
spring.kafka.consumer.properties.fetch.max.bytes=10485760
`;

/** A hover, completion, hints and colours in the example's config, and a directive in its code. */
export async function photographSettings() {
  for (const [name, theme] of Object.entries(THEMES)) {
    const editor = await startEditor({
      'workbench.colorTheme': theme,
      'workbench.activityBar.location': 'hidden',
      'breadcrumbs.enabled': false,
      'editor.hover.above': false,
    });
    try {
      const { root, config } = copyExample(join(editor.projects, 'billing'));
      writeFileSync(join(config, '../application-prod.properties'), PRODUCTION);
      appendFileSync(config, '        max.poll.interval.ms: 240000\n');
      editFile(config, 'max-poll-records: 500', 'max-poll-records: 50');
      const window = await editor.open(root, { width: 1000, height: 430 }, 1.5);
      const { page } = window;
      const shoot = async (view: string) => {
        await page.waitForTimeout(1500);
        await page.screenshot({ path: `.cache/screenshots/settings-${view}-${name}.png` });
        await page.keyboard.press('Escape');
      };
      await window.command('View: Toggle Primary Side Bar Visibility');
      await window.openFile('application-prod.properties');
      await page.getByText('10 MiB').waitFor();
      await page.keyboard.press('ControlOrMeta+End');
      await page.keyboard.type('spring.kafka.consumer.fetch');
      await page.locator('.suggest-widget .monaco-list-row').first().waitFor();
      await page.keyboard.press('Control+Space');
      await shoot('completion');
      await window.command('File: Revert File');
      await page.locator('.view-line').getByText('max.poll.interval.ms').hover();
      await shoot('hover');
      await window.openFile('BillingListener.java');
      await page.keyboard.press('ControlOrMeta+End');
      await shoot('directive');
    } finally {
      await editor.stop();
    }
  }
}
