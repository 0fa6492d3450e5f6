import {
  COMMIT,
  confluent,
  franz,
  GO_MOD,
  kafkaGo,
  MARK,
  onFailure,
  pausing,
  sarama,
  SAVE,
  twoReaders,
  UPDATE,
} from '../support/go';
import { type Cell, fromPage, supports } from './row';

const NO_DEADLINE = 'it has no deadline between polls.';

const OWN_LOOP = 'its poll is read in your own loop, which a rebalance does not end.';

const DECODE = 'if err := json.Unmarshal(m.Value, &order); err != nil {\nreturn err\n}';

/** The faults that lie in a record's work, whatever the client. */
const inWork = (around: (body: string) => Cell): Record<string, Cell> => ({
  'blocking-call': around('http.Get("http://ledger/" + string(m.Key))'),
  'missing-idempotency': around('db.Exec("INSERT INTO ledger (at, body) VALUES ($1, $2)", time.Now(), m.Value)'),
  'swallowed-failure': around(`if _, err := ${UPDATE}; err != nil {\nlog.Print(err)\n}`),
  'unbounded-buffer': around(`go ${UPDATE}`),
  'unbounded-retry': around(`for {\n${onFailure('continue')}\nbreak\n}`),
  'unused-ignore': around(`// pollwise-ignore blocking-call: it is quick\n${SAVE}`),
  'ack-mode-mismatch': 'it has no listener container.',
  'consumer-thread-safety': 'any goroutine may use it.',
});

const NATIVE = {
  'poll-budget': NO_DEADLINE,
  'inflated-poll-interval': NO_DEADLINE,
  'unchecked-async-commit': 'its usual commits return their error, or are made by the client.',
};

const row = (title: string, client = title) => ({
  title,
  language: 'Go',
  client,
  proved:
    client === 'librdkafka'
      ? 'Its deadline and commit model are proved on a broker.'
      : 'Its commits, and its lack of a deadline, are proved on a broker.',
});

supports(row('kafka-go'), {
  ...inWork((body) => kafkaGo(`${body}\n${COMMIT}`)),
  ...NATIVE,
  'auto-commit-loss': kafkaGo(SAVE, { poll: 'ReadMessage' }),
  'commit-before-processing': kafkaGo(`${COMMIT}\n${SAVE}`),
  'out-of-order-commit': kafkaGo(`go func() {\n${UPDATE}\nr.CommitMessages(ctx, m)\n}()`),
  'never-committed': kafkaGo(SAVE),
  'poison-pill': kafkaGo(`${DECODE}\n${COMMIT}`),
  'invalid-config': kafkaGo(COMMIT, { config: 'GroupID: "billing", SessionTimeout: 30000' }),
  'heartbeat-ratio': kafkaGo(COMMIT, { config: 'GroupID: "billing", HeartbeatInterval: 20 * time.Second' }),
  'group-conflict': twoReaders(kafkaGo(`${SAVE}\n${COMMIT}`)),
  'unchecked-forward': kafkaGo(`${onFailure('go w.WriteMessages(ctx, kafka.Message{Value: m.Value})')}\n${COMMIT}`, {
    rest: 'var w = &kafka.Writer{Topic: "orders-dlq"}',
  }),
  'ignored-config': kafkaGo('', { config: 'StartOffset: kafka.LastOffset' }),
  'consume-loop': OWN_LOOP,
  'commit-off-by-one': 'it commits records, not offsets.',
  'pause-without-resume': 'it cannot pause.',
  'eager-rebalance': 'it has no cooperative assignor.',
});

const CLAIMS = sarama(`${SAVE}\n${MARK}`);

supports(row('Sarama', 'sarama'), {
  ...inWork((body) => sarama(`${body}\n${MARK}`)),
  ...NATIVE,
  'auto-commit-loss': 'it commits only what is marked.',
  'commit-before-processing': sarama(`${MARK}\n${SAVE}`),
  'out-of-order-commit': sarama(`go func() {\n${UPDATE}\n${MARK}\n}()`),
  'commit-off-by-one': sarama(`${SAVE}\nsess.MarkOffset(m.Topic, m.Partition, m.Offset, "")`),
  'never-committed': sarama(SAVE),
  'poison-pill': sarama(`${DECODE}\n${MARK}`),
  'group-conflict': {
    ...twoReaders(CLAIMS, 'go consume()\naudit()'),
    'main.go': CLAIMS['main.go'].replace('func main', 'func consume'),
  },
  'unchecked-forward': sarama(
    `${onFailure('go producer.SendMessage(&sarama.ProducerMessage{Topic: "orders-dlq", Value: sarama.ByteEncoder(m.Value)})')}\n${MARK}`,
    { rest: 'var producer sarama.SyncProducer' },
  ),
  'pause-without-resume': pausing(''),
  'ignored-config': sarama(MARK, { config: 'config.Consumer.Offsets.CommitInterval = 5 * time.Second' }),
  'eager-rebalance': sarama(MARK, { config: 'config.Consumer.Group.Rebalance.Strategy = sarama.BalanceStrategyRange' }),
  'consume-loop': fromPage('consume-loop', 'go'),
  'invalid-config': sarama(MARK, { config: 'config.Consumer.Group.Session.Timeout = 30000' }),
  'heartbeat-ratio': sarama(MARK, { config: 'config.Consumer.Group.Heartbeat.Interval = 8 * time.Second' }),
});

