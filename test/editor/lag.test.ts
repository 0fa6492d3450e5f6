// The tests share one broker and one window, and each goes on from the last.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { startKafka } from '../../scripts/kafka/broker.mjs';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { slowKafkaJs, writeFiles } from '../lsp/projects';
import { startEditor } from './editor';
import { run } from './install';
import { LagView } from './lag-view';

vi.setConfig({ testTimeout: 300_000 });
const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 200 });

const MARKUP = '$(zap) <b>x</b> [run](command:pollwise.showLog) **y**';

let kafka: Awaited<ReturnType<typeof startKafka>>;
let driver: ReturnType<typeof startDriver>;
let editor: Awaited<ReturnType<typeof startEditor>>;
let lag: LagView;

/** The editor reaches the broker through this, which counts what it sends. */
let bytesSent = 0;
const relay = createServer((client) => {
  client.on('data', (chunk) => (bytesSent += chunk.length));
  pipeline(client, connect(kafka.brokers[0].port, '127.0.0.1'), client, () => undefined);
});

async function seed() {
  await Promise.all([
    driver.createTopic('orders', { partitions: 2 }),
    driver.createTopic('orders.DLT', { partitions: 1 }),
  ]);
  await driver.produce('orders', [100, 50]);
  await driver.commit('reports', 'orders', [100, 50]);
  await driver.commit('archive', 'orders', [30, 50]);
  await driver.commit(MARKUP, 'orders', [0, 0]);
  await driver.commit(MARKUP, 'orders.DLT', [0]);
  await driver.consume('reports', ['orders'], { settings: { 'client.id': 'reporter' } });
  await driver.consume('newcomer', ['orders'], { paused: true, commits: false });
}

beforeAll(async () => {
  [kafka] = await Promise.all([startKafka(), once(relay.listen(0, '127.0.0.1'), 'listening')]);
  driver = startDriver(kafka);
  const address = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const clusters = [{ name: 'local', bootstrapServers: [address], addressMap: { [kafka.address]: address } }];
  [editor] = await Promise.all([
    startEditor({ 'pollwise.clusters': clusters, 'pollwise.lag.refreshSeconds': 1 }),
    seed(),
  ]);
  const folder = writeFiles(join(editor.projects, 'reports'), slowKafkaJs);
  lag = new LagView(await editor.open(folder, { width: 1400, height: 1400 }));
}, 900_000);

beforeEach(({ onTestFailed, task }) => {
  onTestFailed(async () => void (await lag.page.screenshot({ path: `.cache/failures/${task.id}.png` })));
});

afterAll(async () => {
  await Promise.all([editor?.stop(), driver?.stop()]);
  relay.close();
  await kafka?.stop();
});

async function lagProcesses() {
  const { stdout } = await run('ps', ['-ww', '-eo', 'pid,args']);
  const lines = stdout.split('\n').filter((line) => line.includes(join(editor.extension, 'dist/lag.js')));
  return lines.map((line) => parseInt(line));
}

/** Whether anything is sent in the time of three refreshes. */
async function isPolling() {
  const before = bytesSent;
  for (let wait = 0; wait < 15 && bytesSent === before; wait++) await lag.page.waitForTimeout(200);
  return bytesSent > before;
}

const groups = async () => (await lag.rows(2)).map((row) => row.replace(/: [^:]*$/, ''));
const text = async (label: string) => (await lag.rows()).find((row) => row.startsWith(`${label}: `));

test("nothing runs until the user connects, and then the workspace's group is on top of the worst", async () => {
  await lag.show();
  await eventually(() => text('local')).toContain('not connected');
  expect([bytesSent, await lagProcesses()]).toEqual([0, []]);

  await lag.connect('local');
  await eventually(groups).toEqual(['reports', MARKUP, 'archive', 'newcomer']);
  await eventually(() => text('reports')).toMatch(/^reports: 0.* · healthy/);
  await eventually(() => text('archive')).toMatch(/^archive: 70.* · stopped/);
  await eventually(() => text('newcomer')).toMatch(/^newcomer: lag unknown.*never committed/);
  expect(await lag.row('archive').getAttribute('aria-label')).toMatch(/^archive, 70( steady)?, stopped/);
});

