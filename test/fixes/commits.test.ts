import { describe, expect, test } from 'vitest';
import { acking, byHand, eachBatch, eachMessage, listener, manualLoop, running } from '../rules/commits/support';
import { checkAll, type Files } from '../support/check';
import { javaFile } from '../support/projects';
import { applied, diff } from './apply';
import { compile } from './compile';

const warningsOf = async (files: Files) =>
  (await checkAll(files)).findings.filter(({ severity }) => severity !== 'information');

/** The lines that each fix changes, having seen that it clears its finding, adds no other and compiles. */
async function fixesOf(files: Files, rule: string, compiles = true): Promise<Record<string, string[]>> {
  const before = await warningsOf(files);
  const finding = before.find((each) => each.rule === rule);
  const outcomes = {};
  for (const fix of finding.fixes().slice(0, -1)) {
    const fixed = applied(files, fix);
    const rest = before.filter((each) => each !== finding).map((each) => each.rule);
    expect(rest, diff(files, fixed)).toEqual(
      expect.arrayContaining((await warningsOf(fixed)).map((each) => each.rule)),
    );
    if (compiles) expect(await compile(fixed), diff(files, fixed)).toEqual([]);
    for (const text of Object.values(fixed)) if (text.includes('\r')) expect(text).not.toMatch(/(?<!\r)\n|\r\r/);
    outcomes[fix.title] = diff(files, fixed)
      .split('\n')
      .filter((line) => !line.startsWith('#'))
      .map((line) => line.replace(/^([+-])\s*/, '$1'));
  }
  return outcomes;
}

const asOnWindows = (files: Files): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      text.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)).replaceAll('\n', '\r\n'),
    ]),
  );

const lines = (...all: string[]) => all.join('\n      ');
const method = (head: string, ...body: string[]) => `${head} {\n    ${body.join('\n    ')}\n  }`;
const batch = (names: string, body: string, option = '') =>
  running(`${option}eachBatch: async ({ ${names} }) => {\n      ${body}\n    },`);
const message = (body: string) =>
  running(
    `autoCommit: false,\n    eachMessage: async ({ topic, partition, message }) => {\n      await save(message);\n      ${body}\n    },`,
  );

const EACH = 'for (var r : records) handle(r);';
const TAKES = method('void on(String o, Acknowledgment ack)', 'handle(o);', 'ack.acknowledge();');
const commitOffsets = (offset: string) => `await consumer.commitOffsets([{ topic, partition, ${offset} }]);`;
const NEXT = 'offset: String(Number(message.offset) + 1)';

const OFFERED: [string, string, Files, Record<string, string[]>][] = [
  [
    'auto-commit-loss',
    'void',
    batch('batch', 'void save(batch.messages);'),
    { 'Wait for the work': ['-void save(batch.messages);', '+await save(batch.messages);'] },
  ],
  [
    'auto-commit-loss',
    'an awaited map',
    batch('batch', 'await batch.messages.map(save);'),
    { 'Wait for the work': ['-await batch.messages.map(save);', '+await Promise.all(batch.messages.map(save));'] },
  ],
  [
    'auto-commit-loss',
    'a return',
    batch('batch', lines('for (const m of batch.messages) {', '  if (!m.value) return;', '  await save(m);', '}')),
    { 'Go on to the next record': ['-if (!m.value) return;', '+if (!m.value) continue;'] },
  ],
  [
    'commit-before-processing',
    'a commit first',
    manualLoop(lines('consumer.commitSync();', EACH)),
    { 'Commit after the work': ['-consumer.commitSync();', '+consumer.commitSync();'] },
  ],
  [
    'commit-before-processing',
    'forEach',
    manualLoop(lines('records.forEach(r -> {', '  handle(r);', '  consumer.commitSync();', '});')),
    { 'Commit after the loop': ['-consumer.commitSync();', '+consumer.commitSync();'] },
  ],
  [
    'commit-before-processing',
    'a finally with more in it',
    manualLoop(lines('try {', `  ${EACH}`, '} finally {', '  consumer.commitSync();', '  System.out.flush();', '}')),
    { 'Commit only if the work succeeds': ['-} finally {', '+} finally {'] },
  ],
  [
    'commit-before-processing',
    'a finally alone',
    manualLoop(lines('try {', '  // 处理', `  ${EACH}`, '} finally {', '  consumer.commitSync();', '}')),
    {
      'Commit only if the work succeeds': [
        '-try {',
        '-// 处理',
        `-${EACH}`,
        '-} finally {',
        '-consumer.commitSync();',
        '-}',
        '+// 处理',
        `+${EACH}`,
        '+consumer.commitSync();',
      ],
    },
  ],
  [
    'commit-off-by-one',
    'a shorthand',
    message(lines('const { offset } = message;', commitOffsets('offset'))),
    {
      'Commit the next offset': [
        `-${commitOffsets('offset')}`,
        `+${commitOffsets('offset: String(Number(offset) + 1)')}`,
      ],
    },
  ],
  [
    'commit-off-by-one',
    'a converted sum',
    message(commitOffsets('offset: String(message.offset + 1)')),
    {
      'Add to the offset as a number': [
        `-${commitOffsets('offset: String(message.offset + 1)')}`,
        `+${commitOffsets(NEXT)}`,
      ],
    },
  ],
  [
    'never-committed',
    'a loop',
    manualLoop(EACH),
    { 'Commit each poll once its records are handled': ['+consumer.commitSync();'] },
  ],
  [
    'never-committed',
    'autoCommit',
    message('console.log(topic, partition);'),
    { 'Turn autoCommit on': ['-autoCommit: false,', '+autoCommit: true,'] },
  ],
  [
    'unchecked-async-commit',
    'offsets',
    manualLoop(lines(EACH, 'consumer.commitAsync(Map.of(), null);')),
    {
      'Wait for the commit (a failure then throws)': [
        '-consumer.commitAsync(Map.of(), null);',
        '+consumer.commitSync(Map.of());',
      ],
    },
  ],
  [
    'unchecked-async-commit',
    'a promise',
    message('consumer.commitOffsets([{ topic, partition, offset: "0" }]);'),
    {
      'Log a failure of the commit': [
        '-consumer.commitOffsets([{ topic, partition, offset: "0" }]);',
        `+consumer.commitOffsets([{ topic, partition, offset: "0" }]).catch((error) => consumer.logger().error('Commit failed', { error }));`,
      ],
    },
  ],
  [
    'ack-mode-mismatch',
    'a lone listener',
    listener(TAKES),
    {
      'Set the ack mode to MANUAL': ['+spring.kafka.listener.ack-mode=manual'],
      'Let the container commit': [
        '-import org.springframework.kafka.support.Acknowledgment;',
        '-public void on(String o, Acknowledgment ack) {',
        '+public void on(String o) {',
        '-ack.acknowledge();',
      ],
    },
  ],
  [
    'ack-mode-mismatch',
    'no parameter',
    acking(method('void on(String o)', 'handle(o);')),
    {
      'Take an Acknowledgment, and acknowledge at the end': [
        '-public void on(String o) {',
        '+public void on(String o, Acknowledgment ack) {',
        '+ack.acknowledge();',
      ],
    },
  ],
];

