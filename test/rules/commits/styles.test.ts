import { expect, test } from 'vitest';
import type { Files } from '../../support/check';
import { javaFile } from '../../support/projects';
import {
  acking,
  byHand,
  check,
  eachBatch,
  eachMessage,
  expectMarked,
  listener,
  loop,
  manualLoop,
  running,
} from './support';

/** The same faults, and their sound neighbours, as other people write them. */

const REPO = {
  ...javaFile('interface Repo extends org.springframework.data.jpa.repository.JpaRepository<Order, String> {}'),
  ...javaFile('class Order { String id; Order(String id) { this.id = id; } }'),
};
const APP = javaFile('@SpringBootApplication @EnableAsync class App {}');
const ASYNC = 'org.springframework.scheduling.annotation.Async';
const commitOf = (offset: string) => `consumer.commitOffsets([{ topic, partition, offset: ${offset} }])`;

test.each<[string, string, Files]>([
  [
    'an @Async listener',
    'auto-commit-loss',
    { ...listener('@Async void on(String o) { handle(o); }', { imports: [ASYNC] }), ...APP },
  ],
  [
    'an @Async method that acknowledges',
    'out-of-order-commit',
    {
      ...acking('void on(String o, Acknowledgment ack) { svc.work(o, ack); }', { members: '@Autowired Svc svc;' }),
      ...APP,
      ...javaFile(
        '@Service class Svc { @Autowired Repo repo; @Async public void work(String o, Acknowledgment ack) { repo.save(new Order(o)); ack.acknowledge(); } }',
        [ASYNC, 'org.springframework.kafka.support.Acknowledgment'],
      ),
      ...REPO,
    },
  ],
  [
    "an @Async method's dropped future",
    'auto-commit-loss',
    {
      ...listener('void on(String o) { svc.work(o); }', { members: '@Autowired Svc svc;' }),
      ...APP,
      ...javaFile(
        '@Service class Svc { @Autowired Repo repo; @Async public CompletableFuture<Void> work(String o) { repo.save(new Order(o)); return CompletableFuture.completedFuture(null); } }',
        [ASYNC],
      ),
      ...REPO,
    },
  ],
  [
    'a reference to acknowledge',
    'out-of-order-commit',
    acking(
      'void on(String o, Acknowledgment ack) { CompletableFuture.runAsync(() -> handle(o), pool).thenRun(ack::acknowledge); }',
    ),
  ],
  [
    'a pool that is a bean',
    'out-of-order-commit',
    {
      ...acking('void on(String o, Acknowledgment ack) { ex.execute(() -> { handle(o); ack.acknowledge(); }); }', {
        members: '@Autowired ExecutorService ex;',
      }),
      ...javaFile('@Configuration class C { @Bean ExecutorService ex() { return Executors.newFixedThreadPool(8); } }'),
    },
  ],
  [
    'a handler with no implementation in sight',
    'auto-commit-loss',
    {
      ...loop('for (var r : records) pool.submit(() -> h.handle(r.value()));', {
        members: 'interface H { void handle(String s); } H h;',
      }),
    },
  ],
  [
    'a commit ahead of such a handler',
    'commit-before-processing',
    {
      ...manualLoop('consumer.commitSync(); for (var r : records) h.handle(r.value());', {
        members: 'interface H { void handle(String s); } H h;',
      }),
    },
  ],
  ['a virtual thread', 'auto-commit-loss', loop('for (var r : records) Thread.ofVirtual().start(() -> handle(r));')],
  [
    'work in a callback',
    'auto-commit-loss',
    loop('for (var r : records) CompletableFuture.supplyAsync(() -> r.value().trim()).thenAccept(this::handle);'),
  ],
  [
    "another bean's queue",
    'auto-commit-loss',
    {
      ...listener('void on(String o) { b.enqueue(o); }', { members: '@Autowired B b;' }),
      ...javaFile(
        '@Component class B { private final BlockingQueue<String> q = new LinkedBlockingQueue<>(); void enqueue(String s) { q.add(s); } }',
      ),
    },
  ],
  [
    'a commit after a queue',
    'commit-before-processing',
    manualLoop('for (var r : records) q.put(r); consumer.commitSync();', {
      members: 'final BlockingQueue<Object> q = new LinkedBlockingQueue<>();',
    }),
  ],
  [
    'an acknowledgement after parsing',
    'commit-before-processing',
    acking(
      'void on(String o, Acknowledgment ack) throws Exception { Object x = mapper.readValue(o, Object.class); ack.acknowledge(); handle(x); }',
      { members: 'ObjectMapper mapper;', imports: ['com.fasterxml.jackson.databind.ObjectMapper'] },
    ),
  ],
  [
    "a service's async method",
    'auto-commit-loss',
    running('eachMessage: async (p) => { svc.onMsg(p.message); },', {
      top: 'class S { async onMsg(m) { await this.repo.save(m); } } const svc = new S();',
    }),
  ],
  [
    'a plain function that returns a promise',
    'auto-commit-loss',
    eachMessage('post(message);', {
      top: "function post(m) { return fetch('http://a', { method: 'POST', body: m.value }); }",
    }),
  ],
  [
    'promises that are only throttled',
    'auto-commit-loss',
    eachMessage(
      'const p = save(message).finally(() => inflight.delete(p)); inflight.add(p); if (inflight.size >= 10) await Promise.race(inflight);',
      { top: 'const inflight = new Set();' },
    ),
  ],
  [
    'an array that a timer empties',
    'auto-commit-loss',
    eachMessage('buf.push(message);', {
      top: 'let buf = []; setInterval(async () => { const b = buf; buf = []; await save(b); }, 1000);',
    }),
  ],
  [
    'a chain that is never awaited',
    'auto-commit-loss',
    eachMessage('chain = chain.then(() => save(message));', { top: 'let chain = Promise.resolve();' }),
  ],
  [
    'the highest offset in a variable',
    'out-of-order-commit',
    byHand(
      `save(message).then(async () => { high = Math.max(high, Number(message.offset)); await ${commitOf('String(high + 1)')}; });`,
      { top: 'let high = -1;' },
    ),
  ],
  [
    'commits from p-queue',
    'out-of-order-commit',
    byHand(
      `queue.add(async () => { await save(message); await ${commitOf('(BigInt(message.offset) + 1n).toString()')}; });`,
      { top: "import PQueue from 'p-queue'; const queue = new PQueue({ concurrency: 5 });" },
    ),
  ],
  [
    "a batch's last offset",
    'commit-off-by-one',
    running(
      `autoCommit: false, eachBatch: async ({ batch }) => { const { topic, partition } = batch; await save(batch.messages); await ${commitOf('batch.lastOffset()')}; },`,
    ),
  ],
  [
    'the last offset resolved in the loop',
    'commit-before-processing',
    eachBatch('for (const m of batch.messages) { await save(m); resolveOffset(batch.lastOffset()); }'),
  ],
  [
    'resolveOffset after a dropped promise',
    'commit-before-processing',
    running(
      'eachBatchAutoResolve: false, eachBatch: async ({ batch, resolveOffset }) => { for (const m of batch.messages) { save(m); resolveOffset(m.offset); } },',
    ),
  ],
  [
    'a loop that ends at an interrupt',
    'never-committed',
    manualLoop('if (Thread.currentThread().isInterrupted()) break; for (var r : records) handle(r);'),
  ],
])('%s is %s', async (_, rule, files) => {
  expect((await check(files)).findings.map((each) => each.rule)).toEqual([rule]);
});

