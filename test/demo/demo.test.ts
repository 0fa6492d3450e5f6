// The incident itself is watched, mended and drained in test/editor/. This is the command around it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startIncident } from '../../scripts/demo/incident.mjs';
import { checkout, folderWith, pollwise } from '../cli/harness';
import { applied } from '../fixes/apply';
import { check } from '../support/check';

test('a port in use is refused before anything is written', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const folder = folderWith({});
  await expect(startIncident({ folder, port })).rejects.toThrow(`Port ${port} is in use`);
  expect(readdirSync(folder)).toEqual([]);
});

const SLOWLY = { timeout: 120_000, interval: 200 };

/** Applies the quick fix with that title to the files in a folder. */
async function quickFix(folder: string, title: RegExp) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = Object.fromEntries(
    names
      .filter((name) => statSync(path.join(folder, name)).isFile())
      .map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]),
  );
  const fixes = (await check(files)).findings.flatMap((finding) => finding.fixes());
  const fixed = applied(
    files,
    fixes.find((fix) => title.test(fix.title))!,
  );
  for (const [name, text] of Object.entries(fixed)) writeFileSync(path.join(folder, name), text);
}

test(
  'the demo opens the editor, runs the mended code on Enter, and leaves nothing behind',
  { timeout: 400_000 },
  async () => {
    const tools = folderWith({ code: '#!/bin/sh\necho "$@" >> "$0.log"\n', 'code.log': '' });
    chmodSync(`${tools}/code`, 0o755);
    const temporary = folderWith({});
    // In a process group of its own, as under a terminal, where Ctrl+C reaches the JVMs too.
    const demo = spawn(process.execPath, [path.join(checkout, 'scripts/demo/guide.mjs')], {
      env: { ...process.env, PATH: `${tools}${path.delimiter}${process.env.PATH}`, TMPDIR: temporary },
      detached: true,
    });
    onTestFinished(() => void demo.kill());
    let output = '';
    for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (chunk) => (output += chunk));
    const opened = () => readFileSync(`${tools}/code.log`, 'utf8');

    await expect
      .poll(() => opened() + output, SLOWLY)
      .toMatch(/^--install-extension .*pollwise\.vsix --force\n.*billing\n/);
    await expect.poll(() => output, SLOWLY).toContain('Ctrl+C');
    const folder = opened().split('\n')[1];
    const address = /--bootstrap-server (\S+)/.exec(output)![1];
    expect(pollwise(folder, 'check').stdout).toContain('500 records × 30 ms = 15 s, over max.poll.interval.ms (5 s)');

    const stray = path.join(folder, 'src/main/java/Stray.java');
    writeFileSync(stray, 'class {');
    demo.stdin.write('\n');
    await expect.poll(() => output, SLOWLY).toMatch(/does not compile:\n.*Stray\.java:1/);

    writeFileSync(stray, '');
    for (const title of [/^Skip the insert/, /timeout/, /^Lower the batch/]) await quickFix(folder, title);
    demo.stdin.write('\n');
    await expect.poll(() => output, SLOWLY).toContain('It has joined');
    // A record that fails is tried ten times before it is skipped, so this many pass in time only if the fixes run.
    const committed = () => {
      const { groups } = JSON.parse(pollwise(folder, 'lag', '--bootstrap-server', address, '--format', 'json').stdout);
      return groups[0].partitions[0].committed + groups[0].partitions[1].committed;
    };
    await expect.poll(committed, { ...SLOWLY, interval: 1000 }).toBeGreaterThan(500);

    output = '';
    process.kill(-demo.pid!, 'SIGINT');
    await once(demo, 'close');
    expect({ output, left: readdirSync(temporary) }).toEqual({ output: '', left: [] });
    await expect.poll(() => pollwise(temporary, 'lag', '--bootstrap-server', address).stderr).toMatch(/refused/);
  },
);