describe.each(OFFERED)('%s, %s', (rule, _, files, expected) => {
  test('is mended', async () => expect(await fixesOf(files, rule)).toEqual(expected), 60_000);
  test('is mended under CRLF and tabs', async () =>
    expect(await fixesOf(asOnWindows(files), rule, false)).toEqual(expected));
});

const AXIOS = { top: "import axios from 'axios';", libraries: ['axios'] };

test.each<[string, string, Files]>([
  ['auto-commit-loss', 'the wait could be endless', eachMessage("axios.post('http://a', message.value);", AXIOS)],
  ['auto-commit-loss', 'a timer cannot be awaited', eachMessage('setTimeout(() => save(message), 5);')],
  [
    'auto-commit-loss',
    'a skipped message would never be resolved',
    eachBatch('for (const m of batch.messages) { if (!isRunning()) break; if (!m.value) continue; await save(m); }'),
  ],
  [
    'commit-before-processing',
    'a return would miss the commit',
    acking('void on(String o, Acknowledgment ack) { ack.acknowledge(); if (o.isEmpty()) return; handle(o); }'),
  ],
  [
    'commit-before-processing',
    'a write would be repeated',
    acking(
      'void on(String o, Acknowledgment ack) { ack.acknowledge(); jdbc.update("INSERT INTO a (v) VALUES (?)", o); }',
      { members: '@Autowired JdbcTemplate jdbc;', imports: ['org.springframework.jdbc.core.JdbcTemplate'] },
    ),
  ],
  ['never-committed', 'the work is handed off', manualLoop('for (var r : records) pool.execute(() -> handle(r));')],
  ['never-committed', 'failures are caught', byHand('try { await save(message); } catch (e) { console.error(e); }')],
  [
    'ack-mode-mismatch',
    'another listener takes no Acknowledgment',
    {
      ...listener('void on(String o, Acknowledgment ack) { if (!o.isEmpty()) ack.acknowledge(); }'),
      ...javaFile('@Component class Other { @KafkaListener(topics = "u", groupId = "h") void on(String o) {} }'),
    },
  ],
])('%s has no fix where %s', async (rule, _, files) => expect(await fixesOf(files, rule)).toEqual({}));

test('the ack mode is set on a factory that is built by hand', async () => {
  const files = acking('void on(String o, Acknowledgment ack) { if (!o.isEmpty()) ack.acknowledge(); }', {
    members: `@Bean static ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(ConsumerFactory<String, String> consumers) {
    var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
    factory.setConsumerFactory(consumers);
    return factory;
  }`,
    imports: ['org.springframework.kafka.config.*', 'org.springframework.kafka.core.*'],
  });
  const [{ message }] = await warningsOf(files);
  expect(message).toContain('does not read spring.kafka.listener.ack-mode');
  expect((await fixesOf(files, 'ack-mode-mismatch'))['Set the ack mode to MANUAL']).toContain(
    '+factory.getContainerProperties().setAckMode(ContainerProperties.AckMode.MANUAL);',
  );
}, 60_000);
