import { describe, expect, test } from 'vitest';
import { checkAll, consumersOf, expectMarks, type Files } from '../support/check';
import {
  COMMIT,
  confluent,
  franz,
  GO_MOD,
  goFile,
  goProject,
  kafkaGo,
  LOOPED,
  MARK,
  sarama,
  SAVE,
  UPDATE,
} from '../support/go';

const marked = async (files: Files) => expectMarks(files, await checkAll(files));
const cases = (all: Record<string, Files>) =>
  test.each(Object.entries(all))('%s', async (_, files) => void (await marked(files)));
const at = (rule: string) => ` //! ${rule}`;
const LOSS = at('auto-commit-loss');
const PILES = at('unbounded-buffer');
const logged = (mark = '', then = '') =>
  `if _, err := ${UPDATE}; err != nil {${mark}\n\tlog.Printf("failed: %v", err)${then}\n}`;
const decoding = (then: string, mark = '') =>
  `var order Order\nif err := json.Unmarshal(m.Value, &order); err != nil {${mark}\n\t${then}\n}`;
const DECODE = `func decode(m kafka.Message) error {\n${decoding('return err')}\nreturn nil\n}`;
const INSERT = 'db.ExecContext(ctx, "INSERT INTO ledger (id, body) VALUES ($1, $2)", time.Now(), m.Value)';
const DONE = 'ctx, cancel := context.WithTimeout(ctx, 5*time.Second)\ndefer cancel()';
const posting = (make: string, mark = '') =>
  kafkaGo(`if err := post(context.Background(), m); err != nil {\n\treturn err\n}\n${COMMIT}`, {
    rest: `func post(ctx context.Context, m kafka.Message) error {
${make}
req, err := http.NewRequestWithContext(ctx, "POST", os.Getenv("URL"), body(m))
if err != nil { return err }
_, err = client.Do(req)${mark}
return err
}`,
  });

