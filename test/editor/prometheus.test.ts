// A real Prometheus scrapes the example service, while that is evicted from its group on a real broker.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { startIncident } from '../../scripts/demo/incident.mjs';
import { freePorts, kafkaClasspath, QUICK_START } from '../../scripts/kafka/broker.mjs';
import { startPrometheus } from '../../scripts/prometheus.mjs';
import { Prometheus } from '../../server/src/prometheus/client';
import { writeFiles } from '../lsp/projects';
import { exporters, past, pollwise } from '../prometheus/support';
import { openViews } from './clusters-user';
import { startEditor } from './editor';
import { run } from './install';
import { LagView } from './lag-view';
import { plannerIn } from './planner-view';

vi.setConfig({ testTimeout: 600_000 });
const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 180_000, interval: 250 });

const TOKEN = 'token-of-the-test';
const stops: (() => unknown)[] = [];
/** The credentials of each request that reached the gateway. */
const heard: (string | undefined)[] = [];
let editor: Awaited<ReturnType<typeof startEditor>>;
let incident: Awaited<ReturnType<typeof startIncident>>;
let [direct, gateway] = ['', ''];

async function listen(port: number, answer: Parameters<typeof createServer>[1]) {
  const server = createServer(answer).listen(port, '127.0.0.1');
  await once(server, 'listening');
  stops.push(() => server.close().closeAllConnections());
}

