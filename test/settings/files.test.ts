import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { moveEntry } from '../../server/src/config/config-moves';
import { readConfig } from '../../server/src/config/entries';
import { applyEdits } from '../../server/src/text/edit';
import { Source } from '../../server/src/text/source';
import { applied } from '../fixes/apply';
import { type Files, open, ROOT } from '../support/check';
import { boot, bootYaml, check, lone, messages, RESOURCES, said } from './support';

const FAULT = 'bootstrap.servers=a:9092\ngroup.id=g\nsession.timeout.ms=30s\n';

describe('which files are a consumer’s', () => {
  test.each([
    ['config/kafka.properties', `${FAULT}spring.json.trusted.packages=*\n`],
    ['consumer.properties', 'group.protocol=coop\n'],
    ['application.properties', 'spring.kafka.consumer.max-poll-records=0\n'],
    ['config-repo/orders-service.yml', 'spring:\n  kafka:\n    consumer:\n      max-poll-records: 0\n'],
    [
      'application.yml',
      'a: 1\n---\nspring:\n  config.activate.on-profile: x\n  kafka.consumer.heartbeat-interval: 1m\n',
    ],
  ])('%s is checked with no consumer beside it', async (path, text) => {
    expect(await said({ [path]: text })).toEqual([expect.stringMatching(/^invalid-config:error/)]);
  });

  test.each([
    ['producer.properties', FAULT],
    ['client.properties', `${FAULT}value.serializer=a.B\n`],
    ['server.properties', `${FAULT}broker.id=1\n`],
    ['worker.properties', `${FAULT}key.converter=a.B\n`],
    ['app.properties', `${FAULT}application.id=a\n`],
    ['a.properties', `${FAULT}clusters=a, b\n`],
    ['application.properties', `${FAULT}quarkus.http.port=1\nmp.messaging.incoming.a.max.poll.records=x\n`],
    ['consumer.properties', `${FAULT}sasl.mechanisms=PLAIN\n`],
    ['consumer.properties', 'group.id=g\nauto.offset.reset=smallest\nzookeeper.connect=a:2181\n'],
    ['pom.properties', 'group.id=com.shop\nclient-id=a\n'],
    ['src/test/resources/consumer.properties', FAULT],
    ['application.yml', 'micronaut: {}\nkafka:\n  consumers:\n    default:\n      max.poll.records: x\n'],
    ['application.yml', 'spring:\n  cloud.stream.kafka.binder.consumer-properties.max.poll.record: x\n'],
    ['values.yaml', 'app:\n  spring:\n    kafka.consumer.max-poll-records: x\n'],
  ])('%s is not (%#)', async (path, text) => {
    expect(await said({ [path]: text })).toEqual([]);
  });

  test('broken YAML and unknown Spring keys are left to other extensions', async () => {
    const text =
      'spring:\n  kafka:\n    consumer:\n      colour: red\n      group-id: a\n      group-id: b\n   oops: [\n';
    expect((await open({ 'application.yml': text }).service.report()).findings).toEqual([]);
  });

  test('an edit to a lone file, or to the code that reads its key, is followed', async () => {
    const { host, service } = open(lone('max.poll.record=1'));
    const count = async () => (await service.report()).findings.length;
    expect(await count()).toBe(1);
    service.setText(`${ROOT}/Own.java`, 'class Own { Object o = p.get("max.poll.record"); }');
    expect(await count()).toBe(0);
    host.files.set(`${ROOT}/consumer.properties`, `\uFEFF${host.files.get(`${ROOT}/consumer.properties`)}`);
    service.changed(`${ROOT}/consumer.properties`);
    expect(await count()).toBe(1);
  });
});

