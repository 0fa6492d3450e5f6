import type { Files } from './check';

export const GO_MOD = `module example.com/shop

go 1.22

require (
	github.com/IBM/sarama v1.62.0
	github.com/confluentinc/confluent-kafka-go/v2 v2.12.0
	github.com/segmentio/kafka-go v0.4.51
	github.com/twmb/franz-go v1.22.5
)
`;

const STANDARD = 'context database/sql encoding/json errors fmt log log/slog net/http net/smtp os strconv sync time';

/** A file with the imports that its code uses. */
export function goFile(code: string, name = 'main', ...more: string[]) {
  const kafka = /ConfigMap|kafka\.Consumer\b/.test(code)
    ? 'github.com/confluentinc/confluent-kafka-go/v2/kafka'
    : 'github.com/segmentio/kafka-go';
  const paths = [...STANDARD.split(' '), 'github.com/IBM/sarama', 'github.com/twmb/franz-go/pkg/kgo', kafka, ...more];
  const used = paths.filter((path) => new RegExp(`(?<![\\w.])${path.replace(/.*\/|-go$/g, '')}\\.[A-Z]`).test(code));
  return `package ${name}\n\nimport (\n${used.map((path) => `\t"${path}"\n`).join('')})\n\n${code.trim()}\n`;
}

export const goProject = (code: string, more: Files = {}): Files => ({
  'go.mod': GO_MOD,
  'main.go': goFile(code),
  ...more,
});

const indented = (code: string, levels: number) => code.trim().replace(/\n/g, `\n${'\t'.repeat(levels)}`);

export const UPDATE = 'db.Exec("UPDATE orders SET paid = true WHERE id = $1", m.Key)';
export const SAVE = `if _, err := ${UPDATE}; err != nil {\n\treturn err\n}`;
export const COMMIT = 'if err := r.CommitMessages(ctx, m); err != nil {\n\treturn err\n}';
export const MARK = 'sess.MarkMessage(m, "")';

/** Each takes what its loop does with a record `m`, a mark for the line that polls, and settings. */
export const kafkaGo = (
  body: string,
  { mark = '', poll = 'FetchMessage', config = 'GroupID: "billing"', rest = '' } = {},
) =>
  goProject(
    `
func consume(ctx context.Context, db *sql.DB) error {
	r := kafka.NewReader(kafka.ReaderConfig{Brokers: []string{"localhost:9092"}, Topic: "orders", ${config}
	})
	defer r.Close()
	for {
		m, err := r.${poll}(ctx)${mark}
		if err != nil {
			return err
		}
		${indented(body, 2)}
	}
}
${rest}`.replace(/( \/\/!.*)?\n\t\}\)/, '})$1'),
  );

export const LOOPED = `for ctx.Err() == nil {
	if err := group.Consume(ctx, []string{"orders"}, &handler{db: db}); err != nil {
		log.Fatal(err)
	}
}`;

export const sarama = (body: string, { mark = '', config = '', run = LOOPED, rest = '' } = {}) =>
  goProject(`
type handler struct{ db *sql.DB }

func (*handler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (*handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (h *handler) ConsumeClaim(sess sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	db := h.db
	for m := range claim.Messages() {${mark}
		${indented(body, 2)}
	}
	return nil
}

func main() {
	ctx := context.Background()
	db, _ := sql.Open("postgres", os.Getenv("DATABASE"))
	config := sarama.NewConfig()
	${indented(config, 1)}
	group, err := sarama.NewConsumerGroup([]string{"localhost:9092"}, "billing", config)
	if err != nil {
		log.Fatal(err)
	}
	${indented(run, 1)}
}
${rest}`);

export const franz = (body: string, { mark = '', options = '', after = '' } = {}) =>
  goProject(`
func consume(ctx context.Context, db *sql.DB) error {
	cl, err := kgo.NewClient(
		kgo.ConsumerGroup("billing"),
		kgo.ConsumeTopics("orders"),
		${options}
	)
	if err != nil {
		return err
	}
	for {
		fetches := cl.PollFetches(ctx)${mark}
		if errs := fetches.Errors(); len(errs) > 0 {
			return errs[0].Err
		}
		for _, m := range fetches.Records() {
			${indented(body, 3)}
		}
		${indented(after, 2)}
	}
}`);

export const confluent = (body: string, { mark = '', config = '' } = {}) =>
  goProject(`
func consume(db *sql.DB) error {
	c, err := kafka.NewConsumer(&kafka.ConfigMap{
		"bootstrap.servers": "localhost:9092",
		"group.id":          "billing",
		${config}
	})
	if err != nil {
		return err
	}
	c.SubscribeTopics([]string{"orders"}, nil)
	for {
		m, err := c.ReadMessage(-1)${mark}
		if err != nil {
			continue
		}
		${indented(body, 2)}
	}
}`);

export const onFailure = (then: string) => `if _, err := ${UPDATE}; err != nil {\n${then}\n}`;

/** Adds a copy of a consumer that does other work, as `audit`, and a `main` that starts them. */
export const twoReaders = (files: Files, main = 'go consume(ctx, db)\naudit(ctx, db)'): Files => ({
  ...files,
  'audit.go': files['main.go']
    .replace('func consume', 'func audit')
    .replace('func main', 'func audit')
    .replaceAll('handler', 'auditor')
    .replace('UPDATE orders', 'UPDATE audits'),
  'start.go': goFile(`func main() {\nctx := context.Background()\ndb := open()\n${main}\n}`),
});

/** A Sarama handler that pauses its group when a write fails, and then does `after`. */
export const pausing = (after: string): Files => {
  const files = sarama(`${onFailure(`h.group.PauseAll()\n${after}\ncontinue`)}\n${MARK}`);
  const code = files['main.go']
    .replace('{ db *sql.DB }', '{\n\tdb *sql.DB\n\tgroup sarama.ConsumerGroup\n}')
    .replace('{db: db}', '{db: db, group: group}');
  return { ...files, 'main.go': code };
};
