import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readConfig } from '../../server/src/config/entries';
import { Source } from '../../server/src/text/source';
import { checkAll, type Files, open, ROOT } from '../support/check';
import { quarkus } from '../support/frameworks';
import { springListener } from '../support/projects';
import { gistOf, fullReport, isCode, SERVICES } from './projects';

const mapped = (files: Files, change: (text: string, path: string) => string): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text, path)]));
const conflicted = (text: string) => `<<<<<<< HEAD\n${text}\n=======\n${text}\n>>>>>>> main\n`;
const verdicts = ({ findings }) => findings.map(({ rule, severity }) => `${rule} ${severity}`);

function without(files: Files, ending: string) {
  const { host, service } = open(files);
  const read = host.read.bind(host);
  host.read = (path) => {
    if (path.endsWith(ending)) throw new Error('it is too large');
    return read(path);
  };
  return service.report();
}

describe.each(SERVICES)('a service in %s', (_, files) => {
  // A pattern that took quadratic time would need minutes for each of these.
  test('gives its usual report after huge runs of blank lines, spaces, letters and dots', async () => {
    const padded = mapped(files, (text, path) => {
      const mark = path.endsWith('.py') ? '#' : '//';
      const runs = ['\n', ' ', 'a', 'a.'].map((piece) => piece.repeat(200_000));
      return isCode(path) ? `${text}\n${runs[0]}${runs[1]}\n${mark} ${runs[2]} ${runs[3]}\n` : text;
    });
    expect(gistOf(await fullReport(open(padded).service))).toEqual(gistOf(await checkAll(files)));
  });

  test('is not taken for minified because of one huge line', async () => {
    const long = mapped(files, (text, path) =>
      isCode(path) ? `${text}\n${path.endsWith('.py') ? '#' : '//'} ${'0123'.repeat(20_000)}\n` : text,
    );
    expect(verdicts(await checkAll(long))).toContain(verdicts(await checkAll(files)).find((v) => /budget/.test(v)));
  });

  test('is followed through Chinese names', async () => {
    const renamed = mapped(files, (text, path) => (isCode(path) ? text.replace(/\bpost\b/gi, '过账') : text));
    expect(verdicts(await checkAll(renamed))).toEqual(verdicts(await checkAll(files)));
  });

  test('has a helper with a merge conflict named, and not read', async () => {
    const helper = Object.keys(files).find((path) => /ledger/i.test(path));
    const report = await open({ ...files, [helper]: conflicted(files[helper]) }).service.report();
    expect(report.skipped).toEqual([{ path: `${ROOT}/${helper}`, reason: expect.stringMatching(/line 1: A merge/) }]);
    expect(verdicts(report).join()).not.toContain('poll-budget');
  });
});

describe('what a file that is not read could hold is unknown', () => {
  const SETTINGS = 'src/main/resources/application.properties';

  test('settings with a merge conflict', async () => {
    const files = { ...springListener('Thread.sleep(1000);'), [SETTINGS]: conflicted('spring.kafka.consumer.a=1') };
    const report = await open(files).service.report();
    expect(verdicts(report)).toEqual(['poll-budget warning']);
    expect(report.skipped).toMatchObject([{ reason: expect.stringContaining('merge conflict') }]);
  });

  test("Quarkus's settings", async () => {
    const files = quarkus('', 'Thread.sleep(900_000);', { above: '@Blocking' });
    const more = { ...files, 'config/application.properties': '' };
    const isAssumed = ({ consumers }) => consumers[0].headline.includes('assumed');
    expect(isAssumed(await checkAll(more))).toBe(false);
    expect(isAssumed(await without(more, 'config/application.properties'))).toBe(true);
  });

  test('a schema, unlike a file of rows', async () => {
    const files = {
      ...springListener('jdbc.update("INSERT INTO charges (id) VALUES (?)", record.key());', {
        members: '@Autowired org.springframework.jdbc.core.JdbcTemplate jdbc;',
      }),
      'db/dump.sql': '',
      'db/seed.sql': '',
    };
    expect(verdicts(await without(files, 'seed.sql'))).toContain('missing-idempotency warning');
    expect(verdicts(await without(files, 'dump.sql'))).not.toContain('missing-idempotency warning');
  });
});

test('a large file is named if it is mostly not code, and read if it has one slip', async () => {
  const body = (rest: string) =>
    springListener('Thread.sleep(1000);', { members: `/* ${'a\n'.repeat(100_000)} */\n${rest}` });
  const junk = await open(body('} ] = ,\n'.repeat(9000))).service.report();
  expect(junk.skipped).toMatchObject([{ reason: expect.stringContaining('syntax errors') }]);
  expect(verdicts(await checkAll(body(`int a = ;${' '.repeat(60_000)}`)))).toEqual(['poll-budget error']);
});

test('a glob that could not be matched quickly is refused alone', async () => {
  const globs = ['x'.repeat(70_000), `${'*a'.repeat(30)}b`, '**/old/**/*.java'];
  const { findings } = await checkAll({
    ...springListener('Thread.sleep(1000);'),
    [`${'a'.repeat(80)}.java`]: '',
    'pollwise.yaml': `exclude: ${JSON.stringify(globs)}\n`,
  });
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('longer than 1000'),
    expect.stringContaining('more than 8 wildcards'),
    expect.stringContaining('500 records'),
  ]);
});

test('completion answers at the end of a huge line', () => {
  const { assistant } = open({}).service;
  const suggest = (text: string) =>
    assistant.suggest(new Source(`${ROOT}/application.properties`, text), text.length, false);
  expect(suggest(`a${' '.repeat(100_000)}!`)).toBeUndefined();
  expect(suggest('spring.kafka.consumer.max').items).not.toEqual([]);
});

test('a file that takes too long to parse is named, and the next is read', async () => {
  let user = 0;
  const clock = vi.spyOn(process, 'cpuUsage').mockImplementation(() => ({ user: (user += 6e6), system: 0 }));
  onTestFinished(() => clock.mockRestore());
  const slow = Object.values(springListener('a(1);\n'.repeat(10_000))).at(-1);
  const report = await open({
    'src/main/java/app/A.java': slow,
    ...springListener('Thread.sleep(1000);'),
  }).service.report();
  expect(report.skipped).toEqual([
    { path: `${ROOT}/src/main/java/app/A.java`, reason: 'it takes more than 5 s to parse' },
  ]);
  expect(verdicts(report)).toEqual(['poll-budget error']);
});

test.each(['a.json', 'a.yaml'])('%s is refused if long keys above a long list multiply its size', (name) => {
  const read = (items: number) =>
    readConfig(new Source(name, JSON.stringify({ ['k'.repeat(100_000)]: Array(items).fill(1) })));
  expect(read(199).mistakes).toEqual([]);
  expect(read(201).mistakes).toMatchObject([{ message: expect.stringContaining('20 million characters') }]);
});

test('thousands of waits in one handler are added up', async () => {
  const { findings } = await checkAll(springListener('Thread.sleep(1);\n'.repeat(2000)));
  expect(findings[0].message).toContain('500 records × 2 s');
});