supports(row('franz-go'), {
  ...inWork(franz),
  ...NATIVE,
  'auto-commit-loss': franz(`go ${UPDATE}`),
  'commit-before-processing': franz(`cl.CommitRecords(ctx, m)\n${SAVE}`, { options: 'kgo.DisableAutoCommit(),' }),
  'out-of-order-commit': franz(`go func() {\n${UPDATE}\ncl.CommitRecords(ctx, m)\n}()`, {
    options: 'kgo.DisableAutoCommit(),',
  }),
  'never-committed': franz(SAVE, { options: 'kgo.DisableAutoCommit(),' }),
  'pause-without-resume': franz('if len(m.Key) == 0 {\ncl.PauseFetchTopics("orders")\n}'),
  'invalid-config': franz('', { options: 'kgo.DisableAutoCommit(), kgo.AutoCommitMarks(),' }),
  'group-conflict': twoReaders(franz(SAVE, { options: 'kgo.SeedBrokers("localhost:9092"),' })),
  'unchecked-forward': franz(onFailure('cl.Produce(ctx, &kgo.Record{Topic: "orders-dlq", Value: m.Value}, nil)')),
  'commit-off-by-one': franz(
    `${SAVE}\ncl.MarkCommitOffsets(map[string]map[int32]kgo.EpochOffset{m.Topic: {m.Partition: {Offset: m.Offset}}})`,
    { options: 'kgo.AutoCommitMarks(),' },
  ),
  'poison-pill': franz(DECODE),
  'consume-loop': OWN_LOOP,
  'eager-rebalance': franz('', { options: 'kgo.Balancers(kgo.RangeBalancer()),' }),
  'ignored-config': franz('cl.MarkCommitRecords(m)'),
  'heartbeat-ratio': franz('', { options: 'kgo.HeartbeatInterval(30 * time.Second),' }),
});

const MANUAL = { config: '"enable.auto.commit": false,' };

supports(row('confluent-kafka-go', 'librdkafka'), {
  ...inWork((body) => confluent(`${body}\nc.CommitMessage(m)`, MANUAL)),
  'poll-budget': confluent('time.Sleep(6 * time.Minute)'),
  'auto-commit-loss': confluent(SAVE),
  'commit-before-processing': confluent(`c.CommitMessage(m)\n${SAVE}`, MANUAL),
  'out-of-order-commit': confluent(`go func() {\n${UPDATE}\nc.CommitMessage(m)\n}()`, MANUAL),
  'never-committed': confluent(SAVE, MANUAL),
  'group-conflict': twoReaders(confluent(SAVE), 'go consume(db)\naudit(db)'),
  'unchecked-forward': confluent(
    `p, _ := kafka.NewProducer(nil)\n${onFailure('p.Produce(&kafka.Message{TopicPartition: dead, Value: m.Value}, nil)')}`,
  ),
  'unchecked-async-commit': 'all its commits are synchronous.',
  'pause-without-resume': confluent('if len(m.Key) == 0 {\nc.Pause([]kafka.TopicPartition{m.TopicPartition})\n}'),
  'commit-off-by-one': confluent(`${SAVE}\nc.CommitOffsets([]kafka.TopicPartition{m.TopicPartition})`, MANUAL),
  'poison-pill': confluent(`${DECODE}\nc.CommitMessage(m)`, MANUAL),
  'consume-loop': OWN_LOOP,
  'inflated-poll-interval': 'a poll gives one record, so no batch can be smaller.',
  'ignored-config': {
    ...confluent('', { config: '"max.poll.records": 10,' }),
    'go.mod': GO_MOD.replace('v2.12.0', 'v2.15.0'),
  },
  'invalid-config': confluent('', { config: '"max.poll.records": 10,' }),
  'heartbeat-ratio': confluent('', { config: '"heartbeat.interval.ms": 30000,' }),
  'eager-rebalance': confluent('', { config: '"partition.assignment.strategy": "range",' }),
});
