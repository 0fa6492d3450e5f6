// Times the planner's import of a million samples, in a real VS Code. From the repository's root, after `npm run package`:
//   npx esbuild test/bench/latency.ts --bundle --packages=external --platform=node --format=esm | node --input-type=module
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { overrunOf } from '../../server/src/budget/latency/overrun';
import { read } from '../../server/src/budget/latency/read';
import { startEditor } from '../editor/editor';
import { plannerIn } from '../editor/planner-view';
import { writeFiles } from '../lsp/projects';
import { ms, printTable } from './report.mjs';

const RUNS = 5;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const times = Array.from(
  { length: 1e6 },
  () => 300 * Math.exp(Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())),
);
const files = {
  'list.txt': `duration_ms\n${times.map((time) => time.toFixed(2)).join('\n')}`,
  'units.txt': times
    .map((time) => (time < 1000 ? `${time.toFixed(1)} ms` : `${(time / 1000).toFixed(2)} s`))
    .join(', '),
  'table.csv': `timestamp,id,topic,duration_ms\r\n${times.map((time, at) => `${1.7e12 + at},${at},"billing",${time.toFixed(2)}`).join('\r\n')}`,
};

/** In the page: from the paste or the choice of a file to the drawn result, and the longest wait of a 4 ms timer. */
function watch(section: Element) {
  const timed = new Promise((resolve) => {
    let [start, longest, last] = [0, 0, performance.now()];
    for (const type of ['paste', 'change']) section.addEventListener(type, () => (start ||= performance.now()), true);
    const timer = setInterval(() => {
      const now = performance.now();
      if (start) longest = Math.max(longest, now - last);
      last = now;
      if (!start || section.querySelector('.result[hidden]')) return;
      clearInterval(timer);
      resolve({ total: now - start, longest });
    }, 4);
  });
  Object.assign(section, { timed });
}

/** In the page: the script's time for each keystroke in a field, with every update that follows from it. */
function typeInto(input: HTMLInputElement, texts: string[]) {
  return texts.map((text) => {
    const start = performance.now();
    input.value = text;
    input.dispatchEvent(new Event('input'));
    return performance.now() - start;
  });
}

const editor = await startEditor();
try {
  const folder = writeFiles(join(editor.projects, 'samples'), files);
  const window = await editor.open(folder, { width: 1400, height: 1400 });
  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await window.command('Pollwise: Open Budget Planner');
  const { frame, button, field } = plannerIn(window);
  const section = frame.locator('#latency');
  await section.locator('summary').click();

  const ways = {
    async open(name: string) {
      const [chooser] = await Promise.all([window.page.waitForEvent('filechooser'), button('Open a file…').click()]);
      await chooser.setFiles(join(folder, name));
    },
    paste: () => section.locator('textarea').press('ControlOrMeta+V'),
  };
  const rows = [];
  for (const [name, text] of Object.entries(files)) {
    await section.locator('textarea').click();
    await section.evaluate((_, copied) => navigator.clipboard.writeText(copied), text);
    for (const [way, bring] of Object.entries(ways)) {
      const results: { total: number; longest: number }[] = [];
      for (let run = 0; run < RUNS; run++) {
        if (await button('Remove').isVisible()) await button('Remove').click();
        await section.evaluate(watch);
        await bring(name);
        results.push(await section.evaluate((watched) => watched.timed));
        assert.equal(await section.locator('dd').first().innerText(), '1,000,000');
      }
      const figures = [median(results.map(({ total }) => total)), median(results.map(({ longest }) => longest))];
      rows.push([`${name}, ${way}`, `${(text.length / 2 ** 20).toFixed(0)} MB`, ...figures.map(ms)]);
    }
  }
  printTable(`A million samples, median of ${RUNS}`, ['Input', 'Size', 'Total', 'Longest stall'], rows);

  const batches = Array.from({ length: 101 }, (_, at) => String(550 + at));
  console.log(
    '\nA keystroke, with this section open:',
    ms(median(await field('max.poll.records').evaluate(typeInto, batches))),
  );
} finally {
  await editor.stop();
}

// The costly case, where a batch's mean is at the deadline and no short cut applies.
const measurement = read(files['list.txt']).measurement!;
for (const records of [10, 500, 1e6]) {
  const spent = Array.from({ length: 101 }, () => {
    const start = performance.now();
    overrunOf(measurement, { records, deadlineMs: records * measurement.meanMs!, fixedMs: 0 });
    return performance.now() - start;
  });
  console.log(`The chance for ${records} records, from ${measurement.points.length} groups:`, ms(median(spent)));
}
console.log('Saved:', JSON.stringify(measurement).length, 'characters');