test('a group lists its topics, partitions and members, and a refresh keeps them open and selected', async () => {
  for (const label of ['reports', 'orders', 'Members', 'reporter']) await lag.expand(label);
  await eventually(() => lag.rows(5)).toEqual(['orders: partitions 0–1']);
  await eventually(() => text('reporter')).toContain('127.0.0.1');
  await lag.row('Partition 1').click();

  // The groups change places, so every row is drawn again.
  await driver.commit(MARKUP, 'orders', [90, 10]);
  await eventually(groups).toEqual(['reports', 'archive', MARKUP, 'newcomer']);
  await eventually(() => lag.rows(5)).toEqual(['orders: partitions 0–1']);
  await eventually(() => lag.row('Partition 1').getAttribute('aria-selected')).toBe('true');
  expect(await (await lag.tooltip('Partition 1')).innerText()).toMatch(/Committed offset: 50[^]*reporter on/);
});

test('groups are filtered by name and status, and copied as JSON', async () => {
  await lag.filter('STOPPED arch');
  await eventually(groups).toEqual(['archive']);
  expect(await lag.copy('archive')).toMatchObject({
    cluster: 'local',
    groupId: 'archive',
    lag: 70,
    topics: [{ topic: 'orders', partitions: [{ committed: 30, end: 100 }, { lag: 0 }] }],
  });
  await lag.filter('nothing');
  await eventually(() => lag.rows(2)).toEqual(['No group matches the filter']);
});

test("a handler's lens shows live lag, keeps it polled, and reveals its group through a filter", async () => {
  await lag.window.command('View: Show Explorer');
  await eventually(isPolling).toBe(false);
  await lag.window.openFile('reports.ts');
  await eventually(isPolling).toBe(true);
  await eventually(() => lag.window.lenses()).toEqual([
    expect.stringMatching(/^lag 0.* · healthy/),
    expect.stringMatching(/^reports · /),
  ]);
  await lag.page.locator('.codelens-decoration a', { hasText: 'healthy' }).click();
  await eventually(() => lag.row('reports').getAttribute('aria-selected')).toBe('true');
  await eventually(groups).toHaveLength(4);
});

test('the chart is live, lists changes of membership, and is read with the keyboard', async () => {
  await lag.open('archive');
  await lag.window.command('View: Show Explorer');
  await driver.consume('archive', ['orders'], { settings: { 'client.id': 'archiver' } });
  await eventually(() => lag.chart.locator('.changes').innerText()).toMatch(/archiver .*joined/);
  const plot = lag.chart.getByRole('slider');
  await eventually(() => plot.getAttribute('aria-valuetext')).toMatch(/ · lag 0/);
  await plot.press('Home');
  await eventually(() => plot.getAttribute('aria-valuetext')).toMatch(/ · lag 70$/);

  await lag.window.openFile('render.ts');
  await eventually(isPolling).toBe(false);
  await lag.page.locator('.tab', { hasText: 'Lag: archive' }).click();
  await eventually(() => lag.chart.locator('.changes').innerText()).toMatch(/archiver .*joined/);
});

test('a name full of markup stays text in its row, its tooltip and its chart', async () => {
  await lag.show();
  expect(await lag.row(MARKUP).locator('.codicon-zap, b').count()).toBe(0);
  const tooltip = await lag.tooltip(MARKUP);
  expect(await tooltip.innerText()).toContain(MARKUP);
  expect(await tooltip.locator('a, b, .codicon-zap').count()).toBe(0);
  await lag.open(MARKUP);
  expect(await lag.chart.locator('a, b').count()).toBe(0);
});