test.each<[string, Files]>([
  [
    'an @Async method that is joined',
    {
      ...listener('void on(String o) { svc.work(o).join(); }', { members: '@Autowired Svc svc;' }),
      ...APP,
      ...javaFile(
        '@Service class Svc { @Autowired Repo repo; @Async public CompletableFuture<Void> work(String o) { repo.save(new Order(o)); return CompletableFuture.completedFuture(null); } }',
        [ASYNC],
      ),
      ...REPO,
    },
  ],
  [
    'a stream of futures',
    loop(
      'StreamSupport.stream(records.spliterator(), false).map(r -> CompletableFuture.runAsync(() -> handle(r), pool)).toList().forEach(CompletableFuture::join);',
      { imports: ['java.util.stream.*'] },
    ),
  ],
  [
    'allOf over a stream',
    listener(
      'void on(List<String> all) { CompletableFuture.allOf(all.stream().map(o -> CompletableFuture.runAsync(() -> handle(o), pool)).toArray(CompletableFuture[]::new)).join(); }',
    ),
  ],
  [
    'a timed join of a task that acknowledges',
    acking(
      'void on(String o, Acknowledgment ack) { CompletableFuture.runAsync(() -> handle(o)).whenComplete((r, e) -> { if (e == null) ack.acknowledge(); }).orTimeout(9, TimeUnit.SECONDS).join(); }',
    ),
  ],
  [
    "a project's own producer",
    eachMessage('producer.send(message);', { top: 'const producer = { async send(m) { await handle(m); } };' }),
  ],
  ['a failure that is passed on', eachMessage('try { JSON.parse(message.value); } catch { save(message); }')],
  [
    'a completion service',
    loop(
      'var cs = new ExecutorCompletionService<Object>(pool); for (var r : records) cs.submit(() -> { handle(r); return null; }); for (int i = 0; i < records.count(); i++) cs.take().get();',
    ),
  ],
  [
    'futures that another method takes',
    manualLoop('for (var r : records) fs.add(pool.submit(() -> handle(r))); finishAll(); consumer.commitSync();', {
      members:
        'final Deque<Future<?>> fs = new ArrayDeque<>(); void finishAll() throws Exception { Future<?> f; while ((f = fs.poll()) != null) f.get(); }',
    }),
  ],
  [
    'futures that another method gives to a library',
    manualLoop('for (var r : records) fs.add(pool.submit(() -> handle(r))); finishAll(); consumer.commitSync();', {
      members: 'final List<Future<?>> fs = new ArrayList<>(); void finishAll() throws Exception { Util.all(fs); }',
      imports: ['com.x.Util'],
    }),
  ],
  [
    'a loop that spins',
    manualLoop(
      'for (var r : records) pool.submit(() -> { handle(r); n.decrementAndGet(); }); while (n.get() > 0) { } consumer.commitSync();',
      { members: 'final AtomicInteger n = new AtomicInteger();' },
    ),
  ],
  [
    'polling until a future is done',
    manualLoop(
      'if (records.isEmpty()) continue; var f = pool.submit(() -> handle(records)); consumer.pause(consumer.assignment()); while (!f.isDone()) consumer.poll(Duration.ofMillis(100)); consumer.resume(consumer.assignment()); consumer.commitSync();',
    ),
  ],
  [
    'polling until a count is down',
    manualLoop(
      'for (var r : records) pool.submit(() -> { handle(r); n.decrementAndGet(); }); consumer.pause(consumer.assignment()); while (n.get() > 0) consumer.poll(Duration.ofMillis(100)); consumer.resume(consumer.assignment()); consumer.commitSync();',
      { members: 'final AtomicInteger n = new AtomicInteger();' },
    ),
  ],
  [
    'an acknowledgement in a task that is waited for',
    acking(
      'void on(String o, Acknowledgment ack) throws Exception { pool.submit(() -> { handle(o); ack.acknowledge(); }).get(5, TimeUnit.SECONDS); }',
    ),
  ],
  [
    'work whose result is used after the acknowledgement',
    acking(
      'void on(String o, Acknowledgment ack) { Result x = svc.createOrder(o); ack.acknowledge(); notifier.send(x); }',
    ),
  ],
  [
    'a record that is put in a map',
    acking('void on(String o, Acknowledgment ack) { cache.put(o, o); ack.acknowledge(); notifier.send(o); }', {
      members: 'Map<String,String> cache = new HashMap<>();',
    }),
  ],
  [
    'a list that is handled either way',
    loop(
      'List<String> b = new ArrayList<>(); for (var r : records) b.add(r.value()); if (b.size() > 5) handle(b); else b.forEach(this::handle);',
    ),
  ],
  [
    'chunks and their remainder',
    manualLoop(
      'for (var r : records) { b.add(r); if (b.size() == 10) { handle(b); b.clear(); } } if (!b.isEmpty()) { handle(b); b.clear(); } consumer.commitSync();',
      { members: 'final List<Object> b = new ArrayList<>();' },
    ),
  ],
  [
    'a chain that is awaited',
    eachBatch(
      'let chain = Promise.resolve(); for (const m of batch.messages) chain = chain.then(() => save(m)); await chain;',
    ),
  ],
  ['a chain by reduce', eachBatch('await batch.messages.reduce((p, m) => p.then(() => save(m)), Promise.resolve());')],
  [
    'p-limit',
    eachBatch('await Promise.all(batch.messages.map((m) => limit(() => save(m))));', {
      top: "import pLimit from 'p-limit'; const limit = pLimit(4);",
    }),
  ],
  [
    'workers that share a list',
    eachBatch(
      'const q = [...batch.messages]; await Promise.all(Array.from({ length: 4 }, async () => { while (q.length) await save(q.shift()); }));',
    ),
  ],
  [
    'a recursive retry',
    eachMessage('await retry(() => save(message));', {
      top: 'function retry(f, n = 3) { return f().catch((e) => n > 0 ? retry(f, n - 1) : Promise.reject(e)); }',
    }),
  ],
  [
    'a deferred promise',
    eachMessage('const d = defer(); save(message).then(d.resolve, d.reject); await d.promise;', {
      top: "import defer from 'p-defer';",
    }),
  ],
  [
    'a buffer that settles a promise',
    eachMessage('await new Promise((resolve) => { buf.push({ message, resolve }); });', {
      top: 'let buf = []; setInterval(async () => { const b = buf; buf = []; await save(b); }, 1000);',
    }),
  ],
])('%s is sound', (_, files) => expectMarked(files));

test.each([
  [
    'a poll loop',
    manualLoop(
      'for (var r : records) {\n  handle(r); // 处理\n  consumer.commitSync(); //! commit-before-processing\n}',
    ),
  ],
  ['KafkaJS', eachMessage('// 保存\nsave(message); //! auto-commit-loss')],
  [
    'a half-typed line',
    loop('for (var r : records) pool.submit(() -> handle(r)); //! auto-commit-loss\nconsumer.comm'),
  ],
])('%s is judged alike with CRLF, tabs and a byte-order mark', (_, files) => {
  const saved = Object.entries(files).map(([path, text]) => [
    path,
    `\uFEFF${text.replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`,
  ]);
  return expectMarked(Object.fromEntries(saved));
});

test('helpers that call one another twice over take linear time', () => {
  const helpers = Array.from(
    { length: 40 },
    (_, i) => `void step${i}(Object r) throws Exception { step${i + 1}(r); step${i + 1}(r); }`,
  );
  const last = 'void step40(Object r) { pool.execute(() -> handle(r)); } //! auto-commit-loss\n';
  return expectMarked(loop('for (var r : records) step0(r);', { members: [...helpers, last].join('\n') }));
});
