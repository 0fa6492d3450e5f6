// What a user does with the lag explorer.
import type { Locator } from 'playwright-core';
import type { Workbench } from './workbench';

const briefly = { timeout: 4000 };
const exactly = (text: string) => new RegExp(`^${text.replace(/[^\w ]/g, '\\$&')}$`);

/** A row that is drawn again loses the click that was on its way, so a gesture is repeated until it has its effect. */
async function persist(gesture: () => Promise<unknown>, attempts = 15) {
  try {
    await gesture();
  } catch (error) {
    if (attempts === 1) throw error;
    await persist(gesture, attempts - 1);
  }
}

export class LagView {
  readonly page;
  readonly pane;
  readonly chart;

  constructor(readonly window: Workbench) {
    this.page = window.page;
    this.pane = this.page.locator('.pane', { has: this.page.locator('.pane-header', { hasText: 'Consumer Lag' }) });
    this.chart = this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  async show() {
    await this.window.command('Focus on Consumer Lag View');
    await this.pane.getByRole('treeitem').first().waitFor();
  }

  row(label: string | RegExp) {
    const hasText = typeof label === 'string' ? exactly(label) : label;
    return this.pane.getByRole('treeitem').filter({ has: this.page.locator('.label-name', { hasText }) });
  }

  /** Each as `label: description`, from the top. Level 1 is clusters, and 2 their groups. */
  rows(level?: number) {
    return this.pane.locator(`.monaco-list-row${level ? `[aria-level="${level}"]` : ''}`).evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => ['.label-name', '.label-description'].map((part) => row.querySelector(part)?.textContent))
        .map((parts) => parts.filter(Boolean).join(': ')),
    );
  }

  /** Clicks a button of a row. */
  act(label: string, title: string) {
    return persist(async () => {
      await this.row(label).hover(briefly);
      await this.row(label).getByRole('button', { name: title }).click(briefly);
    });
  }

  async connect(cluster: string) {
    await this.show();
    await this.act(cluster, 'Connect to Cluster');
  }

  expand(label: string) {
    return persist(async () => {
      const row = this.row(label).first();
      if ((await row.getAttribute('aria-expanded')) !== 'true') await row.locator('.monaco-tl-twistie').click(briefly);
      await row.and(this.page.locator('[aria-expanded=true]')).waitFor(briefly);
    });
  }

  /** Clicks a row, and waits for what that opens. */
  click(label: string | RegExp, opened: string | Locator) {
    return persist(async () => {
      await this.row(label).click({ position: { x: 60, y: 10 }, ...briefly });
      await (typeof opened === 'string' ? this.page.locator(opened) : opened).waitFor(briefly);
    });
  }

  /** Clicks a group, which opens its chart. */
  async open(group: string) {
    await this.click(group, this.page.locator('.tab.active', { hasText: `Lag: ${group}` }));
    await this.chart.locator('h1', { hasText: exactly(group) }).waitFor();
  }

  async tooltip(label: string) {
    const hover = this.page.locator('.monaco-hover', { has: this.page.locator('strong') });
    await persist(async () => {
      await this.page.mouse.move(700, 5);
      await hover.waitFor({ state: 'hidden', ...briefly });
      await this.row(label).hover({ position: { x: 60, y: 10 }, ...briefly });
      await hover.waitFor(briefly);
    });
    return hover;
  }

  async filter(text: string) {
    await this.window.command('Pollwise: Filter Groups');
    await this.page.locator('.quick-input-title', { hasText: 'Filter Groups' }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  }

  async copy(label: string) {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    let text = '';
    await persist(async () => {
      await this.page.keyboard.press('Escape');
      await this.row(label).click({ button: 'right', position: { x: 60, y: 10 }, ...briefly });
      // A menu ignores a click that comes at once.
      await this.page.getByRole('menuitem', { name: 'Copy as JSON' }).click({ delay: 200, ...briefly });
      await this.page.waitForFunction(() => !document.querySelector('.context-view .monaco-menu'), null, briefly);
      for (let tries = 0; tries < 20 && !text; tries++) {
        await this.page.waitForTimeout(200);
        text = await this.page.evaluate(() => navigator.clipboard.readText());
      }
      if (!text) throw new Error('Nothing was copied.');
    });
    return JSON.parse(text);
  }
}