describe('kafka-go', () =>
  cases({
    'fetch, handle, commit': kafkaGo(`${SAVE}\n${COMMIT}`),
    'ReadMessage in a group': kafkaGo(SAVE, { poll: 'ReadMessage', mark: LOSS }),
    'ReadMessage without a group': kafkaGo(SAVE, { poll: 'ReadMessage', config: 'Partition: 1' }),
    'ReadMessage that only prints': kafkaGo('fmt.Println(string(m.Value))\nslog.Info("read", "key", m.Key)', {
      poll: 'ReadMessage',
    }),
    'no commit': kafkaGo(SAVE, { mark: at('never-committed') }),
    'no commit, and a group of its own': kafkaGo(SAVE, {
      config: 'GroupID: fmt.Sprintf("cache-%d", time.Now().Unix())',
    }),
    'a commit first': kafkaGo(`r.CommitMessages(ctx, m)${at('commit-before-processing')}\n${SAVE}`),
    'a commit beside a goroutine': kafkaGo(
      `go func() { ${UPDATE} }()${PILES}\nr.CommitMessages(ctx, m)${at('commit-before-processing')}`,
    ),
    'a goroutine that is waited for': kafkaGo(
      `var wg sync.WaitGroup\nwg.Add(1)\ngo func() {\ndefer wg.Done()\n${UPDATE}\n}()\nwg.Wait()\n${COMMIT}`,
    ),
    'goroutines that commit': kafkaGo(
      `go func(m kafka.Message) {${PILES}\n${UPDATE}\nr.CommitMessages(ctx, m)${at('out-of-order-commit')}\n}(m)`,
    ),
    'an error that is only logged': kafkaGo(`${logged(at('swallowed-failure'), '\ncontinue')}\n${COMMIT}`),
    'an error that leaves the loop': kafkaGo(`${logged('', '\nbreak')}\n${COMMIT}`),
    'a send to a worker': kafkaGo(`jobs <- m${LOSS}`, { poll: 'ReadMessage', rest: 'var jobs chan kafka.Message' }),
    'a send to each listener': kafkaGo('for _, each := range all { each <- m }', {
      poll: 'ReadMessage',
      rest: 'var all []chan kafka.Message',
    }),
    "a decoder's error that is returned": kafkaGo(`${decoding('return err', at('poison-pill'))}\n${COMMIT}`),
    "a decoder's error that is skipped": kafkaGo(`${decoding('continue')}\n${COMMIT}`),
    "a decoder's error that is dropped": kafkaGo(`var order Order\njson.Unmarshal(m.Value, &order)\n${COMMIT}`),
    "a decoder's error that a caller drops": kafkaGo(`_ = decode(m)\n${COMMIT}`, { rest: DECODE }),
    "a decoder's error that a caller logs": kafkaGo(`if err := decode(m); err != nil { log.Print(err) }\n${COMMIT}`, {
      rest: DECODE,
    }),
    "a decoder's error that a caller sorts": kafkaGo(
      `if err := decode(m); err != nil && !isBad(err) { return err }\n${COMMIT}`,
      { rest: DECODE },
    ),
    "a decoder's error after a commit": kafkaGo(
      `if err := json.Unmarshal(m.Value, &order); err != nil {\nr.CommitMessages(ctx, m)\nreturn err\n}\n${COMMIT}`,
    ),
    'an error that leaves two loops': goProject(`func consume(ctx context.Context, db *sql.DB) {
r := kafka.NewReader(kafka.ReaderConfig{GroupID: "billing"})
outer:
for {
m, _ := r.FetchMessage(ctx)
for _, db := range shards { ${logged('', '\nbreak outer')} }
r.CommitMessages(ctx, m)
}
}`),
    'an error that jumps': kafkaGo(`again:\n${logged('', '\ngoto again')}\n${COMMIT}`),
    'an error that is tried again': kafkaGo(
      `for i := 0; i < 3; i++ {\n${logged('', '\ncontinue')}\nbreak\n}\n${COMMIT}`,
    ),
    'a goroutine whose results are read': kafkaGo(
      `results := make(chan error)\ngo func() {\n${UPDATE}\nclose(results)\n}()\nfor range results {}\n${COMMIT}`,
    ),
    'a timeout that is assigned': posting('c := &http.Client{}\nc.Timeout = time.Second\nclient := c'),
    'an error that is fatal': kafkaGo(`${logged('', '\nos.Exit(1)')}\n${COMMIT}`),
    'an error that is looked at again': kafkaGo(
      `_, err = ${UPDATE}\nif err != nil { log.Print(err) }\nif err == nil { r.CommitMessages(ctx, m) } else { return err }`,
    ),
    'an error that is dead-lettered': kafkaGo(
      `${logged('', '\nif err := w.WriteMessages(ctx, kafka.Message{Value: m.Value}); err != nil { return err }')}\n${COMMIT}`,
      { rest: 'var w = &kafka.Writer{Topic: "orders-dlq"}' },
    ),
    'an error that a helper logs': kafkaGo(`if err := save(db, m); err != nil { return err }\n${COMMIT}`, {
      rest: `func save(db *sql.DB, m kafka.Message) error {\n${logged(at('swallowed-failure'))}\nreturn nil\n}`,
    }),
    'an error that a helper wraps': kafkaGo(`if err := save(db, m); err != nil { return err }\n${COMMIT}`, {
      rest: `func save(db *sql.DB, m kafka.Message) error {\n${logged('', '\nreturn wrap(err)')}\nreturn nil\n}`,
    }),
    'an insert with a fresh key': kafkaGo(`${INSERT}${at('missing-idempotency swallowed-failure')}\n${COMMIT}`),
    'an insert after a look-up': kafkaGo(
      `var found bool\ndb.QueryRow("SELECT true FROM ledger WHERE k = $1", m.Key).Scan(&found)\nif !found { ${INSERT} }\n${COMMIT}`,
    ),
    'an insert where there are no rows': kafkaGo(
      `var n int\nerr = db.QueryRow("SELECT 1 FROM ledger WHERE k = $1", m.Key).Scan(&n)\nif errors.Is(err, sql.ErrNoRows) { ${INSERT} }\n${COMMIT}`,
    ),
    'a client with no timeout': posting('client := &http.Client{}', at('blocking-call')),
    'a client with a timeout': posting('client := &http.Client{Timeout: 2 * time.Second}'),
    'a context with a timeout': posting(`client := http.DefaultClient\n${DONE}`),
    'a client from elsewhere': posting('client := shared.Client()'),
    'a session without a unit': kafkaGo(COMMIT, {
      config: `GroupID: "billing", SessionTimeout: 30000${at('invalid-config:error')}`,
    }),
    'a session with one': kafkaGo(COMMIT, { config: 'GroupID: "billing", SessionTimeout: time.Minute / 2' }),
    'a group and a partition': kafkaGo(COMMIT, {
      config: `GroupID: "billing", Partition: 2${at('invalid-config:error')}`,
    }),
  }));

const ONCE = 'if err := group.Consume(ctx, []string{"orders"}, &handler{db: db}); err != nil {';
const once = (mark = '') => `${ONCE}${mark}\n\tlog.Fatal(err)\n}`;
const START = 'func start(ctx context.Context, group sarama.ConsumerGroup, db *sql.DB) {';
const running = (run: string, rest = '') => sarama(`${SAVE}\n${MARK}`, { run, rest });

