import { describe, expect, test } from 'vitest';
import { check, expectMarked, placeOf } from '../support/check';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';

async function budgetOf(files) {
  const { findings, consumers } = await check(files);
  expect(consumers).toHaveLength(1);
  return (
    findings
      .filter(({ rule }) => rule === 'poll-budget')
      .map(({ severity, message }) => `${severity} ${message}`)
      .join('\n') || 'nothing'
  );
}

const declared = (p99, body = '', members = '') => {
  const files = springListener(body, { members });
  const path = 'src/main/java/app/Listener.java';
  return { ...files, [path]: files[path].replace('  @KafkaListener', `  // pollwise: p99=${p99}\n  @KafkaListener`) };
};

const config = (records, interval) => ({
  'src/main/resources/application.properties': `spring.kafka.consumer.max-poll-records=${records}\nspring.kafka.consumer.properties.max.poll.interval.ms=${interval}\n`,
});

describe('the verdict', () => {
  test('names the numbers, the consequence and the way out', async () => {
    expect(await budgetOf(declared('1.85s'))).toBe(
      'error 500 records × 1.85 s = 925 s, over max.poll.interval.ms (300 s). While it is this slow, the consumer leaves group "g" and the batch is redelivered. 81 records fit.',
    );
  });

  test.each([
    ['1.1s', 100, 220_000, /^nothing/],
    ['1.1s', 100, 219_999, /^warning .*not by the safety factor of 2/],
    ['1.1s', 100, 110_000, /^warning/],
    ['1.1s', 100, 109_999, /^error .* 49 records fit/],
    ['200s', 1, 300_000, /^warning .*No batch size fits/],
  ])('%s × %i in %i ms', async (p99, records, interval, expected) => {
    expect(await budgetOf({ ...declared(p99), ...config(records, interval) })).toMatch(expected);
  });

  test('also shows on the entries that set the limits', async () => {
    const { findings } = await check({ ...declared('2s'), ...config(200, 60_000) });
    expect(findings[0].alsoAt.map(placeOf)).toEqual(
      [1, 2].map((line) => `src/main/resources/application.properties:${line}`),
    );
  });

  test('is at most a warning on an assumed value, and silent on an unknown one', async () => {
    expect(await budgetOf({ ...declared('2s'), ...config('${BATCH:400}', 300_000) })).toMatch(
      /^warning .*Assumes no override from BATCH/,
    );
    expect(await budgetOf({ ...declared('2s'), ...config('${BATCH}', 300_000) })).toBe('nothing');
    expect(await budgetOf({ ...declared('2s'), ...config(500, '${INTERVAL}') })).toBe('nothing');
  });

  test('a sleep that breaks the budget is one finding, and one that fits is a blocking call', async () => {
    const rulesOf = async (ms) =>
      (await check(springListener(`Thread.sleep(${ms});`))).findings.map(({ rule }) => rule);
    expect([await rulesOf(1000), await rulesOf(400), await rulesOf(100)]).toEqual([
      ['poll-budget'],
      ['poll-budget'],
      ['blocking-call'],
    ]);
  });
});

