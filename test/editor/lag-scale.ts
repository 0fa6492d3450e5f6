// Times the tree on 10,000 groups, in a real VS Code. From the repository's root, after `npm run package`:
//   npx esbuild test/editor/lag-scale.ts --bundle --packages=external --platform=node --format=esm | node --input-type=module
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { withoutKafka, writeFiles } from '../lsp/projects';
import { startEditor } from './editor';
import { LagView } from './lag-view';

const GROUPS = 10_000;
const AT_ONCE = 100;
const RUNS = 5;

// Not bundled, as these find their files from their own places.
const { startKafka } = await import(pathToFileURL('scripts/kafka/broker.mjs').href);
const { startDriver } = await import(pathToFileURL('scripts/kafka/driver.mjs').href);

const kafka = await startKafka({ jvmArguments: [] });
const driver = startDriver(kafka);
const editor = await startEditor({
  'pollwise.clusters': [{ name: 'large', bootstrapServers: [kafka.address] }],
  'pollwise.lag.refreshSeconds': 1,
});
try {
  await driver.createTopic('orders', { partitions: 2 });
  await driver.produce('orders', [100, 100]);
  for (let first = 0; first < GROUPS; first += AT_ONCE) {
    await Promise.all(
      Array.from({ length: AT_ONCE }, (_, index) => driver.commit(`group-${first + index}`, 'orders', [index, 100])),
    );
  }
  const lag = new LagView(
    await editor.open(writeFiles(join(editor.projects, 'shop'), withoutKafka), { width: 1400, height: 900 }),
  );
  const { page } = lag;

  /** From the next click until the first group's row matches, by the window's own clock. */
  const timeUntil = (pattern: RegExp) =>
    page.evaluate(async (wanted) => {
      await new Promise((clicked) => addEventListener('click', clicked, { capture: true, once: true }));
      const start = performance.now();
      while (!wanted.test(document.querySelector('.pane [aria-level="2"]')?.textContent ?? '')) {
        await new Promise(requestAnimationFrame);
      }
      return Math.round(performance.now() - start);
    }, pattern);

  await lag.show();
  for (let run = 0; run < RUNS; run++) {
    const times = Promise.all([timeUntil(/group-/), timeUntil(/stopped/)]);
    await lag.act('large', 'Connect to Cluster');
    const [names, figures] = await times;
    console.log(`From Connect: names after ${names} ms, figures after ${figures} ms`);
    if (run === RUNS - 1) break;
    await lag.act('large', 'Disconnect from Cluster');
    await lag.pane.getByText('not connected').waitFor();
  }

  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const busyMs = async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value;
  for (const count of [0, 1000]) {
    await page.waitForTimeout(5000);
    const before = await busyMs();
    for (let second = 0; second < 10; second++) {
      await Promise.all([driver.produce('orders', [count, count]), page.waitForTimeout(1000)]);
    }
    const each = Math.round(((await busyMs()) - before) / 10);
    console.log(`While ${count ? 'every' : 'no'} row changes, the window is busy for ${each} ms a refresh`);
  }
} finally {
  await Promise.all([editor.stop(), driver.stop()]);
  await kafka.stop();
}
