import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readConfig } from '../../server/src/config/entries';
import { Grammars } from '../../server/src/languages/syntax';
import { applyEdits } from '../../server/src/text/edit';
import { siteKey, Source } from '../../server/src/text/source';
import { checkAll, open, ROOT } from '../support/check';
import { grammarFolder } from '../support/grammars';
import { fullReport, gistOf, SERVICES } from './projects';

const GRAMMARS = { java: 'java', kt: 'kotlin', ts: 'typescript', py: 'python', go: 'go', cs: 'c_sharp' };
const grammars = await Grammars.start(grammarFolder);

function parses(source: Source) {
  const grammar = GRAMMARS[source.path.split('.').at(-1)];
  if (!grammar) return readConfig(source).mistakes.length === 0;
  return grammars.parsePart(grammar, { source, start: 0, end: source.text.length }) !== undefined;
}

const EDITS = {
  restore: (text: string) => text,
  cut: (text: string, at: number) => text.slice(0, at % text.length),
  'drop a line': (text: string, at: number) =>
    text
      .split('\n')
      .toSpliced(at % text.split('\n').length, 1)
      .join('\n'),
  retime: (text: string, at: number) => text.replace(/\d+000\b|\b[34]00\b/g, String(at % 9)),
  delete: () => undefined,
};

const placed = (report) => [gistOf(report), [...report.consumers, ...report.findings].map(({ site }) => siteKey(site))];

describe.each(SERVICES)('a service in %s', (_, files) => {
  const paths = Object.keys(files);

  test('has the report of a fresh check after any edits, renames and deletions', async () => {
    const step = fc.record({
      file: fc.constantFrom(...paths),
      edit: fc.constantFrom(...Object.values(EDITS)),
      at: fc.nat(9999),
      name: fc.constantFrom('$&', '$&', '$&', 'Other$&', 'moved/$&'),
    });
    const seen = new Set<string>();
    const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 5 }), async (steps) => {
      const { host, service } = open(files);
      const places = new Map(paths.map((file) => [file, `${ROOT}/${file}`]));
      await service.report();
      for (const { file, edit, at, name } of steps) {
        const [from, to, text] = [places.get(file), `${ROOT}/${file.replace(/[^/]+$/, name)}`, edit(files[file], at)];
        places.set(file, to);
        host.files.delete(from);
        if (text !== undefined) host.files.set(to, text);
        for (const path of [from, to]) service.changed(path);
        const fresh = open({});
        fresh.host.files = host.files;
        const report = await service.report();
        expect(placed(report)).toEqual(placed(await fresh.service.report()));
        expect(report.skipped.filter(({ internal }) => internal)).toEqual([]);
        seen.add(JSON.stringify(gistOf(report)));
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 6 });
    expect(seen.size).toBeGreaterThan(3);
  });

  test('is analysed while any of its files is typed, and is then as before', async () => {
    const { service } = open(files);
    const before = placed(await service.report());
    for (const file of paths) {
      const lengths = fc.sample(fc.nat(files[file].length), { seed: 4, numRuns: 8 }).sort((a, b) => a - b);
      for (const length of lengths) {
        service.setText(`${ROOT}/${file}`, files[file].slice(0, length));
        const { skipped } = await fullReport(service);
        expect(
          skipped.filter(({ internal }) => internal),
          `${file} up to ${length}`,
        ).toEqual([]);
      }
      service.setText(`${ROOT}/${file}`, undefined);
    }
    expect(placed(await service.report())).toEqual(before);
  });

  test('still parses after any fixes, applied until none is left', async () => {
    const property = fc.asyncProperty(
      fc.infiniteStream(fc.nat()),
      fc.constantFrom('\n', '\r\n'),
      async (picks, end) => {
        const { host, service } = open(
          Object.fromEntries(paths.map((file) => [file, files[file].replaceAll('\n', end)])),
        );
        for (let round = 0; ; round++) {
          const { findings, skipped } = await service.report();
          expect(skipped).toEqual([]);
          const fixes = findings.flatMap((finding) => finding.fixes());
          if (fixes.length === 0) return round > 0;
          expect(round, findings[0].message).toBeLessThan(20);
          const { title, edits } = fixes[picks.next().value % fixes.length];
          for (const [path, text] of applyEdits(edits)) {
            expect(parses(new Source(path, text)), `${title}\n${text}`).toBe(true);
            host.files.set(path, text);
            service.changed(path);
          }
        }
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 4, endOnFailure: true });
  });

  test('has a finding that rests on its helper', async () => {
    const rulesOf = async (some) => (await checkAll(some)).findings.map(({ rule }) => rule);
    expect(await rulesOf(files)).toContain('poll-budget');
    const withoutHelper = Object.entries(files).filter(([path]) => !/ledger/i.test(path));
    expect(await rulesOf(Object.fromEntries(withoutHelper))).not.toContain('poll-budget');
  });
});
