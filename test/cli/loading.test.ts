import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, folderWith } from './harness';

const dist = path.dirname(cli);
const example = path.join(dist, '../example');
const node = (args: string[], input?: string) => spawnSync(process.execPath, args, { encoding: 'utf8', input });

test('the Node that made the bytecode accepts it', () => {
  const script = `new vm.Script(fs.readFileSync(0, 'utf8'), { cachedData: fs.readFileSync(process.argv[1]) })`;
  const text = Module.wrap(readFileSync(path.join(dist, 'check.js'), 'latin1'));
  const { stdout } = node(['-p', `${script}.cachedDataRejected`, path.join(dist, 'check.bytecode')], text);
  expect(stdout.trim()).toBe('false');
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