describe('certain time', () => {
  test.each([
    ['adds up', 'Thread.sleep(400); TimeUnit.MILLISECONDS.sleep(300);', /^error 500 records × 700 ms/],
    ['multiplies by a counted loop', 'for (int i = 0; i < 4; i++) Thread.sleep(200);', /^error 500 records × 800 ms/],
    ['multiplies by a long loop', 'for (int i = 1; i <= 100; i++) Thread.sleep(10);', /^error 500 records × 1 s/],
    [
      'multiplies by nested loops',
      'for (int i = 0; i < 9; i++) for (int j = 9; j > 0; j--) Thread.sleep(10);',
      /^error 500 records × 810 ms/,
    ],
    [
      'multiplies by a literal list',
      'for (String s : List.of("a", "b", "c")) Thread.sleep(300);',
      /^error 500 records × 900 ms/,
    ],
    [
      'is the less of two arms',
      'if (record.key().isEmpty()) Thread.sleep(700); else Thread.sleep(900);',
      /^error 500 records × 700 ms/,
    ],
    [
      'stands after a check that throws',
      'if (record.key() == null) throw new IllegalStateException(); Thread.sleep(700);',
      /^error/,
    ],
    ['stands in a finally', 'try { System.out.println(); } finally { Thread.sleep(700); }', /^error/],
    ['stands under a constant condition', 'boolean slow = true; if (slow) Thread.sleep(700);', /^error/],
    ['is not on one arm', 'if (record.key().isEmpty()) Thread.sleep(700);', /^nothing/],
    ['is not after an early return', 'if (record.key().isEmpty()) return; Thread.sleep(700);', /^nothing/],
    ['is not in a handler', 'try { System.out.println(); } catch (Exception e) { Thread.sleep(700); }', /^nothing/],
    ['is not in one case', 'switch (record.key()) { case "a": Thread.sleep(700); break; default: }', /^nothing/],
    ['is not in a loop of unknown length', 'for (String s : record.value().split(";")) Thread.sleep(700);', /^nothing/],
    ['is not of unknown length', 'Thread.sleep(Long.parseLong(record.value()));', /^nothing/],
    [
      'is not a length that a branch changes',
      'long ms = 700; if (record.key().isEmpty()) ms = 1; Thread.sleep(ms);',
      /^nothing/,
    ],
    [
      'warns where one path outlasts the deadline by itself',
      'if (record.key().isEmpty()) Thread.sleep(400_000);',
      /^warning .*one record can take 400 s/,
    ],
  ])('%s', async (_, body, expected) => {
    expect(await budgetOf(springListener(body))).toMatch(expected);
  });

  test.each([
    ['a flag that other code sets', 'private volatile boolean warm = false;', 'if (!warm) Thread.sleep(700);'],
    ['a first-time flag', 'private boolean first = true;', 'if (first) { first = false; Thread.sleep(700); }'],
    ['a counter', 'private int count = 0;', 'if (count++ % 100 == 0) Thread.sleep(700);'],
    ['a delay that adapts', 'private long delay = 700; void ease() { delay = 0; }', 'Thread.sleep(delay);'],
  ])('does not trust %s', async (_, members, body) => {
    expect(await budgetOf(springListener(body, { members }))).toBe('nothing');
  });
});