describe('Sarama', () =>
  cases({
    'handle, mark': sarama(`${SAVE}\n${MARK}`),
    'no mark': sarama(SAVE, { mark: at('never-committed') }),
    'no mark, but the session is given away': sarama(`${SAVE}\ncommon.Finish(sess, m)`),
    'a mark by another name': sarama(`${SAVE}\nsession := sess\nsession.MarkMessage(m, "")`),
    "a decoder's error that is returned": sarama(`${decoding('return err', at('poison-pill'))}\n${MARK}`),
    "a decoder's error after the mark": sarama(`${MARK}\n${decoding('return err')}`),
    'an error that leaves the claim': sarama(`${logged('', '\nbreak')}\n${MARK}`),
    'a mark first': sarama(`${MARK}${at('commit-before-processing')}\n${SAVE}`),
    'no auto-commit, and no commit': sarama(`${SAVE}\n${MARK}`, {
      config: 'config.Consumer.Offsets.AutoCommit.Enable = false',
      mark: at('never-committed'),
    }),
    'no auto-commit, and a commit': sarama(`${SAVE}\n${MARK}\nsess.Commit()`, {
      config: 'config.Consumer.Offsets.AutoCommit.Enable = false',
    }),
    'the offset that was handled': sarama(
      `${SAVE}\nsess.MarkOffset(m.Topic, m.Partition, m.Offset, "")${at('commit-off-by-one')}`,
    ),
    'the next offset': sarama(`${SAVE}\nsess.MarkOffset(m.Topic, m.Partition, m.Offset+1, "")`),
    'a heartbeat as long as the session': sarama(MARK, {
      config: `config.Consumer.Group.Heartbeat.Interval = 10 * time.Second${at('invalid-config:error')}`,
    }),
    'a long sleep': sarama(`time.Sleep(10 * time.Minute)\n${MARK}`),
    'Consume once': running(once(at('consume-loop'))),
    'Consume once in a goroutine': running(`go func() {\n${once(at('consume-loop'))}\n}()`),
    'Consume once in a helper': running('go start(ctx, group, db)', `${START}\n${once(at('consume-loop'))}\n}`),
    'Consume in a goroutine that loops': running(`go func() {\n${LOOPED}\n}()`),
    'Consume in a helper that is looped': running('for { start(ctx, group, db) }', `${START}\n${once()}\n}`),
    'Consume in a helper that calls itself': running(
      'start(ctx, group, db)',
      `${START}\n${once()}\nstart(ctx, group, db)\n}`,
    ),
    'Consume in a helper that nothing calls': running('', `${START}\n${once()}\n}`),
    'Consume in a callback': running(`wait.Forever(func() {\n${once()}\n})`),
    'Consume after a label': running(`again:\n${once()}\ngoto again`),
  }));

describe('franz-go', () =>
  cases({
    'auto-commit, and work in place': franz(SAVE),
    'auto-commit, and a goroutine': franz(`go ${UPDATE}${LOSS} unbounded-buffer`),
    'a greedy auto-commit': franz(SAVE, { options: 'kgo.GreedyAutoCommit(),', mark: LOSS }),
    'no commit': franz(SAVE, { options: 'kgo.DisableAutoCommit(),', mark: at('never-committed') }),
    'a commit of the poll': franz(SAVE, {
      options: 'kgo.DisableAutoCommit(),',
      after: 'cl.CommitUncommittedOffsets(ctx)',
    }),
    'a commit of the poll for each record': franz(
      `${SAVE}\ncl.CommitUncommittedOffsets(ctx)${at('commit-before-processing')}`,
      { options: 'kgo.DisableAutoCommit(),' },
    ),
    'marks without their option': franz(`${SAVE}\ncl.MarkCommitRecords(m)${at('ignored-config')}`),
    'marks with it': franz(`${SAVE}\ncl.MarkCommitRecords(m)`, { options: 'kgo.AutoCommitMarks(),' }),
    'an option on some ways only': goProject(`func consume(ctx context.Context, db *sql.DB, manual bool) {
opts := []kgo.Opt{kgo.ConsumerGroup("billing")}
if manual { opts = append(opts, kgo.DisableAutoCommit()) }
cl, _ := kgo.NewClient(opts...)
for { cl.PollFetches(ctx).EachRecord(func(m *kgo.Record) { ${UPDATE} }) }
}`),
  }));

const MANUAL = '"enable.auto.commit": false,';

