import { expect, test } from 'vitest';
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
  pausing,
  sarama,
  SAVE,
  UPDATE,
} from '../support/go';

/** Shapes of real services. Each has its groups and all its findings, so a near miss is one with none. */

async function outcomeOf(files: Files) {
  const { consumers, findings } = await checkAll(files);
  return [consumers.map(({ groupId }) => String(groupId)).sort(), findings.map(({ rule }) => rule).sort()]
    .flat()
    .join(' ');
}

const gives = (title: string, cases: [string, Files, string][]) =>
  test.each(cases)(`${title}: %s`, async (_, files, outcome) => expect(await outcomeOf(files)).toBe(outcome));

const READER = (group: string) => `kafka.NewReader(kafka.ReaderConfig{Topic: "orders", GroupID: ${group}})`;
const LOOP = (reader: string, work = '') =>
  `for {\nm, err := ${reader}.FetchMessage(ctx)\nif err != nil {\nreturn err\n}\n${work}\n${reader}.CommitMessages(ctx, m)\n}`;
const withBus = (bus: string, main: string): Files => ({
  'go.mod': GO_MOD,
  'bus/bus.go': goFile(bus, 'bus'),
  'main.go': goFile(main, 'main', 'example.com/shop/bus'),
});
const BUS = `type Options struct{ Group string }\ntype Bus struct{ r *kafka.Reader }\nfunc New(o Options) (*Bus, error) { return &Bus{r: ${READER('o.Group')}}, nil }\nfunc (b *Bus) Run(ctx context.Context) error {\n${LOOP('b.r')}\n}`;
const RUNS = 'if err != nil {\nlog.Print(err)\n}\nbus.Run(ctx)';

/** A wrapper that returns a type of its own, and a loop that handles a failed write with `then`. */
const wrapped = (then: string): Files =>
  withBus(
    `type Event struct {\nKey []byte\nOffset int64\n}\nvar r = ${READER('"billing"')}
func Next(ctx context.Context) (*Event, error) {\nm, err := r.FetchMessage(ctx)\nif err != nil {\nreturn nil, err\n}\nreturn &Event{Key: m.Key, Offset: m.Offset}, nil\n}
func Done(ctx context.Context, e *Event) error { return r.CommitMessages(ctx, kafka.Message{Offset: e.Offset}) }`,
    `type DBTX interface {\nExec(string, ...any) (sql.Result, error)\n}\nfunc run(db DBTX) error {\nfor {\nm, err := bus.Next(ctx)\nif err != nil {\nreturn err\n}\n${onFailure(then)}\nbus.Done(ctx, m)\n}\n}`,
  );

/** A loop that looks its handler up in a map, to which `main` does `register`. */
const routed = (register: string): Files =>
  goProject(`type router struct{ handlers map[string]func(kafka.Message) error }
func (o *router) Register(topic string, h func(kafka.Message) error) { o.handlers[topic] = h }
func (o *router) Run() error {\nr := ${READER('"billing"')}\n${LOOP('r', 'handle, ok := o.handlers[m.Topic]\nif !ok {\ncontinue\n}\nif err := handle(m); err != nil {\nlog.Print(err)\n}')}\n}
var db *sql.DB
func pay(m kafka.Message) error {\n${SAVE}\nreturn nil\n}
func show(m kafka.Message) error { return nil }
func main() {\no := &router{handlers: make(map[string]func(kafka.Message) error)}\n${register}\no.Run()\n}`);

