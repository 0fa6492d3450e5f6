import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readStartupLog } from '../../server/src/config/startup-log';
import { compareLog, MAX_LOG_CHARACTERS } from '../../server/src/service/startup-log';
import { projectOf } from '../examples';
import { open } from '../support/check';

const ASSIGNORS = ['Range', 'CooperativeSticky'].map(
  (name) => `class org.apache.kafka.clients.consumer.${name}Assignor`,
);
const USUAL = {
  'client.id': '',
  'enable.auto.commit': 'false',
  'group.id': 'billing',
  'group.instance.id': 'null',
  'max.poll.interval.ms': '300000',
  'max.poll.records': '20',
  'partition.assignment.strategy': `[${ASSIGNORS.join(', ')}]`,
  'sasl.jaas.config': '[hidden]',
};

const logOf = (settings = {}) =>
  [
    '12:00:01 INFO o.a.k.c.c.ConsumerConfig : ConsumerConfig values: ',
    ...Object.entries({ ...USUAL, ...settings }).map(([key, value]) => `\t${key} = ${value}`),
    '',
    '12:00:02 INFO o.a.k.c.p.ProducerConfig : ProducerConfig values: ',
    '\tmax.poll.records = 1',
  ].join('\n');

async function compared(log: string, properties = 'max-poll-records=20') {
  const listeners = ['billing', 'audit'].map(
    (id) => `@KafkaListener(topics = "a", groupId = "${id}")\nvoid ${id}(String a) {}`,
  );
  const config = `spring.kafka.consumer.${properties}\nspring.kafka.properties.sasl.jaas.config=hunter2`;
  const { service } = open(
    projectOf(`\`\`\`java\n${listeners.join('\n')}\n\`\`\`\n\`\`\`properties\n${config}\n\`\`\``).files,
  );
  await service.report();
  return compareLog(log, service.consumersAnew());
}

test.each([
  ['with CRLF', (log) => log.replaceAll('\n', '\r\n')],
  ['with spaces for tabs', (log) => log.replaceAll('\t', '    ')],
  ['through Compose', (log) => log.replace(/^/gm, '\u001b[36mbilling-1  |\u001b[0m ')],
  ['with a timestamp on each line', (log) => log.replace(/^/gm, '2027-01-04T12:00:01.5Z ')],
  ['as JSON', (log) => JSON.stringify({ message: `${log.split('\n\n')[0]}\n`, level: 'INFO' })],
  ['on one line', (log) => log.replaceAll('\n\t', ' ')],
])('a log %s reads as the plain one', (_, save) => {
  expect(readStartupLog(save(logOf()))).toEqual([new Map(Object.entries(USUAL))]);
});

test('any piece of a log reads without a failure, and invents no key', () => {
  const log = logOf();
  const reads = fc.property(fc.nat(log.length), (end) =>
    readStartupLog(log.slice(0, end)).every((each) => [...each.keys()].every((key) => key in USUAL)),
  );
  fc.assert(reads, { seed: 3 });
});

test('a log that agrees says so, once for all its threads', async () => {
  expect(await compared(logOf() + logOf({ 'client.id': 'second' }))).toEqual({
    outcome: 'same',
    lines: [
      expect.stringMatching(/^Group billing, beside Example\.billing \(Example\.java:\d+\): 4 settings agree\.$/),
    ],
  });
});

test('each difference names both values and where ours comes from, and no secret', async () => {
  const { outcome, lines } = await compared(logOf({ 'max.poll.records': '400', 'max.poll.interval.ms': '60000' }));
  expect(outcome).toBe('different');
  expect(lines.slice(1).sort()).toEqual([
    expect.stringMatching(/^ {2}max\.poll\.interval\.ms = 60000, but Pollwise has 300000 \(default of kafka-clients/),
    '  max.poll.records = 400, but Pollwise has 20 (application.properties:1)',
  ]);
});

test('a value that could not be resolved is shown', async () => {
  const { lines } = await compared(logOf(), 'max-poll-records=${BATCH}');
  expect(lines[1]).toContain('max.poll.records = 20, but Pollwise could not resolve it');
});

test.each([
  [logOf({ 'group.id': 'mail' }), 'different', 'no consumer here has this group'],
  ['Started in 3 s', 'unreadable', 'no settings under "ConsumerConfig values:"'],
  ['x'.repeat(MAX_LOG_CHARACTERS + 1), 'unreadable', 'longer than the limit'],
])('what cannot be compared is named (%#)', async (log, outcome, why) => {
  expect(await compared(log)).toEqual({ outcome, lines: [expect.stringContaining(why)] });
});
