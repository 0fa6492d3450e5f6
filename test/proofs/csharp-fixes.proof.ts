import { expect, test } from 'vitest';
import { applied } from '../fixes/apply';
import { CASES } from '../fixes/csharp-cases';
import { checkAll } from '../support/check';
import { worker } from '../support/csharp';
import { compileCSharp } from './harness/csharp';

/** Gives each its own namespace, so that one run of the compiler takes them all. */
const apart = (texts: [name: string, text: string][]) =>
  Object.fromEntries(
    texts.map(([name, text], i) => [
      `${i}-${name}.cs`,
      text.replace('namespace Shop;', '').replace('public class Worker', `namespace Case${i};\n$&`),
    ]),
  );

test('each C# project compiles, as it is and after each of its fixes', async () => {
  const texts: [string, string][] = [];
  for (const [rule, , files] of CASES) {
    texts.push([`${rule}-faulty`, files['Worker.cs']]);
    for (const finding of (await checkAll(files)).findings)
      for (const fix of finding.fixes()) texts.push([finding.rule, applied(files, fix)['Worker.cs']]);
  }
  expect(texts.length).toBeGreaterThan(2 * CASES.length);
  expect(compileCSharp(apart(texts))).toEqual([]);
});

test('code that parses but is of the wrong type does not', () => {
  const errors = compileCSharp(worker('consumer.StoreOffset(result.Message);'));
  expect(errors).toEqual([expect.stringContaining('error CS1503')]);
});
