import { expect } from 'vitest';
import { goProject } from '../support/go';
import { gate, never, type Project, records, scenario, sleep, type Stage } from './harness';

/** One program for every client, so that it is built once. Sessions are the shortest that a broker allows. */
const project: Project = {
  client: 'go',
  files: goProject(`
const session, beat = 6 * time.Second, 300 * time.Millisecond

var ctx = context.Background()

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func withKafkaGo(reads bool) {
	r := kafka.NewReader(kafka.ReaderConfig{
		Brokers: []string{"localhost:9092"}, GroupID: "billing", Topic: "orders", SessionTimeout: session, HeartbeatInterval: beat,
	})
	next := r.FetchMessage
	if reads {
		next = r.ReadMessage
	}
	for {
		m, err := next(ctx)
		must(err)
		must(handle(m.Value))
		must(r.CommitMessages(ctx, m))
	}
}

type handler struct{}

func (handler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (handler) ConsumeClaim(sess sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for m := range claim.Messages() {
		must(handle(m.Value))
		sess.MarkMessage(m, "")
	}
	return nil
}

func withSarama() {
	config := sarama.NewConfig()
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	config.Consumer.Group.Session.Timeout = session
	config.Consumer.Group.Heartbeat.Interval = beat
	group, err := sarama.NewConsumerGroup([]string{"localhost:9092"}, "billing", config)
	must(err)
	must(group.Consume(ctx, []string{"orders"}, handler{}))
}

func withFranz(more ...kgo.Opt) {
	client, err := kgo.NewClient(append(more,
		kgo.SeedBrokers("localhost:9092"), kgo.ConsumerGroup("billing"), kgo.ConsumeTopics("orders"),
		kgo.SessionTimeout(session), kgo.HeartbeatInterval(beat), kgo.AutoCommitInterval(beat),
	)...)
	must(err)
	for {
		client.PollRecords(ctx, 1).EachRecord(func(m *kgo.Record) { must(handle(m.Value)) })
	}
}

func main() {
	switch client := os.Getenv("CLIENT"); client {
	case "sarama":
		withSarama()
	case "franz-go":
		withFranz()
	case "GreedyAutoCommit":
		withFranz(kgo.GreedyAutoCommit())
	default:
		withKafkaGo(client == "ReadMessage")
	}
}`),
};

async function holdSecondRecord(stage: Stage, CLIENT: string, until: Promise<unknown>) {
  await stage.produce(records(3));
  stage.onCall = ({ value }) => value === 'r1' && until;
  const instance = await stage.start({ env: { CLIENT } });
  await stage.untilCalled('r1');
  return instance;
}

for (const [subject, client] of [
  ['kafka-go', 'ReadMessage'],
  ['franz-go', 'GreedyAutoCommit'],
])
  scenario(subject, `${client} commits on delivery`, project, async (stage) => {
    await holdSecondRecord(stage, client, never);
    await stage.untilCommitted(2);
    expect(stage.handled).toEqual(['r0']);
    return 'the record in hand was committed before it was handled';
  });

for (const [subject, client] of [
  ['kafka-go', 'FetchMessage'],
  ['sarama', 'sarama'],
  ['franz-go', 'franz-go'],
])
  scenario(subject, `${client} waits for the work, and has no deadline`, project, async (stage) => {
    const { opened, open } = gate();
    const instance = await holdSecondRecord(stage, client, opened);
    await stage.untilCommitted(1);
    await sleep(8000);
    expect(await stage.committed()).toBe(1);
    open();
    await stage.untilCommitted(3);
    expect([stage.handled, instance.hasEnded]).toEqual([records(3), false]);
    return 'a record held past the session timeout was not committed early, nor repeated';
  });
