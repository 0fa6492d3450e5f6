// Long-lived processes that read every group's lag on request. Each `refresh()` resolves to `{ ms, lag }`.
import { fork, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { installed } from '../../../scripts/cache.mjs';
import { root } from '../../../scripts/run.mjs';
import { sum } from './seed.mjs';

const here = path.join(root, 'test/bench/lag');

function lineReader(command, args) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async refresh(request = {}) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${command} ended.`);
      return JSON.parse(value);
    },
    stop: () => child.kill(),
  };
}

/** dist/lag.js, spoken to as the editor does. The time includes the view's way to this process. */
function processReader(address) {
  const started = performance.now();
  const child = fork(path.join(root, 'dist/lag.js'));
  const rpc = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  const views = new EventEmitter();
  let firstRowsMs;
  rpc.onNotification('refreshed', ({ view }) => {
    if (view.groups.length > 0) firstRowsMs ??= performance.now() - started;
    if (view.fault) views.emit('error', new Error(view.fault.message));
    else if (view.at !== null) views.emit('view', view);
  });
  rpc.listen();
  rpc.sendNotification('watch', {
    cluster: 'bench',
    connection: { settings: { bootstrapServers: [address] }, secrets: {} },
    options: { intervalMs: null, pinned: [], threshold: 10_000, deadlinesMs: [] },
  });
  return {
    async refresh() {
      const start = performance.now();
      rpc.sendNotification('refresh', { cluster: 'bench' });
      const [{ groups }] = await once(views, 'view');
      const end = performance.now();
      return { ms: end - start, lag: sum(groups.map(({ lag }) => lag)), firstRowsMs, sinceStartMs: end - started };
    },
    stop: () => child.kill(),
  };
}

/** Builds the readers. Each starts with the broker's address, and the first two with another to dial in its place. */
export function buildReaders(scratch) {
  const sources = ['go.mod', 'go.sum', 'main.go'].map((name) => path.join(here, 'kadm', name));
  const kadm = path.join(installed(sources, 'go', ['build', '-buildvcs=false', '-o', 'kadm.exe']), 'kadm.exe');
  const probe = path.join(scratch, 'probe.cjs');
  buildSync({
    entryPoints: [path.join(here, 'probe.mjs')],
    outfile: probe,
    bundle: true,
    // As in the product, what only some clusters need stays out.
    external: ['*/java-stores', '*/msk-signer'],
    platform: 'node',
    mainFields: ['module', 'main'],
    logLevel: 'error',
  });
  return {
    kadm: (address, dialled = address) => lineReader(kadm, [address, dialled]),
    monitor: (address, dialled = address) => lineReader(process.execPath, ['--expose-gc', probe, address, dialled]),
    process: processReader,
  };
}