describe('a declared P99', () => {
  const ledger = javaFile('public interface Ledger {\n  void post(String id);\n}');
  const calling = (body) => ({ ...springListener(body, { members: '@Autowired Ledger ledger;' }), ...ledger });
  const yaml = (text) => ({ 'pollwise.yaml': text });

  test.each([
    ['above a call', calling('// pollwise: p99=1s\nledger.post(record.key());'), /^error 500 records × 1 s/],
    ['after a call', calling('ledger.post(record.key()); // pollwise: p99=1s'), /^error 500 records × 1 s/],
    [
      'above two calls',
      calling('// pollwise: p99=400ms\nledger.post("a");\n// pollwise: p99=300ms\nledger.post("b");'),
      /^error 500 records × 700 ms/,
    ],
    [
      'above an interface method',
      {
        ...calling('ledger.post("a");'),
        ...javaFile('public interface Ledger {\n  // pollwise: p99=1s\n  void post(String id);\n}'),
      },
      /^error/,
    ],
    [
      'above a helper',
      springListener('slow(); slow();', { members: '/** pollwise: p99=1s */\nvoid slow() {}' }),
      /^error 500 records × 2 s/,
    ],
    [
      'on some paths',
      calling('if (record.key() != null) {\n// pollwise: p99=1s\nledger.post("a");\n}'),
      /^warning .*take that path/,
    ],
    [
      'for a call in pollwise.yaml',
      { ...calling('ledger.post("a");'), ...yaml('latency:\n  calls: { Ledger.post: 1.8s }') },
      /^error 500 records × 1.8 s/,
    ],
    [
      'for an interface with an implementation',
      {
        ...calling('ledger.post("a");'),
        ...javaFile('@Service class Remote implements Ledger { public void post(String id) { int n = 0; } }'),
        ...yaml('latency:\n  calls: { Ledger.post: 1.8s }'),
      },
      /^error/,
    ],
    [
      'for a class that is not in the project',
      {
        ...springListener('client.post("a");', {
          members: '@Autowired LedgerClient client;',
          imports: ['com.acme.LedgerClient'],
        }),
        ...yaml('latency:\n  calls: { LedgerClient.post: 1.8s }'),
      },
      /^error/,
    ],
    [
      'for another call',
      { ...calling('ledger.post("a");'), ...yaml('latency:\n  calls: { Ledger.undo: 1.8s }') },
      /^nothing/,
    ],
    ['for the group', { ...calling(''), ...yaml('latency:\n  groups: { g: 1s }') }, /^error/],
    ['for another group', { ...calling(''), ...yaml('latency:\n  groups: { h: 1s }') }, /^nothing/],
    ['with a safety factor', { ...declared('400ms'), ...yaml('safetyFactor: 1.2') }, /^nothing/],
    [
      'with the rule off',
      { ...declared('2s'), ...yaml('rules: { poll-budget: off, eager-rebalance: off }') },
      /^nothing/,
    ],
    [
      'with the rule turned down',
      { ...declared('2s'), ...yaml('rules: { poll-budget: information }') },
      /^information/,
    ],
    [
      "is the handler's whole time",
      declared('200ms', '// pollwise: p99=150ms\nSystem.out.println();\nThread.sleep(100);'),
      /^nothing/,
    ],
    ['cannot hide a longer sleep', declared('1ms', 'Thread.sleep(700);'), /^error 500 records × 700 ms/],
  ])('%s', async (_, files, expected) => {
    expect(await budgetOf(files)).toMatch(expected);
  });
});

