import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, open, placeOf, ROOT } from '../support/check';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';

const LISTENER = 'src/main/java/app/Listener.java';
const repeated = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const verdicts = async (files) => (await check(files)).findings.map(({ rule, severity }) => `${rule} ${severity}`);

describe('a half-typed file', () => {
  test.each([
    ['a dangling dot', 'Thread.sleep(1000);\nrecord.'],
    ['an open call', 'Thread.sleep(1000);\nSystem.out.println(record.key(),'],
    ['an open string', 'Thread.sleep(1000);\nString s = "abc'],
    ['an open block', 'Thread.sleep(1000);\n    if (record.key() == null) {'],
  ])('keeps its finding with %s', async (_, body) => {
    expect(await verdicts(springListener(body))).toEqual(['poll-budget error']);
  });

  test('never makes the analysis fail, wherever it is cut', async () => {
    const projects = [
      springListener(
        'for (int i = 0; i < 3; i++) { try { a(record.key() + "x"); return; } catch (Exception e) { Thread.sleep(10 * i); } }',
        { members: '@Value("${a:1}") int n; void a(String s) { List.of(s).forEach(this::a); }' },
      ),
      kafkaJsHandler(
        'const { a = 1, ...b } = JSON.parse(`${message.value}`); await Promise.all([a].map(async (n) => new Promise((r) => setTimeout(r, n))));',
      ),
    ];
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...projects), fc.nat(), fc.nat(40), async (files, at, length) => {
        const [path, text] = Object.entries(files).at(-1);
        const start = at % text.length;
        const { skipped } = await open({
          ...files,
          [path]: text.slice(0, start) + (length > 30 ? '' : text.slice(start + length)),
        }).service.report();
        expect(skipped).toEqual([]);
      }),
      { seed: 5, numRuns: 400 },
    );
  });
});

describe('code that could go on for ever', () => {
  test('a chain of 200 calls is followed', async () => {
    const members = `${repeated(200, (i) => `void f${i}() throws Exception { f${i + 1}(); }`)}\nvoid f200() throws Exception { Thread.sleep(1000); }`;
    expect(await verdicts(springListener('f0();', { members }))).toEqual(['poll-budget error']);
  });

  test('a longer one is shown as not followed, and the rest is still checked', async () => {
    const members = `${repeated(3000, (i) => `void f${i}() { try { if (hashCode() > 0) for (String s : names) f${i + 1}(); } finally { } }`)}\nvoid f3000() { }`;
    const { findings, consumers } = await check(springListener('f0(); Thread.sleep(1000);', { members }));
    expect(findings.map(({ rule }) => rule)).toEqual(['poll-budget']);
    expect(consumers[0].unknowns().map(({ reason }) => reason)).toContain('not followed');
  });

  test.each([
    ['with no arguments', (i) => `void f${i}() throws Exception { f${i + 1}(); f${i + 1}(); }`, 'f0();', 'void f40()'],
    [
      'with other arguments each time',
      (i) => `void f${i}(int n) throws Exception { f${i + 1}(n * 2); f${i + 1}(n * 2 + 1); }`,
      'f0(1);',
      'void f40(int n)',
    ],
    [
      'with new objects',
      (i) => `void f${i}(Object o) throws Exception { f${i + 1}(new HashMap<>()); f${i + 1}(new ArrayList<>()); }`,
      'f0(null);',
      'void f40(Object o)',
    ],
  ])('calls that double 40 times, %s, are counted exactly', async (_, link, body, last) => {
    const { findings } = await check(
      springListener(body, { members: `${repeated(40, link)}\n${last} throws Exception { Thread.sleep(1); }` }),
    );
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining(`500 records × ${Math.round(2 ** 40 / 100) / 10} s`),
    ]);
  });

  test('cyclic constants, classes and placeholders end, as unknown', async () => {
    const { findings, consumers } = await check({
      ...springListener('Thread.sleep(A.X); new A().a();'),
      ...javaFile('class A extends B { static final int X = B.Y + 1; }'),
      ...javaFile('class B extends A { static final int Y = A.X + 1; }'),
      'src/main/resources/application.properties': 'a=${b}\nb=${a}\nspring.kafka.consumer.max-poll-records=${a}\n',
    });
    expect([findings.map(({ rule }) => rule), consumers[0].batchSize]).toEqual([['blocking-call'], null]);
  });

  test('a very long expression or chain does not hide the rest', async () => {
    const body = `String s = ${repeated(2500, () => 'record.key() +')} ""; new StringBuilder()${repeated(900, () => '.append(s)')}; Thread.sleep(1000);`;
    expect(await verdicts(springListener(body))).toEqual(['poll-budget error']);
  });
});

describe('one bad file', () => {
  test('is named, and the others are checked', async () => {
    const deep = springListener(`int n = ${'abs('.repeat(5000)}1${')'.repeat(5000)};`)[LISTENER];
    const { findings, skipped } = await open({
      ...springListener('Thread.sleep(1000);'),
      'src/main/java/app/Deep.java': deep,
    }).service.report();
    expect(findings.map(({ site }) => placeOf(site).split(':')[0])).toEqual([LISTENER]);
    expect(skipped).toEqual([{ path: `${ROOT}/src/main/java/app/Deep.java`, reason: expect.stringContaining('nest') }]);
  });

  test('of config is named, and what it could override is only assumed', async () => {
    const { findings, skipped } = await open({
      ...springListener('Thread.sleep(1000);'),
      'src/main/resources/application.yml': 'spring:\n\tkafka: 1\n',
    }).service.report();
    expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
    expect(skipped).toEqual([
      {
        path: `${ROOT}/src/main/resources/application.yml`,
        reason: expect.stringMatching(/line 2.*tab/is),
        partly: true,
      },
    ]);
  });
});

test('test and generated code is left out', async () => {
  const text = springListener('Thread.sleep(1000);')[LISTENER];
  const { consumers } = await check({
    'src/test/java/app/Listener.java': text,
    [LISTENER]: `// Generated by protoc. DO NOT EDIT!\n${text}`,
  });
  expect(consumers).toEqual([]);
});