describe('pollwise-ignore', () => {
  test.each<Files>([
    lone('max.poll.record=1'),
    lone('max.poll.records=\\\n  0'),
    boot('consumer.heartbeat-interval=20s'),
    bootYaml('consumer:\n  session-timeout: 9000'),
  ])('is written by the last fix, and silences the entry below it (%#)', async (files) => {
    const [finding] = (await check(files)).findings;
    expect(await said(applied(files, finding.fixes().at(-1)))).toEqual([]);
  });

  test('may follow a value in YAML, covers one entry, and must name a rule', async () => {
    const files = bootYaml(
      'consumer:\n  session-timeout: 9000 # pollwise-ignore ignored-config: a starter reads it\n  max-poll-record: 1',
    );
    expect(await said(files)).toEqual(['ignored-config:warning max-poll-record']);
    expect(await messages(lone('# pollwise-ignore ignore-config: x\nacks=1'))).toEqual([
      expect.stringContaining('Did you mean "ignored-config"'),
    ]);
  });

  test('pollwise.yaml sets the level of a file’s findings', async () => {
    const files = lone('max.poll.record=1');
    expect(await said({ ...files, 'pollwise.yaml': 'rules: { ignored-config: off }' })).toEqual([]);
    expect(await said({ ...files, 'pollwise.yaml': 'rules: { ignored-config: error }' })).toEqual([
      'ignored-config:error max.poll.record',
    ]);
  });
});

test('CRLF and comments in any script change neither a finding nor its fix', async () => {
  const path = `${RESOURCES}/application.yml`;
  const files = bootYaml('consumer:\n  # 会话\n  session-timeout: 9s\n  group-id: g');
  const fixed = async (project: Files) => applied(project, (await check(project)).findings[0].fixes()[0])[path];
  const crlf = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(await fixed({ ...files, [path]: crlf(files[path]) })).toBe(crlf(await fixed(files)));
});

test('a file cut off anywhere is checked without a failure', async () => {
  const text = bootYaml(
    'consumer:\n  session-timeout: "9s"\n  properties: { max.poll.records: [1] }\nlistener:\n  ack-mode: x',
  )[`${RESOURCES}/application.yml`];
  for (let end = 0; end <= text.length; end++) {
    const { findings, skipped } = await open({ 'application.yml': text.slice(0, end) }).service.report();
    expect(skipped.filter(({ partly }) => !partly)).toEqual([]);
    for (const finding of findings) expect(finding.fixes()).not.toEqual([]);
  }
});

test('moving an entry of nested YAML changes that entry and no other', () => {
  const word = fc.constantFrom('a', 'b', 'c');
  const path = fc.tuple(word, word, fc.constantFrom('x', 'y', 'z'));
  const entriesOf = (source: Source) => readConfig(source).documents[0].entries;
  const pairs = (source: Source) =>
    entriesOf(source)
      .map(({ key, value }) => `${key}=${value}`)
      .sort();
  fc.assert(
    fc.property(
      fc.uniqueArray(path, { minLength: 2, selector: String }),
      fc.nat(),
      fc.constantFrom('\n', '\r\n'),
      ([target, ...paths], n, end) => {
        const lines = paths.sort().flatMap((words, i) => {
          const shared = words.findIndex((each, depth) => each !== paths[i - 1]?.[depth]);
          return words
            .map((each, depth) => `${'  '.repeat(depth)}${each}:${depth === 2 ? ` ${i + 1}` : ''}`)
            .slice(shared);
        });
        const source = new Source('/a.yml', lines.join(end) + end);
        const entry = entriesOf(source)[n % paths.length];
        const edits = moveEntry(readConfig(source).documents[0], entry, target, entry.value);
        const after = new Source('/a.yml', applyEdits(edits).get('/a.yml'));
        expect(pairs(after)).toEqual(
          pairs(source)
            .map((pair) => pair.replace(`${entry.key}=`, `${target.join('.')}=`))
            .sort(),
        );
      },
    ),
    { seed: 5 },
  );
});

test('a Spring file that does not parse is named, with no consumer beside it', async () => {
  const skippedOf = async (text) =>
    (await open({ 'src/main/resources/application.yml': text }).service.report()).skipped;
  expect(await skippedOf('spring:\n\tkafka:\n\t\tconsumer:\n\t\t\tgroup-id: g\n')).toMatchObject([
    { reason: expect.stringMatching(/^line 2: .*tab/i), partly: true },
  ]);
  expect(await skippedOf('spring:\n  kafka:\n    {{- if .Values.consumer }}\n    consumer: {}\n')).toEqual([]);
});
