import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { rules } from '../../server/src/rules/index';
import {
  checkJson,
  checkout,
  cli,
  folderWith,
  listener,
  listenerFile,
  pollwise,
  service,
  settings,
  settingsFile,
  under,
} from './harness';

const groups = (report: { consumers: { groupId: string }[] }) => report.consumers.map(({ groupId }) => groupId);

describe('arguments', () => {
  test('--help and --version', () => {
    expect(pollwise(checkout, '--help')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/check[^]*explain[^]*lsp/),
    });
    expect(pollwise(checkout, '--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
  });

  test.each([
    [[], 'Usage:'],
    [['chek'], 'Did you mean check?'],
    [['check', '--format', 'xml'], 'text, json'],
    [['check', '--fail-on', 'hint'], 'error, warning, information'],
    [['check', '--profile'], 'argument missing'],
    [['check', '--watch'], 'unknown option'],
    [['check', '--\x1b[2J'], '--\\u001b[2J'],
    [['check', '--unsafe'], '--unsafe needs --fix'],
    [['check', '.', 'nowhere'], 'cannot check "nowhere": there is no such file or folder'],
    [['explain', 'constructor'], 'poll-budget'],
    [['lsp'], 'lsp needs --stdio'],
  ])('%j is refused with status 2', (args, message) => {
    const { status, stdout, stderr } = pollwise(folderWith({}), ...args);
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

test('explain lists the rules, and prints the page of each', () => {
  const list = pollwise(checkout, 'explain').stdout;
  for (const { name, summary, page } of rules) {
    expect(list).toContain(summary);
    expect(pollwise(checkout, 'explain', name)).toMatchObject({ status: 0, stdout: `${page.trimEnd()}\n` });
  }
});

describe('check', () => {
  test('gives the JSON of the contract', () => {
    const number = expect.any(Number);
    const place = { file: listenerFile, line: number, column: number, endLine: number, endColumn: number };
    expect(checkJson(folderWith(service('billing')))).toEqual({
      consumers: [
        {
          ...place,
          client: 'spring-kafka',
          groupId: 'billing',
          topics: ['events'],
          batchSize: 400,
          deadlineMs: 300_000,
          environment: null,
          headline: expect.stringContaining('billing'),
          delivery: { verdict: 'guarded', reasons: [expect.any(String)] },
          unknowns: [],
        },
      ],
      findings: [
        {
          ...place,
          rule: 'poll-budget',
          severity: 'error',
          message: expect.stringContaining('400 records'),
          consumers: [0],
          related: expect.arrayContaining([{ ...place, file: settingsFile, line: 5, message: expect.any(String) }]),
        },
      ],
      skipped: [],
    });
  });

  test('prints a code frame, its fixes and a summary, with no colour in a pipe', () => {
    const { stdout, stderr } = pollwise(folderWith(service('billing')), 'check');
    expect(stdout).toMatch(
      /^error\[poll-budget\]: .*\n +--> src\/main\/java\/app\/Listener\.java:\d+:\d+\n[^]*\^\^[^]*--unsafe[^]*Checked 1 consumer: 1 error\.\n$/,
    );
    expect(stderr).toBe('');
  });

  test.each([
    ['1.85s', [], 1],
    ['500ms', [], 0],
    ['500ms', ['--fail-on', 'warning'], 1],
    ['500ms', ['--fail-on', 'information'], 1],
    ['10ms', ['--fail-on', 'information'], 0],
  ])('a P99 of %s with %j exits with %i', (p99, args, status) => {
    expect(pollwise(folderWith(service('billing', p99)), 'check', ...args).status).toBe(status);
  });

  test('says so where there is no consumer', () => {
    expect(pollwise(folderWith({}), 'check')).toMatchObject({ status: 0, stdout: 'Found no Kafka consumers.\n' });
  });

  test('names a file that it skips, and checks the rest', () => {
    const folder = folderWith({ ...service('billing'), 'src/main/java/app/Huge.java': '//\n'.repeat(2_000_000) });
    const { status, stdout } = pollwise(folder, 'check');
    expect(stdout).toMatch(/Skipped\n {2}src\/main\/java\/app\/Huge\.java .*limit[^]*1 error/);
    expect(status).toBe(1);
  });

  test('checks under a profile, and points out one that no file has', () => {
    const folder = folderWith({
      ...service('billing'),
      'src/main/resources/application-prod.yml': settings('billing', 7),
    });
    const { stdout, stderr } = pollwise(folder, 'check', '--format', 'json', '--profile', 'prod', '--profile', 'prd');
    expect(JSON.parse(stdout).consumers[0].batchSize).toBe(7);
    expect(stderr).toBe('warning: no file has settings for the profile "prd"\n');
  });
});

describe('a PATH', () => {
  const repository = () =>
    folderWith({
      '.git/HEAD': '',
      '.gitignore': 'vendor/',
      ...under('a', service('a')),
      ...under('b', service('b')),
      ...under('vendor/c', service('c')),
      ...under('test/d', service('d')),
    });

  test.each([
    [['.'], ['a', 'b']],
    [['b'], ['b']],
    [[`a/${listenerFile}`], ['a']],
    [
      ['b', '.', 'a/src', 'b/'],
      ['a', 'b'],
    ],
    [
      ['.', 'vendor', `test/d/${listenerFile}`],
      ['a', 'b', 'd', 'c'],
    ],
  ])('%j reports on %j, once each', (paths, expected) => {
    const report = checkJson(repository(), ...paths);
    expect(groups(report)).toEqual(expected);
    expect(report.findings).toMatchObject(expected.map((_, index) => ({ consumers: [index] })));
  });

  test('sees the settings above the working folder, and gives paths from there', () => {
    const report = checkJson(`${repository()}/a/src/main/java`);
    expect(report.consumers).toMatchObject([{ file: 'app/Listener.java', batchSize: 400 }]);
    expect(report.findings[0].related).toContainEqual(
      expect.objectContaining({ file: '../resources/application.yml' }),
    );
  });

  test('obeys the pollwise.yaml above it', () => {
    const folder = folderWith({ 'pollwise.yaml': 'rules: { poll-budget: off }\n', ...under('a', service('a')) });
    expect(checkJson(folder, 'a')).toMatchObject({ consumers: [{ groupId: 'a' }], findings: [] });
  });

  test('that holds only the setting gets its finding', () => {
    expect(checkJson(repository(), `a/${settingsFile}`)).toMatchObject({
      consumers: [],
      findings: [{ rule: 'poll-budget', consumers: [] }],
    });
  });
});

describe('--fix', () => {
  test('alone leaves the batch as it is', () => {
    const folder = folderWith(service('billing'));
    expect(pollwise(folder, 'check', '--fix')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Applied 0 fixes.'),
    });
    expect(readFileSync(`${folder}/${settingsFile}`, 'utf8')).toBe(settings('billing'));
  });

  test('with --unsafe lowers it, under PATH only, and checks again', () => {
    const saved = (yaml: string) => `\uFEFF${yaml.replaceAll('\n', '\r\n')}`;
    const folder = folderWith({
      '.git/HEAD': '',
      ...under('a', { ...service('a'), [settingsFile]: saved(settings('a')) }),
      ...under('b', service('b')),
    });
    expect(checkJson(folder, 'a', '--fix', '--unsafe')).toMatchObject({
      consumers: [{ batchSize: 81 }],
      findings: [],
      fixed: [{ rule: 'poll-budget', files: [`a/${settingsFile}`] }],
    });
    expect(readFileSync(`${folder}/a/${settingsFile}`, 'utf8')).toBe(saved(settings('a', 81)));
    expect(readFileSync(`${folder}/b/${settingsFile}`, 'utf8')).toBe(settings('b'));
  });

  // Windows has no limit on file size with which to stand in for a full disk.
  test.skipIf(process.platform === 'win32')('leaves a file whole where only half of it could be written', () => {
    const long = settings('billing') + '# padding\n'.repeat(1000);
    const cwd = folderWith({ ...service('billing'), [settingsFile]: long });
    const limited = ['-c', 'ulimit -f 4 && exec "$@"', 'sh', process.execPath, cli, 'check', '--fix', '--unsafe'];
    const { status, stderr } = spawnSync('sh', limited, { cwd, encoding: 'utf8' });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('is left alone: EFBIG') });
    expect(readFileSync(`${cwd}/${settingsFile}`, 'utf8')).toBe(long);
    expect(readdirSync(`${cwd}/src/main/resources`)).toEqual(['application.yml']);
  });
});

describe('through a pipe', () => {
  function start(count: number) {
    const listeners = Array.from({ length: count }, (_, index) => [
      `src/main/java/app/L${index}.java`,
      listener('2s', `L${index}`),
    ]);
    const cwd = folderWith({ ...service('billing'), ...Object.fromEntries(listeners) });
    return spawn(process.execPath, [cli, 'check', '--format', 'json'], { cwd });
  }

  test('a large report arrives whole', async () => {
    const output = await text(start(400).stdout);
    expect(output.length).toBeGreaterThan(256 * 1024);
    expect(JSON.parse(output).findings).toHaveLength(401);
  });

  test('a reader that leaves early causes no complaint', async () => {
    const child = start(1);
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect({ stderr, status }).toEqual({ stderr: '', status: 1 });
  });
});
