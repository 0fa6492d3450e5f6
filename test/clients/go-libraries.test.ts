import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { COMMIT, confluent, goProject, kafkaGo, MARK, sarama } from '../support/go';

const count = async (rule: string, files: Files) =>
  (await checkAll(files)).findings.filter((each) => each.rule === rule).length;

const importing = (path: string, files: Files): Files => ({
  ...files,
  'main.go': files['main.go'].replace('import (', `import (\n\t"${path}"`),
});

test('smtp.SendMail has no timeout', async () =>
  expect(await count('blocking-call', confluent('smtp.SendMail("mail:25", nil, "a@b.c", nil, m.Value)'))).toBe(1));

test.each([
  ['github.com/ClickHouse/clickhouse-go/v2', 'clickhouse.Conn', 'store.Exec(ctx, "INSERT INTO t VALUES (?)", m.Value)'],
  ['github.com/gocql/gocql', '*gocql.Session', 'store.Query("INSERT INTO t (a) VALUES (?)", m.Value).Exec()'],
  ['github.com/olivere/elastic/v7', '*elastic.Client', 'store.Index().BodyJson(m.Value).Do(ctx)'],
])('a write through %s can be lost', async (path, type, write) => {
  const files = kafkaGo(write, { poll: 'ReadMessage', rest: `var store ${type}` });
  expect(await count('auto-commit-loss', importing(path, files))).toBe(1);
});

describe("a struct's buffer", () => {
  const FLUSH = 'func (h *handler) flush() {\nh.db.Exec("UPDATE t SET a = $1", h.rows)\nh.rows = h.rows[:0]\n}';
  const buffering = (then: string): Files => {
    const files = sarama(`h.rows = append(h.rows, m.Value)\n${then}\n${MARK}`, { rest: FLUSH });
    return { ...files, 'main.go': files['main.go'].replace('{ db *sql.DB }', '{\ndb *sql.DB\nrows [][]byte\n}') };
  };

  test.each([
    ['that is written when full', 'if len(h.rows) >= 100 {\nh.flush()\n}', 1],
    ['with a flag for that', 'full := len(h.rows) >= 100\nif full {\nh.flush()\n}', 1],
    ['that is written at once', 'h.flush()', 0],
    ['that is never written', '', 0],
  ])('%s', async (_, then, found) => expect(await count('commit-before-processing', buffering(then))).toBe(found));
});

test.each<[string, string, string, Files]>([
  [
    'github.com/knadh/koanf/v2',
    'koanf:"group_id"',
    'k := koanf.New(".")\nk.Unmarshal("", &cfg)',
    { 'config.yaml': 'group_id: billing' },
  ],
  [
    'github.com/zeromicro/go-zero/core/conf',
    'json:"GroupId"',
    'conf.MustLoad("etc/shop.yaml", &cfg)',
    { 'etc/shop.yaml': 'GroupId: billing' },
  ],
  ['github.com/sethvargo/go-envconfig', 'env:"GROUP, default=billing"', 'envconfig.Process(ctx, &cfg)', {}],
  [
    'github.com/BurntSushi/toml',
    'toml:"group_id"',
    'toml.DecodeFile("config.toml", &cfg)',
    { 'config.toml': 'group_id = "billing"' },
  ],
])('a group is read through %s', async (path, tag, load, more) => {
  const code = `type Config struct {\nGroup string \`${tag}\`\n}
func main() {
ctx := context.Background()
var cfg Config
${load}
r := kafka.NewReader(kafka.ReaderConfig{Topic: "orders", GroupID: cfg.Group})
for {
m, _ := r.FetchMessage(ctx)
${COMMIT.replace(' err\n', '\n')}
}
}`;
  const { consumers } = await checkAll(importing(path, goProject(code, more)));
  expect(consumers.map(({ groupId }) => groupId)).toEqual(['billing']);
});

test("a test's helper is no consumer", async () =>
  expect((await checkAll(importing('github.com/onsi/ginkgo/v2', kafkaGo(COMMIT)))).consumers).toEqual([]));
