import { computed } from '@preact/signals-core';
import { describe, expect, it } from 'vitest';
import { isProductPath } from '../../server/src/workspace/kinds';
import { sameItems, tracked } from '../../server/src/workspace/memo';
import { isGenerated, isMinified } from '../../server/src/workspace/workspace';
import { at, open, UNREADABLE } from './open';

const java = { extensions: ['.java'] };
const words = (text: string) => text.match(/\w+/g) ?? [];

describe('invalidation', () => {
  it('reruns a computation only when one of its answers changes', () => {
    const { workspace, host } = open({ 'A.java': 'poll', 'B.java': 'other', 'pom.xml': '<project></project>' });
    let runs = 0;
    const analysis = computed(() => {
      runs++;
      const module = workspace.modules.of(at('A.java'), 'jvm');
      return [
        workspace.source(at('A.java')),
        workspace.exists(at('Missing.java')),
        workspace.named('application.yml'),
        workspace.matching(/\.sql$/),
        workspace.mentioning('absent', { ...java, modules: workspace.modules.closure(module) }),
        workspace.index(java, words)('poll'),
        workspace.modules.library(module, 'kafka-clients'),
        workspace.modules.dependents(module),
        workspace.skipped(),
      ];
    });
    const first = analysis.value;

    workspace.setText(at('B.java'), 'still other');
    expect(analysis.value).toBe(first);
    host.files.set(at('new/C.java'), 'new');
    workspace.changed(at(''));
    expect(analysis.value).toBe(first);
    workspace.setText(at('A.java'), '\uFEFFpoll');
    expect(analysis.value).toBe(first);
    expect(runs).toBe(1);

    workspace.setText(at('B.java'), 'absent');
    expect(analysis.value[4]).toEqual([at('B.java')]);
    expect(runs).toBe(2);
  });

  it('retests only the file that changed', () => {
    const { workspace, host } = open({ 'A.java': 'a', 'B.java': 'b' });
    const tested: string[] = [];
    const index = workspace.index(java, (text) => (tested.push(text), [text]));
    index('a');
    host.files.set(at('B.java'), 'a');
    workspace.changed(at('B.java'));
    expect(index('a')).toEqual([at('A.java'), at('B.java')]);
    expect(tested).toEqual(['a', 'b', 'a']);
    expect(host.listings).toBe(1);
  });

  it('lists once for a storm of events', () => {
    const { workspace, host } = open({});
    workspace.named('A.java');
    for (let index = 0; index < 2000; index++) {
      host.files.set(at(`${index}/A.java`), '');
      workspace.changed(at(`${index}/A.java`));
    }
    expect(workspace.named('A.java')).toHaveLength(2000);
    expect(host.listings).toBe(2);
  });

  it('reads a file once, however often it is scanned', () => {
    const { workspace, host } = open({ 'A.java': 'a' });
    for (const word of ['one', 'two', 'three', 'four']) workspace.mentioning(word, java);
    expect(host.reads).toEqual([at('A.java')]);
  });

  it('keeps the text of a huge workspace only from the second scan on', () => {
    const { workspace, host } = open({ 'A.java': 'a'.repeat(33e6) });
    for (const word of ['one', 'two', 'three']) workspace.mentioning(word, { extensions: ['.java'] });
    expect(host.reads).toEqual([at('A.java'), at('A.java')]);
  });

  it('keeps the answers of a family that outgrows its recent keys while something depends on them', () => {
    const family = tracked((key: number) => [key], sameItems);
    const all = computed(() => Array.from({ length: 5000 }, (_, key) => family(key)));
    expect(all.value.every((answer, key) => answer === family(key))).toBe(true);
  });
});

describe('files', () => {
  it('lets unsaved text create a wanted file under the root, and no other', () => {
    const { workspace } = open({});
    const paths = [at('A.java'), at('a.png'), at('node_modules/x/A.java'), '/repository/A.java'];
    for (const path of paths) workspace.setText(path, 'text');
    expect(paths.filter((path) => workspace.exists(path))).toEqual([at('A.java')]);
    workspace.setText(at('A.java'), undefined);
    expect(workspace.source(at('A.java'))).toBeUndefined();
  });

  it('leaves excluded files out of look-ups but still gives their text', () => {
    const { workspace } = open({
      'excluded.txt': './legacy/\n\n**/Old*',
      'legacy/a/A.java': 'x',
      'Old.java': 'x',
      'A.java': 'x',
    });
    expect(workspace.mentioning('x', java)).toEqual([at('A.java')]);
    expect(workspace.source(at('Old.java'))?.text).toBe('x');
  });

  it('names a file that cannot be read until it can', () => {
    const { workspace, host } = open({ 'A.java': UNREADABLE, 'B.java': 'x', 'never-asked.ts': UNREADABLE });
    expect(workspace.skipped()).toEqual([]);
    expect(workspace.mentioning('x', java)).toEqual([at('B.java')]);
    expect(workspace.skipped()).toEqual([{ path: at('A.java'), reason: 'it is locked' }]);
    host.files.set(at('A.java'), 'x');
    workspace.changed(at('A.java'));
    expect(workspace.skipped()).toEqual([]);
  });

  it.each([
    'a/src/test/java/A.java',
    'src/it/demo/src/main/java/A.java',
    'src/integrationTest/java/A.java',
    'src/integration-test/java/A.java',
    'src/testFixtures/java/A.java',
    'tests/a.ts',
    'src/__mocks__/a.ts',
    'src/main/__tests__/a.ts',
    'src/a.spec.ts',
    'src/a.e2e-spec.ts',
    'src/generated/A.java',
    'a.min.js',
    'a.d.ts',
  ])('leaves out %s', (path) => expect(isProductPath(path)).toBe(false));

  it.each(['a/src/main/java/com/test/A.java', 'src/latest/a.ts', 'contest/a.ts', 'src/testimonials/a.ts'])(
    'keeps %s',
    (path) => expect(isProductPath(path)).toBe(true),
  );

  it.each([
    ['// Code generated by protoc. DO NOT EDIT.\npackage a;', true],
    ['/**\r\n * Autogenerated by Avro\r\n */\r\npackage a;', true],
    ['package a;\n@javax.annotation.Generated("x")\nclass A {}', true],
    ['/* DO NOT EDIT OR REMOVE THIS NOTICE */ class A {}', false],
    ['/** Consumes the events generated by checkout. */\nexport class A {}', false],
    ['/** Stores each event under an auto-generated id. */\nexport class A {}', false],
    ['class A {\n  // TODO Auto-generated method stub\n  @Generated\n  void a() {}\n}', false],
  ])('tells generated text, case %#', (text, generated) => expect(isGenerated(text)).toBe(generated));

  it.each([
    ['a.js', '', true],
    ['a.js', "const { Kafka } = require('kafkajs');\n", false],
    ['a.ts', "import { Kafka } from 'kafkajs'\n", false],
    ['a.py', '', false],
  ])('tells whether %s that begins %j is minified', (path, head, minified) =>
    expect(isMinified(head + 'a();'.repeat(5000), path)).toBe(minified),
  );
});
