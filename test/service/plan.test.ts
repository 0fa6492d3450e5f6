import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import * as analysis from '../../server/src/analysis/assessment';
import { batchMs } from '../../server/src/budget/budget';
import { scenariosOf, sumOf } from '../../server/src/budget/scenarios';
import { check, type Files } from '../support/check';
import { javaFile, kafkaJsHandler, pom, springListener } from '../support/projects';

const assess = vi.spyOn(analysis, 'assess');

/** A project's plan, once it has been seen to hold the budget that the rules judged. */
async function planOf(files: Files) {
  assess.mockClear();
  const planned = (await check(files)).consumers[0].plan();
  const { times } = assess.mock.results[0].value as analysis.Assessment;
  const { plan } = planned;
  const rows = plan.calls.map((call) => ({ ...call, typicalMs: null }));
  const [each, once] = [true, false].map((perRecord) => sumOf(rows, perRecord, ({ p99Ms }) => p99Ms) ?? 0);
  expect(Math.max(plan.handler.p99Ms ?? 0, each)).toBeCloseTo(plan.perRecordMs ?? 0, 6);
  expect(once).toBeCloseTo(plan.fixedMs, 6);
  expect(new Set(plan.calls.map(({ id }) => id)).size).toBe(plan.calls.length);
  if (times) {
    const { budget } = times.likely;
    const own = { ...plan, perRecordMs: plan.perRecordMs ?? 0, records: plan.records ?? 1 };
    // With a heartbeat for each record, the rules count its time as fixed.
    if (plan.model.records === 'one') expect(batchMs(own)).toBeCloseTo(batchMs(budget), 6);
    else expect(own).toMatchObject(budget);
  }
  const { retries } = scenariosOf({ ...plan.handler, typicalMs: null, p99Ms: plan.perRecordMs ?? 0 }, rows);
  return { ...planned, ...plan, retries };
}

const spring = (body: string, members = '') =>
  springListener(body, {
    members: `
  private final HttpClient http = HttpClient.newHttpClient();
  // pollwise: p99=300ms
  void ledger() {}
  void nap() throws Exception { Thread.sleep(40); }
  void fetch() throws Exception { http.send(HttpRequest.newBuilder().timeout(Duration.ofSeconds(5)).build(), null); }
  ${members}`,
    imports: ['java.net.http.*', 'org.springframework.retry.annotation.*'],
  });

const pollLoop = (each: string, once = '', join = 'subscribe(List.of("t"))') =>
  javaFile(`public class Worker {
  // pollwise: p99=300ms
  void ledger() {}
  void nap() throws Exception { Thread.sleep(40); }
  void fetch() {}
  void run() throws Exception {
    Properties props = new Properties();
    props.put("group.id", "g");
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
    consumer.${join};
    while (true) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
        ${each}
      }
      ${once}
    }
  }
}`);

const js = (body: string, each = 'eachMessage') =>
  kafkaJsHandler(body, {
    each,
    top: `import { setTimeout as sleep } from 'node:timers/promises';
// pollwise: p99=300ms
async function ledger() {}`,
  });

const withLatency = (latency: string) => ({ 'pollwise.yaml': `latency: { ${latency} }` });

describe('the rows add up to the budget that the rules judge', () => {
  const blocks = (leaves: string[], wraps: ((a: string, b: string) => string)[]) =>
    fc.letrec<{ block: string }>((tie) => ({
      block: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...leaves),
        ...wraps.map((wrap) => fc.tuple(tie('block'), tie('block')).map(([a, b]) => wrap(a, b))),
      ),
    })).block;
  const shapes = (int: string, caught: string) => [
    (a, b) => `${a}\n${b}`,
    (a, b) => `if (Math.random() > 0.5) {\n${a}\n} else {\n${b}\n}`,
    (a, b) => `if (Math.random() > 0.5) { return; }\n${a}\n${b}`,
    (a) => `for (${int} i = 0; i < 3; i++) {\n${a}\n}`,
    (a, b) => `for (${int} n = 0; n < 3; n++) { try {\n${a}\nbreak; } catch (${caught}) {\n${b}\n} }`,
  ];
  const latency = fc.constantFrom('', 'groups: { g: 100ms }', 'groups: { g: 2s }', 'calls: { Listener.fetch: 70ms }');
  const run = { seed: 5, numRuns: 100 };

  test('in Java', async () => {
    const leaves = ['ledger();', 'nap();', 'fetch();', 'Thread.sleep(7);', '// pollwise: p99=10ms\nnap();'];
    const block = blocks(leaves, shapes('int', 'Exception e'));
    await fc.assert(
      fc.asyncProperty(block, block, latency, async (each, once, declared) => {
        await planOf({ ...spring(each), ...withLatency(declared) });
        await planOf({ ...pollLoop(each, once), ...withLatency(declared) });
      }),
      run,
    );
  });

  test('in KafkaJS', async () => {
    const leaves = ['await ledger();', 'await sleep(40);', 'await heartbeat();', 'void ledger();', 'await fetch(u);'];
    const block = blocks([...leaves, 'await Promise.all([ledger(), sleep(500)]);'], shapes('let', 'e'));
    await fc.assert(
      fc.asyncProperty(block, block, latency, async (each, once, declared) => {
        await planOf({ ...js(each), ...withLatency(declared) });
        const body = `for (const message of batch.messages) {\n${each}\n}\n${once}`;
        await planOf({ ...js(body, 'eachBatch'), ...withLatency(declared) });
      }),
      run,
    );
  });
});

