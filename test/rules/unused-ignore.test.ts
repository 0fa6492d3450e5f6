import { expect, test } from 'vitest';
import { applied } from '../fixes/apply';
import { about, open, ROOT } from '../support/check';
import { javaFile, springListener } from '../support/projects';

const { check } = about('unused-ignore');
const LISTENER = 'src/main/java/app/Listener.java';
const IGNORE = 'pollwise-ignore blocking-call: a rate limit';
const messages = async (files, profiles?) => (await check(files, profiles)).findings.map(({ message }) => message);

test('a comment that silences a finding is used, in a helper and on the way to one too', async () => {
  const files = {
    ...springListener(`Slow.first();\n// ${IGNORE}\nSlow.second();`),
    ...javaFile(`class Slow {
      static void first() throws Exception { Thread.sleep(10); // ${IGNORE}
      }
      static void second() throws Exception { Thread.sleep(10); }
    }`),
  };
  expect(await messages(files)).toEqual([]);
});

test('it is silent where the rule is off, and under chosen profiles', async () => {
  const files = springListener(`// ${IGNORE}\nrecord.value();`);
  expect(await messages(files)).toEqual([expect.stringMatching(/^No blocking-call finding/)]);
  expect(await messages({ ...files, 'pollwise.yaml': 'rules: { blocking-call: off }' })).toEqual([]);
  expect(await messages({ ...files, 'pollwise.yaml': 'rules: { unused-ignore: off }' })).toEqual([]);
  expect(await messages(files, ['prod'])).toEqual([]);
});

test('it follows edits', async () => {
  const files = springListener(`// ${IGNORE}\nThread.sleep(10);`);
  const { service } = open(files);
  const rules = async () => (await service.report()).findings.map(({ rule }) => rule);
  expect(await rules()).toEqual([]);
  service.setText(`${ROOT}/${LISTENER}`, files[LISTENER].replace('Thread.sleep(10)', 'record.key()'));
  expect(await rules()).toEqual(['unused-ignore']);
});

test('a config file has them too', async () => {
  const rest = 'bootstrap.servers=a:1\ngroup.id=g\n';
  const file = (value) => ({
    'consumer.properties': `${rest}# pollwise-ignore invalid-config: a template\nmax.poll.records=${value}\n`,
  });
  expect(await messages(file('many'))).toEqual([]);
  const [finding] = (await check(file(5))).findings;
  expect(applied(file(5), finding.fixes()[0])).toEqual({ 'consumer.properties': `${rest}max.poll.records=5\n` });
});

test.for([
  [`// ${IGNORE}\n    record.key();`, 'record.key();'],
  [`record.key(); // ${IGNORE}`, 'record.key();'],
  [`/* ${IGNORE} */\n    record.key();`, 'record.key();'],
  [`record.key(); /* ${IGNORE} */`, 'record.key();'],
  [`/*\n * 说明\n * ${IGNORE}\n */\nrecord.key();`, '/*\n * 说明\n */\nrecord.key();'],
  [`/* ${IGNORE}\n */\nrecord.key();`, '/* \n */\nrecord.key();'],
  [
    `// pollwise-ignore poll-budget, blocking-call: a limit\nThread.sleep(10);`,
    '// pollwise-ignore blocking-call: a limit\nThread.sleep(10);',
  ],
])('the fix removes no more than is unused: %j', async ([before, after]) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const saved = (body) => {
      const files = springListener(body);
      return { ...files, [LISTENER]: files[LISTENER].replaceAll('\n', lineEnd) };
    };
    const [finding] = (await check(saved(before))).findings;
    expect(applied(saved(before), finding.fixes()[0])).toEqual(saved(after));
  }
});
