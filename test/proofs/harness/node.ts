import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { Launcher, Written } from './launch';

const QUICK_SETTINGS = { fromBeginning: true, maxWaitTimeInMs: 100, heartbeatInterval: 300 };

const standIns: Plugin = {
  name: 'stand-ins',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^(kafkajs|collaborators)$/ }, ({ path }) => ({
      path: pathToFileURL(join(import.meta.dirname, 'node', `${path}.mjs`)).href,
      external: true,
    })),
};

export async function buildNode({ folder, files }: Written): Promise<Launcher> {
  const entry = Object.keys(files).find((path) => /^src\/consumer\.[jt]s$/.test(path));
  const outfile = join(folder, 'consumer.mjs');
  const entryPoints = [join(folder, entry)];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', plugins: [standIns] });
  return (place, { quick = true, logLevel = 'warn', settings, producer }) => ({
    command: process.execPath,
    args: ['--no-warnings', outfile],
    env: { PROOF: JSON.stringify({ ...place, defaults: quick ? QUICK_SETTINGS : {}, settings, producer, logLevel }) },
  });
}
