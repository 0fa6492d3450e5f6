import { expect, test } from 'vitest';
import { check } from '../support/check';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';

const service = {
  ...springListener('ledger.post(record.key());\naudit.log();', {
    members: '@Autowired Ledger ledger; @Autowired Audit audit;',
  }),
  ...javaFile('interface Audit { void log(); }'),
  ...javaFile(
    `@Service class Ledger {
      RestTemplate http = new RestTemplate();
      @Autowired JdbcTemplate jdbc;
      void post(String id) { http.delete(id); jdbc.update("DELETE FROM t"); }
    }`,
    ['org.springframework.web.client.RestTemplate', 'org.springframework.jdbc.core.JdbcTemplate'],
  ),
};

test('the headline is useful with no annotation', async () => {
  const { consumers } = await check(service);
  expect(consumers[0].headline).toBe(
    'g · 500 records in 300 s · evicted above 600 ms a record · Ledger.post has no timeout',
  );
});

test('the details say where each setting comes from, and itemise the calls', async () => {
  const { consumers } = await check({
    ...service,
    'src/main/resources/application.yml': 'spring.kafka.consumer.max-poll-records: ${BATCH:50}',
  });
  const { settings, calls } = consumers[0].details();
  expect(settings.map(({ name, value, origin }) => `${name} = ${value}: ${origin}`)).toEqual([
    expect.stringMatching(/^group.id = g: Listener.java:\d+$/),
    'max.poll.records = 50: application.yml:1, assuming no override from BATCH',
    expect.stringMatching(/^max.poll.interval.ms = 300 s: default of kafka-clients/),
  ]);
  expect(calls.map(({ name, evidence }) => `${name}: ${evidence}`)).toEqual([
    'RestTemplate.delete: no timeout',
    'JdbcTemplate.update: database call',
  ]);
});

test.each([
  ['eachMessage', '', 'g · evicted above 30 s a record'],
  [
    'eachBatch',
    'for (const m of batch.messages) await new Promise((r) => setTimeout(r, 10));',
    'g · a batch or heartbeat in 30 s · evicted at 3000 records · takes 10 ms',
  ],
])("KafkaJS's %s has its own model", async (each, body, headline) => {
  expect((await check(kafkaJsHandler(body, { each }))).consumers[0].headline).toBe(headline);
});

test('calls of one method whose time is not known share a row, below those that tell more', async () => {
  const { consumers } = await check(
    springListener('jdbc.update("DELETE FROM a");\njdbc.update("DELETE FROM b");\nhttp.delete("a");', {
      members:
        '@Autowired org.springframework.jdbc.core.JdbcTemplate jdbc; org.springframework.web.client.RestTemplate http = new org.springframework.web.client.RestTemplate();',
    }),
  );
  expect(consumers[0].details().calls.map(({ name }) => name)).toEqual([
    'RestTemplate.delete',
    'JdbcTemplate.update (2 calls)',
  ]);
});

test.each([
  [
    40_000,
    'g · evicted above 30 s a record · can take 40 s',
    'With its timeouts and retries, one record can take 40 s.',
  ],
  [20_000, 'g · evicted above 30 s a record', ''],
])(
  'a timeout of %d ms shows in the lens and the planner only if it outlasts the deadline',
  async (ms, headline, notice) => {
    const [consumer] = (await check(kafkaJsHandler(`await fetch('a', { signal: AbortSignal.timeout(${ms}) });`)))
      .consumers;
    expect([consumer.headline, consumer.plan().notice]).toEqual([headline, notice]);
    expect(consumer.details().summary[0]).toMatch(/^With its timeouts/);
  },
);
