import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runQuietly } from '../../scripts/cache.mjs';
import { fromPage } from '../support-table/row';
import { checkAll, type Files } from '../support/check';
import { COMMIT, confluent, franz, GO_MOD, kafkaGo, MARK, onFailure, sarama, SAVE } from '../support/go';
import { applied } from './apply';

const POST = 'client := &http.Client{}\nif _, err := client.Get(string(m.Key)); err != nil {\n\treturn err\n}';
const INSERT = 'db.Exec("INSERT INTO ledger (id, body) VALUES ($1, $2)", m.Key, m.Value)';
const CALL_ONCE =
  'if err := group.Consume(ctx, []string{"orders"}, &handler{db: db}); err != nil {\n\tlog.Print(err)\n}';

const MANUAL = { config: '"enable.auto.commit": false,' };

/** A rule, a faulty project, and text that its first fix writes. */
const FIXED: [string, Files, string][] = [
  ['auto-commit-loss', kafkaGo(`${SAVE}\n${COMMIT}`, { poll: 'ReadMessage' }), 'r.FetchMessage(ctx)'],
  ['auto-commit-loss', kafkaGo(SAVE, { poll: 'ReadMessage' }), '\t\tif err := r.CommitMessages(ctx, m); err != nil {'],
  ['never-committed', kafkaGo(SAVE), 'r.CommitMessages(ctx, m)'],
  ['never-committed', sarama(SAVE), `\t\t${MARK}`],
  ['commit-before-processing', sarama(`${MARK}\n${SAVE}`), MARK],
  [
    'commit-before-processing',
    kafkaGo(`${COMMIT}\n${SAVE}`),
    '\t\t}\n\t\tif err := r.CommitMessages(ctx, m); err != nil {',
  ],
  ['commit-off-by-one', sarama(`${SAVE}\nsess.MarkOffset(m.Topic, m.Partition, m.Offset, "")`), 'm.Offset+1'],
  ['blocking-call', kafkaGo(`${POST}\n${COMMIT}`), '&http.Client{Timeout: 5 * time.Second}'],
  [
    'blocking-call',
    kafkaGo(`${POST.replace(/.*\n/, '').replace('client', 'http')}\n${COMMIT}`),
    '(&http.Client{Timeout: 5 * time.Second}).Get(',
  ],
  ['missing-idempotency', kafkaGo(`if _, err := ${INSERT}; err != nil {\nreturn err\n}\n${COMMIT}`), 'ON CONFLICT'],
  [
    'invalid-config',
    sarama(`${SAVE}\n${MARK}`, { config: 'config.Consumer.Group.Session.Timeout = 30000' }),
    '= 30 * time.Second',
  ],
  ['consume-loop', fromPage('consume-loop', 'go'), 'for ctx.Err() == nil {'],
  ['auto-commit-loss', confluent(SAVE), 'if _, err := c.StoreMessage(m); err != nil {'],
  [
    'never-committed',
    confluent(SAVE, { config: '"enable.auto.commit": false,' }),
    'if _, err := c.CommitMessage(m); err != nil {',
  ],
  [
    'commit-off-by-one',
    confluent(`${SAVE}\nc.CommitOffsets([]kafka.TopicPartition{m.TopicPartition})`, MANUAL),
    'Offset: m.TopicPartition.Offset + 1}',
  ],
  [
    'commit-off-by-one',
    confluent(
      `${SAVE}\nc.CommitOffsets([]kafka.TopicPartition{{Topic: m.TopicPartition.Topic, Offset: m.TopicPartition.Offset}})`,
      MANUAL,
    ),
    'Offset: m.TopicPartition.Offset + 1}',
  ],
  [
    'commit-off-by-one',
    franz(
      `${SAVE}\ncl.MarkCommitOffsets(map[string]map[int32]kgo.EpochOffset{m.Topic: {m.Partition: {Offset: m.Offset}}})`,
      { options: 'kgo.AutoCommitMarks(),' },
    ),
    'Offset: m.Offset + 1}',
  ],
  [
    'never-committed',
    franz(SAVE, { options: 'kgo.DisableAutoCommit(),' }),
    'cl.CommitRecords(ctx, fetches.Records()...)',
  ],
  ['never-committed', franz(SAVE, { options: 'kgo.AutoCommitMarks(),' }), 'cl.MarkCommitRecords(fetches.Records()...)'],
  ['auto-commit-loss', franz(SAVE, { options: 'kgo.GreedyAutoCommit(),' }), '"orders"),\n\t)'],
  ['ignored-config', franz(`${SAVE}\ncl.MarkCommitRecords(m)`), '\t\tkgo.AutoCommitMarks(),\n'],
  [
    'ignored-config',
    sarama(`${SAVE}\n${MARK}`, { config: 'config.Consumer.Offsets.CommitInterval = time.Minute' }),
    'Offsets.AutoCommit.Interval = time.Minute',
  ],
  [
    'ignored-config',
    {
      ...confluent('log.Print(m)', { config: '"max.poll.records": 10,' }),
      'go.mod': GO_MOD.replace('v2.12.0', 'v2.15.0'),
    },
    '"billing",\n\t})',
  ],
  [
    'eager-rebalance',
    franz(SAVE, { options: 'kgo.Balancers(kgo.RangeBalancer()),' }),
    '(kgo.CooperativeStickyBalancer())',
  ],
  [
    'eager-rebalance',
    sarama(`${SAVE}\n${MARK}`, { config: 'config.Consumer.Group.Rebalance.Strategy = sarama.BalanceStrategyRange' }),
    '= sarama.NewBalanceStrategyCooperativeSticky()',
  ],
  [
    'eager-rebalance',
    confluent('log.Print(m)', { config: '"partition.assignment.strategy": "range",' }),
    '"cooperative-sticky"',
  ],
  ['heartbeat-ratio', franz(SAVE, { options: 'kgo.HeartbeatInterval(30 * time.Second),' }), '(15 * time.Second)'],
  [
    'unchecked-forward',
    franz(onFailure('\tcl.Produce(ctx, &kgo.Record{Topic: "orders-dlq", Value: m.Value}, nil)'), {
      options: 'kgo.DisableAutoCommit(),',
      after: 'cl.CommitUncommittedOffsets(ctx)',
    }),
    'Value: m.Value}).FirstErr(); err != nil {',
  ],
  [
    'unchecked-forward',
    kafkaGo(`${onFailure('\tgo w.WriteMessages(ctx, kafka.Message{Value: m.Value})')}\n${COMMIT}`, {
      rest: 'var w = &kafka.Writer{Topic: "orders-dlq"}',
    }),
    'if err := w.WriteMessages(',
  ],
];

