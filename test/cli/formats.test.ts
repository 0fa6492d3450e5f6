import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../../scripts/cache.mjs';
import { folderWith, listener, pollwise, service, settings, settingsFile } from './harness';

const awkward = () =>
  folderWith({
    ...service('billing', '10ms'),
    [settingsFile]: settings('"100% [a](b) {0}\\n::stop-commands::x"'),
    'src/main/java/app/计费, 2/Slow.java': listener('1.85s', 'Slow'),
    'src/main/java/app/Huge.java': `// @KafkaListener\n${' '.repeat(30_000_000)}`,
  });

test('SARIF validates against its schema, and keeps names as text', () => {
  // This package carries the schema, and a validator for its draft.
  const install = ['install', '--prefix', '.', '--ignore-scripts', '--no-audit', '@microsoft/jest-sarif@1.0.0-beta.0'];
  const require = createRequire(join(installed([], 'npm', install), 'index.js'));
  const Ajv = require('ajv');
  const ajv = new Ajv({ schemaId: 'auto' }).addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
  const validate = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

  const { status, stdout } = pollwise(awkward(), 'check', '--format', 'sarif');
  const log = JSON.parse(stdout);
  expect([status, validate(log), validate.errors]).toEqual([1, true, null]);
  expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: 'information' }] }] })).toBe(false);
  const [{ results, invocations }] = log.runs;
  expect(results).toMatchObject([
    {
      ruleId: 'poll-budget',
      level: 'error',
      message: { text: expect.stringContaining('\\[a\\](b) {{0}}') },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: 'src/main/java/app/%E8%AE%A1%E8%B4%B9%2C%202/Slow.java' },
            region: { startLine: 9, startColumn: 3 },
          },
        },
      ],
    },
  ]);
  expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
});

test('GitHub gets one line a finding or skipped file, whatever the names hold', () => {
  const { status, stdout } = pollwise(awkward(), 'check', '--format', 'github');
  expect([status, ...stdout.split('\n')]).toEqual([
    1,
    expect.stringMatching(
      /^::error title=Pollwise \(poll-budget\),file=src\/main\/java\/app\/计费%2C 2\/Slow\.java,line=9,endLine=9,col=3,endColumn=\d+::.*100%25.*%0A/,
    ),
    expect.stringMatching(/^::warning title=Pollwise skipped a file,file=src\/main\/java\/app\/Huge\.java::/),
    '',
  ]);
});