describe('timeouts and retries', () => {
  const imports = [
    'org.springframework.web.client.RestTemplate',
    'org.springframework.boot.web.client.RestTemplateBuilder',
    'org.springframework.retry.annotation.*',
    'org.springframework.retry.support.RetryTemplate',
  ];
  const client = (seconds) =>
    `final RestTemplate http = new RestTemplateBuilder().readTimeout(Duration.ofSeconds(${seconds})).build();`;
  const call = 'http.getForObject("http://a", String.class);';
  const inline = (seconds, body) => springListener(body, { members: client(seconds), imports });
  const viaBean = (seconds, annotation, more = []) => ({
    ...springListener('rates.get();', { members: '@Autowired Rates rates;' }),
    ...javaFile(`@Service public class Rates {\n${client(seconds)}\n${annotation}\npublic void get() { ${call} }\n}`, [
      ...imports,
      ...more,
    ]),
  });
  const resilience4j = ['io.github.resilience4j.retry.annotation.Retry'];

  test.each([
    ['a timeout that only a batch outlasts', inline(5, call), /^information 60 timeouts in one batch evict/],
    ['a timeout that one record outlasts', inline(400, call), /^warning .*one record can take 400 s/],
    ['a timeout that a batch fits', { ...inline(5, call), ...config(60, 300_000) }, /^nothing/],
    ['@Retryable with its defaults', viaBean(100, '@Retryable'), /^warning .*302 s/],
    [
      '@Retryable with a growing back-off',
      viaBean(60, '@Retryable(maxAttempts = 5, backoff = @Backoff(delay = 2000, multiplier = 2))'),
      /^warning .*330 s/,
    ],
    [
      '@Retryable that fits one record',
      viaBean(5, '@Retryable(maxAttempts = 3)'),
      /^information 18 records that time out.*17 s/,
    ],
    ['Resilience4j with its defaults', viaBean(100, '@Retry(name = "r")', resilience4j), /^warning .*301 s/],
    [
      'Resilience4j from config',
      {
        ...viaBean(30, '@Retry(name = "r")', resilience4j),
        'src/main/resources/application.yml':
          'resilience4j.retry.instances.r:\n  maxAttempts: 10\n  waitDuration: 2s\n',
      },
      /^warning .*318 s/,
    ],
    [
      'a RetryTemplate',
      inline(
        70,
        `RetryTemplate.builder().maxAttempts(5).fixedBackoff(1000).build().execute(context -> ${call.slice(0, -1)});`,
      ),
      /^warning .*354 s/,
    ],
    [
      'a for loop',
      inline(
        100,
        `for (int attempt = 1; attempt <= 3; attempt++) { try { ${call} return; } catch (Exception e) { if (attempt == 3) throw e; Thread.sleep(1000 * attempt); } }`,
      ),
      /^warning .*303 s/,
    ],
    [
      'a while loop with a doubling delay',
      inline(
        75,
        `int n = 0; long ms = 1000; while (true) { try { ${call} break; } catch (Exception e) { if (++n >= 4) throw e; Thread.sleep(ms); ms *= 2; } }`,
      ),
      /^warning .*307 s/,
    ],
    [
      'a loop with a flag',
      inline(
        110,
        `boolean done = false; int n = 0; while (!done && n < 3) { n++; try { ${call} done = true; } catch (Exception e) { } }`,
      ),
      /^warning .*330 s/,
    ],
    [
      'calls on different paths',
      inline(200, `if (record.key() == null) { ${call} return; } ${call}`),
      /^information 2 /,
    ],
    [
      'a call on itself, which no proxy sees',
      springListener('get();', { members: `${client(100)} @Retryable public void get() { ${call} }`, imports }),
      /^information 3 timeouts/,
    ],
    [
      'a P99 × its attempts',
      { ...viaBean(1, '// pollwise: p99=250ms\n@Retryable(maxAttempts = 4, backoff = @Backoff(delay = 1))') },
      /^warning With every retry/,
    ],
  ])('%s', async (_, files, expected) => {
    expect(await budgetOf(files)).toMatch(expected);
  });
});

