import { describe, expect, test } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { worker } from '../support/csharp';
import { COMMIT, goProject, kafkaGo } from '../support/go';

async function rulesOf(files: Files) {
  const { findings, consumers } = await checkAll(files);
  expect(consumers).toHaveLength(1);
  return findings.flatMap(({ rule, severity }) => (severity === 'information' ? [] : rule)).sort();
}

describe('Go', () => {
  const write = (sql: string) => `if _, err := db.Exec("${sql}", m.Key); err != nil {\nlog.Fatal(err)\n}`;
  const UPDATE = write('UPDATE orders SET paid = true WHERE id = $1');
  const INSERT = write('INSERT INTO payments (id) VALUES ($1)');
  const DONE = 'r.CommitMessages(ctx, m)';
  const ranging = (body: string) => `for m := range in {\n${body}\n}`;
  const selecting = (body: string) =>
    `for {\nselect {\ncase <-ctx.Done():\nreturn\ncase m, ok := <-in:\nif !ok {\nreturn\n}\n${body}\n}\n}`;
  const ONE = 'go work(ctx, r, db, jobs)';
  const MANY = `for i := 0; i < 8; i++ {\n${ONE}\n}`;

  const pool = (start: string, loop: string, send = 'jobs <- m') =>
    goProject(`
func work(ctx context.Context, r *kafka.Reader, db *sql.DB, in <-chan kafka.Message) {
${loop}
}

func main() {
ctx := context.Background()
db, _ := sql.Open("postgres", "")
r := kafka.NewReader(kafka.ReaderConfig{Topic: "orders", GroupID: "billing"})
jobs := make(chan kafka.Message, 64)
${start}
for {
m, err := r.FetchMessage(ctx)
if err != nil {
return
}
${send}
}
}`);

  test.each<[string, Files, string[]]>([
    ['workers that each commit', pool(MANY, ranging(`${UPDATE}\n${DONE}`)), ['out-of-order-commit']],
    ['the same in a select', pool(MANY, selecting(`${UPDATE}\n${DONE}`)), ['out-of-order-commit']],
    [
      'the same in place',
      pool(`for i := 0; i < 8; i++ {\ngo func() {\nfor m := range jobs {\n${UPDATE}\n${DONE}\n}\n}()\n}`, ''),
      ['out-of-order-commit'],
    ],
    ['one worker that commits', pool(ONE, ranging(`${UPDATE}\n${DONE}`)), []],
    [
      'a worker for each partition',
      pool(
        'lanes := make([]chan kafka.Message, 8)\nfor i := 0; i < 8; i++ {\nlanes[i] = make(chan kafka.Message)\ngo work(ctx, r, db, lanes[i])\n}',
        ranging(`${UPDATE}\n${DONE}`),
        'lanes[m.Partition%8] <- m',
      ),
      [],
    ],
    ["a worker's insert", pool(ONE, ranging(`${INSERT}\n${DONE}`)), ['missing-idempotency']],
    [
      'a worker on another channel',
      pool('others := make(chan kafka.Message)\ngo work(ctx, r, db, others)', ranging(`${INSERT}\n${DONE}`)),
      [],
    ],
    ['a commit after the send', pool(MANY, ranging(UPDATE), `jobs <- m\n${DONE}`), ['commit-before-processing']],
    [
      'a commit after a send in a select',
      kafkaGo(`select {\ncase jobs <- m:\ncase <-ctx.Done():\nreturn nil\n}\n${COMMIT}`, {
        rest: 'var jobs = make(chan kafka.Message, 8)',
      }),
      ['commit-before-processing'],
    ],
    [
      'a send of the records that are not handled in place',
      pool(ONE, ranging(UPDATE), `if len(m.Key) == 0 {\nstore.Save(m)\ncontinue\n}\njobs <- m\n${DONE}`),
      ['commit-before-processing'],
    ],
    [
      'a commit after text is joined',
      pool(ONE, ranging(UPDATE), `jobs <- m\nname := path.Join("a", "b")\n${DONE}`),
      ['commit-before-processing'],
    ],
    ['a commit after the answer', pool(ONE, ranging(UPDATE), `jobs <- m\n<-answers\n${DONE}`), []],
  ])('%s', async (_, files, rules) => expect(await rulesOf(files)).toEqual(rules));
});

describe('C#', () => {
  const write = (sql: string) => `await db.ExecuteAsync("${sql}", new { id = item.Message.Key });`;
  const UPDATE = write('UPDATE orders SET paid = true WHERE id = @id');
  const INSERT = write('INSERT INTO payments (id) VALUES (@id)');
  const DONE = 'consumer.StoreOffset(item);';
  const each = (body: string, queue = 'jobs') =>
    `await foreach (var item in ${queue}.Reader.ReadAllAsync()) { ${body} ${DONE} }`;
  const ONE = '_ = Work(consumer);';

  function pool(start: string, loop: string): Files {
    const made = 'Channel.CreateBounded<ConsumeResult<string, string>>(64)';
    const members = `IDbConnection db;
readonly Channel<ConsumeResult<string, string>> jobs = ${made};
readonly Channel<ConsumeResult<string, string>> others = ${made};
async Task Work(IConsumer<string, string> consumer) { ${loop} }`;
    const settings = 'EnableAutoOffsetStore = false,';
    const code = worker('await jobs.Writer.WriteAsync(result, token);', { settings, members })['Worker.cs'];
    return { 'Worker.cs': `using System.Threading.Channels;\n${code.replace('while (!token', `${start}\n$&`)}` };
  }

  test.each<[string, Files, string[]]>([
    ['workers that each store', pool(`for (var i = 0; i < 4; i++) ${ONE}`, each(UPDATE)), ['out-of-order-commit']],
    [
      'a range of them',
      pool('var all = Enumerable.Range(0, 4).Select(_ => Work(consumer)).ToArray();', each(UPDATE)),
      ['out-of-order-commit'],
    ],
    ['one worker', pool(ONE, each(UPDATE)), []],
    ["a worker's insert", pool(ONE, each(INSERT)), ['missing-idempotency']],
    [
      'one after ReadAsync',
      pool(ONE, `while (true) { var item = await jobs.Reader.ReadAsync(); ${INSERT} ${DONE} }`),
      ['missing-idempotency'],
    ],
    [
      'one after TryRead',
      pool(
        ONE,
        `while (await jobs.Reader.WaitToReadAsync()) while (jobs.Reader.TryRead(out var item)) { ${INSERT} ${DONE} }`,
      ),
      ['missing-idempotency'],
    ],
    ['a worker on another channel', pool(ONE, each(INSERT, 'others')), []],
  ])('%s', async (_, files, rules) => expect(await rulesOf(files)).toEqual(rules));
});
