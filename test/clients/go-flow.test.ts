import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import {
  COMMIT,
  confluent,
  franz,
  GO_MOD,
  goFile,
  goProject,
  kafkaGo,
  MARK,
  onFailure,
  sarama,
  SAVE,
  twoReaders,
  UPDATE,
} from '../support/go';

const found = async (rule: string, files: Files) => {
  const { findings, consumers } = await checkAll(files);
  expect(consumers).not.toEqual([]);
  return findings.filter((each) => each.rule === rule);
};

function rule(name: string, faulty: Record<string, Files>, silent: Record<string, Files>) {
  describe(name, () => {
    test.each(Object.entries(faulty))('reports %s', async (_, files) =>
      expect(await found(name, files)).toHaveLength(1),
    );
    test.each(Object.entries(silent))('allows %s', async (_, files) => expect(await found(name, files)).toEqual([]));
  });
}

const GO = `go func() { ${UPDATE} }()`;
const selecting = (body: string) =>
  goProject(`func (h *handler) ConsumeClaim(sess sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
var db *sql.DB = open()
for { select {
case m := <-claim.Messages():
${body}
case <-sess.Context().Done():
return nil
} }
}`);

rule(
  'unbounded-buffer',
  {
    'a goroutine for each record': kafkaGo(GO),
    'one in a select': selecting(GO),
    'a permit that the goroutine takes': kafkaGo(`go func() {\nslots <- true\n${UPDATE}\n<-slots\n}()`),
  },
  {
    'a permit': kafkaGo(`slots <- struct{}{}\n${GO}`),
    'a permit in a select': selecting(`select {\ncase slots <- 1:\ncase <-ctx.Done():\nreturn nil\n}\n${GO}`),
    'a token': kafkaGo(`<-tokens\n${GO}`),
    'a semaphore': kafkaGo(`sem.Acquire(ctx, 1)\n${GO}`),
    "a method's permit": kafkaGo(`gate.enter()\n${GO}`, {
      rest: 'type door struct{ slots chan int }\nvar gate = &door{}\nfunc (d *door) enter() { d.slots <- 1 }',
    }),
    'a wait for the poll': franz(GO, { after: 'wg.Wait()' }),
    'a count': kafkaGo(`for running.Load() > 8 { time.Sleep(time.Second) }\n${GO}`),
    'a channel to workers': kafkaGo('jobs <- m', { rest: 'var jobs = make(chan kafka.Message, 8)' }),
    'a goroutine that only logs': kafkaGo(`${SAVE}\ngo log.Print(m.Key)`),
  },
);

const WAIT = 'log.Print(err)\ntime.Sleep(time.Second)';
const retrying = (body: string, head = '') => kafkaGo(`for ${head} {\n${body}\n}\n${COMMIT}`);
const UNTIL = `_, err = ${UPDATE}\nif err == nil {\nbreak\n}`;

rule(
  'unbounded-retry',
  {
    'continue, or else break': retrying(`${onFailure(`${WAIT}\ncontinue`)}\nbreak`),
    'a break on success': retrying(`${UNTIL}\n${WAIT}`),
    'a test with its own call': retrying(`if _, err := ${UPDATE}; err == nil { break }\n${WAIT}`),
    'a count that nothing tests': retrying(`${UNTIL}\n${WAIT}`, 'n := 0; ; n++'),
  },
  {
    'a counted loop': retrying(`${UNTIL}\n${WAIT}`, 'n := 0; n < 3; n++'),
    'a count that breaks': retrying(`${UNTIL}\nif n > 3 { break }\n${WAIT}`, 'n := 0; ; n++'),
    'a count that returns': retrying(`${UNTIL}\nif n > 3 { return err }\n${WAIT}`, 'n := 0; ; n++'),
    'chosen failures': retrying(`${onFailure('if !isBusy(err) { return err }\ncontinue')}\nbreak`),
    'a context': retrying(`${UNTIL}\nselect {\ncase <-ctx.Done():\nreturn ctx.Err()\ndefault:\n}`),
    'a loop over pages': retrying(`${onFailure('continue')}\nif last() { break }`),
  },
);
rule('swallowed-failure', {}, { 'an endless retry': retrying(`${UNTIL}\n${WAIT}`), 'a bare one': retrying(UNTIL) });

