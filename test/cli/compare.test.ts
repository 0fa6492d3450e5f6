import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { checkJson, cli, folderWith, pollwise, service } from './harness';

const logOf = (records: number) => `ConsumerConfig values: \n\tgroup.id = billing\n\tmax.poll.records = ${records}\n`;

test('a log is read from a file, in any encoding with a byte-order mark, or from standard input', () => {
  const cwd = folderWith({ ...service('billing'), 'start.log': Buffer.from(`\uFEFF${logOf(400)}`, 'utf16le') });
  expect(pollwise(cwd, 'compare', 'start.log')).toMatchObject({ status: 0, stdout: expect.stringContaining('agree') });
  const piped = spawnSync(process.execPath, [cli, 'compare', '-'], { cwd, input: logOf(50), encoding: 'utf8' });
  expect(piped).toMatchObject({ status: 1, stdout: expect.stringContaining('= 50, but Pollwise has 400') });
});

test.each([
  ['missing.log', 'cannot read "missing.log"'],
  ['pom.xml', 'no settings under'],
])('%s is refused', (log, why) => {
  const result = pollwise(folderWith(service('billing')), 'compare', log);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
});

test("the JSON report has each consumer's delivery verdict, and places what is not known", () => {
  const files = {
    ...service('billing'),
    'src/main/resources/application.yml': 'spring.kafka.consumer.group-id: ${ID}',
  };
  expect(checkJson(folderWith(files)).consumers).toMatchObject([
    {
      delivery: { verdict: 'guarded', reasons: [expect.any(String)] },
      unknowns: [{ kind: 'setting', name: 'group.id', reason: 'not resolved', line: 9 }],
    },
  ]);
});
