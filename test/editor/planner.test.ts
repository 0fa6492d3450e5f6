import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { copyExample, withoutKafka, writeFiles } from '../lsp/projects';
import { springListener } from '../support/projects';
import { startEditor } from './editor';
import { plannerIn } from './planner-view';

vi.setConfig({ testTimeout: 300_000 });

let editor: Awaited<ReturnType<typeof startEditor>>;
beforeAll(async () => {
  editor = await startEditor();
}, 900_000);
afterAll(() => editor?.stop());

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 30_000, interval: 100 });

async function open(folder: string) {
  const window = await editor.open(folder, { width: 1600, height: 1500 });
  const { page } = window;
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await page.screenshot({ path: `.cache/failures/${task.id}.png` });
    await page.close();
  });
  const tab = (name: string, kind = '') => page.locator(`.tab${kind}`, { hasText: name });
  const inFile = (name: string) => page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  return { window, page, tab, inFile, planner: plannerIn(window) };
}

test("from the example's finding: 50 records and 240 s are written, undone, and kept through a reload", async () => {
  const { root, config } = copyExample(join(editor.projects, 'billing'));
  const { window, page, tab, inFile, planner } = await open(root);
  await window.showProblems();
  await eventually(() => window.problems()).toContain('poll-budget');
  await window.applyFix('poll-budget', /Open the budget planner/);
  await eventually(planner.headline).toMatch(/Evicted\s+925 s against 300 s/);

  await planner.field('max.poll.records').fill('50');
  await planner.field('max.poll.interval.ms').fill('240 s');
  await planner.button('Apply…').click();
  await eventually(() => planner.preview.innerText()).toMatch(/- +max-poll-records: 500[^]*\+ +max-poll-records: 50\b/);
  await planner.button('Write').click();
  await inFile('application.yml');
  await eventually(() => window.text()).toMatch(/max-poll-records: 50\b[^]*max\.poll\.interval\.ms: 240000/);
  await eventually(() => window.problems()).toEqual(['blocking-call', 'missing-idempotency']);
  await eventually(planner.headline).toMatch(/Safe\s+92\.5 s against 240 s/);
  await tab('application.yml', '.dirty').waitFor();
  expect(readFileSync(config, 'utf8')).toContain('max-poll-records: 500');

  await page.keyboard.press('ControlOrMeta+z');
  await eventually(() => window.problems()).toContain('poll-budget');
  await eventually(planner.headline).toContain('925 s against 300 s');
  await eventually(() => tab('application.yml', '.dirty').count()).toBe(0);

  // It follows the source, and keeps its figures while the listener is half typed.
  await window.openFile('BillingListener.java');
  await window.retype(/p99=1\.85s/, 5, '1s');
  await eventually(planner.headline).toContain('500 s against 300 s');
  await window.retype(/@KafkaListener/, '@KafkaListener(topics = "${billing.topic}")'.length, '@Kafk');
  await eventually(planner.notice).toContain('cannot be found');
  expect(await planner.headline()).toContain('500 s against 300 s');
  await window.command('File: Revert File');
  await eventually(planner.headline).toContain('925 s against 300 s');
  expect(await planner.notice()).toBe('');

  // The calculator hides it.
  await planner.field('max.poll.records').fill('70');
  await tab('application.yml').click();
  await inFile('application.yml');
  await window.command('Pollwise: Open Budget Planner');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Blank calculator' }).click();
  await eventually(planner.title).toBe('Poll budget');
  await tab('Plan: BillingListener.onCharge').click();
  await eventually(planner.headline).toContain('129.5 s against 300 s');

  await Promise.all([page.waitForEvent('load'), window.command('Developer: Reload Window')]);
  await eventually(planner.headline).toContain('129.5 s against 300 s');
  await planner.frame.locator('summary', { hasText: 'Where the time goes' }).click();
  await planner.frame
    .getByText(/SqlLedger\.java:\d+/)
    .first()
    .click();
  await inFile('SqlLedger.java');
});

test('a P99 is saved to a new pollwise.yaml, and an edit of two files is one step of undo', async () => {
  const root = writeFiles(join(editor.projects, 'sleepy'), {
    ...springListener('Thread.sleep(1000);'),
    'src/main/resources/application.yml': 'spring.kafka.consumer.max-poll-records: 400\n',
  });
  const { window, page, tab, inFile, planner } = await open(root);
  await window.openFile('Listener.java');
  await page.locator('.codelens-decoration a', { hasText: 'Plan…' }).click();
  await planner.frame.getByText('no eviction, as batches do not fill').waitFor();
  await planner.field('max.poll.records').fill('50');
  await planner.button('Apply…').click();
  await eventually(() => planner.preview.innerText()).toContain('pollwise-ignore blocking-call');
  await planner.button('Write').click();
  await inFile('application.yml');
  await eventually(() => tab('', '.dirty').count()).toBe(2);
  await page.keyboard.press('ControlOrMeta+z');

  await eventually(() => tab('', '.dirty').count()).toBe(0);
  await eventually(planner.headline).toContain('400 s against 300 s');

  await planner.field('P99 of a record').fill('1.2 s');
  await planner.button('Save P99…').click();
  await eventually(() => planner.preview.innerText()).toContain('pollwise.yaml');
  await planner.button('Write').click();
  await inFile('pollwise.yaml');
  await eventually(() => window.text()).toContain('latency:\n  groups:\n    g: 1.2s');
  await planner.frame.getByText('Today 1.2 s').waitFor();

  // With the cursor in the handler, the palette goes to the tab that is open.
  await window.openFile('Listener.java');
  await page.locator('.view-line', { hasText: 'Thread.sleep' }).click();
  await window.command('Pollwise: Open Budget Planner');
  await page.locator('.editor-group-container.active .tab.active', { hasText: 'Plan: Listener.on' }).waitFor();
  expect(await tab('Plan:').count()).toBe(1);
});

test('the calculator works in a window with no Kafka, and starts no server', async () => {
  const { window, page, planner } = await open(writeFiles(join(editor.projects, 'plain'), withoutKafka));
  await window.command('Pollwise: Open Budget Planner');
  await planner.field('P99 of a record').fill('1.1 s');
  await planner.field('max.poll.records').fill('100');
  await planner.field('max.poll.interval.ms').fill('220 s');
  await eventually(planner.headline).toMatch(/Safe\s+110 s against 220 s/);

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await planner.button('Copy as Markdown').click();
  await eventually(() => page.evaluate('navigator.clipboard.readText()')).toContain('110 s');
  expect(await window.choices('Output: Show Output Channels', 'Window')).not.toContain('Pollwise');
});
