// A real Prometheus on loopback, and its promtool, for tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runQuietly } from './cache.mjs';
import { freePorts } from './kafka/broker.mjs';
import { isOnPath, root } from './run.mjs';

/** Debian's package is only unpacked, because to install it would start a service. */
export function prometheusTool(name) {
  if (isOnPath(name)) return name;
  const folder = path.join(root, '.cache/installed/prometheus');
  if (!existsSync(folder)) {
    if (!isOnPath('apt-get')) throw new Error('The tests need prometheus and promtool on PATH.');
    mkdirSync(path.dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      // With package lists of its own, it needs no root and never waits for another apt.
      mkdirSync(path.join(draft, 'lists/partial'), { recursive: true });
      const apart = ['-o', `Dir::State::Lists=${draft}/lists`, '-o', `Dir::Cache=${draft}`];
      runQuietly('apt-get', [...apart, '-o', 'APT::Sandbox::User=root', 'update'], draft);
      runQuietly('apt-get', [...apart, 'download', 'prometheus'], draft);
      runQuietly('dpkg-deb', ['-x', readdirSync(draft).find((file) => file.endsWith('.deb')), 'files'], draft);
      renameSync(path.join(draft, 'files/usr/bin'), folder);
    } catch (error) {
      // Test files race here.
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(draft, { recursive: true });
    }
  }
  return path.join(folder, name);
}

/**
 * Resolves once it answers queries.
 * `targets` are the URLs to scrape each second, by job. `past` is OpenMetrics text with timestamps, which it starts with.
 * `users` are bcrypt hashes by name, for basic authentication.
 */
export async function startPrometheus({ targets = {}, past, users } = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'pollwise-prometheus-'));
  const write = (name, text) => writeFileSync(path.join(folder, name), text);
  const jobs = Object.entries(targets).map(([job, url]) => ({
    job_name: job,
    metrics_path: new URL(url).pathname,
    static_configs: [{ targets: [new URL(url).host] }],
  }));
  write('prometheus.yml', JSON.stringify({ global: { scrape_interval: '1s' }, scrape_configs: jobs }));
  write('web.yml', JSON.stringify({ basic_auth_users: users }));
  if (past) {
    write('past.txt', `${past}\n# EOF\n`);
    runQuietly(prometheusTool('promtool'), ['tsdb', 'create-blocks-from', 'openmetrics', 'past.txt', 'data'], folder);
  }
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const flags = {
    'config.file': 'prometheus.yml',
    'web.config.file': 'web.yml',
    'web.listen-address': address,
    'storage.tsdb.path': 'data',
  };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = spawn(prometheusTool('prometheus'), args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const exited = once(child, 'exit');
  await new Promise((resolve, reject) => {
    let output = '';
    child.stderr.on('data', (chunk) => {
      output = output.slice(-10_000) + chunk;
      if (output.includes('Server is ready to receive web requests')) resolve();
    });
    exited.then(() => reject(new Error(`Prometheus ended:\n${output}`)), reject);
  });
  return {
    url: `http://${address}`,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