test('a pinned group is polled out of sight, and its dead letter is announced once', async () => {
  await lag.act(MARKUP, 'Pin Group');
  await eventually(() => text(MARKUP)).toMatch(/pinned$/);
  await lag.window.command('View: Show Explorer');
  await lag.window.openFile('render.ts');
  await eventually(isPolling).toBe(true);

  await driver.produce('orders.DLT', [1]);
  const toast = lag.page.locator('.notifications-toasts .notification-list-item-message', { hasText: 'orders.DLT' });
  await toast.waitFor();
  expect(await toast.innerText()).toContain('<b>x</b> [run]');
  expect(await toast.locator('a').count()).toBe(0);
  await lag.window.command('Notifications: Clear All Notifications');
  for (let refresh = 0; refresh < 3; refresh++) await eventually(isPolling).toBe(true);
  await lag.page.locator('.statusbar-item', { hasText: '1 lag alert' }).click();
  await eventually(() => lag.row(MARKUP).getAttribute('aria-selected')).toBe('true');
  expect(await toast.count()).toBe(0);
});

test('a pause stops even a pinned group, and a refresh on request still reads', async () => {
  await lag.window.command('Pollwise: Pause Lag Updates');
  await eventually(isPolling).toBe(false);
  await driver.commit(MARKUP, 'orders', [100, 10]);
  await lag.window.command('Pollwise: Refresh Lag');
  await eventually(() => text(MARKUP)).toContain(': 41');
  await lag.window.command('Pollwise: Resume Lag Updates');
  await eventually(isPolling).toBe(true);
});

test('a long list ends in a row that shows more', async () => {
  await Promise.all(
    Array.from({ length: 205 }, (_, index) => driver.commit(`job-${index}`, 'orders', [index % 50, 50])),
  );
  await lag.filter('job-');
  const lastRow = async () => {
    await lag.pane.getByRole('tree').press('End');
    return (await lag.rows()).at(-1);
  };
  await eventually(lastRow).toBe('Show more: 5 not shown');
  await lag.click('Show more', lag.pane.locator('[aria-setsize="205"]').first());
  await eventually(lastRow).toMatch(/^job-\d+: 51/);
  await lag.window.command('Pollwise: Clear Group Filter');
  await lag.pane.getByRole('tree').press('Home');
});

test('the refresh interval is set by a command, which refuses one below a second', async () => {
  const input = lag.page.locator('.quick-input-box input');
  for (const [seconds, polls] of [
    ['3600', false],
    ['1', true],
  ] as const) {
    await lag.window.command('Pollwise: Set Lag Refresh Interval');
    await lag.page.locator('.quick-input-title', { hasText: 'Lag Refresh Interval' }).waitFor();
    await input.fill('0.5');
    await lag.page.locator('.quick-input-message', { hasText: 'from 1 to 3600' }).waitFor();
    await input.fill(seconds);
    await input.press('Enter');
    await eventually(isPolling).toBe(polls);
  }
});

test('a lag process that dies is replaced', async () => {
  const [first] = await lagProcesses();
  process.kill(first, 'SIGKILL');
  await driver.commit(MARKUP, 'orders', [100, 20]);
  await eventually(() => text(MARKUP)).toMatch(/: 31(?!.*stale)/);
  expect(await lagProcesses()).toEqual([expect.not.toBeOneOf([first])]);
});

test('the pin and the chart outlast a reload', async () => {
  await lag.page.locator('.tab', { hasText: 'Lag: ' }).click();
  await lag.chart.getByRole('slider').waitFor();
  await Promise.all([lag.page.waitForEvent('load'), lag.window.command('Developer: Reload Window')]);
  await eventually(() => text(MARKUP)).toMatch(/: 31.*pinned$/);
  await eventually(() => lag.chart.locator('h1').innerText()).toBe(MARKUP);
  await eventually(() => lag.chart.getByRole('slider').getAttribute('aria-valuetext')).toMatch(/lag 31$/);
});

test('when the broker dies its figures stay, marked as stale, and disconnecting ends the process', async () => {
  await kafka.brokers[0].kill();
  await eventually(() => text(MARKUP)).toMatch(/: 31 .*stale \d+ s/);
  await eventually(() => text('local')).toMatch(/stale \d+ s/);
  await eventually(() => text('Try again now')).toContain('next retry at');
  await eventually(() => lag.chart.locator('.notice').innerText()).toContain('stale');

  await lag.act('local', 'Disconnect from Cluster');
  await eventually(() => lag.rows()).toEqual([expect.stringContaining('local: not connected')]);
  await eventually(lagProcesses).toEqual([]);
  await lag.chart.getByRole('button', { name: 'Connect' }).waitFor();
});