describe('confluent-kafka-go', () =>
  cases({
    'its defaults': confluent(SAVE, { mark: LOSS }),
    'a commit after the work': confluent(`${SAVE}\nc.CommitMessage(m)`, { config: MANUAL }),
    'a store after the work': confluent(`${SAVE}\nc.StoreMessage(m)`, { config: '"enable.auto.offset.store": false,' }),
    'no commit': confluent(SAVE, { config: MANUAL, mark: at('never-committed') }),
    "a key of Java's": confluent('', { config: `"fetch.max.wait.ms": 500,${at('invalid-config:error')}` }),
    'keys that are constants': goProject(`const groupKey = "group.id"
func consume() {
c, _ := kafka.NewConsumer(&kafka.ConfigMap{groupKey: "billing"})
for { fmt.Println(c.Poll(100)) }
}`),
    'a key of its own': confluent('', { config: '"go.application.rebalance.enable": true,' }),
    'events by type': goProject(`func consume(db *sql.DB) {
c, _ := kafka.NewConsumer(&kafka.ConfigMap{"group.id": "billing"})
for run := true; run; {
switch m := c.Poll(100).(type) {${LOSS}
case kafka.Error:
run = false
case *kafka.Message:
${UPDATE}${at('swallowed-failure')}
}
}
}`),
  }));

test('each client is named, with its group and deadline', async () => {
  const found = await Promise.all(
    [kafkaGo(''), sarama(''), franz(''), confluent('')].map((files) => consumersOf(files)),
  );
  expect(found.flat().map((each) => each.replaceAll('undefined', 'null'))).toEqual([
    'kafka-go billing null null',
    'sarama billing null null',
    'franz-go billing null null',
    'librdkafka billing null 300000',
  ]);
});

describe('a service of several packages', () => {
  const inShop = (...names: string[]) => names.map((name) => `example.com/shop/${name}`);
  const service: Files = {
    'go.mod': GO_MOD,
    'cmd/main.go': goFile(
      `func main() {
	db, _ := sql.Open("postgres", "")
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	go queue.New(cfg).Run(context.Background(), billing.NewService(db).Handle)
}`,
      'main',
      ...inShop('config', 'queue', 'billing'),
    ),
    'config/config.go': goFile(
      `type Config struct{ Group, Topic string }

const (
	// 默认主题
	topic = "orders"
)

func env(key, fallback string) string {
	if value, ok := os.LookupEnv(key); ok {
		return value
	}
	return fallback
}

func Load() (*Config, error) { return &Config{Group: env("GROUP", "billing"), Topic: topic}, nil }`,
      'config',
    ),
    'queue/new.go': goFile(
      `type source interface {
	ReadMessage(context.Context) (kafka.Message, error)
}

type base struct{ reader source }

type consumer struct{ base }

func New(cfg *config.Config) *consumer {
	return &consumer{base{kafka.NewReader(kafka.ReaderConfig{GroupID: cfg.Group, Topic: cfg.Topic})}}
}`,
      'queue',
      ...inShop('config'),
    ),
    'queue/run.go': goFile(
      `func (c *consumer) Run(ctx context.Context, handle func(kafka.Message) error) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		default:
			m, err := c.reader.ReadMessage(ctx)${LOSS}
			if err == nil {
				if err := handle(m); err != nil {
					return err
				}
			} else {
				log.Print(err)
			}
		}
	}
}`,
      'queue',
    ),
    'queue/run_test.go': kafkaGo(SAVE)['main.go'],
    'vendor/other/main.go': kafkaGo(SAVE)['main.go'],
    'billing/service.go': goFile(
      `type Store interface{ Pay(id string) error }

type Service struct{ store Store }

func NewService(db *sql.DB) *Service { return &Service{store: wire.Get(db)} }

func (s *Service) Handle(m kafka.Message) error {
	var order struct{ ID string }
	if err := json.Unmarshal(m.Value, &order); err != nil {
		return nil
	}
	return s.store.Pay(order.ID)
}`,
      'billing',
    ),
    'store/sql.go': goFile(
      `type sqlStore struct{ db *sql.DB }

func (s sqlStore) Pay(id string) error {
	_, err := s.db.Exec("UPDATE orders SET paid = true WHERE id = $1", id)
	return err
}`,
      'store',
    ),
  };
  const saved = (change: (text: string) => string) =>
    Object.fromEntries(Object.entries(service).map(([path, text]) => [path, change(text)]));

  test.each<[string, Files, string]>([
    ['as it is', service, 'billing'],
    ['with CRLF and a byte-order mark', saved((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`), 'billing'],
    [
      'half typed',
      { ...service, 'queue/run.go': `${service['queue/run.go']}\nfunc other() {\n\tfmt.Println(\n` },
      'billing',
    ],
    ['with a .env file', { ...service, '.env': 'GROUP=payments\n' }, 'payments'],
  ])('%s', async (_, files, group) => {
    const { consumers } = await marked(files);
    expect(consumers.map(({ groupId, topics }) => [groupId, topics])).toEqual([[group, ['orders']]]);
  });
});
