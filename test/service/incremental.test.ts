import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open, ROOT } from '../support/check';
import { javaFile, kafkaJsHandler, pom, springListener } from '../support/projects';

const only = (files) => Object.values(files).at(-1);
const java = (code, imports = []) => only(javaFile(code, imports));
const HTTP = ['org.springframework.web.client.RestTemplate', 'org.springframework.boot.web.client.RestTemplateBuilder'];
const JDBC = ['org.springframework.jdbc.core.JdbcTemplate'];
const APP = 'svc/src/main/java/app';

/** The texts that each file may have. Any file may also be absent, or cut short. */
const VERSIONS = {
  'svc/pom.xml': [pom('3.5.0'), pom('3.2.5')],
  [`${APP}/Listener.java`]: [
    only(springListener('ledger.post(record.key());', { members: '@Autowired Ledger ledger;' })),
    only(
      springListener('Thread.sleep(Limits.PAUSE);\nledger.post(record.key());', {
        members: '@Autowired Ledger ledger;',
      }),
    ),
    only(springListener('// pollwise: p99=fast\nledger.post("a");', { members: '@Autowired Ledger ledger;' })),
  ],
  [`${APP}/Ledger.java`]: [
    java('interface Ledger { void post(String id); }'),
    java('interface Ledger {\n// pollwise: p99=2s\nvoid post(String id); }'),
  ],
  [`${APP}/Remote.java`]: [
    java(
      '@Service class Remote implements Ledger { @Autowired RestTemplate http; public void post(String id) { http.delete(id); } }',
      HTTP,
    ),
    java('@Service class Remote { }'),
  ],
  [`${APP}/Sql.java`]: [
    java(
      '@Service class Sql implements Ledger { @Autowired JdbcTemplate jdbc; public void post(String id) { jdbc.update("INSERT INTO t (k) VALUES (?)", id); } }',
      JDBC,
    ),
  ],
  [`${APP}/Http.java`]: ['', '.readTimeout(Duration.ofSeconds(5))'].map((timeout) =>
    java(
      `@Configuration class Http { @Bean RestTemplate http(RestTemplateBuilder b) { return b${timeout}.build(); } }`,
      HTTP,
    ),
  ),
  [`${APP}/Limits.java`]: [1, 5000].map((ms) => java(`class Limits { static final int PAUSE = ${ms}; }`)),
  [`${APP}/Worker.java`]: [
    java(`class Worker { void run() throws Exception { Properties p = new Properties(); p.load(Worker.class.getResourceAsStream("/consumer.properties"));
      var c = new KafkaConsumer<String, String>(p); c.subscribe(List.of("t")); while (true) for (var r : c.poll(Duration.ZERO)) Thread.sleep(Limits.PAUSE); } }`),
  ],
  'svc/src/main/resources/consumer.properties': ['group.id=w\n', 'group.id=w\nmax.poll.records=7\n'],
  'svc/src/main/resources/application.yml': [
    'spring.kafka.consumer.max-poll-records: 10\n',
    'spring:\n  kafka.consumer.max-poll-interval: 1m\n',
  ],
  'svc/src/main/resources/application-prod.properties': ['spring.kafka.consumer.max-poll-records=900\n'],
  'svc/src/main/resources/db/migration/V1__t.sql': ['CREATE TABLE t (k text UNIQUE);', 'CREATE TABLE t (k text);'],
  'web/package.json': ['{ "dependencies": { "kafkajs": "^2.2.4" } }'],
  'web/src/consumer.ts': [only(kafkaJsHandler('await work(message);', { top: "import { work } from './work';" }))],
  'web/src/work.ts': [
    "import axios from 'axios';\nexport const work = (m) => axios.get(m.key);",
    "export * from './other';",
  ],
  'web/src/work/index.ts': ['export const work = () => new Promise((done) => setTimeout(done, 40_000));'],
  'web/src/other.ts': ['export const work = () => new Promise((done) => setTimeout(done, 20_000));'],
  'pollwise.yaml': [
    'safetyFactor: 1\n',
    'profiles: [prod]\n',
    'exclude: ["web/**"]\n',
    'latency: { groups: { g: 3s } }\n',
    'rules: { blocking-call: of }\n',
  ],
};

const changes = fc.constantFrom(...Object.keys(VERSIONS)).chain((file) =>
  fc.record({
    file: fc.constant(file),
    text: fc
      .constantFrom(...VERSIONS[file])
      .chain((text) =>
        fc.oneof(
          { weight: 5, arbitrary: fc.constant(text) },
          { weight: 1, arbitrary: fc.nat(text.length).map((end) => text.slice(0, end)) },
        ),
      ),
    how: fc.constantFrom('save', 'save', 'type', 'close', 'delete'),
    thenReport: fc.boolean(),
  }),
);

const place = ({ source, start, end }) => `${source.path}:${start}-${end}`;

const plain = ({ consumers, findings, skipped }) => ({
  skipped,
  consumers: consumers.map((each) => [
    place(each.site),
    each.headline,
    each.topics,
    each.details().settings.map(({ origin }) => origin),
  ]),
  findings: findings.map((each) => [
    each.rule,
    each.severity,
    each.message,
    place(each.site),
    each.related.map(({ site }) => place(site)),
    each.fixes().map(({ title, edits }) => [title, edits.map(({ site, text }) => place(site) + text)]),
  ]),
});

test('after any edits, creations and deletions, the report is that of a fresh check', async () => {
  const rulesSeen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(changes, { minLength: 4, maxLength: 16 }), async (steps) => {
      const saved = Object.fromEntries(Object.entries(VERSIONS).map(([file, texts]) => [file, texts[0]]));
      const unsaved = {};
      const { host, service } = open(saved);
      await service.report();
      for (const [i, { file, text, how, thenReport }] of steps.entries()) {
        const path = `${ROOT}/${file}`;
        if (how === 'type' || how === 'close') {
          unsaved[file] = how === 'type' ? text : undefined;
          service.setText(path, unsaved[file]);
        } else {
          saved[file] = how === 'save' ? text : undefined;
          if (how === 'save') host.files.set(path, text);
          else host.files.delete(path);
          service.changed(path);
        }
        if (!thenReport && i < steps.length - 1) continue;
        const now = Object.keys(VERSIONS).map((each) => [each, unsaved[each] ?? saved[each]]);
        const report = await service.report();
        expect(plain(report)).toEqual(
          plain(await open(Object.fromEntries(now.filter(([, each]) => each !== undefined))).service.report()),
        );
        expect(report.skipped.filter(({ internal }) => internal)).toEqual([]);
        for (const { rule } of report.findings) rulesSeen.add(rule);
      }
    }),
    { seed: 11, numRuns: 50 },
  );
  expect(rulesSeen).toEqual(
    new Set([
      'ignored-config',
      'swallowed-failure',
      'poll-budget',
      'blocking-call',
      'missing-idempotency',
      'invalid-directive',
    ]),
  );
});

test('an edit redoes only the consumers that looked at the file', async () => {
  const { service } = open(Object.fromEntries(Object.entries(VERSIONS).map(([file, texts]) => [file, texts[0]])));
  const before = (await service.report()).consumers;
  service.setText(`${ROOT}/web/src/work.ts`, VERSIONS['web/src/work.ts'][1]);
  const after = (await service.report()).consumers;
  expect(after.map((consumer, i) => [consumer.client, consumer === before[i]])).toEqual([
    ['spring-kafka', true],
    ['java', true],
    ['kafkajs', false],
  ]);
});