test("a handler's P99 takes in its calls, which keep their own evidence", async () => {
  const plan = await planOf({ ...spring('ledger(); nap(); nap(); fetch();'), ...withLatency('groups: { g: 2s }') });
  expect(plan).toMatchObject({ name: 'Listener.on', records: 500, perRecordMs: 2000, handler: { p99Ms: 2000 } });
  expect(plan.calls).toMatchObject([
    { name: 'Listener.ledger', evidence: 'declared', p99Ms: 300, times: 1 },
    { name: 'Thread.sleep', evidence: 'certain', p99Ms: 40, times: 2 },
    { name: 'HttpClient.send', evidence: 'timeout', p99Ms: null, timeoutMs: 5000 },
  ]);
});

test('a declared call is one row, with the timeout inside it', async () => {
  const { calls } = await planOf({ ...spring('fetch();'), ...withLatency('calls: { Listener.fetch: 70ms }') });
  expect(calls).toMatchObject([{ name: 'Listener.fetch', p99Ms: 70, timeoutMs: 5000 }]);
});

test('work after the loop is once a poll', async () => {
  expect(await planOf(pollLoop('ledger();', 'nap();'))).toMatchObject({ perRecordMs: 300, fixedMs: 40 });
});

describe('retries', () => {
  const loop = (caught: string) =>
    `for (int i = 0; i < 3; i++) { try { fetch(); break; } catch (Exception e) { ${caught} } }`;

  test('a hand-written one gives its call attempts and a back-off', async () => {
    const { calls, retries } = await planOf(spring(loop('if (i < 2) Thread.sleep(1000);')));
    expect(calls).toMatchObject([{ timeoutMs: 5000, times: 1, attempts: 3, backOffMs: 1000 }]);
    expect(retries.perRecordMs).toBe(17_000);
  });

  test('a sleep after the last attempt counts too', async () => {
    const { calls, retries } = await planOf(spring(loop('Thread.sleep(1000);')));
    expect(calls).toMatchObject([{ attempts: 3, backOffMs: 1000 }, { remark: 'only after a failure' }]);
    expect(retries.perRecordMs).toBe(18_000);
  });

  test("an annotation's are the handler's, and not its calls' as well", async () => {
    const plan = await planOf(spring('ledger();', '@Retryable(maxAttempts = 4, backoff = @Backoff(delay = 100))'));
    expect(plan).toMatchObject({ handler: { attempts: 4, backOffMs: 100 }, calls: [{ attempts: 1 }] });
    expect(plan.retries.perRecordMs).toBe(1500);
  });

  test("the default error handler's are not between two polls", async () => {
    expect((await planOf(spring('ledger();'))).handler.attempts).toBe(1);
  });

  test('of two arms, only the slower adds its timeout', async () => {
    const quick = 'http.send(HttpRequest.newBuilder().timeout(Duration.ofSeconds(2)).build(), null);';
    const { calls, retries } = await planOf(spring(`if (record.key() == null) fetch(); else ${quick}`));
    expect(calls.map(({ remark }) => remark)).toEqual(['', '2 s, not on the slowest path']);
    expect(retries.perRecordMs).toBe(5000);
  });
});

describe('KafkaJS', () => {
  const batch = (more = '') => `for (const message of batch.messages) { await ledger(); ${more} }`;

  test.each([
    ['eachMessage', js('await ledger();'), 'one', 1],
    ['eachBatch', js(batch(), 'eachBatch'), 'fetch', 1024],
    ['eachBatch with a heartbeat for each record', js(batch('await heartbeat();'), 'eachBatch'), 'one', 1],
  ])('%s', async (_, files, kind, records) => {
    const model = { records: kind, batchName: null, deadlineName: 'sessionTimeout', maxDeadlineMs: 1_800_000 };
    expect(await planOf(files)).toMatchObject({ model, records, deadlineMs: 30_000, perRecordMs: 300, fixedMs: 0 });
  });

  test('under a heartbeat timer, waiting does not count', async () => {
    const plan = await planOf(js('const timer = setInterval(() => heartbeat(), 3000); await ledger();'));
    expect(plan).toMatchObject({ perRecordMs: null, notice: expect.stringContaining('A timer sends heartbeats') });
    expect(plan.calls).toMatchObject([{ p99Ms: null, remark: '300 ms, while a timer sends heartbeats' }]);
  });
});

test('a consumer with no deadline gets a notice, and no deadline', async () => {
  const plan = await planOf(pollLoop('ledger();', '', 'assign(partitions)'));
  expect(plan).toMatchObject({ deadlineMs: null, perRecordMs: 300, notice: expect.stringContaining('no deadline') });
});

test('a profile that differs has a plan of its own', async () => {
  const { consumers, findings } = await check({
    ...spring('ledger(); ledger();'),
    'pom.xml': pom(),
    'src/main/resources/application.properties': 'spring.kafka.consumer.max-poll-records=10',
    'src/main/resources/application-prod.properties': 'spring.kafka.consumer.max-poll-records=900',
  });
  expect(findings).toMatchObject([{ rule: 'poll-budget', profile: 'prod' }]);
  expect(consumers[0].plan().plan.records).toBe(10);
  expect(consumers[0].plan('prod').plan).toMatchObject({ name: 'Listener.on (profile prod)', records: 900 });
});

test("calls' ids outlast edits that move them", async () => {
  const idsOf = async (body: string) => (await planOf(spring(body))).calls.map(({ id }) => id);
  const before = await idsOf('ledger(); fetch();');
  expect((await idsOf('\n\nnap();\nledger();\n\nfetch();')).slice(1)).toEqual(before);
});
