import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, listener, listenerFile, pollwise, service, under } from './harness';

const FILE = 'baseline.json';

function accepted(files = service('billing')) {
  const root = folderWith(files);
  const check = (...args: string[]) => pollwise(root, 'check', '--baseline', FILE, '--fail-on', 'warning', ...args);
  expect(check('--update-baseline').status).toBe(0);
  const write = (name: string, text: string) => writeFileSync(join(root, name), text);
  return { root, check, write, entries: () => JSON.parse(readFileSync(join(root, FILE), 'utf8')).findings };
}

test('a finding stays accepted when its line moves or is indented, from any working folder', () => {
  const { root, check, write } = accepted();
  write(listenerFile, `// 计费\n\n${listener('2s')}`.replaceAll('  ', '\t').replaceAll('\n', '\r\n'));
  expect(check()).toMatchObject({ status: 0, stderr: 'The baseline accepts 1 finding, not shown.\n' });
  expect(pollwise(join(root, 'src'), 'check', '--baseline', `../${FILE}`).status).toBe(0);
});

test('a second finding just like it is new', () => {
  const { check, write } = accepted();
  write(
    listenerFile,
    listener('1.85s').replace(/( {2}\/\/ pollwise.*\{\}\n)/s, (own) => own + own.replace('on(', 'again(')),
  );
  const { status, stdout } = check('--format', 'json');
  const rules = JSON.parse(stdout).findings.map(({ rule }) => rule);
  expect([status, ...rules.sort()]).toEqual([1, 'group-conflict', 'poll-budget']);
});

test('a warning that becomes an error is new, and the reverse is not', () => {
  const warned = accepted(service('billing', '500ms'));
  warned.write(listenerFile, listener('2s'));
  expect(warned.check().status).toBe(1);
  const failed = accepted();
  failed.write(listenerFile, listener('500ms'));
  expect(failed.check().status).toBe(0);
});

test('an update drops what is mended, and keeps what was not checked', () => {
  const { root, check, write, entries } = accepted({
    ...under('a', service('a')),
    ...under('b', service('b')),
    ...under('c', service('c')),
  });
  write(`a/${listenerFile}`, listener('1ms'));
  rmSync(join(root, 'c'), { recursive: true });
  expect(check('a').stderr).toMatch(/lists 1 finding no longer found/);
  check('a', '--update-baseline');
  expect(entries().map(({ file }) => file[0])).toEqual(['b', 'c']);
  check('--update-baseline');
  expect(entries().map(({ file }) => file[0])).toEqual(['b']);
});

test('a baseline of format 1 opens, however it is saved', () => {
  const entry = { file: listenerFile, rule: 'poll-budget', severity: 'error', fingerprint: '9e3531a135af5388' };
  const text = `\uFEFF${JSON.stringify({ version: 1, findings: [entry] }, null, '\t')
    .replace(/}\s*]/, '}, // old\n]')
    .replaceAll('\n', '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le']) {
    const root = folderWith({ ...service('billing'), [FILE]: Buffer.from(text, encoding) });
    expect(pollwise(root, 'check', '--baseline', FILE).status).toBe(0);
  }
});

test.for([
  ['<<<<<<< HEAD', /cannot be read: line 1 is not JSON/],
  ['{"name": "billing"}', /not a Pollwise baseline \(see version\)/],
  ['{"version": 1, "findings": [{"file": 3}]}', /see findings\.0\.file/],
  ['{"version": 2}', /a later release/],
])('%s is refused, and never overwritten', ([text, cause]) => {
  const root = folderWith({ ...service('billing'), [FILE]: text });
  const result = pollwise(root, 'check', '--baseline', FILE, '--update-baseline');
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  expect(readFileSync(join(root, FILE), 'utf8')).toBe(text);
});

test('a baseline that is missing, or a folder, is refused', () => {
  const root = folderWith(service('billing'));
  expect(pollwise(root, 'check', '--baseline', FILE)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--update-baseline'),
  });
  mkdirSync(join(root, FILE));
  expect(pollwise(root, 'check', '--baseline', FILE).status).toBe(2);
  expect(pollwise(root, 'check', '--update-baseline').stderr).toContain('needs --baseline');
});
