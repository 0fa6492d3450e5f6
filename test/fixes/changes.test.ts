import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Change } from '../../server/src/budget/plan';
import { applyEdits } from '../../server/src/text/edit';
import { check, type Files, open, ROOT } from '../support/check';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';

/** Proposes a change for the first consumer, and analyses the edited files afresh. */
async function change(files: Files, wanted: Change, profile?: string) {
  const { service } = open(files);
  const before = await service.report();
  const { preview, edits } = service.propose(before.consumers[0], wanted, profile);
  // The trial leaves nothing behind.
  expect((await service.report()).consumers.map(({ headline }) => headline)).toEqual(
    before.consumers.map(({ headline }) => headline),
  );
  const edited = Array.from(applyEdits(edits), ([path, text]) => [path.slice(ROOT.length + 1), text]);
  const after: Files = { ...files, ...Object.fromEntries(edited) };
  const { consumers, findings } = await check(after);
  const plans = consumers.map((each) => each.plan(profile).plan);
  return { ...preview, edits, before, after, plans, rules: findings.map(({ rule }) => rule) };
}

const YAML = 'src/main/resources/application.yml';
const LISTENER = 'src/main/java/app/Listener.java';
const bare = springListener('');
const edited = (files: Files, from: string, to: string) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(from, to)]));
const peer = (group: string) =>
  javaFile(`@Component class Peer { @KafkaListener(topics = "u", groupId = "${group}") void on(String event) {} }`);
const pollLoop = (setUp: string) =>
  javaFile(`public class Worker {
  void run(boolean ready) {
    ${setUp}
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
    consumer.subscribe(List.of("t"));
    while (true) for (var record : consumer.poll(Duration.ofSeconds(1))) System.out.println(record);
  }
}`);

const projects: Record<string, Files> = {
  'no config file': bare,
  'YAML with neither key': { ...bare, [YAML]: '# 配置\nserver:\n  port: 80' },
  'YAML with a consumer': { ...bare, [YAML]: 'spring:\n  kafka:\n    consumer:\n      client-id: a # mine\n' },
  'flow YAML': { ...bare, [YAML]: 'spring: { kafka: { consumer: {} } }\n' },
  'YAML with both': {
    ...bare,
    [YAML]: 'spring.kafka.consumer:\n  maxPollRecords: ${N:7}\n  properties:\n    max.poll.interval.ms: "9000"\n',
  },
  properties: { ...bare, 'src/main/resources/application.properties': 'spring.kafka.consumer.client-id = a' },
  'a shared factory': { ...bare, ...peer('other'), [YAML]: 'spring.kafka.consumer.max-poll-records: 9\n' },
  'a shared group': { ...bare, ...peer('g') },
  'an annotation with one property': { ...edited(bare, '"g"', '"g", properties = "fetch.min.bytes=1"'), ...peer('h') },
  'a comment': springListener('', { members: '// pollwise: p99 = 2 s, measured' }),
  'a comment and an entry': {
    ...springListener('', { members: '/* pollwise: p99=2s */' }),
    'pollwise.yaml': 'latency:\n  groups: { g: "4s" }\n',
  },
  'Java puts': pollLoop('Properties props = new Properties();\n    props.put("group.id", "g");'),
  'Java Map.of': pollLoop('Map<String, Object> props = Map.of("group.id", System.getenv("G"));'),
  KafkaJS: kafkaJsHandler('console.log(message);'),
  'KafkaJS with no known group': edited(kafkaJsHandler('console.log(message);'), "'g'", 'process.argv[2]'),
};

test.each(Object.entries(projects))('after any change, %s has just those figures', async (name, project) => {
  const wanted = fc.record(
    {
      ...(name.startsWith('KafkaJS') ? {} : { records: fc.integer({ min: 1, max: 10_000 }) }),
      deadlineMs: fc.integer({ min: 6000, max: 1_800_000 }),
      p99Ms: fc.integer({ min: 1, max: 900_000 }).map((hundredths) => hundredths / 100),
    },
    { requiredKeys: ['deadlineMs'] },
  );
  const savedAs = fc.constantFrom(
    (text: string) => text,
    (text: string) => text.replaceAll('\n', '\r\n'),
    (text: string) => `\uFEFF${text}`,
  );
  await fc.assert(
    fc.asyncProperty(wanted, savedAs, async (each: Change, save) => {
      const files = Object.fromEntries(Object.entries(project).map(([path, text]) => [path, save(text)]));
      const { problem, before, after, plans, rules } = await change(files, each);
      const [was, ...peers] = before.consumers.map((consumer) => consumer.plan().plan);
      const figures = ({ records, deadlineMs, perRecordMs }) => ({ records, deadlineMs, p99Ms: perRecordMs });
      expect(problem).toBeUndefined();
      expect(plans.map(figures)).toEqual([{ ...figures(was), ...each }, ...peers.map(figures)]);
      expect(rules.filter((rule) => rule !== 'poll-budget')).toEqual([]);
      for (const [path, text] of Object.entries(files))
        if (text.includes('\r')) expect(after[path]).not.toMatch(/(?<!\r)\n/);
    }),
    { seed: 5, numRuns: 12 },
  );
});

const both = { records: 50, deadlineMs: 240_000 };

