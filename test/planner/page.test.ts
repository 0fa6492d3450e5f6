import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { billing, call, startPages } from './page';

let pages: Awaited<ReturnType<typeof startPages>>;
beforeAll(async () => {
  pages = await startPages();
}, 900_000);
afterAll(() => pages?.stop());

const [P99, RECORDS, INTERVAL] = ['P99 of a record', 'max.poll.records', 'max.poll.interval.ms'];

async function open(...args: Parameters<typeof pages.open>) {
  const planner = await pages.open(...args);
  onTestFinished(async () => {
    expect(planner.errors).toEqual([]);
    await planner.page.close();
  });
  return {
    ...planner,
    headline: () => planner.page.locator('.headline').innerText(),
    figures: () => planner.page.locator('.answer dd').allInnerTexts(),
    last: async () => (await planner.sent()).at(-1),
    async type(texts: Record<string, string>) {
      for (const [name, text] of Object.entries(texts)) await planner.field(name).fill(text);
    },
  };
}

test('the verdict comes first, and follows each keystroke and slider', async () => {
  const { page, headline, figures, type } = await open(billing);
  expect(await headline()).toMatch(/Evicted 925 s against 300 s$/);
  expect(await figures()).toEqual(['625 s over', '600 ms', '81 records', '1850 s']);

  await type({ [P99]: '1.1 s', [RECORDS]: '100', [INTERVAL]: '220 s' });
  expect(await headline()).toMatch(/Safe 110 s against 220 s$/);
  await page.getByRole('slider', { name: RECORDS }).press('ArrowRight');
  expect(await headline()).toMatch(/Tight 132 s against 220 s$/);
});

test('bad input gets a message at its field, and stays as typed, through a reload too', async () => {
  const { page, field, headline, type, section, reload, button } = await open(billing);
  for (const title of await page.locator('summary h2').allInnerTexts()) await section(title);
  for (const [name, texts] of [
    [P99, ['', '0', '-1 s', 'fast', '1.85']],
    [RECORDS, ['', '0', '-5', '2.5']],
    [INTERVAL, ['', '0 s', '300']],
    ['Safety factor', ['0.5']],
  ]) {
    for (const text of texts) {
      await type({ [name]: text });
      const remark = page.locator(`#${await field(name).getAttribute('aria-describedby')}.problem`);
      expect([await field(name).inputValue(), await remark.innerText()]).toEqual([text, expect.stringMatching(/\.$/)]);
      expect(await headline()).toBe('Check the fields below');
      expect(await page.locator('main').innerText()).not.toMatch(/NaN|Infinity|undefined|null/);
    }
    await button('Reset').click();
  }
  await type({ [P99]: 'fas' });
  await reload();
  expect(await field(P99).inputValue()).toBe('fas');
  expect(await page.locator('details[open]').count()).toBe(6);
});

test('an edit to the source changes the fields that were not typed in', async () => {
  const { post, type, headline, page } = await open(billing);
  await type({ [INTERVAL]: '240 s' });
  await post({ type: 'plan', plan: { ...billing, records: 50, deadlineMs: 60_000 }, notice: '' });
  expect(await headline()).toMatch(/Safe 92.5 s against 240 s$/);
  expect(await page.locator('.today').innerText()).toMatch(/Evicted 92.5 s against 60 s$/);
});

test("the calculator uses each client's own model", async () => {
  const { page, field, headline, type, button } = await open(null);
  expect(await headline()).toBe('Evicted above 600 ms a record');
  expect(await button('Apply…').isVisible()).toBe(false);
  await page.getByRole('combobox', { name: 'Client' }).selectOption('KafkaJS, eachMessage');
  await type({ [P99]: '40 s' });
  expect(await headline()).toMatch(/Evicted 40 s against 30 s$/);
  expect(await field('sessionTimeout').inputValue()).toBe('30 s');
  expect(await page.locator('main').innerText()).not.toContain('max.poll');
});

