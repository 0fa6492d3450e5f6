import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { startIncident } from './demo/incident.mjs';
import { POLL_INTERVAL_MS, RECORD_MS } from './demo/project.mjs';
import { installDependencies } from './install.mjs';
import { fail, isOnPath, node, root, run } from './run.mjs';

const missing = ['java', 'javac', 'mvn'].filter((command) => !isOnPath(command));
if (missing.length > 0) fail(`The demo needs a JDK (17 or later) and Maven. Not on PATH: ${missing.join(', ')}.`);

const hasEditor = isOnPath('code');
installDependencies();
node([hasEditor ? 'scripts/package.mjs' : 'scripts/build.mjs']);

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
  : `\`code\` is not on PATH. Run \`npm run package\`, install pollwise.vsix in VS Code,\n     and open and trust ${folder}`;
console.log(`
The incident has begun, on a broker at ${address}. A batch of 500 charges takes ${RECORD_MS / 2} s and the poll interval
is ${POLL_INTERVAL_MS / 1000} s, so the consumer is evicted, comes back, and books the same charges again.

In VS Code:
  1. ${opening}
  2. Click Pollwise in the activity bar, and connect to "demo". Within a minute "billing" is rebalancing repeatedly.
  3. Go from that row to its handler, apply the quick fix "Lower the batch", and save.
  4. Press Enter here to restart the consumer, and watch the lag drain.

Or in another terminal, and then press Enter here:
  ${pollwise} lag --bootstrap-server ${address} --group billing --watch --interval 1s
  ${pollwise} check ${quoted(folder)} --fix --unsafe

Ctrl+C stops everything and deletes the folder.`);

if (hasEditor) {
  run('code', ['--install-extension', 'pollwise.vsix', '--force'], forEditor);
  run('code', [folder], forEditor);
}

const presses = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
while (!(await presses.next()).done) {
  console.log('Compiling and restarting the consumer...');
  await restartConsumer().then(
    () => console.log('It has joined its group. Enter restarts it again.'),
    (error) => console.error(`${error.message}\nMend that, and press Enter.`),
  );
}
