import path from 'node:path';
import fc from 'fast-check';
import { Language, Parser } from 'web-tree-sitter';
import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { MANUAL, POST, worker } from '../support/csharp';
import { grammarFolder } from '../support/grammars';
import { applied, diff } from './apply';
import { CASES, PAUSE, timed } from './csharp-cases';

await Parser.init();
const parser = new Parser().setLanguage(await Language.load(path.join(grammarFolder, 'tree-sitter-c_sharp.wasm')));

function parses(files: Files): boolean {
  const tree = parser.parse(files['Worker.cs']);
  const { hasError } = tree.rootNode;
  tree.delete();
  return !hasError;
}

const kindsIn = async (files: Files) =>
  (await checkAll(files)).findings.map(({ rule, severity }) => `${rule} ${severity}`);

/** Each result must parse, and be rid of its finding with no new one. A proof compiles them. */
async function outcomesOf(files: Files, rule: string) {
  const [{ findings }, before] = [await checkAll(files), await kindsIn(files)];
  const fixes = findings.find((each) => each.rule === rule).fixes();
  const outcomes = [];
  for (const fix of fixes.filter(({ title }) => !title.startsWith('Ignore'))) {
    const fixed = applied(files, fix);
    const told = `${fix.title}\n${diff(files, fixed)}`;
    if (fixed['appsettings.json']) JSON.parse(fixed['appsettings.json']);
    expect(parses(fixed), told).toBe(true);
    // A resume that has no time limit is still advised on.
    const left = (await kindsIn(fixed)).filter((kind) => kind !== 'pause-without-resume information');
    expect(
      left.filter((kind) => kind.startsWith(rule) || !(before.includes(kind) || kind.endsWith('information'))),
      told,
    ).toEqual([]);
    outcomes.push({ told, fixed });
  }
  return outcomes;
}

describe.each(CASES)('%s: %s', (rule, _, files) => {
  test('is mended', async () => {
    const outcomes = await outcomesOf(files, rule);
    expect(outcomes).not.toEqual([]);
    expect(outcomes.map(({ told }) => told).join('\n\n')).toMatchSnapshot();
  });

  test('is mended alike under CRLF and tabs', async () => {
    const saved = (all: Files) =>
      Object.fromEntries(
        Object.entries(all).map(([name, text]) => [
          name,
          name in files ? text.replaceAll('\n', '\r\n').replaceAll('    ', '\t') : text,
        ]),
      );
    const expected = (await outcomesOf(files, rule)).map(({ fixed }) => saved(fixed));
    expect((await outcomesOf(saved(files), rule)).map(({ fixed }) => fixed)).toEqual(expected);
  });
});

/** Ways to write the same code. */
const LAYOUTS: ((text: string) => string)[] = [
  (text) => text.replace(/;$/gm, '; // 注释 }'),
  (text) => text.replace(/,$/gm, ', // a, b'),
  (text) => text.replace(/,(\s*\};)/g, '$1'),
  (text) => text.replace(/\s*\n\s*\{$/gm, ' {'),
  (text) => text.replace(/\(result\b/g, '( /* ) */ result'),
  (text) => text.replace(/ = new /g, ' =\n    new '),
  (text) => text.replace(/(?<=[;{,])\n\s*/g, ' '),
  (text) => text.replaceAll('    ', '\t'),
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => `\uFEFF${text}`,
];

test('fixes leave code that parses, however it is laid out', async () => {
  let tried = 0;
  const property = fc.asyncProperty(fc.constantFrom(...CASES), fc.subarray(LAYOUTS), async ([, , clean], layouts) => {
    const files = { ...clean, 'Worker.cs': layouts.reduce((text, layout) => layout(text), clean['Worker.cs']) };
    fc.pre(parses(files));
    for (const fix of (await checkAll(files)).findings.flatMap((finding) => finding.fixes())) {
      const fixed = applied(files, fix);
      expect(parses(fixed), diff(files, fixed)).toBe(true);
      tried++;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 80 });
  expect(tried).toBeGreaterThan(80);
});

test.each<[string, Files]>([
  ['may be null', timed(worker(POST, MANUAL))],
  ['may be the end of a partition', worker(POST, { settings: 'EnableAutoCommit = false, EnablePartitionEof = true,' })],
  ['may leave early', worker(`if (result.Message.Key == "a") continue;\n${POST}`, MANUAL)],
])('no commit is added for a result that %s', async (_, files) => {
  expect(await outcomesOf(files, 'never-committed')).toEqual([]);
});

test.each<[string, Files]>([
  ['waits for ever once paused', worker(PAUSE)],
  ['skips the test when it has no record', timed(worker(`if (result is null) continue;\n${PAUSE}`))],
])('no resume is added to a loop that %s', async (_, files) => {
  expect(await outcomesOf(files, 'pause-without-resume')).toEqual([]);
});