gives('wiring', [
  ['a handler in a map', routed('o.Register("orders", pay)'), 'billing swallowed-failure'],
  ['one that does nothing', routed('o.Register("orders", show)'), 'billing'],
  [
    "a Cobra command's flag",
    goProject(
      `var group string\nfunc init() { cmd.Flags().StringVarP(&group, "group", "g", "billing", "") }\nfunc run() error {\nr := ${READER('group')}\n${LOOP('r')}\n}`,
    ),
    'billing',
  ],
  [
    "a package's reader, set by Init",
    goProject(
      `var r *kafka.Reader\nfunc Init(group string) { r = ${READER('group')} }\nfunc run() error {\n${LOOP('r')}\n}\nfunc main() {\nInit("billing")\nrun()\n}`,
    ),
    'billing',
  ],
  ["a wrapper's caller that logs a failure", wrapped('log.Print(err)'), 'billing swallowed-failure'],
  ['one that returns it', wrapped('return err'), 'billing'],
  [
    'a variable named after its package',
    withBus(BUS, `func main() {\nbus, err := bus.New(bus.Options{Group: "billing"})\n${RUNS}\n}`),
    'billing',
  ],
  [
    'a parameter named after its package',
    withBus(
      BUS,
      `func run(bus *bus.Bus, db *sql.DB) { bus.Run(ctx) }\nfunc main() {\nb, _ := bus.New(bus.Options{Group: "billing"})\nrun(b, nil)\n}`,
    ),
    'billing',
  ],
  [
    'a struct converted to another',
    withBus(
      BUS,
      `type own struct{ Group string }\nfunc main() {\nb, _ := bus.New(bus.Options(own{Group: "billing"}))\nb.Run(ctx)\n}`,
    ),
    'billing',
  ],
  [
    'modules that a go.work out of sight joins',
    {
      'app/go.mod': GO_MOD.replace('example.com/shop', 'example.com/acme/shop/app'),
      'lib/go.mod': GO_MOD.replace('example.com/shop', 'example.com/acme/shop/lib'),
      'lib/lib.go': goFile(`func Open() *kafka.Reader { return ${READER('"billing"')} }`, 'lib'),
      'app/main.go': goFile(
        `func run(r *kafka.Reader) error {\n${LOOP('r')}\n}\nfunc main() { run(lib.Open()) }`,
        'main',
        'example.com/acme/shop/lib',
      ),
    },
    'billing',
  ],
  [
    'a client set by Init',
    goProject(
      `type worker struct{ r *kafka.Reader }\nfunc (w *worker) Init() { w.r = ${READER('"billing"')} }\nfunc (w *worker) Run() error {\n${LOOP('w.r')}\n}`,
    ),
    'billing',
  ],
  [
    'a worker given to a pool',
    withBus(
      `func Start(group string, work func(*kafka.Reader) error) {\nr := ${READER('group')}\nfor i := 0; i < size; i++ {\nwg.Add(1)\ngo work(r)\n}\n}`,
      `type orders struct{}\nfunc (o *orders) Work(r *kafka.Reader) error {\n${LOOP('r')}\n}\nfunc main() {\norders := &orders{}\ngo bus.Start("billing", orders.Work)\n}`,
    ),
    'billing',
  ],
  [
    'one of two maps of settings',
    goProject(
      `func main() {\nvar c kafka.ConfigMap\nif secure() {\nc = kafka.ConfigMap{"group.id": "billing", "security.protocol": "ssl"}\n} else {\nc = kafka.ConfigMap{"group.id": "billing"}\n}\nconsumer, _ := kafka.NewConsumer(&c)\nfor {\nm, _ := consumer.ReadMessage(-1)\nlog.Print(m)\n}\n}`,
    ),
    'billing',
  ],
  [
    "librdkafka's channel of events",
    goProject(
      `func run(db *sql.DB) {\nc, _ := kafka.NewConsumer(&kafka.ConfigMap{"group.id": "billing", "go.events.channel.enable": true})\nfor {\nselect {\ncase <-stop:\nreturn\ncase ev := <-c.Events():\nswitch m := ev.(type) {\ncase *kafka.Message:\n${UPDATE}\n}\n}\n}\n}`,
    ),
    'billing auto-commit-loss swallowed-failure',
  ],
  [
    "not a producer's events",
    goProject(
      `var c *kafka.Consumer\nfunc run(p *kafka.Producer) {\nfor ev := range p.Events() {\nlog.Print(ev)\n}\n}`,
    ),
    '',
  ],
]);

