// Photographs the example and the demo in a real VS Code: the pictures in media/ for the docs, and each
// view in each theme under .cache/screenshots. From the repository's root, with pngquant installed, after `npm run package`:
//   npx esbuild test/editor/screenshots.ts --bundle --packages=external --platform=node --format=esm | node --input-type=module
// Add `- example`, `- lag`, `- planner`, `- settings` or `- walkthrough` for only that part.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { copyExample, editFile } from '../lsp/projects';
import { startEditor } from './editor';
import { LagView } from './lag-view';
import { photographPlanner } from './photograph-planner';
import { photographSettings } from './photograph-settings';
import { photographWalkthrough } from './photograph-walkthrough';

async function photographExample(theme: string) {
  const editor = await startEditor({
    'workbench.colorTheme': `Default ${theme} Modern`,
    'workbench.activityBar.location': 'hidden',
    'breadcrumbs.enabled': false,
    'editor.stickyScroll.enabled': false,
    'editor.occurrencesHighlight': 'off',
  });
  try {
    const window = await editor.open(
      copyExample(join(editor.projects, 'billing')).root,
      { width: 1280, height: 860 },
      1.5,
    );
    const { page } = window;
    const shoot = async (view: string) => {
      // Colours and decorations arrive a moment after the text.
      await page.waitForTimeout(1500);
      await page.screenshot({ path: `.cache/screenshots/${view}-${theme.toLowerCase()}.png` });
    };
    await window.command('View: Toggle Primary Side Bar Visibility');
    await window.openFile('BillingListener.java');
    await page.locator('.codelens-decoration a').first().waitFor();
    await window.showProblems();
    await window.showFixes('poll-budget', /records/);
    await shoot('fixes');
    await page.keyboard.press('Escape');
    await window.command('View: Toggle Panel Visibility');
    await window.showBudget();
    await shoot('hover');
  } finally {
    await editor.stop();
  }
}

/** Not bundled, as these find their files from their own places. */
const script = (path: string) => import(pathToFileURL(`scripts/${path}.mjs`).href);

/** Groups to stand beside the demo's. */
async function addGroups(address: string) {
  const [{ kafkaClasspath }, { startDriver }] = await Promise.all([script('kafka/broker'), script('kafka/driver')]);
  const driver = startDriver({ address, classpath: kafkaClasspath() });
  await driver.createTopic('orders', { partitions: 2 });
  await driver.produce('orders', [2400, 1900]);
  await driver.commit('order-archive', 'orders', [1700, 1320]);
  await driver.consume('search-index', ['orders'], { recordMs: 50, settings: { 'max.poll.records': 10 } });
  await driver.consume('audit-log', ['billing-event']);
  return driver;
}

async function photographLag() {
  const { startIncident } = await script('demo/incident');
  const editor = await startEditor({
    'workbench.colorTheme': 'Default Dark Modern',
    'breadcrumbs.enabled': false,
    'editor.stickyScroll.enabled': false,
  });
  const started: { stop(): Promise<void> }[] = [editor];
  try {
    const incident = await startIncident({ folder: join(editor.projects, 'billing') });
    started.push(incident, await addGroups(incident.address));
    const window = await editor.open(incident.folder, { width: 1280, height: 860 }, 1.5);
    const { page } = window;
    const shoot = async (name: string) => {
      await page.waitForTimeout(1500);
      await page.screenshot({ path: `.cache/screenshots/${name}.png` });
    };
    const lag = new LagView(window);
    await lag.connect('demo');
    await page.locator('.pane-header', { hasText: 'Workspace Consumers' }).click();
    const { x, width } = (await page.locator('.part.sidebar').boundingBox())!;
    await page.mouse.move(x + width + 2, 400);
    await page.mouse.down();
    await page.mouse.move(x + 400, 400, { steps: 5 });
    await page.mouse.up();
    await lag.open('billing');
    await lag.row('billing').getByText('evicted 4 times').waitFor({ timeout: 180_000 });
    await page.mouse.move(250, 700);
    await shoot('lag-dark');
    await window.command('Pollwise: Pause Lag Updates');
    await lag.tooltip('billing');
    await shoot('lag-tooltip');
    await window.command('Pollwise: Resume Lag Updates');
    for (const [name, theme] of Object.entries({ contrast: 'Default High Contrast', light: 'Default Light Modern' })) {
      const settings = { 'workbench.colorTheme': theme };
      editFile(join(incident.folder, '.vscode/settings.json'), '\n}', `,${JSON.stringify(settings).slice(1, -1)}\n}`);
      await page.locator(`.monaco-workbench.${name === 'light' ? 'vs' : 'hc-black'}`).waitFor();
      await shoot(`lag-${name}`);
    }
    await lag.act('billing', 'Go to Handler');
    await page.locator('.codelens-decoration a', { hasText: 'lag' }).waitFor();
    await shoot('lag-lens');
  } finally {
    for (const each of started.reverse()) await each.stop();
  }
}

/** With a palette a picture is a third of the size, which keeps the extension small. */
const keep = (from: string, to: string) =>
  execFileSync('pngquant', ['--force', '--nofs', '--strip', '--output', to, from]);

const isWanted = (part: string) => process.argv.length <= 2 || process.argv.includes(part);

if (isWanted('example')) {
  for (const theme of ['Dark', 'Light']) await photographExample(theme);
  keep('.cache/screenshots/fixes-dark.png', 'media/screenshot.png');
}
if (isWanted('lag')) {
  await photographLag();
  keep('.cache/screenshots/lag-dark.png', 'media/lag.png');
}
if (isWanted('planner')) {
  await photographPlanner();
  keep('.cache/screenshots/planner-finding-dark.png', 'media/planner.png');
}
if (isWanted('settings')) {
  await photographSettings();
  keep('.cache/screenshots/settings-hover-dark.png', 'media/settings.png');
}
if (isWanted('walkthrough')) {
  await photographWalkthrough();
  for (const name of readdirSync('.cache/screenshots/walkthrough'))
    keep(`.cache/screenshots/walkthrough/${name}`, `media/walkthrough/${name}`);
}
