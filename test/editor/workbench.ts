// What a user does in a VS Code window.
import type { Locator, Page } from 'playwright-core';

const ATTEMPTS = 15;
const briefly = { timeout: 4000 };

/** The editor draws spaces as no-break spaces. */
const textsOf = async (locator: Locator) =>
  (await locator.allTextContents()).map((text) => text.replaceAll('\u00a0', ' '));

export class Workbench {
  constructor(readonly page: Page) {}

  /** The workbench drops a key or a click that comes while it is busy or redrawing, so a gesture is tried again. */
  async #persist(gesture: () => Promise<unknown>) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await gesture();
      } catch (error) {
        if (attempt === ATTEMPTS) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  async #pick(query: string, label: string) {
    await this.#persist(async () => {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(query, briefly);
      await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click(briefly);
    });
  }

  command(title: string) {
    return this.#pick(`>${title}`, title);
  }

  async openFile(name: string) {
    await this.#pick(name, name);
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  async showProblems() {
    await this.command('Problems: Focus on Problems View');
    await this.page.locator('.markers-panel').waitFor();
  }

  problem(rule: string) {
    return this.page.locator('.markers-panel .monaco-list-row', {
      has: this.page.locator('.marker-code', { hasText: rule }),
    });
  }

  /** The rules in the Problems panel. */
  async problems() {
    const codes = await textsOf(this.page.locator('.markers-panel .marker-code'));
    return codes.map((code) => code.replace(/[()]/g, '')).sort();
  }

  /** Goes to a problem and opens the menu of its fixes. */
  async showFixes(rule: string, title: RegExp) {
    const fix = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await this.#persist(async () => {
      await this.problem(rule)
        .first()
        .dblclick({ position: { x: 100, y: 10 }, ...briefly });
      await this.page.locator('.editor-instance .monaco-editor.focused').waitFor(briefly);
      await this.page.keyboard.press('ControlOrMeta+.');
      await fix.waitFor(briefly);
    });
    return fix;
  }

  async applyFix(rule: string, title: RegExp) {
    const fix = await this.showFixes(rule, title);
    const wanted = Number(await fix.getAttribute('data-index'));
    const focused = this.page.locator('.action-widget .monaco-list-row.focused');
    for (let step = 0; step < wanted && Number(await focused.getAttribute('data-index')) !== wanted; step++) {
      await this.page.keyboard.press('ArrowDown');
    }
    await this.page.keyboard.press('Enter');
  }

  /** Those with figures. */
  lenses() {
    return textsOf(this.page.locator('.codelens-decoration a', { hasNotText: 'Plan…' }));
  }

  /** Clicks the lens, and gives the hover that opens. */
  async showBudget() {
    const hover = this.page.locator('.monaco-hover', { hasText: 'Poll budget' });
    await this.#persist(async () => {
      await this.page.locator('.codelens-decoration a', { hasNotText: 'Plan…' }).first().click(briefly);
      await hover.waitFor(briefly);
    });
    return hover;
  }

  /** The visible lines of the active editor, in order. */
  async text() {
    const lines = await this.page
      .locator('.editor-instance .view-line')
      .evaluateAll((all) => all.map((line) => ({ top: line.offsetTop, text: line.textContent })));
    return lines
      .sort((a, b) => a.top - b.top)
      .map(({ text }) => text.replaceAll('\u00a0', ' '))
      .join('\n');
  }

  /** Types over the end of the line that holds `text`. */
  async retype(text: RegExp, characters: number, typed: string) {
    await this.page.locator('.editor-instance .view-line', { hasText: text }).click();
    await this.page.keyboard.press('End');
    for (let count = 0; count < characters; count++) await this.page.keyboard.press('Shift+ArrowLeft');
    await this.page.keyboard.insertText(typed);
  }

  /** The labels that a command offers to pick from, once `awaited` is among them. */
  async choices(title: string, awaited: string) {
    await this.command(title);
    const labels = this.page.locator('.quick-input-list .label-name');
    await labels.getByText(awaited, { exact: true }).waitFor();
    const texts = await textsOf(labels);
    await this.page.keyboard.press('Escape');
    return texts;
  }
}