test('rows can be edited and lead to the source, and retries have their own verdict', async () => {
  const calls = [
    call('Ledger.post', { evidence: 'declared', p99Ms: 300 }),
    call('sleep', { evidence: 'certain', p99Ms: 50 }),
  ];
  const plan = { ...billing, records: 100, deadlineMs: 120_000, handler: { ...billing.handler, p99Ms: null }, calls };
  const { section, type, field, last } = await open(plan);
  const time = await section('Where the time goes');
  await type({ 'P99, Ledger.post': '350 ms', 'Typical, Ledger.post': '30 ms', 'Attempts, Whole record': '4' });
  expect(await field(P99).inputValue()).toBe('400 ms');
  expect(await time.locator('.scenarios li > p:first-of-type').allInnerTexts()).toEqual([
    expect.stringMatching(/Safe 8 s against 120 s$/),
    expect.stringMatching(/Safe 40 s against 120 s$/),
    expect.stringMatching(/Evicted 160 s against 120 s$/),
  ]);
  await time
    .getByRole('row', { name: /^Ledger\.post/ })
    .getByRole('button')
    .click();
  expect(await last()).toEqual({ type: 'reveal', id: 'Ledger.post' });
});

test('a way out can be tried, previewed and written by keyboard alone', async () => {
  const { page, post, section, headline, button, last, field } = await open(billing);
  await (await section('The ways out')).getByRole('button', { name: 'Try a smaller batch' }).press('Enter');
  expect(await headline()).toMatch(/Safe 149.9 s against 300 s$/);
  await button('Apply…').press('Enter');
  const change = { records: 81 };
  expect(await last()).toEqual({ type: 'preview', change });

  const hunks = [{ file: 'application.yml', line: 15, before: ['records: 500'], after: ['records: 81'] }];
  await post({ type: 'preview', change: { records: 7 }, preview: { hunks, remarks: [] } });
  expect(await button('Write').isVisible()).toBe(false);
  await post({ type: 'preview', change, preview: { hunks, remarks: [] } });
  expect(await page.locator('.preview pre').innerText()).toBe('- records: 500\n+ records: 81');
  await page.keyboard.press('Enter');
  expect(await last()).toEqual({ type: 'apply', change });

  await post({ type: 'plan', plan: { ...billing, records: 81 }, notice: '' });
  await post({ type: 'applied', change });
  expect(await page.locator('.buttons [role=status]').first().innerText()).toMatch(/^Written/);
  expect(await page.locator(':focus').innerText()).toBe('Apply…');
  // An undo in the editor shows here again.
  await post({ type: 'plan', plan: billing, notice: '' });
  expect(await field(RECORDS).inputValue()).toBe('500');
});

test('names stay text, on the page and in Markdown', async () => {
  const name = '<img src=x> | [a](b)';
  const { page, button, last, type, section } = await open({ ...billing, name, calls: [call(name)] });
  await section('Where the time goes');
  expect([await page.locator('h1').innerText(), await page.locator('img').count()]).toEqual([name, 0]);
  await type({ [RECORDS]: '50', [INTERVAL]: '240 s' });
  await button('Copy as Markdown').click();
  const { markdown } = await last();
  expect(markdown).toContain('### Poll budget: \\<img src=x\\> \\| \\[a\\](b) (group billing)');
  expect(markdown).toContain('| A full batch at P99 | 925 s | 92.5 s |');
  expect(markdown).toContain('| Verdict | Evicted | Safe |');
});

test('nothing is wider than a window of 400 px', async () => {
  const { page, section } = await open(billing, { width: 400, height: 800 });
  for (const title of await page.locator('summary h2').allInnerTexts()) await section(title);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(400);
});

test('a consumer with no deadline is not asked to mend its fields', async () => {
  const { page, headline } = await open({ ...billing, deadlineMs: null, origins: { records: '', deadline: '' } });
  expect(await headline()).toBe('No deadline to miss');
  expect(await page.locator('main').innerText()).toContain('It has none today.');
});
