// Starts the incident, tells a newcomer what to do, and restarts the consumer on Enter.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fail, isOnPath, root, spawn } from '../run.mjs';
import { startIncident } from './incident.mjs';
import { POLL_INTERVAL_MS, RECORD_MS } from './project.mjs';

const hasEditor = isOnPath('code');
const forEditor = { env: { ...process.env }, stdio: ['ignore', 'ignore', 'inherit'] };
// Everything that the demo writes goes under one folder, so that an exit at any moment leaves nothing behind.
const scratch = mkdtempSync(path.join(tmpdir(), 'pollwise-demo-'));
process.env[process.platform === 'win32' ? 'TEMP' : 'TMPDIR'] = scratch;
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

console.log('Starting Kafka and the billing service. The first run downloads their jars.');
const { address, folder, restartConsumer } = await startIncident({ folder: path.join(scratch, 'billing') }).catch(
  (error) => fail(error.message),
);

const quoted = (file) => (/\s/.test(file) ? `"${file}"` : file);
const pollwise = `node ${quoted(path.join(root, 'dist/cli.js'))}`;
const opening = hasEditor
  ? 'In the VS Code window that opens, trust the folder.'
  : `\`code\` is not on PATH. Run "Extensions: Install from VSIX..." on pollwise.vsix,\n     then open and trust ${folder}`;
console.log(`
The incident has begun, on a broker at ${address}. A batch of 500 charges takes ${RECORD_MS / 2} s and the poll interval
is ${POLL_INTERVAL_MS / 1000} s, so the consumer is evicted, comes back, and books the same charges again.

In VS Code:
  1. ${opening}
  2. Click Pollwise in the activity bar, and connect to "demo". Within a minute "billing" is rebalancing repeatedly.
  3. Go from that row to its handler, apply the quick fix "Lower the batch", and save.
  4. Press Enter here to restart the consumer, and watch the lag drain.

Or in another terminal, and then press Enter here:
  ${pollwise} lag --bootstrap-server ${address} --group billing --watch --interval 1
  ${pollwise} check ${quoted(folder)} --fix --unsafe

Ctrl+C stops everything and deletes the folder.`);

if (hasEditor) {
  const opens = (args) => spawn('code', args, forEditor).status === 0;
  if (!opens(['--install-extension', path.join(root, 'pollwise.vsix'), '--force']) || !opens([folder])) {
    console.error(`\n\`code\` failed. Install pollwise.vsix and open ${folder} yourself.`);
  }
}

const presses = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
while (!(await presses.next()).done) {
  console.log('Compiling and restarting the consumer...');
  await restartConsumer().then(
    () => console.log('It has joined its group. Enter restarts it again.'),
    (error) => console.error(`${error.message}\nMend that, and press Enter.`),
  );
}