describe('KafkaJS', () => {
  const top = `import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'util';
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
function nap(ms) { return new Promise((resolve) => { setTimeout(() => resolve(1), ms); }); }
async function slow() { await sleep(20_000); }
async function retry(work, left) { try { return await work(); } catch (error) { if (left <= 1) throw error; await pause(20_000); return retry(work, left - 1); } }`;

  test.each([
    [
      'an awaited timer',
      'await sleep(40_000);',
      /^error One record takes 40 s, over sessionTimeout \(30 s\).*message is redelivered/,
    ],
    ['a hand-made one', 'await pause(40_000);', /^error/],
    ['one with a block', 'await nap(40_000);', /^error/],
    ['a promisified one', 'await promisify(setTimeout)(40_000);', /^error/],
    ['a returned promise', 'return pause(40_000);', /^error/],
    ['a chain', 'await slow().then(() => slow());', /^error One record takes 40 s/],
    ['one after another', 'await slow(); await slow();', /^error One record takes 40 s/],
    ['side by side', 'await Promise.all([slow(), slow()]);', /^warning One record takes 20 s/],
    ['started together', 'const [a, b] = [slow(), slow()]; await a; await b;', /^warning One record takes 20 s/],
    ['retries by recursion', 'await retry(() => sleep(1), 3);', /^warning .*one record can take 40 s/],
    ['seconds a message, which no batch multiplies', 'await sleep(2000);', /^nothing/],
    ['not awaited', 'void slow(); slow(); pause(40_000);', /^nothing/],
    ['in forEach, which does not wait', '[1, 2].forEach(async () => { await slow(); });', /^nothing/],
    ['raced against a timer', 'await Promise.race([fetch("http://a"), pause(5000)]);', /^nothing/],
    ['with heartbeats between', 'for (let i = 0; i < 20; i++) { await sleep(5000); await heartbeat(); }', /^nothing/],
    ['with heartbeats too far apart', 'await heartbeat(); await sleep(40_000); await heartbeat();', /^error/],
    [
      'with heartbeats on a timer',
      'const timer = setInterval(heartbeat, 3000); try { await sleep(40_000); } finally { clearInterval(timer); }',
      /^nothing/,
    ],
    ['in a callback for later', 'setTimeout(async () => { await sleep(40_000); }, 1);', /^nothing/],
  ])('eachMessage: %s', async (_, body, expected) => {
    expect(await budgetOf(kafkaJsHandler(body, { top }))).toMatch(expected);
  });

  test.each([
    [
      'no heartbeat',
      'for (const m of batch.messages) await sleep(1000);',
      /^warning 30 records × 1 s without a heartbeat/,
    ],
    ['by index', 'for (let i = 0; i < batch.messages.length; i++) await sleep(1000);', /^warning 30 records/],
    ['one record over', 'for (const m of batch.messages) { await sleep(40_000); await heartbeat(); }', /^error/],
    ['a heartbeat a record', 'for (const m of batch.messages) { await sleep(1000); await heartbeat(); }', /^nothing/],
    ['once a batch', 'await sleep(1000);', /^nothing/],
    ['side by side', 'await Promise.all(batch.messages.map(async () => { await sleep(1000); }));', /^nothing/],
    ['quick records', 'for (const m of batch.messages) await sleep(1);', /^nothing/],
  ])('eachBatch: %s', async (_, body, expected) => {
    expect(await budgetOf(kafkaJsHandler(body, { top, each: 'eachBatch' }))).toMatch(expected);
  });

  test('a P99 above the handler', async () => {
    const files = kafkaJsHandler('console.log(message);');
    const withP99 = (p99) => ({
      ...files,
      'src/consumer.ts': files['src/consumer.ts'].replace(
        '    eachMessage',
        `    // pollwise: p99=${p99}\n    eachMessage`,
      ),
    });
    expect([await budgetOf(withP99('40s')), await budgetOf(withP99('2s'))]).toEqual([
      expect.stringMatching(/^error/),
      'nothing',
    ]);
  });
});

describe('comments', () => {
  test('an ignore silences its rule on the next line, or on the way there', async () => {
    await expectMarked(
      springListener(
        `// pollwise-ignore blocking-call: the partner allows ten calls a second
        Thread.sleep(1);
        Thread.sleep(2); //! blocking-call
        // pollwise-ignore missing-idempotency: another rule
        Thread.sleep(3); //! blocking-call
        // pollwise-ignore blocking-call: it is short
        nap();`,
        { members: 'void nap() throws Exception { Thread.sleep(4); }' },
      ),
    );
  });

  test('a mistake is shown where it is, and the rest still applies', async () => {
    await expectMarked({
      ...springListener(`/* pollwise: p99=2 */ System.out.println(); //! invalid-directive
        /* pollwise: p99=2s */ int n = 0; //! invalid-directive
        /* pollwise-ignore blocking-call */ Thread.sleep(1); //! invalid-directive blocking-call`),
      'pollwise.yaml': 'safetyFacter: 3 #! invalid-directive\nrules:\n  pol-budget: off #! invalid-directive\n',
    });
  });
});

test('a record that is too slow by itself is one finding, though a profile sets the batch elsewhere', async () => {
  const call =
    'new RestTemplateBuilder().readTimeout(Duration.ofSeconds(400)).build().getForObject("u", String.class);';
  const { findings } = await check({
    ...springListener(call, { imports: ['org.springframework.boot.web.client.RestTemplateBuilder'] }),
    'src/main/resources/application-live.yml': 'spring.kafka.consumer.max-poll-records: 5',
  });
  expect(findings.map(({ rule }) => rule)).toEqual(['poll-budget']);
});
