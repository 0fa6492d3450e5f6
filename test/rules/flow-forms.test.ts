import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flowRules, groupRules } from '../../server/src/rules/flow';
import { examplesOf } from '../examples';
import { applied } from '../fixes/apply';
import { checkAll, type Files, open } from '../support/check';
import { inCrlfAndTabs } from './flow-support';

const examples = [...flowRules, ...groupRules].flatMap(({ name, page }) =>
  examplesOf(page).map(({ faulty }) => ({ rule: name, files: faulty.files })),
);

const withCode = (files: Files, change: (text: string) => string): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, /\.(java|[jt]s)$/.test(path) ? change(text) : text]),
  );

const findingsOf = async (files: Files, rule: string) =>
  (await checkAll(files)).findings.filter((each) => each.rule === rule);

test('however an example is saved, it has its one finding, which each fix clears', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...examples),
      fc.integer({ min: 2, max: 5 }),
      fc.boolean(),
      async ({ rule, files }, every, crlf) => {
        let line = 0;
        const noted = withCode(
          files,
          (text) => `\uFEFF${text.replace(/[;{]$/gm, (end) => (line++ % every === 0 ? `${end} // 注释` : end))}`,
        );
        const saved = crlf ? inCrlfAndTabs(noted) : noted;
        const findings = await findingsOf(saved, rule);
        expect(findings).toHaveLength(1);
        for (const fix of findings[0].fixes())
          expect(await findingsOf(applied(saved, fix), rule), fix.title).toEqual([]);
      },
    ),
    { seed: 6, numRuns: 60 },
  ));

test('a half-typed example makes neither a rule nor a fix fail', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...examples),
      fc.integer({ min: 30, max: 99 }),
      fc.nat(40),
      async ({ files }, percent, length) => {
        const cut = withCode(files, (text) => {
          const at = Math.floor((text.length * percent) / 100);
          return text.slice(0, at) + text.slice(at + length);
        });
        const { skipped, findings } = await open(cut).service.report();
        expect(skipped.filter(({ internal }) => internal)).toEqual([]);
        for (const finding of findings) finding.fixes();
      },
    ),
    { seed: 6, numRuns: 150 },
  ));
