import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, folderWith } from './harness';

const dist = path.dirname(cli);
const example = path.join(dist, '../example');
const node = (args: string[]) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('bytecode is run only for the very text and the Node that it was made for', () => {
  const [bundle, saved] = ['check.js', 'check.bytecode'].map((name) => readFileSync(path.join(dist, name), 'latin1'));
  const outputOf = (text: string, bytecode: string) => {
    const files = { 'cli.js': readFileSync(cli), 'check.js': text, 'check.bytecode': Buffer.from(bytecode, 'latin1') };
    return node([path.join(folderWith(files), 'cli.js'), 'check', folderWith({})]).stdout.trim();
  };
  const [built, edited] = ['Found no Kafka consumers.', 'Found no Kafka CONSUMERS.'];
  const other = bundle.replace(built, edited);
  expect(outputOf(other, saved)).toBe(edited);
  // Bytecode that falsely claims to be of the edited text shows when it is run.
  const claiming = saved.replace(built, edited);
  expect(outputOf(other, claiming)).toBe(built);
  expect(outputOf(other, claiming.replace(/^v/, 'w'))).toBe(edited);
  expect(outputOf(other, claiming.slice(0, -1000))).toBe(edited);
});

test('a Node that refuses it gives the same report', () => {
  const args = [cli, 'check', example, '--format', 'json'];
  const [usual, refusing] = [node(args), node(['--no-opt', ...args])];
  expect(JSON.parse(usual.stdout).findings).not.toEqual([]);
  expect([refusing.stdout, refusing.stderr]).toEqual([usual.stdout, '']);
});

test('a workspace without Kafka needs no grammar and no Kafka client', () => {
  const bundles = ['cli.js', 'check.js'].map((name) => [name, readFileSync(path.join(dist, name))]);
  const bare = path.join(folderWith(Object.fromEntries(bundles)), 'cli.js');
  const plain = folderWith({ 'pom.xml': '<project/>', 'src/main/java/A.java': 'class A {}', 'a.py': 'print(1)' });
  expect(node([bare, 'check', plain])).toMatchObject({ status: 0, stderr: '' });
  expect(node([bare, 'check', example])).toMatchObject({ status: 2, stderr: expect.stringContaining('.wasm') });
  const { sources } = JSON.parse(readFileSync(path.join(dist, 'check.js.map'), 'utf8')) as { sources: string[] };
  expect(sources.filter((source) => source.includes('node_modules/kafkajs/'))).toEqual([]);
});
