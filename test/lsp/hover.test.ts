import { expect, test } from 'vitest';
import { consumersMarkdown } from '../../server/src/lsp/hover';
import { check, type Files } from '../support/check';
import { javaFile, springListener } from '../support/projects';

/** Without its links and escapes. */
const hoverOf = async (files: Files) =>
  consumersMarkdown((await check(files)).consumers).replace(/\]\(<[^>]*>\)|[[\\]|&emsp;/g, '');

test('what is not known is named once, under its reason, and an assumption is spelt out once', async () => {
  const hover = await hoverOf({
    ...springListener('audit.log();\naudit.log();\naudit.count();', { members: '@Autowired Audit audit;' }),
    ...javaFile('interface Audit { void log(); void count(); }'),
    'src/main/resources/application.yml': 'spring.kafka.consumer.max-poll-records: ${BATCH:50}',
  });
  expect(hover).toContain('**Not known:** max.poll.records (assumed); Audit.log, Audit.count (not followed).');
  expect(hover.match(/BATCH/g)).toHaveLength(1);
  expect(hover).toContain('**Delivery: unknown.** What Audit.log does is not known.');
});

const callers = (...groups: string[]): Files => ({
  'loop.py': `from kafka import KafkaConsumer
def run(topic, group):
    for message in KafkaConsumer(topic, group_id=group):
        print(message)
`,
  ...Object.fromEntries(
    groups.map((group, at) => [`main${at}.py`, `from loop import run\nrun("t${at}", "${group}")\n`]),
  ),
});

test('callers that differ in nothing shown share one account, in their own comment style', async () => {
  const hover = await hoverOf(callers('a', 'a'));
  expect(hover.match(/Poll budget/g)).toHaveLength(1);
  expect(hover).toContain('| a | main0.py:2, main1.py:2 |');
  expect(hover).toContain('"# pollwise: p99=200ms"');
});

test('callers of different groups have an account each', async () => {
  expect((await hoverOf(callers('a', 'b'))).match(/Poll budget/g)).toHaveLength(2);
});
