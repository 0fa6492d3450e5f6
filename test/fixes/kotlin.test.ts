import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { mavenClasspath } from '../../scripts/cache.mjs';
import { checkAll, type Files } from '../support/check';
import { kotlinListener, kotlinLoop } from '../support/kotlin';
import { FACTORY, LOOP_FAULTS, SPRING_FAULTS } from '../support/kotlin-faults';
import { applied, diff } from './apply';
import { classpathOf, libraryFile } from './libraries';

/** The compiler is slow to start, so all projects go to it at once, each in a package of its own. */
function kotlinc(projects: Files[]): string {
  const folder = mkdtempSync(join(tmpdir(), 'pollwise-kotlin-'));
  for (const [i, files] of projects.entries()) {
    mkdirSync(join(folder, `p${i}`));
    for (const [path, text] of Object.entries(files).filter(([name]) => name.endsWith('.kt')))
      writeFileSync(join(folder, `p${i}`, basename(path)), text.replace('package app', `package p${i}`));
  }
  const compiler = mavenClasspath(libraryFile('kotlin/pom.xml'));
  const libraries = [
    classpathOf('3.5.0'),
    ...compiler.split(delimiter).filter((jar) => /kotlin-stdlib|coroutines/.test(jar)),
  ];
  const jvm = [
    '-XX:TieredStopAtLevel=1',
    '-XX:+UseSerialGC',
    '-cp',
    compiler,
    'org.jetbrains.kotlin.cli.jvm.K2JVMCompiler',
  ];
  const options = [
    '-no-stdlib',
    '-no-reflect',
    '-nowarn',
    '-jvm-target',
    '17',
    '-cp',
    libraries.join(delimiter),
    '-d',
    'out',
    folder,
  ];
  const { status, stderr } = spawnSync('java', [...jvm, ...options], { cwd: folder, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  return status === 0 ? '' : `Status ${status}\n${stderr}`;
}

const changed = (files: Files, change: (text: string) => string): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

const SLOW = kotlinListener('Thread.sleep(1_000)');
const withTop = (top: string, body: string, imports: string[]) => kotlinListener(body, { top, imports });

const ACKS = kotlinListener('println(record)\nack.acknowledge()', {
  more: ', ack: org.springframework.kafka.support.Acknowledgment',
});
const FACTORY_IN_STEPS = changed(FACTORY('mapOf()'), (text) =>
  text.replace(
    /\) = (Concurrent.*)\(\).apply \{\nconsumerFactory(.*)/,
    '): $1 {\nval factory = $1()\nfactory.consumerFactory$2\nreturn factory',
  ),
);

const jpa = (body: string, members = '') =>
  kotlinListener(body, {
    given: 'val entries: Entries',
    top: `@Entity\nclass Entry(val eventId: String, @Id @GeneratedValue val id: Long? = null)

interface Entries : JpaRepository<Entry, Long>${members}`,
    imports: ['jakarta.persistence.*', 'org.springframework.data.jpa.repository.JpaRepository'],
  });

const CASES: [string, Files][] = [
  ['missing-idempotency', jpa('val entry = Entry(record.key())\nentries.save(entry)')],
  [
    'missing-idempotency',
    jpa('val id = record.key()\nentries.save(Entry(eventId = id))', ' {\n    fun countByEventId(id: String): Long\n}'),
  ],
  [
    'swallowed-failure',
    withTop(
      'lateinit var jdbc: JdbcTemplate',
      'runCatching { jdbc.update("update t set v = ?", record.value()) }.onFailure { it.printStackTrace() }',
      ['org.springframework.jdbc.core.JdbcTemplate'],
    ),
  ],
  [
    'pause-without-resume',
    changed(
      kotlinListener('if (record.value() == null) {\nregistry.getListenerContainer("own")?.pause()\n}', {
        given: 'val registry: KafkaListenerEndpointRegistry',
        imports: ['org.springframework.kafka.config.KafkaListenerEndpointRegistry'],
      }),
      (text) => text.replace('groupId =', 'id = "own", groupId ='),
    ),
  ],
  ['ack-mode-mismatch', { ...ACKS, ...FACTORY('mapOf()') }],
  ['ack-mode-mismatch', { ...ACKS, ...FACTORY_IN_STEPS }],
  ...Object.entries(LOOP_FAULTS),
  ...Object.entries(SPRING_FAULTS),
  [
    'poll-budget',
    changed(LOOP_FAULTS['poll-budget'], (text) =>
      text.replace(/put\(("[^"]*"), (.*)\)/g, 'this[$1] = $2').replaceAll('\n', '\r\n'),
    ),
  ],
  ['poll-budget', { ...SLOW, ...FACTORY('mapOf(\n\t"group.id" to "g",\n)') }],
  [
    'poll-budget',
    changed(SLOW, (text) => text.replace('"g")', '"g", properties = ["max.poll.records=\\${batch:400}"])')),
  ],
  [
    'poison-pill',
    {
      ...SLOW,
      ...FACTORY('mapOf(), org.apache.kafka.common.serialization.StringDeserializer(), JsonDeserializer<String>()'),
    },
  ],
  [
    'swallowed-failure',
    withTop('lateinit var jdbc: JdbcTemplate', 'jdbc.update("update t set v = ?", record.value())', [
      'org.springframework.jdbc.core.JdbcTemplate',
    ]),
  ],
  [
    'missing-idempotency',
    withTop(
      'lateinit var jdbc: JdbcTemplate\nconst val TABLE = "payments"',
      'val orderId = record.key()\njdbc.update("insert into §TABLE (order_id) values (?)", orderId)',
      ['org.springframework.jdbc.core.JdbcTemplate'],
    ),
  ],
  [
    'blocking-call',
    withTop('val rest = RestTemplate()', 'rest.getForObject("http://ledger", String::class.java)', [
      'org.springframework.web.client.RestTemplate',
    ]),
  ],
  [
    'blocking-call',
    withTop('val web = WebClient.create()', 'web.get().retrieve().toBodilessEntity().block()', [
      'org.springframework.web.reactive.function.client.WebClient',
    ]),
  ],
  [
    'commit-before-processing',
    kotlinLoop('records.forEach {\nstore(it)\nconsumer.commitSync()\n}', {
      settings: 'put("enable.auto.commit", false)',
      top: 'fun store(record: Any) {}',
    }),
  ],
];

test('each fix that is offered in Kotlin clears its finding and compiles', { timeout: 240_000 }, async () => {
  const projects: Files[] = [];
  const diffs: string[] = [];
  for (const [rule, files] of CASES) {
    const { findings } = await checkAll(files);
    const count = (all: typeof findings) =>
      all.filter((each) => each.rule === rule && each.severity === finding.severity).length;
    const finding = findings.find((each) => each.rule === rule);
    expect(finding, rule).toBeDefined();
    for (const fix of finding.fixes().filter(({ title }) => !/^(Ignore|List) /.test(title))) {
      const fixed = applied(files, fix);
      diffs.push(`## ${rule}: ${fix.title}\n${diff(files, fixed)}`);
      expect.soft(count((await checkAll(fixed)).findings), diffs.at(-1)).toBeLessThan(count(findings));
      if (fix.edits.some(({ site }) => site.source.path.endsWith('.kt'))) projects.push(fixed);
    }
  }
  const [listener] = (await checkAll(SLOW)).consumers;
  for (const refactoring of listener.refactorings()) {
    projects.push(applied(SLOW, refactoring));
    diffs.push(`## ${refactoring.title}\n${diff(SLOW, projects.at(-1))}`);
  }
  await expect(`${diffs.join('\n\n')}\n`).toMatchFileSnapshot('kotlin-fixes.txt');
  expect(kotlinc(projects)).toBe('');
});