async function fixesOf(files: Files, rule: string): Promise<Files[]> {
  const finding = (await checkAll(files)).findings.find((each) => each.rule === rule);
  return finding
    .fixes()
    .slice(0, -1)
    .map((fix) => applied(files, fix));
}

test.each(FIXED)('%s is mended, with either line end (%#)', async (rule, files, written) => {
  const [fixed] = await fixesOf(files, rule);
  expect(fixed?.['main.go']).toContain(written);
  expect((await checkAll(fixed)).findings.map(({ message }) => message)).toEqual([]);
  const [saved] = await fixesOf({ ...files, 'main.go': files['main.go'].replaceAll('\n', '\r\n') }, rule);
  expect(saved['main.go']).toBe(fixed['main.go'].replaceAll('\n', '\r\n'));
});

test('a resty client is given a timeout', async () => {
  const files = kafkaGo(`resty.New().R().Get(string(m.Key))\n${COMMIT}`);
  const code = files['main.go'].replace('import (', 'import (\n\t"github.com/go-resty/resty/v2"');
  const [fixed] = await fixesOf({ ...files, 'main.go': code }, 'blocking-call');
  expect(fixed['main.go']).toContain('resty.New().SetTimeout(5 * time.Second).R()');
});

test('no loop is put round a Consume whose failure would then spin', async () => {
  expect(await fixesOf(sarama(MARK, { run: CALL_ONCE }), 'consume-loop')).toEqual([]);
});

test('all fixed code compiles', { timeout: 300_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pollwise-go-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const own = join(import.meta.dirname, '../proofs/harness/go');
  for (const name of ['go.mod', 'go.sum']) copyFileSync(join(own, name), join(folder, name));
  const projects = (await Promise.all(FIXED.map(([rule, files]) => fixesOf(files, rule)))).flat();
  for (const [i, files] of projects.entries()) {
    mkdirSync(join(folder, `fixed${i}`));
    const code = files['main.go'].replace('package main', 'package fixed');
    writeFileSync(join(folder, `fixed${i}/main.go`), `${code}\nfunc handle([]byte) error { return nil }\n`);
  }
  expect(() => runQuietly('go', ['build', '-buildvcs=false', './...'], folder)).not.toThrow();
});