const WRITER = { rest: 'var w = &kafka.Writer{Topic: "orders-dlq"}' };
const WRITE = 'w.WriteMessages(ctx, kafka.Message{Value: m.Value})';
const producing = (send: string) =>
  confluent(
    `p, _ := kafka.NewProducer(nil)\ntopic := "orders-dlq"\ndead := &kafka.Message{TopicPartition: kafka.TopicPartition{Topic: &topic}, Value: m.Value}\n${onFailure(send)}`,
  );
const DEAD = '&kgo.Record{Topic: "orders-dlq", Value: m.Value}';

rule(
  'unchecked-forward',
  {
    'a send in a goroutine': kafkaGo(`${onFailure(`go ${WRITE}`)}\n${COMMIT}`, WRITER),
    'a send whose error is dropped': kafkaGo(`${onFailure(WRITE)}\n${COMMIT}`, WRITER),
    'no channel for the report': producing('p.Produce(dead, nil)'),
    'a promise that logs': franz(
      onFailure(`cl.Produce(ctx, ${DEAD}, func(_ *kgo.Record, err error) { log.Print(err) })`),
    ),
  },
  {
    'a send in place': kafkaGo(`${onFailure(`if err := ${WRITE}; err != nil {\nreturn err\n}`)}\n${COMMIT}`, WRITER),
    'a send in work that is handed off': kafkaGo(
      `go func() {\nif err := ledger.Note(m); err != nil { ${WRITE} }\n}()\n${COMMIT}`,
      WRITER,
    ),
    'a report that is read': producing('done := make(chan kafka.Event)\np.Produce(dead, done)\n<-done'),
    'a flush': franz(onFailure(`cl.Produce(ctx, ${DEAD}, nil)`), { after: 'cl.Flush(ctx)' }),
    'a promise that acts': franz(onFailure(`cl.Produce(ctx, ${DEAD}, func(_ *kgo.Record, err error) { done <- err })`)),
  },
);

const started = (main: string) => twoReaders(kafkaGo(`${SAVE}\n${COMMIT}`), main);
const BOTH = started('go consume(ctx, db)\naudit(ctx, db)');

rule(
  'group-conflict',
  {
    'two readers of one program': BOTH,
    'two that one test starts': started('if enabled() {\ngo func() { consume(ctx, db) }()\ngo audit(ctx, db)\n}'),
  },
  {
    'one or the other': started('switch os.Args[1] {\ncase "a":\nconsume(ctx, db)\ndefault:\naudit(ctx, db)\n}'),
    subcommands: started('cli.Add(func() { consume(ctx, db) })\ncli.Add(func() { audit(ctx, db) })'),
    'one that nothing starts': started('consume(ctx, db)'),
    'two groups': { ...BOTH, 'audit.go': BOTH['audit.go'].replace('billing', 'audit') },
    'two clusters': { ...BOTH, 'audit.go': BOTH['audit.go'].replace('localhost', 'other') },
  },
);

const INSERT = 'db.Exec("INSERT INTO ledger (at, body) VALUES ($1, $2)", time.Now(), m.Value)';
const partitionFrom = (offset: string) =>
  goProject(`func consume(db *sql.DB) {
c, _ := sarama.NewConsumer(nil, nil)
p, _ := c.ConsumePartition("orders", 0, ${offset})
for m := range p.Messages() { ${INSERT} }
}`);

rule(
  'missing-idempotency',
  {
    'a reader that starts from the first record each time': kafkaGo(INSERT, { config: 'Partition: 0' }),
    'a partition from its oldest record': partitionFrom('sarama.OffsetOldest'),
    'commits at intervals': kafkaGo(INSERT, {
      poll: 'ReadMessage',
      config: 'GroupID: "a", CommitInterval: time.Second',
    }),
    'a claim': sarama(`${INSERT}\n${MARK}`),
  },
  {
    'a reader that picks its place': kafkaGo(INSERT, {
      config: 'Partition: 0',
      rest: 'func skip(r *kafka.Reader) { r.SetOffset(kafka.LastOffset) }',
    }),
    'a partition from its newest record': partitionFrom('sarama.OffsetNewest'),
    'a poll that commits': kafkaGo(INSERT, { poll: 'ReadMessage' }),
  },
);

const calling = (call: string, options = '', from = 'example.com/shop/pb'): Files => ({
  'go.mod': GO_MOD,
  'pb/ledger_grpc.pb.go': 'package pb\n\nfunc NewLedgerClient(cc any) LedgerClient { return nil }\n',
  'main.go': goFile(
    `type service struct{ ledger pb.LedgerClient }
func main() {
conn, _ := grpc.NewClient("ledger:443"${options})
s := &service{ledger: pb.NewLedgerClient(conn)}
r := kafka.NewReader(kafka.ReaderConfig{GroupID: "billing"})
for {
ctx := context.Background()
m, _ := r.FetchMessage(ctx)
${call}
r.CommitMessages(ctx, m)
}
}`,
    'main',
    'google.golang.org/grpc',
    from,
  ),
});
const POST = 's.ledger.Post(ctx, &pb.Entry{Key: m.Key})';

