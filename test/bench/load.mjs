import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';
import { root } from '../../scripts/run.mjs';

/** The exports of TypeScript files, given from the repository's root. */
export function load(...files) {
  const stdin = { contents: files.map((file) => `export * from './${file}';`).join(''), resolveDir: root };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
  }).outputFiles;
  const module = {};
  new Function('module', 'require', text)(module, createRequire(import.meta.url));
  return module.exports;
}