describe('limits', () => {
  test('two new keys share their parents, and the preview is the edit', async () => {
    const { hunks, after } = await change({ ...bare, [YAML]: 'spring:\n  application:\n    name: a\n' }, both);
    const added = ['  kafka:', '    consumer:', '      max-poll-records: 50', '      properties:'];
    const lines = [...added, '        max.poll.interval.ms: 240000'];
    expect(hunks).toEqual([{ file: YAML, line: 4, before: [], after: lines }]);
    expect(after[YAML]).toBe(`spring:\n  application:\n    name: a\n${lines.join('\n')}\n`);
  });

  test('two overrides make one element', async () => {
    const { after, remarks } = await change(projects['a shared factory'], both);
    expect(after[LISTENER]).toContain('properties = {"max.poll.records=50", "max.poll.interval.ms=240000"})');
    expect(remarks).toContain('max.poll.records is set for this listener alone.');
  });

  test('those who share an entry that cannot be overridden are named', async () => {
    const files = kafkaJsHandler('', { top: 'const session = 20000;' });
    const second = "new Kafka({}).consumer({ groupId: 'h', sessionTimeout: session }).run({ eachMessage() {} });";
    const shared = edited(edited(files, "'g'", "'g', sessionTimeout: session"), '  });\n}', `  });\n${second}\n}`);
    expect((await change(shared, { deadlineMs: 60_000 })).remarks).toEqual(['sessionTimeout also changes for "h".']);
  });

  test("a profile's own entry is edited for that profile, and is otherwise remarked on", async () => {
    const entry = (records: number) => `spring.kafka.consumer.max-poll-records: ${records}\n`;
    const files = { ...bare, [YAML]: entry(10), 'src/main/resources/application-prod.yml': entry(900) };
    const underProd = await change(files, { records: 50 }, 'prod');
    expect(underProd.hunks.map(({ file }) => file)).toEqual(['src/main/resources/application-prod.yml']);
    expect((await change(files, { records: 50 })).remarks).toEqual([expect.stringContaining('under profile prod')]);
  });

  test('a sleep that now fits is accepted, and one that still does not is left', async () => {
    const files = springListener('Thread.sleep(1000);');
    expect((await change(files, both)).rules).toEqual([]);
    const still = await change(files, { records: 400 });
    expect([still.rules, still.after[LISTENER]]).toEqual([['poll-budget'], files[LISTENER]]);
  });

  test.each([
    [projects.KafkaJS, { deadlineMs: 1_800_001 }, /refuses a sessionTimeout above 1800 s/],
    [projects.KafkaJS, { deadlineMs: 5999 }, /at least 6 s/],
    [edited(projects.KafkaJS, "'g'", "'g', heartbeatInterval: 9000"), { deadlineMs: 9000 }, /heartbeatInterval/],
    [projects.KafkaJS, { records: 5 }, /no limit on its batch/],
    [edited(projects['Java puts'], 'subscribe', 'assign'), both, /no deadline/],
    [pollLoop('Properties props = Elsewhere.load();'), both, /Set it to 50 by hand/],
    [bare, { records: 500 }, /already/],
    [{ ...bare, 'pollwise.yaml': 'latency: [' }, { p99Ms: 5 }, /cannot save/],
  ])('what cannot be written says why (%#)', async (files, wanted, problem) => {
    expect(await change(files, wanted)).toMatchObject({
      problem: expect.stringMatching(problem),
      hunks: [],
      edits: [],
    });
  });
});

describe('a P99', () => {
  const saved = async (text: string, group = 'g') =>
    (await change({ ...edited(bare, '"g"', `"${group}"`), 'pollwise.yaml': text }, { p99Ms: 1850 })).after[
      'pollwise.yaml'
    ];

  test('creates pollwise.yaml', async () => {
    const { after, edits } = await change(bare, { p99Ms: 1850 });
    expect([after['pollwise.yaml'], edits[0].creates]).toEqual(['latency:\n  groups:\n    g: 1.85s\n', true]);
  });

  test.each([
    ['# 注释', '# 注释\nlatency:\n  groups:\n    g: 1.85s\n'],
    ['safetyFactor: 3 # why\n', 'safetyFactor: 3 # why\nlatency:\n  groups:\n    g: 1.85s\n'],
    ['latency: # soon\nrules: {}\n', 'latency: # soon\n  groups:\n    g: 1.85s\nrules: {}\n'],
    ['latency: ~\n', 'latency: { groups: { g: 1.85s } }\n'],
    ['latency:\n    calls: { a: 1s }\n', 'latency:\n    calls: { a: 1s }\n    groups:\n        g: 1.85s\n'],
    ['Latency: { groups: { G: 1s } }', 'Latency: { groups: { G: 1s, g: 1.85s } }'],
    ['latency:\n  groups:\n    g: 1s # old\n', 'latency:\n  groups:\n    g: 1.85s # old\n'],
  ])('keeps the rest of %j', async (before, after) => {
    expect(await saved(before)).toBe(after);
  });

  test.each(['com.acme.billing-v2', 'a: b', '计费', 'true'])('is saved for the group %s', async (group) => {
    expect((await change(edited(bare, '"g"', `"${group}"`), { p99Ms: 7 })).plans[0].perRecordMs).toBe(7);
  });

  test("goes under the handler's name where others share the group", async () => {
    const { after } = await change(projects['a shared group'], { p99Ms: 400 });
    expect(after['pollwise.yaml']).toBe('latency:\n  calls:\n    Listener.on: 400ms\n');
  });

  test('changes a comment that would win, and says so', async () => {
    const { hunks, remarks } = await change(projects['a comment'], { p99Ms: 400 });
    expect(hunks).toMatchObject([{ file: LISTENER, after: ['  // pollwise: p99 = 400ms, measured'] }]);
    expect(remarks).toEqual([expect.stringContaining('comment would win')]);
  });

  test('says where the calls take longer', async () => {
    const { remarks } = await change(springListener('Thread.sleep(20);'), { p99Ms: 5 });
    expect(remarks).toEqual([expect.stringContaining('Its calls add up to 20 ms')]);
  });
});