rule(
  'blocking-call',
  { 'a stub with no deadline': calling(POST), "another module's stub": calling(POST, '', 'example.com/api/pb') },
  {
    'a deadline': calling(`ctx, cancel := context.WithTimeout(ctx, time.Second)\n${POST}\ncancel()`),
    'a context from elsewhere': calling(`ctx = shared.Context()\n${POST}`),
    'an interceptor': calling(POST, ', grpc.WithChainUnaryInterceptor(limit)'),
  },
);

test('an error check is not called a catch', async () => {
  const [finding] = await found('swallowed-failure', kafkaGo(`${onFailure('log.Print(err)')}\n${COMMIT}`));
  expect(finding.message).toContain('this error check swallows');
});

test.each([
  ['Ledger.Post', 1],
  ['Other.Post', 0],
])('a latency for %s', async (name, count) => {
  const files = {
    ...confluent('(&Ledger{}).Post(m)'),
    'ledger.go': goFile('type Ledger struct{}\nfunc (l *Ledger) Post(m any) { remote.Post(m) }'),
    'pollwise.yaml': `latency:\n  calls:\n    ${name}: 6m\n`,
  };
  expect(await found('poll-budget', files)).toHaveLength(count);
});

describe('a setting from outside the code', () => {
  const reading = (before: string, config: string, rest = '', more: Files = {}): Files => ({
    'go.mod': GO_MOD,
    'main.go': goFile(
      `${rest}\nfunc main() {\n${before}\nr := kafka.NewReader(kafka.ReaderConfig{${config}})\nfor { r.ReadMessage(ctx) }\n}`,
      'main',
      'flag',
      'github.com/spf13/viper',
    ),
    ...more,
  });
  const FLAG = 'flag.StringVar(&group, "group", "billing", "")';
  const GET = 'GroupID: viper.GetString("kafka.groupId")';
  const DEFAULT = 'func init() { viper.SetDefault("kafka.groupId", "billing") }';
  const yaml = (group: string) => `kafka:\n  groupID: ${group}\n`;

  test.each<[string, Files, string | undefined]>([
    ['flag.String', reading('', 'GroupID: *group', 'var group = flag.String("group", "billing", "")'), 'billing'],
    ['flag.StringVar', reading(`var group string\n${FLAG}\nflag.Parse()`, 'GroupID: group'), 'billing'],
    [
      'a flag for a field',
      reading(`var c config\n${FLAG.replace('&', '&c.')}`, 'GroupID: c.group', 'type config struct{ group string }'),
      'billing',
    ],
    ['a flag in init', reading('', 'GroupID: group', `var group = ""\nfunc init() { ${FLAG} }`), 'billing'],
    [
      'a flag that is overwritten',
      reading('', 'GroupID: group', `var group = ""\nfunc init() { ${FLAG}\ngroup = pick() }`),
      undefined,
    ],
    ['a default', reading('', GET, DEFAULT), 'billing'],
    ['a file over a default', reading('', GET, DEFAULT, { 'configs/config.yaml': yaml('audit') }), 'audit'],
    [
      'a named file',
      reading('viper.SetConfigName("app")', GET, '', { 'app.yml': yaml('audit'), 'config.yml': yaml('a') }),
      'audit',
    ],
    [
      'files that differ',
      reading('', GET, DEFAULT, { 'a/config.yml': yaml('a'), 'b/config.yml': yaml('b') }),
      undefined,
    ],
    ['a value that code sets', reading('viper.Set("kafka.groupId", pick())', GET, DEFAULT), undefined],
  ])('%s', async (_, files, group) => {
    const { consumers } = await checkAll(files);
    expect(consumers.map(({ groupId }) => groupId ?? undefined)).toEqual([group]);
  });

  test.each([
    ['var session time.Duration\nflag.DurationVar(&session, "session", 30000, "")', 'session'],
    ['viper.SetDefault("session", 30000)', 'viper.GetDuration("session")'],
  ])('is only assumed: %s', async (before, value) => {
    const findings = await found('invalid-config', reading(before, `GroupID: "billing", SessionTimeout: ${value}`));
    expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
  });
});
