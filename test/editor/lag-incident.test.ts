import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startIncident } from '../../scripts/demo/incident.mjs';
import { startEditor } from './editor';
import { LagView } from './lag-view';
import { plannerIn } from './planner-view';

const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 180_000, interval: 200 });

test("the demo's group is evicted again and again, a click leads to its handler, and its fix drains the lag", async () => {
  const editor = await startEditor();
  onTestFinished(() => editor.stop());
  const incident = await startIncident({ folder: join(editor.projects, 'billing') });
  onTestFinished(() => incident.stop());
  const window = await editor.open(incident.folder, { width: 1400, height: 1400 });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await window.page.screenshot({ path: `.cache/failures/${task.id}.png` });
  });
  const lag = new LagView(window);
  const billing = async () => (await lag.rows(2))[0] ?? '';
  const lagNow = async () => Number(/^billing: ([\d,]+)/.exec(await billing())?.[1].replaceAll(',', ''));

  await lag.connect('demo');
  await lag.expand('billing');
  await eventually(billing).toMatch(/evicted \d+ times/);
  await eventually(() => lag.rows(3)).toEqual(
    expect.arrayContaining(
      [
        /^Rebalancing repeatedly/,
        /^127\.0\.0\.1: consumer-billing-1 · evicted \d+ times/,
        /^\d+ rebalances: about \d+ s each/,
        /^Evicted above 10 ms a record/,
        /^Fix…: .*poll-budget/,
      ].map((row) => expect.stringMatching(row)),
    ),
  );
  await eventually(lagNow).toBeGreaterThan(1000);

  await lag.click(/^BillingListener\./, '.monaco-editor[data-uri$="/BillingListener.java"]');
  await eventually(() => window.lenses()).toContainEqual(expect.stringMatching(/lag [\d,]+.* evicted \d+ times/));

  await lag.click('Plan…', '.tab:has-text("Plan: BillingListener")');
  const planner = plannerIn(window);
  await eventually(planner.headline).toContain('Evicted');
  await planner.frame.locator('summary', { hasText: 'Catching up' }).click();
  await eventually(async () => Number(await planner.field('Backlog').inputValue())).toBeGreaterThan(1000);

  await lag.click('Fix…', '.quick-input-title:has-text("Fix Consumer")');
  await window.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Lower the batch' }).click();
  await window.page.locator('.tab.dirty', { hasText: 'application.yml' }).waitFor();
  await window.command('File: Save All Files');
  await eventually(() => window.page.locator('.tab.dirty').count()).toBe(0);

  await incident.restartConsumer();
  await eventually(billing).toContain('↓');
  await eventually(lagNow).toBeLessThan(50);
  await eventually(billing).toMatch(/healthy|catching up/);
}, 900_000);