const gorm = (body: string, model = 'type Entry struct {\nID uint\nOrder string\nTotal int\n}'): Files => {
  const files = kafkaGo(`${body}\n${COMMIT}`, { rest: `var orm *gorm.DB\n${model}` });
  return { ...files, 'main.go': files['main.go'].replace('import (', 'import (\n\t"gorm.io/gorm"') };
};
const returning = (call: string) => `if err := ${call}.Error; err != nil {\nreturn err\n}`;
const [ENTRY, CHANGE] = ['&Entry{Order: string(m.Key)}', 'orm.Model(&Entry{}).Update("total", m.Key)'];

gives('GORM', [
  ['a logged Error', gorm(`if err := ${CHANGE}.Error; err != nil {\nlog.Print(err)\n}`), 'billing swallowed-failure'],
  [
    "a logged result's Error",
    gorm(`result := ${CHANGE}\nif result.Error != nil {\nlog.Print(result.Error)\n}`),
    'billing swallowed-failure',
  ],
  ['a returned Error', gorm(returning(CHANGE)), 'billing'],
  ['an insert', gorm(returning(`orm.Create(${ENTRY})`)), 'billing missing-idempotency'],
  ['an insert with a conflict clause', gorm(returning(`orm.Clauses(skip).Create(${ENTRY})`)), 'billing'],
  [
    'an insert with a unique column',
    gorm(returning(`orm.Create(${ENTRY})`), 'type Entry struct {\nID uint\nOrder string `gorm:"uniqueIndex"`\n}'),
    'billing',
  ],
  ['a save under a key from the record', gorm(returning('orm.Save(&Entry{ID: uint(m.Offset)})')), 'billing'],
  [
    'a stored total, added to and saved',
    gorm(`var e Entry\norm.First(&e, m.Key)\ne.Total += len(m.Value)\n${returning('orm.Save(&e)')}`),
    'billing missing-idempotency',
  ],
]);

const checked = (body: string, rest = '') => kafkaGo(`${body}\n${COMMIT}`, { rest });
const WRITER = (more = '') => `var w = &kafka.Writer{Topic: "orders-dlq"${more}}`;
const FORWARD = 'if err := w.WriteMessages(ctx, kafka.Message{Value: m.Value}); err != nil {\nreturn err\n}';

gives('errors', [
  [
    'tested after a cancel',
    checked(`_, err = ${UPDATE}\ncancel()\nif err != nil {\nlog.Print(err)\n}`),
    'billing swallowed-failure',
  ],
  ['only counted', checked(onFailure('failures.WithLabelValues("db").Inc()')), 'billing swallowed-failure'],
  [
    'committed if permanent, and else ignored',
    checked(onFailure('if errors.Is(err, ErrPermanent) {\nr.CommitMessages(ctx, m)\ncontinue\n}')),
    'billing swallowed-failure',
  ],
  [
    'dead-lettered, returned and logged',
    checked(
      'if err := work(db, m); err != nil {\nlog.Print(err)\n}',
      `${WRITER()}\nfunc work(db *sql.DB, m kafka.Message) error {\n_, err := ${UPDATE}\ntook := since(start)\nif err != nil {\nif err := w.WriteMessages(ctx, kafka.Message{Value: m.Value}); err != nil {\nlog.Print(err)\n}\n}\nreturn err\n}`,
    ),
    'billing unchecked-forward',
  ],
]);

const toInput = (after = '', rest = '') =>
  sarama(
    `${onFailure(`producer.Input() <- &sarama.ProducerMessage{Topic: "orders-dlq", Value: sarama.ByteEncoder(m.Value)}\n${after}`)}\n${MARK}`,
    { rest: `var producer sarama.AsyncProducer\n${rest}` },
  );

gives('forwards', [
  [
    'to an AsyncProducer',
    toInput('', 'func drain() {\nfor err := range producer.Errors() {\nlog.Print(err)\n}\n}'),
    'billing unchecked-forward',
  ],
  ['whose success is waited for', toInput('<-producer.Successes()'), 'billing'],
  ['to an Async writer', checked(onFailure(FORWARD), WRITER(', Async: true')), 'billing unchecked-forward'],
  ['to one with a Completion', checked(onFailure(FORWARD), WRITER(', Async: true, Completion: done')), 'billing'],
  ['to a plain writer', checked(onFailure(FORWARD), WRITER()), 'billing'],
]);

