import { describe, expect, it } from 'vitest';
import { checkAll, type Files } from '../support/check';
import { GO_MOD, goFile, kafkaGo, COMMIT } from '../support/go';

/** Each consumer as a dot, then the rules that are reported. */
async function outcomeOf(files: Files) {
  const { consumers, findings } = await checkAll(files);
  const rules = findings.filter(({ severity }) => severity !== 'information').map(({ rule }) => rule);
  return ['.'.repeat(consumers.length), ...rules.sort()].join(' ');
}

describe('Go', () => {
  const RUN = `func run(ctx context.Context, handle func([]byte) error) {
    r := kafka.NewReader(kafka.ReaderConfig{GroupID: "billing", Topic: topic()})
    for {
      m, err := r.FetchMessage(ctx)
      if err != nil {\nreturn\n}
      if err := handle(m.Value); err != nil {\nlog.Fatal(err)\n}
      r.CommitMessages(ctx, m)
    }\n}`;
  const POSTS = 'func(b []byte) error {\n_, err := http.Get("http://ledger")\nreturn err\n}';
  const DECODES = 'func(b []byte) error {\nvar e Event\nreturn json.Unmarshal(b, &e)\n}';
  const registering = (declaration: string, add: (handler: string) => string, main: string): Files => ({
    'go.mod': GO_MOD,
    'main.go': goFile(`${declaration}\n${RUN}\nfunc main() {\n${main}\n}`),
    'posts.go': goFile(`func init() {\n${add(POSTS)}\n}`),
    'decodes.go': goFile(`func init() {\n${add(DECODES)}\n}`),
  });
  const EACH = 'for _, h := range handlers {\ngo run(context.Background(), h)\n}';
  const append = (handler: string) => `handlers = append(handlers, ${handler})`;

  it.each([
    ['a literal', registering('var handlers = []func([]byte) error{}', append, EACH)],
    ['a bare declaration', registering('var handlers []func([]byte) error', append, EACH)],
    [
      'a registrar',
      registering(
        `var handlers []func([]byte) error\nfunc Register(h func([]byte) error) {\n${append('h')}\n}`,
        (handler) => `Register(${handler})`,
        EACH,
      ),
    ],
  ])('has a consumer for each handler that an init function adds to %s', async (_, files) => {
    expect(await outcomeOf(files)).toBe('.. blocking-call poison-pill');
  });

  const BUS = `type Bus struct {\nr *kafka.Reader\n}
    func New(group string) *Bus { return &Bus{r: kafka.NewReader(kafka.ReaderConfig{GroupID: group, Topic: "orders"})} }
    func (b *Bus) Run(ctx context.Context) {\nfor {\nm, _ := b.r.FetchMessage(ctx)\nb.r.CommitMessages(ctx, m)\n}\n}`;

  it.each([
    ['a container', 'app.Start(New("a"), New("b"))'],
    ['a table', 'for _, s := range []struct{ n, g string }{{"x", "a"}, {"y", "b"}} {\ngo New(s.g).Run(ctx)\n}'],
    ["a map's keys", 'all := map[string]int{"a": 1, "b": 2}\nfor g, n := range all {\ngo New(g).Run(ctx)\n}'],
    [
      "a map's values",
      'all := map[string]*Bus{"x": New("a"), "y": New("b")}\nfor _, b := range all {\ngo b.Run(ctx)\n}',
    ],
  ])('finds each group that is started from %s', async (_, main) => {
    const { consumers } = await checkAll({ 'go.mod': GO_MOD, 'main.go': goFile(`${BUS}\nfunc main() {\n${main}\n}`) });
    expect(consumers.map(({ groupId }) => groupId).sort()).toEqual(['a', 'b']);
  });

  it.each([
    ['req.WithContext(limited)', '. blocking-call'],
    ['req = req.WithContext(limited)', '.'],
  ])('judges a request after %s', async (line, outcome) => {
    const body = `req, _ := http.NewRequest("GET", "http://ledger", nil)
      limited, _ := context.WithTimeout(ctx, time.Second)\n${line}
      if _, err := http.DefaultClient.Do(req); err != nil {\nreturn err\n}\n${COMMIT}`;
    expect(await outcomeOf(kafkaGo(body))).toBe(outcome);
  });

  it.each([
    ['return json.Unmarshal(b, &e)', '. poison-pill'],
    ['err = json.Unmarshal(b, &e)\nif err != nil {\nreturn\n}\nreturn nil', '. poison-pill'],
    ['err = json.Unmarshal(b, &e)\nif err != nil {\nreturn nil\n}\nreturn nil', '.'],
    ['json.Unmarshal(b, &e)\nreturn nil', '.'],
  ])("follows a decoder's error out of %j", async (code, outcome) => {
    const rest = `func decode(b []byte) (err error) {\nvar e Event\n${code}\n}`;
    const body = `if err := decode(m.Value); err != nil {\nreturn err\n}\n${COMMIT}`;
    expect(await outcomeOf(kafkaGo(body, { rest }))).toBe(outcome);
  });
});

