import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import type { Launcher, Written } from './launch';
import { nestPackages, rdKafkaPackages } from './node/packages.mjs';

const QUICK_SETTINGS = { fromBeginning: true, maxWaitTimeInMs: 100, heartbeatInterval: 300 };

const standIns: Plugin = {
  name: 'stand-ins',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^(kafkajs|node-rdkafka|collaborators)$/ }, ({ path }) => ({
      path: pathToFileURL(join(import.meta.dirname, 'node', `${path}.mjs`)).href,
      external: true,
    })),
};

/** Nest is bundled, so that it too gets KafkaJS's stand-in. What it loads only at need is left out. */
const withNest = (packages: string): BuildOptions => ({
  nodePaths: [packages],
  tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  plugins: [
    standIns,
    {
      name: 'optional',
      setup: ({ onResolve }) =>
        onResolve({ filter: /^[@a-z]/ }, ({ path }) => {
          const [name] = /^(@[^/]+\/)?[^/]+/.exec(path);
          return isBuiltin(path) || existsSync(join(packages, name)) ? undefined : { path, external: true };
        }),
    },
  ],
});

export async function buildNode({ folder, files }: Written): Promise<Launcher> {
  const entry = Object.keys(files).find((path) => /^src\/consumer\.[jt]s$/.test(path));
  const outfile = join(folder, 'consumer.mjs');
  const entryPoints = [join(folder, entry)];
  const uses = (name: string) => files['package.json'].includes(name);
  const nest = uses('@nestjs/') ? withNest(nestPackages()) : {};
  const packages = uses('node-rdkafka') ? rdKafkaPackages() : undefined;
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', plugins: [standIns], ...nest });
  return (place, { quick = true, logLevel = 'warn', settings, producer }) => ({
    command: process.execPath,
    args: ['--no-warnings', outfile],
    env: {
      PROOF: JSON.stringify({
        ...place,
        defaults: quick ? QUICK_SETTINGS : {},
        settings,
        producer,
        logLevel,
        packages,
      }),
    },
  });
}
