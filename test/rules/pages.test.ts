import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rules } from '../../server/src/rules';
import type { Finding } from '../../server/src/service/report';
import { examplesOf } from '../examples';
import { applied } from '../fixes/apply';
import { checkAll, type Files } from '../support/check';

const root = join(import.meta.dirname, '../..');

const proofs = readdirSync(join(root, 'test/proofs'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.proof.ts'))
  .map((path) => readFileSync(join(root, 'test/proofs', path), 'utf8').replace(/\s+/g, ''))
  .join();

/** The warnings and errors of any rule, and all that one rule says. */
async function findingsOf(files: Files, rule: string): Promise<Finding[]> {
  const { findings } = await checkAll(files);
  return findings.filter((finding) => finding.rule === rule || finding.severity !== 'information');
}

const worded = (findings: Finding[]) => findings.map(({ rule, message }) => `${rule}: ${message}`);

/** A project's text, less what a page may leave out or lay out in its own way: imports, file names, line breaks. */
function essenceOf(files: Files): string {
  const parts = Object.entries(files).map(([path, text]) => {
    const bare = text.replace(/^(import|--) .*/gm, '');
    return /\.(ya?ml|properties)$/.test(path) ? bare.trim() : bare.replace(/\s+/g, '').replace(/[;{}]/g, '$&\n');
  });
  return parts.sort().join('\n');
}

test('docs/rules has no page without a rule', () => {
  const pages = rules.map(({ name }) => `${name}.md`);
  expect(readdirSync(join(root, 'docs/rules')).filter((page) => !pages.includes(page))).toEqual([]);
});

describe.each(rules)('$name', ({ name, page }) => {
  const examples = examplesOf(page);

  test('its page is up to date (`npx vitest run test/rules/pages -u` rewrites it)', async () => {
    await expect(page).toMatchFileSnapshot(`../../docs/rules/${name}.md`);
  });

  test('it has examples, each with a name of its own', () => {
    const names = examples.map((example) => example.name);
    expect(names).not.toEqual([]);
    expect(names).toEqual([...new Set(names)]);
  });

  describe.each(examples)('example $name', ({ name: example, faulty, mended }) => {
    test('the faulty form fires this rule, and no other warning', async () => {
      const findings = await findingsOf(faulty.files, name);
      expect([...new Set(findings.map(({ rule }) => rule))], worded(findings).join('\n')).toEqual([name]);
    });

    test('the mended form is clean', async () => {
      expect(worded(await findingsOf(mended.files, name))).toEqual([]);
    });

    test('the mended form is what a quick fix writes, if there is one', async () => {
      const fixes = (await findingsOf(faulty.files, name)).flatMap((finding) => finding.fixes());
      const outputs = fixes
        .filter(({ title }) => !title.startsWith(`Ignore ${name}`))
        .map((fix) => essenceOf(applied(faulty.files, fix)));
      const shown = essenceOf(mended.files);
      expect(shown).not.toBe(essenceOf(faulty.files));
      // Where none matches, the difference from the best fix is shown.
      expect(shown).toBe(outputs.find((output) => output === shown) ?? outputs[0] ?? shown);
    });

    // A comment to Pollwise does nothing at run time.
    if (!['invalid-directive', 'unused-ignore'].includes(name))
      test('it has a proof', () => {
        expect(proofs.includes(`prove('${name}','${example}',`), `prove('${name}', '${example}', …)`).toBe(true);
      });
  });
});