describe('Node', () => {
  const handling = (top: string, body: string): Files => ({
    'main.js': `const http = require('node:http');\nconst axios = require('axios');\nconst { Kafka } = require('kafkajs');
      const consumer = new Kafka({ brokers: ['k:9092'] }).consumer({ groupId: 'billing' });\n${top}
      consumer.run({ eachMessage: async ({ message }) => { ${body} } });`,
  });
  const post = (options: string, more = '') => `const post = (body) => new Promise((resolve, reject) => {
    const req = http.request({ host: 'ledger', ${options} }, resolve);\n${more}\nreq.on('error', reject);\nreq.end(body);\n});`;
  const USE = 'await post(message.value);';
  const CALL = `axios.post('http://ledger', body)`;

  it.each([
    ['no timeout', post(''), USE, '. blocking-call'],
    ['an option', post('timeout: 2000'), USE, '.'],
    ['a signal', post('signal: AbortSignal.timeout(2000)'), USE, '.'],
    ['a timer', post('', 'req.setTimeout(2000, () => req.destroy());'), USE, '.'],
    ['nothing that waits for it', post(''), 'post(message.value);', '.'],
  ])('judges a request in a promise, with %s', async (_, top, body, outcome) => {
    expect(await outcomeOf(handling(top, body))).toBe(outcome);
  });

  it.each([
    ['a job that it only triggers', 'function begin() { job(); }', 'begin();', '.'],
    ['a job that is given the record', 'function begin(m) { job(m); }', 'begin(message.value);', '. auto-commit-loss'],
  ])('judges %s', async (_, begin, body, outcome) => {
    const job = `async function job(m) { await save(m ?? 'all'); }`;
    expect(await outcomeOf(handling(`${job}\n${begin}`, body))).toBe(outcome);
  });

  it.each([
    `function Ledger() { this.post = function (body) { return ${CALL}; }; }`,
    `function Ledger() { this.url = 'x'; }\nLedger.prototype.post = function (body) { return this.send(body); };
     Ledger.prototype.send = function (body) { return ${CALL}; };`,
    `function Ledger() { return { post: (body) => ${CALL} }; }`,
  ])('follows the methods of %j', async (type) => {
    const files = handling(`${type}\nconst ledger = new Ledger();`, 'await ledger.post(message.value);');
    expect(await outcomeOf(files)).toBe('. blocking-call');
  });
});

describe('Python', () => {
  const decoding = (call: string): Files => ({
    'main.py': `import ast
from kafka import KafkaConsumer
from confluent_kafka.schema_registry.avro import AvroDeserializer
from kafkit.registry import Deserializer
avro = AvroDeserializer(registry())
kit = Deserializer(registry=registry())
for message in KafkaConsumer("orders", group_id="billing"):
    print(${call})
`,
  });

  it('finds each consumer that a comprehension starts', async () => {
    const { consumers } = await checkAll({
      'main.py': `import asyncio
from aiokafka import AIOKafkaConsumer
async def consume(topic, group):
    async for message in AIOKafkaConsumer(topic, group_id=group):
        print(message)
async def main():
    await asyncio.gather(*[consume(t, g) for t, g in [("orders", "a"), ("refunds", "b")]])
`,
    });
    expect(consumers.map(({ groupId }) => groupId)).toEqual(['a', 'b']);
  });

  it('makes settings that are built at first use just once', async () => {
    const { consumers } = await checkAll({
      'main.py': `from kafka import KafkaConsumer
_settings = None
class Settings:
    def __init__(self):
        self.values = {"group": "billing", "topic": "orders"}
def settings():
    global _settings
    if not _settings:
        _settings = Settings()
    return _settings
def main():
    topics = [${'settings().values["topic"], '.repeat(12)}]
    for message in KafkaConsumer(*topics, group_id=settings().values["group"]):
        print(message)
`,
    });
    expect(consumers.map(({ groupId }) => groupId)).toEqual(['billing']);
  });

  it.each([
    ['avro(message.value, None)', '. poison-pill'],
    ['kit.deserialize(message.value)', '. poison-pill'],
    ['ast.literal_eval(message.value.decode())', '. poison-pill'],
    ['ast.literal_eval("[]")', '.'],
  ])('knows whether %s decodes the record', async (call, outcome) => {
    expect(await outcomeOf(decoding(call))).toBe(outcome);
  });
});