beforeAll(async () => {
  const [metricsPort, exporterPort, gatewayPort] = await freePorts(3);
  // A group that stopped committing half an hour ago, as kafka_exporter tells of it.
  const began = Date.now() / 1000 - 3600;
  const group = { group: 'billing', topic: 'billing-event', member: () => 'a' };
  const offsets = {
    end: (s: number) => Math.floor(20 * s),
    committed: (s: number) => 500 * Math.floor(Math.min(s, 1800) / 25),
  };
  const linesOf = (labels = {}) => exporters.kafka_exporter({ ...group, ...offsets }, labels);
  await listen(exporterPort, (_, response) => {
    const lines = linesOf().map(({ name, value }) => `${name} ${value(Date.now() / 1000 - began)}\n`);
    response.setHeader('content-type', 'text/plain').end(lines.join(''));
  });
  const prometheus = await startPrometheus({
    targets: {
      billing: `http://127.0.0.1:${metricsPort}/actuator/prometheus`,
      kafka: `http://127.0.0.1:${exporterPort}/metrics`,
    },
    past: past(linesOf({ job: 'kafka', instance: `127.0.0.1:${exporterPort}` }), { afterS: 0, stepS: 15 }),
  });
  stops.push(prometheus.stop);
  // Prometheus leaves bearer tokens to a gateway in front of it.
  await listen(gatewayPort, (request, response) => {
    heard.push(request.headers.authorization);
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    const { method, headers } = request;
    const onward = forward(prometheus.url + request.url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  [direct, gateway] = [prometheus.url, `http://127.0.0.1:${gatewayPort}`];

  editor = await startEditor({}, { workspaceTrust: true });
  stops.push(editor.stop);
  incident = await startIncident({ folder: join(editor.projects, 'billing'), metricsPort });
  stops.push(incident.stop);
}, 900_000);

afterAll(async () => {
  for (const stop of stops.toReversed()) await stop();
});

let described = '';

test("the command line measures the service's P99, and its alerts match the service's own metrics", async () => {
  const tool = ['-cp', kafkaClasspath(), 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand'];
  const describing = run('java', [
    ...QUICK_START,
    ...tool,
    '--bootstrap-server',
    incident.address,
    '--describe',
    '--all-groups',
    '--timeout',
    '120000',
  ]);
  const prometheus = new Prometheus({ settings: { url: direct } });
  const { rules } = parse((await pollwise(incident.folder, ['alerts'])).stdout).groups[0];
  for (const name of ['LatencyNearLimit', 'PollOverdue', 'RebalancingRepeatedly']) {
    const { expr } = rules.find(({ alert }: { alert?: string }) => alert === `KafkaConsumer${name}`);
    await eventually(() => prometheus.query(expr)).toMatchObject([{ labels: { job: 'billing' } }]);
  }

  const args = ['latency', '--prometheus', direct, '--window', '1h', '--dry-run', '--format', 'json'];
  const [handler] = JSON.parse((await pollwise(incident.folder, args)).stdout).handlers;
  expect(handler).toMatchObject({ name: 'BillingListener.onCharge', verdict: 'violated' });
  // The rates service alone takes this long.
  expect(handler.p99Ms).toBeGreaterThan(25);

  const { stdout, stderr } = await describing;
  described = stderr + stdout;
  const printed = [...stdout.matchAll(/billing-event +\d +\d+ +\d+ +(\d+)/g)].map(([, lag]) => Number(lag));
  const read = await pollwise(incident.folder, ['lag', '--describe-output', '-', '--format', 'json'], {
    input: described,
  });
  expect(JSON.parse(read.stdout).groups).toMatchObject([{ groupId: 'billing', lag: printed[0] + printed[1] }]);
  await incident.stop();
});

test('in the editor: a P99 is fetched and saved, and lag is read from Prometheus and from a paste', async () => {
  const settings = join(incident.folder, '.vscode/settings.json');
  writeFileSync(
    settings,
    JSON.stringify({ 'pollwise.prometheus': [{ name: 'planted', url: gateway, auth: 'bearer' }] }),
  );
  writeFiles(incident.folder, { 'pollwise.yaml': '# Ours.\nsafetyFactor: 2\n', 'paged.txt': described });
  const user = await openViews(editor, incident.folder);
  const { window, page } = user;
  await page.setViewportSize({ width: 1500, height: 1500 });

  await window.openFile('BillingListener.java');
  await window.command('Pollwise: Open Budget Planner');
  await user.pick('Budget Planner', /BillingListener/);
  const planner = plannerIn(window);
  await planner.frame.locator('summary', { hasText: 'Measured latency' }).click();
  await planner.field('Window').fill('2h');
  await planner.button('Fetch from Prometheus').click();
  // The workspace is not trusted, so its Prometheus is not offered.
  await user.answer('Its address', gateway);
  expect(heard).toEqual([]);
  await user.pick('Prometheus', 'Bearer token');
  await user.answer('The bearer token', 'wrong');
  await user.decide('refused the token', 'Change…');
  await user.pick('Prometheus', 'Bearer token');
  await user.answer('The bearer token', TOKEN);
  await planner.button('Save with its date…').click();
  await eventually(() => planner.preview.innerText()).toMatch(
    /billing: \{ p99: [\d.]+m?s, measured: [\d-]{10}, window: 2h \}/,
  );
  await planner.button('Write').click();
  await page.locator('.tab.dirty', { hasText: 'pollwise.yaml' }).waitFor();
  await window.command('File: Save All Files');
  await eventually(() => readFileSync(join(incident.folder, 'pollwise.yaml'), 'utf8')).toMatch(
    /^# Ours\.\nsafetyFactor: 2\nlatency:\n {2}groups:\n {4}billing: \{ p99: .*window: 2h \}\n$/,
  );
  expect(readFileSync(join(editor.projects, '../data/User/settings.json'), 'utf8')).not.toContain(TOKEN);

  await window.command('View: Close All Editors');
  const lag = new LagView(window);
  const row = `${new URL(gateway).host} (Prometheus)`;
  await lag.show();
  await eventually(() => lag.rows(1)).toEqual([`${row}: not connected · ${gateway}`]);
  await lag.act(row, 'Read Lag from Prometheus');
  await eventually(() => lag.rows(2)).toEqual([expect.stringMatching(/^billing: [\d,]+ ↑ · stalled/)]);
  await lag.open('billing');
  await lag.chart.getByText('The last 1h is from Prometheus (kafka_exporter).').waitFor();
  await lag.act(row, 'Stop Reading Lag from Prometheus');

  await window.openFile('paged.txt');
  await window.command('Pollwise: Open Pasted kafka-consumer-groups Output');
  await eventually(() => lag.rows(2)).toEqual([expect.stringMatching(/^billing: [\d,]+ /)]);
  await lag.open('billing');
  await lag.chart.getByRole('button', { name: 'Load History…' }).click();
  await user.pick('Lag History', 'The last day');
  await lag.chart.getByText('The last 1d is from Prometheus').waitFor();
  await lag.act('Pasted output', 'Close Pasted Output');
  await eventually(() => lag.rows(2)).toEqual([]);

  // Once the workspace is trusted, its entry still needs consent, and a token of its own.
  await window.command('Workspaces: Manage Workspace Trust');
  await page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await page.locator('.workspace-trust-editor').getByText('You trust this folder').waitFor();
  await window.command('View: Close All Editors');
  await page.locator('.workspace-trust-editor').waitFor({ state: 'hidden' });
  await lag.show();
  await lag.act('planted (Prometheus)', 'Read Lag from Prometheus');
  await user.decide(gateway, 'Connect');
  await user.prompt('The bearer token').waitFor();
  expect(new Set(heard)).toEqual(new Set(['Bearer wrong', `Bearer ${TOKEN}`]));
});