const MANUAL = { config: '"enable.auto.commit": false,' };
const DECODE = (then: string) => `if err := json.Unmarshal(m.Value, &order); err != nil {\n${then}\n}`;
const offsets = (offset: string) =>
  `${SAVE}\ncl.CommitOffsetsSync(ctx, map[string]map[int32]kgo.EpochOffset{m.Topic: {m.Partition: {m.LeaderEpoch, ${offset}}}}, nil)`;
const strategy = (name: string, more = {}) =>
  sarama(MARK, {
    config: `config.Consumer.Group.Rebalance.GroupStrategies = []sarama.BalanceStrategy{sarama.NewBalanceStrategy${name}()}`,
    ...more,
  });
const ONCE = { run: 'group.Consume(ctx, []string{"orders"}, &handler{db: db})' };
const older = (files: Files, version: string) => ({ ...files, 'go.mod': GO_MOD.replace('v1.62.0', version) });

gives('clients', [
  [
    'a message made to be committed',
    kafkaGo(`${SAVE}\nr.CommitMessages(ctx, kafka.Message{Topic: m.Topic, Offset: m.Offset})`),
    'billing',
  ],
  [
    'a record made to be committed',
    franz(`${SAVE}\ncl.CommitRecords(ctx, &kgo.Record{Topic: m.Topic, Offset: m.Offset})`, {
      options: 'kgo.DisableAutoCommit(),',
    }),
    'billing',
  ],
  ['a second read in a pass', kafkaGo(`if len(m.Key) == 0 {\nm, _ = r.FetchMessage(ctx)\n}\n${COMMIT}`), 'billing'],
  [
    'a TopicPartition stepped in a copy',
    confluent(
      `${SAVE}\nnext := m.TopicPartition\nnext.Offset++\nc.CommitOffsets([]kafka.TopicPartition{next})`,
      MANUAL,
    ),
    'billing',
  ],
  [
    'a TopicPartition stepped in place',
    confluent(`${SAVE}\nm.TopicPartition.Offset++\nc.CommitOffsets([]kafka.TopicPartition{m.TopicPartition})`, MANUAL),
    'billing',
  ],
  [
    "a record's own EpochOffset",
    franz(offsets('m.Offset'), { options: 'kgo.DisableAutoCommit(),' }),
    'billing commit-off-by-one',
  ],
  ['the next EpochOffset', franz(offsets('m.Offset + 1'), { options: 'kgo.DisableAutoCommit(),' }), 'billing'],
  ['franz-go skipping what it cannot decode', franz(DECODE('continue')), 'billing'],
  ['librdkafka skipping it', confluent(`${DECODE('continue')}\nc.CommitMessage(m)`, MANUAL), 'billing'],
  ['librdkafka having stored it', confluent(DECODE('return err')), 'billing'],
  ['a pause with a timer', pausing('time.AfterFunc(time.Minute, h.group.ResumeAll)'), 'billing'],
  ['an eager strategy', strategy('Sticky'), 'billing eager-rebalance'],
  ['one before Sarama had another', older(strategy('Sticky'), 'v1.45.0'), 'billing'],
  ['one Consume that a rebalance ends', strategy('Range', ONCE), 'billing consume-loop eager-rebalance'],
  ['one Consume that goes on through it', strategy('CooperativeSticky', ONCE), 'billing'],
  [
    'a cooperative balancer beside another',
    franz('', { options: 'kgo.Balancers(kgo.CooperativeStickyBalancer(), kgo.RangeBalancer()),' }),
    'billing',
  ],
  [
    'CommitInterval while it was read',
    older(sarama(MARK, { config: 'config.Consumer.Offsets.CommitInterval = time.Minute' }), 'v1.24.0'),
    'billing',
  ],
  [
    'StartOffset in a group',
    kafkaGo(COMMIT, { config: 'GroupID: "billing", StartOffset: kafka.LastOffset' }),
    'billing',
  ],
  ['StartOffset that changes nothing', kafkaGo('', { config: 'StartOffset: kafka.FirstOffset' }), 'null'],
]);
