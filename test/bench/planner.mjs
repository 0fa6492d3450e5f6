// From a keystroke or a slider's step to the planner's finished update, in Chromium with every section open.
/* global document, requestAnimationFrame */
import { load } from './load.mjs';
import { percentile } from './measure.mjs';
import { ms, printTable } from './report.mjs';

const FRAME_MS = 1000 / 60;
const STEPS = 200;
const LIVE = { cluster: 'bench', lag: 250_000, produceRate: 12, members: 3, partitions: 12, meanMs: 180 };
const PROPOSED = { 'max.poll.records': '50', 'max.poll.interval.ms': '240 s' };

/** Enough of a theme that everything has a colour to be painted in. */
const THEME = Object.entries({
  '#333': ['foreground', 'descriptionForeground', 'input-foreground', 'button-foreground'],
  '#ddd': ['panel-border', 'editor-background', 'input-background', 'button-background'],
  '#38d': ['charts-blue', 'charts-purple', 'progressBar-background', 'testing-iconPassed'],
  '#d33': ['editorWarning-foreground', 'editorError-foreground'],
  'sans-serif': ['font-family'],
})
  .flatMap(([value, names]) => names.map((name) => `--vscode-${name}: ${value};`))
  .join('');

/** The field that changes, its text at each step (a slider has none), and the fields that are set first. */
const CASES = [
  ['Typing a P99', 'P99 of a record', (step) => `${1000 + 7 * step} ms`, PROPOSED],
  ['The P99 slider', 'P99 of a record', null, PROPOSED],
  ['The batch slider', 'max.poll.records', null, {}],
  ['The interval slider', 'max.poll.interval.ms', null, {}],
  ['Typing an arrival rate', 'Arrivals a second', (step) => `${1 + step / 20}`, PROPOSED],
  [
    '1 µs records for a day',
    'P99 of a record',
    (step) => `${1 + step} us`,
    { ...PROPOSED, 'Usual time a record': '1 us', 'Length of the spell': '24 h', 'Arrivals a second': '2000000' },
  ],
  ['2^31 records', 'max.poll.records', (step) => `${2 ** 31 - 1 - step}`, { 'Length of the spell': '24 h' }],
  [
    '500 members evicted for 24 days',
    'P99 of a record',
    (step) => `${1000 + 7 * step} ms`,
    { 'max.poll.interval.ms': '1 s', 'Length of the spell': '576 h', Members: '500', Partitions: '500' },
  ],
];

/** In the page. An update begins with a frame, so the time is work and not a wait: script, style, layout and paint. */
async function timeSteps(input, texts) {
  const times = [];
  for (const [step, text] of texts.entries()) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    input.value = text ?? String(step % (Number(input.max) + 1));
    input.dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    times.push(performance.now() - start);
  }
  return times;
}

const durations = Array.from(
  { length: 100_000 },
  (_, at) => `${(400 * ((at + 1) / (100_000 - at)) ** (1 / 3)).toFixed(1)} ms`,
);

async function openAll(pages, plan, fields) {
  // Tall enough that every section is painted.
  const planner = await pages.open(plan, { width: 960, height: 3200 });
  const { page } = planner;
  await page.evaluate((theme) => (document.documentElement.style.cssText = theme), THEME);
  await planner.post({ type: 'live', live: LIVE });
  for (const title of await page.locator('summary h2').allInnerTexts()) await planner.section(title);
  const file = { name: 'durations.txt', mimeType: 'text/plain', buffer: Buffer.from(durations.join('\n')) };
  await page.locator('input[type=file]').setInputFiles(file);
  await page.waitForFunction(() => document.querySelectorAll('canvas').length === 3);
  for (const [name, text] of Object.entries(fields)) await planner.field(name).first().fill(text);
  return planner;
}

/** The processor time of the page's main thread, which other work on the machine hardly changes. */
async function cpuClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  return async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
}

export async function benchPlanner() {
  const { startPages, billing } = load('test/planner/page');
  const pages = await startPages();
  const rows = [];
  try {
    for (const [title, name, textAt, fields] of CASES) {
      const { page, errors } = await openAll(pages, billing, fields);
      const texts = Array.from({ length: STEPS }, (_, step) => textAt?.(step) ?? null);
      const input = page.getByRole(textAt ? 'textbox' : 'slider', { name, exact: true }).first();
      const cpuMs = await cpuClock(page);
      const before = await cpuMs();
      const times = await input.evaluate(timeSteps, texts);
      const cpu = ((await cpuMs()) - before) / STEPS;
      if (errors.length > 0) throw errors[0];
      const late = times.filter((time) => time > FRAME_MS).length;
      rows.push([title, ms(percentile(times, 0.5)), ms(percentile(times, 0.95)), `${late} of ${STEPS}`, ms(cpu)]);
      await page.close();
    }
  } finally {
    await pages.stop();
  }
  printTable(
    `An update of the planner, against a frame of ${FRAME_MS.toFixed(1)} ms`,
    ['Input', 'p50', 'p95', 'Over a frame', 'Mean CPU'],
    rows,
  );
}
