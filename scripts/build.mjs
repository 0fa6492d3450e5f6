import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { writeBytecode } from './bytecode.mjs';
import { grammarFiles } from './grammars.mjs';
import { notices } from './notices.mjs';
import { snippets } from './patterns.mjs';
import { root } from './run.mjs';
import { sharedShapes } from './spreads.mjs';

const dist = path.join(root, 'dist');
const require = createRequire(import.meta.url);

/** cli.js only reads the arguments, and loads a command's bundle when there is work to do: `--help` parses none. */
const commandsApart = {
  name: 'commands-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(commands|lag-command)$/ }, ({ importer, path: name }) =>
      importer === path.join(root, 'server/src/cli/main.ts') ? { path: `${name}.js`, external: true } : undefined,
    );
  },
};

/** Few clusters need these large libraries, so each is a file that is loaded when one does. */
const connectionParts = {
  'java-stores': 'server/src/lag/connection/java-stores.ts',
  'msk-signer': 'server/src/lag/connection/msk-signer.ts',
};

const connectionPartsApart = {
  name: 'connection-parts-apart',
  setup(bundler) {
    const filter = new RegExp(`^\\./(${Object.keys(connectionParts).join('|')})$`);
    bundler.onResolve({ filter }, ({ path: name }) => ({ path: `${name}.js`, external: true }));
    // KafkaJS's own sign-in goes unused, and would bring the code of every request, the writing ones too.
    bundler.onLoad({ filter: /kafkajs.src.broker.saslAuthenticator.index\.js$/ }, () => ({ contents: '' }));
  },
};

mkdirSync(dist, { recursive: true });
for (const file of grammarFiles) copyFileSync(path.join(root, file), path.join(dist, path.basename(file)));
writeFileSync(path.join(dist, 'patterns.code-snippets'), JSON.stringify(snippets()));

const bundle = (options) =>
  build({
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    lineLimit: 200,
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
    ...options,
  }).catch((error) => {
    // esbuild has already printed the errors that it found in the source.
    if (!error.errors) throw error;
    process.exit(1);
  });

const forNode = bundle({
  entryPoints: {
    cli: 'server/src/cli/main.ts',
    check: 'server/src/cli/check.ts',
    commands: 'server/src/cli/commands.ts',
    'lag-command': 'server/src/cli/lag-command.ts',
    lag: 'server/src/lag/process.ts',
    extension: 'client/src/extension.ts',
    ...connectionParts,
  },
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  loader: { '.java': 'text' },
  // The `main` of jsonc-parser is a UMD file, whose requires a bundler cannot follow.
  mainFields: ['module', 'main'],
  // Its ES module needs import.meta.url, which CommonJS lacks.
  alias: { 'web-tree-sitter': require.resolve('web-tree-sitter') },
  // `require` spares the start of Node's ES module loader.
  supported: { 'dynamic-import': false },
  // Names are kept for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: 'linked',
  sourcesContent: false,
  plugins: [commandsApart, connectionPartsApart, sharedShapes],
});

/** A webview cannot start a worker from one of its files, so the planner carries this one as text. */
const latencyWorker = await bundle({
  entryPoints: ['client/src/webview/browser/planner/latency-worker.ts'],
  target: 'es2022',
  minify: true,
  write: false,
});

/** Each page is a script, and a style sheet of the same name. */
const forWebviews = bundle({
  entryPoints: ['history', 'planner'].flatMap((page) => [
    { in: `client/src/webview/browser/${page}.ts`, out: `pages/${page}` },
    { in: `media/${page}.css`, out: `pages/${page}` },
  ]),
  target: 'es2022',
  minify: true,
  define: { LATENCY_WORKER: JSON.stringify(latencyWorker.outputFiles[0].text) },
});

const bundled = [latencyWorker, ...(await Promise.all([forNode, forWebviews]))]
  .flatMap(({ metafile }) => Object.values(metafile.outputs))
  .flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), notices([...bundled, ...grammarFiles]));

writeBytecode(path.join(dist, 'check.js'));

const schema = await require(path.join(dist, 'commands.js')).schema();
writeFileSync(path.join(dist, 'pollwise.schema.json'), JSON.stringify(schema, null, 2));
