import { afterAll, beforeAll, expect, test } from 'vitest';
import { billing, startPages } from './page';

let pages: Awaited<ReturnType<typeof startPages>>;
beforeAll(async () => {
  pages = await startPages();
});
afterAll(() => pages.stop());

const patiently = { timeout: 30_000 };

async function openSection() {
  const planner = await pages.open(billing);
  const section = await planner.section('Measured latency');
  const box = section.locator('textarea');
  return {
    ...planner,
    section,
    box,
    shows: (text: string | RegExp) => expect.poll(() => section.innerText(), patiently).toMatch(text),
    openFile: (name: string, buffer: Buffer) =>
      section.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer }),
    paste: (piece: string, times: number) =>
      box.evaluate(
        (target, [text, count]) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData('text/plain', text.repeat(count));
          target.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
        },
        [piece, times] as const,
      ),
  };
}

test('asks for a unit, follows the fields, and hands over the P99', async () => {
  const { section, box, shows, field, button, errors, reload } = await openSection();
  const typed = `${'100\n'.repeat(49)}<b>slow</b>\n2000`;
  await box.fill(typed);
  await section.getByLabel('What unit is 100 in?').selectOption('milliseconds');
  await shows('Line 50 could not be read: <b>slow</b>');
  await shows(/under 1 in a million[^]*1000 s against 300 s/);
  await field('max.poll.records').fill('10');
  await field('max.poll.interval.ms').fill('2 s');
  // One slow record is enough: 1 - 0.98¹⁰.
  await shows('about 18%');
  await button('Use this P99').click();
  expect(await field('P99 of a record').inputValue()).toBe('2 s');

  await reload();
  await shows('about 18%');
  expect(await box.inputValue()).toBe(typed);
  await section.getByLabel('What unit is 100 in?').selectOption('seconds');
  await shows('P99 2000 s');
  await field('max.poll.records').fill('');
  expect(await section.innerText()).not.toMatch(/NaN|Infinity|undefined|independent/);
  expect(errors).toEqual([]);
});

test('a long paste stays out of the box, and only its result is saved', async () => {
  const { page, box, paste, shows, button, reload } = await openSection();
  await box.fill('5 ms');
  await paste('120 ms\n1.85 s\n', 50_000);
  await shows(/Count\s+100,000/);
  expect(await page.evaluate('sessionStorage.state.length')).toBeLessThan(10_000);
  await reload();
  await shows(/Count\s+100,000/);
  await button('Remove').click();
  await shows('P99 5 ms');
  await paste('1 ms\n', 14e6);
  await shows('larger than the limit of 64 MB');
  expect(await box.inputValue()).toBe('5 ms');
});

test('opens a UTF-16 file, whose column is picked', async () => {
  const { section, openFile, shows, reload } = await openSection();
  await openFile('耗时.csv', Buffer.from('\ufeffid;db (s);Dauer (s)\r\n1;0,1;1,85\r\n2;0,2;0,4\r\n', 'utf16le'));
  await section.getByLabel('Which column').selectOption('2');
  await shows(/P99 1.85 s[^]*耗时.csv/);
  await reload();
  await shows(/P99 1.85 s[^]*Import it again/);
});

test('takes a dropped file', async () => {
  const { box, shows } = await openSection();
  await box.evaluate((target) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['1 ms\n7 ms'], 'dropped.txt'));
    target.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  });
  await shows(/P99 7 ms[^]*dropped.txt/);
});

test('a P99 that is only a bound, or a mean, is not offered as the P99', async () => {
  const { box, shows, button, errors } = await openSection();
  await box.fill('h_seconds_bucket{le="0.1"} 90\nh_seconds_bucket{le="+Inf"} 100');
  await shows(/P99 above 100 ms[^]*more than 50 s against 300 s/);
  expect(await button('Use this P99').isVisible()).toBe(false);
  await box.fill('h_seconds_sum 5\nh_seconds_count 10');
  await shows(/mean 500 ms, no P99[^]*only a mean/);
  expect(await button('Use this P99').isVisible()).toBe(false);
  expect(errors).toEqual([]);
});
