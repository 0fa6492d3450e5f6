import fs, { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { diskHost, normalizePath } from '../../server/src/workspace/disk';
import { Workspace } from '../../server/src/workspace/workspace';

function folderWith(files: Record<string, string | Buffer>) {
  const root = normalizePath(mkdtempSync(join(tmpdir(), 'pollwise-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

const isJava = (name: string) => name.endsWith('.java');

function expectListing(kept: string[], left: string[], others: Record<string, string>) {
  const root = folderWith({ ...Object.fromEntries([...kept, ...left].map((path) => [path, ''])), ...others });
  const expected = kept.map((path) => `${root}/${path}`);
  expect(diskHost.list(root, isJava).sort()).toEqual(expected.toSorted());
  const all = [...kept, ...left].map((path) => `${root}/${path}`);
  expect(all.filter((path) => diskHost.lists(root, path))).toEqual(expected);
}

it('leaves out build output, but not source of the same name', () => {
  expectListing(
    ['a/src/main/java/build/out/A.java', 'src/target/A.java', 'adapter/out/A.java', 'dist/A.java', 'web/bin/A.java'],
    ['a/target/A.java', 'a/bin/A.java', 'build/A.java', 'src/b/build/A.java', 'a/node_modules/A.java', '.git/A.java'],
    { 'a/pom.xml': '', 'a/bin/pom.xml': '', 'src/b/build.gradle': '', 'dist/pom.xml': '', 'web/package.json': '' },
  );
});

it('obeys nested ignore files', () => {
  expectListing(['A.java', 'a/Old.java', 'b/Local.java'], ['Old.java', 'a/Local.java', 'b/tmp/A.java'], {
    '.gitignore': '\uFEFFOld.java\r\ntmp/\r\n',
    'a/.gitignore': '!Old.java\n/Local.java',
  });
});

it('follows a change to an ignore file, and keeps an ignored file out while it is open', () => {
  const root = folderWith({ 'A.java': '' });
  const workspace = new Workspace(root, diskHost, { wanted: isJava, excluded: () => [] });
  workspace.setText(`${root}/A.java`, 'typed');
  expect(workspace.exists(`${root}/A.java`)).toBe(true);
  writeFileSync(`${root}/.gitignore`, '*.java');
  workspace.changed(`${root}/.gitignore`);
  expect(workspace.exists(`${root}/A.java`)).toBe(false);
});

it('survives link cycles and dangling links', () => {
  const root = folderWith({ 'a/A.java': 'text' });
  symlinkSync(root, `${root}/a/cycle`);
  symlinkSync(`${root}/a/A.java`, `${root}/Linked.java`);
  symlinkSync(`${root}/nothing`, `${root}/Dangling.java`);
  const workspace = new Workspace(root, diskHost, { wanted: isJava, excluded: () => [] });
  expect(workspace.mentioning('text', { extensions: ['.java'] })).toEqual([`${root}/Linked.java`, `${root}/a/A.java`]);
  expect(workspace.skipped()).toEqual([{ path: `${root}/Dangling.java`, reason: expect.stringContaining('link') }]);
  expect(diskHost.lists(root, `${root}/a/cycle/a/A.java`)).toBe(false);
});

it('decodes by the byte-order mark, and reads past bytes that are not UTF-8', () => {
  const root = folderWith({
    utf8: '\uFEFF消费者',
    utf16: Buffer.from('\uFEFF消费者', 'utf16le'),
    latin1: Buffer.from('café=1', 'latin1'),
    empty: '',
  });
  const texts = ['utf8', 'utf16', 'latin1', 'empty'].map((name) => diskHost.read(`${root}/${name}`));
  expect(texts).toEqual(['消费者', '消费者', 'caf\uFFFD=1', '']);
});

it('tells of a folder that cannot be opened, and lists the rest', () => {
  const root = folderWith({ 'a/A.java': '', 'b/B.java': '' });
  const readdirSync = fs.readdirSync;
  const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((folder, options) => {
    if (/\/a\/?$/.test(String(folder))) throw Object.assign(new Error(), { code: 'EACCES' });
    return readdirSync(folder, options);
  });
  onTestFinished(() => spy.mockRestore());
  const onClosed = vi.fn();
  expect(diskHost.list(root, isJava, onClosed)).toEqual([`${root}/b/B.java`]);
  expect(onClosed.mock.calls).toEqual([[`${root}/a`, 'permission to read it is denied']]);
});

it('says why a file cannot be read', () => {
  const root = folderWith({ big: Buffer.alloc(2 * 2 ** 20 + 1) });
  expect(() => diskHost.read(`${root}/big`)).toThrow('limit of 2 MB');
  expect(() => diskHost.read(root)).toThrow('not a regular file');
});
