import { expect, test } from 'vitest';
import { projectOf } from '../examples';
import { fenced } from '../examples/page';
import { checkAll, placeOf } from '../support/check';

async function loop(body: string, { before = '', members = '', files = {} } = {}) {
  const code = `${members}
void run(Properties props) {
  ${before}
  var consumer = new KafkaConsumer<String, String>(props);
  consumer.subscribe(List.of("orders"));
  while (true) for (var record : consumer.poll(Duration.ofSeconds(1))) { ${body} }
}`;
  const [consumer] = (await checkAll({ ...projectOf(fenced('java', code)).files, ...files })).consumers;
  return consumer;
}

const JDBC = { members: 'org.springframework.jdbc.core.JdbcTemplate db;' };
const INCREMENT = 'db.update("UPDATE stock SET sold = sold + 1");';

test('work that is handed off under auto-commit can be lost', async () => {
  const members = 'ExecutorService pool = Executors.newFixedThreadPool(4);';
  expect((await loop('pool.submit(() -> handle(record));', { members })).delivery()).toEqual({
    verdict: 'can lose',
    reasons: ['offsets move on before the work is done'],
  });
});

test('an increment can repeat, even with its rule off', async () => {
  for (const files of [{}, { 'pollwise.yaml': 'rules: { missing-idempotency: off }' }])
    expect((await loop(INCREMENT, { ...JDBC, files })).delivery().verdict).toBe('can repeat');
});

test("a repeat comes before a framework's own skipping, which alone can lose", async () => {
  const verdictOf = async (body: string) => {
    const code = `${JDBC.members}\n@KafkaListener(topics = "orders", groupId = "billing")\nvoid on(String order) { ${body} }`;
    return (await checkAll(projectOf(fenced('java', code)).files)).consumers[0].delivery();
  };
  expect(await verdictOf(INCREMENT)).toEqual({
    verdict: 'can repeat',
    reasons: ['nothing guards a write against redelivery', 'a record that fails is skipped'],
  });
  expect((await verdictOf('db.update("UPDATE stock SET sold = 0");')).verdict).toBe('can lose');
});

test('an upsert is guarded, and leaves nothing unknown', async () => {
  const consumer = await loop('db.update("INSERT INTO a (id) VALUES (?) ON CONFLICT DO NOTHING", record.key());', JDBC);
  expect([consumer.delivery().verdict, consumer.unknowns()]).toEqual(['guarded', []]);
});

test('a call that cannot be followed is named, and is not taken for safe', async () => {
  const consumer = await loop('sink.accept(record.value());', {
    members: 'private interface Sink { void accept(String value); }\nSink sink;',
  });
  expect(consumer.delivery()).toEqual({
    verdict: 'unknown',
    reasons: [expect.stringMatching(/accept does is not known/)],
  });
  expect(consumer.unknowns()).toMatchObject([{ kind: 'call', name: expect.stringMatching(/accept$/) }]);
});

test('a remote call may not be safe to repeat', async () => {
  const members = 'org.springframework.web.client.RestTemplate rest;';
  const consumer = await loop('rest.postForObject("http://a", record.value(), String.class);', { members });
  expect(consumer.delivery().reasons).toEqual(['whether RestTemplate.postForObject may be repeated is not known']);
  expect(consumer.unknowns()).toMatchObject([{ kind: 'timeout', reason: 'timeout not resolved' }]);
});

test('settings that are not resolved, or only assumed, are listed', async () => {
  const before = `props.put("max.poll.records", System.getenv("BATCH"));
  props.put("group.id", System.getenv().getOrDefault("GROUP", "billing"));`;
  const unknowns = (await loop('', { before })).unknowns();
  expect(unknowns.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    'group.id: assumes no override from GROUP',
    'max.poll.records: not resolved',
  ]);
  expect(placeOf(unknowns[0].site)).toMatch(/Example\.java:\d+$/);
});
