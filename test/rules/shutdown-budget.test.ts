import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { projectOf } from '../examples';
import { fenced } from '../examples/page';
import { applied } from '../fixes/apply';
import { about } from '../support/check';
import { deployed } from '../support/deployment';

const { check } = about('shutdown-budget', 'poll-budget');
const grace = (seconds) => ({ pod: `terminationGracePeriodSeconds: ${seconds}` });
const PHASE = 'spring.lifecycle.timeout-per-shutdown-phase';

function spring({ p99 = '1.85s', records = 50, properties = '', parameter = 'String order', more = '' } = {}) {
  const listener = `// pollwise: p99=${p99}\n@KafkaListener(topics = "orders", groupId = "billing")\nvoid on(${parameter}) {}\n${more}`;
  const config = `spring.kafka.consumer.max-poll-records=${records}\n${properties}`;
  return projectOf(fenced('java', listener) + fenced('properties', config)).files;
}

const loop = (body: string, after = '') =>
  projectOf(
    fenced(
      'java',
      `props.put("max.poll.records", "50");
var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofSeconds(1))) {
    ${body}
  }
  ${after}
}`,
    ),
  ).files;
const SLOW = '// pollwise: p99=1.85s\nhandle(record);';

const found = async (files) => (await check(files)).findings.map(({ rule, severity }) => `${rule}:${severity}`);
const only = async (files) => {
  const { findings } = await check(files);
  expect(findings).toHaveLength(1);
  return findings[0];
};

describe('fires', () => {
  test('on a batch that fits its poll interval, but not the default grace period', async () => {
    expect(await only({ ...spring(), ...deployed() })).toMatchObject({
      rule: 'shutdown-budget',
      severity: 'warning',
      message: expect.stringContaining(
        '50 records × 1.85 s = 92.5 s, over the terminationGracePeriodSeconds of billing (30 s by default). A deploy that finds it this busy ends it first, and all that is not committed is repeated. Stop after the record in hand, lower the batch to 16 records, or allow longer.',
      ),
    });
  });

  test("where only Spring's own timeout is too short", async () => {
    expect((await only({ ...spring(), ...deployed(grace(120)) })).message).toContain(`over ${PHASE} (30 s)`);
  });

  test('where a preStop sleep uses up the time', async () => {
    const container = 'lifecycle: { preStop: { exec: { command: [sleep, "20"] } } }';
    const { message } = await only({ ...spring({ records: 10 }), ...deployed({ container }) });
    expect(message).toContain('(30 s by default, less 20 s of preStop)');
  });

  test('on a poll loop that finishes its records', async () => {
    expect(await found({ ...loop(SLOW), ...deployed() })).toEqual(['shutdown-budget:warning']);
  });

  test('on a batch listener, and on one long record, whatever immediate-stop says', async () => {
    const properties = 'spring.kafka.listener.immediate-stop=true';
    const batch = spring({
      properties: `${properties}\nspring.kafka.listener.type=batch`,
      parameter: 'List<String> all',
    });
    for (const files of [batch, spring({ properties, records: 2, p99: '40s' })])
      expect(await found({ ...files, ...deployed() })).toEqual(['shutdown-budget:warning']);
  });

  test('as information where a kill repeats one record', async () => {
    const files = spring({ properties: 'spring.kafka.listener.ack-mode=record' });
    expect(await found({ ...files, ...deployed() })).toEqual(['shutdown-budget:information']);
  });
});

test.each([
  ['no deployment is shown', spring()],
  ['the batch fits exactly', { ...spring({ records: 20, p99: '1.5s' }), ...deployed() }],
  ['both limits are raised', { ...spring({ properties: `${PHASE}=2m` }), ...deployed(grace(130)) }],
  ["Spring's limit is not known", { ...spring({ properties: `${PHASE}=\${STOP}` }), ...deployed(grace(130)) }],
  ['the grace period is not known', { ...spring(), ...deployed(grace('"${GRACE}"')) }],
  ['it stops after a record', { ...spring({ properties: 'spring.kafka.listener.immediateStop=true' }), ...deployed() }],
  [
    'code makes it stop after a record',
    { ...spring({ more: 'void tune(ContainerProperties all) { all.setStopImmediate(true); }' }), ...deployed() },
  ],
  ['a loop leaves its records', { ...loop(`if (Thread.interrupted()) break;\n${SLOW}`), ...deployed() }],
  ['it only sleeps between polls', { ...loop('handle(record);', 'Thread.sleep(60_000);'), ...deployed() }],
  ['no time is known', { ...loop('handle(record);'), ...deployed() }],
])('is silent where %s', async (_, files) => {
  const { consumers, findings } = await check(files);
  expect([consumers.length, findings]).toEqual([1, []]);
});

test('a batch that breaks the poll budget too has one finding, whose fix fits both', async () => {
  const finding = await only({ ...spring({ records: 500 }), ...deployed() });
  expect(finding.message).toContain('16 records fit both that and the time allowed for a stop.');
  expect(finding.fixes()[0].title).toBe('Lower the batch to 16 records');
});

test("allowing longer raises the grace period and Spring's timeout together", async () => {
  const files = { ...spring(), ...deployed(grace(45)) };
  const fix = (await only(files)).fixes().find(({ title }) => title.startsWith('Allow 98 s'));
  const text = Object.values(applied(files, fix)).join('\n');
  expect(text).toContain('terminationGracePeriodSeconds: 103');
  expect(text).toContain(`${PHASE}=98s`);
});

test('whatever the figures, no fix of either rule leaves a warning', async () => {
  const figures = fc.record({
    ms: fc.integer({ min: 100, max: 8000 }),
    records: fc.integer({ min: 1, max: 500 }),
    seconds: fc.integer({ min: 10, max: 200 }),
  });
  const mends = fc.asyncProperty(figures, async ({ ms, records, seconds }) => {
    const files = { ...spring({ p99: `${ms}ms`, records }), ...deployed(grace(seconds)) };
    const fixes = (await check(files)).findings.flatMap((finding) => finding.fixes());
    for (const fix of fixes.filter(({ title }) => !title.startsWith('Ignore')))
      expect(await found(applied(files, fix)), fix.title).toEqual([]);
  });
  await fc.assert(mends, { seed: 8, numRuns: 25 });
});
