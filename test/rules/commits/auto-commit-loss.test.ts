import { expect, test } from 'vitest';
import { javaFile } from '../../support/projects';
import { check, eachBatch, eachMessage, expectMarked, listener, loop, rowsOf, running } from './support';

const RULE = 'auto-commit-loss';
const QUEUE = 'final BlockingQueue<ConsumerRecord<String, String>> queue = new ArrayBlockingQueue<>(9);';
const BUFFER = 'final List<Object> buffer = new ArrayList<>(); void flush() { handle(buffer); buffer.clear(); }';
const PG = { top: "import { Pool } from 'pg'; const db = new Pool();", libraries: ['pg'] };
const PQUEUE = { top: "import PQueue from 'p-queue'; const queue = new PQueue({ concurrency: 4 });" };
const JDBC = { members: '@Autowired JdbcTemplate jdbc;', imports: ['org.springframework.jdbc.core.JdbcTemplate'] };

const asyncService = (application: string) => ({
  ...javaFile('@Service class Orders { @Async public void ship(String order) { System.out.println(order); } }', [
    'org.springframework.scheduling.annotation.Async',
  ]),
  ...javaFile(`${application} class Application {}`),
});

test.each(
  rowsOf(RULE, {
    'a pool': loop('for (var r : records) pool.submit(() -> handle(r)); //!'),
    'a task class': loop('for (var r : records) pool.execute(new Task(r)); //!', {
      members: `static class Task implements Runnable {
        final Object r; Task(Object r) { this.r = r; } public void run() { System.out.println(r); } }`,
    }),
    'a thread for each poll': loop('new Thread(() -> records.forEach(this::handle)).start(); //!'),
    'a thread in a variable': loop('for (var r : records) { Thread t = new Thread(() -> handle(r)); //! t.start(); }'),
    'a helper whose future is dropped': loop('for (var r : records) start(r); //!', {
      members: 'Future<?> start(Object r) { return pool.submit(() -> handle(r)); }',
    }),
    'a chain of futures': loop(
      'records.forEach(r -> CompletableFuture.runAsync(() -> handle(r)).thenRun(() -> handle(r))); //!',
    ),
    'futures that are collected and forgotten': loop(
      'List<Future<?>> all = new ArrayList<>(); for (var r : records) all.add(pool.submit(() -> handle(r))); //!',
    ),
    'a permit taken before each task': loop(
      'for (var r : records) { permits.acquire(); pool.submit(() -> handle(r)); } //!',
      {
        members: 'final Semaphore permits = new Semaphore(8);',
      },
    ),
    'a queue': loop('for (var r : records) queue.put(r); //!', { members: QUEUE }),
    'a buffer flushed by size': loop('for (var r : records) buffer.add(r); //! if (buffer.size() >= 200) flush();', {
      members: BUFFER,
    }),
    'a buffer flushed after a guard': listener(
      'void on(String o) { buffer.add(o); //! if (buffer.size() < 50) return; flush(); }',
      { members: BUFFER },
    ),
    'a buffer flushed by a timer': listener('void on(String o) { buffer.add(o); } //!', {
      members: `${BUFFER} @Scheduled(fixedRate = 1000) void tick() { flush(); }`,
    }),
    '@Async': {
      ...listener('void on(String o) { orders.ship(o); } //!', { members: '@Autowired Orders orders;' }),
      ...asyncService('@SpringBootApplication @EnableAsync'),
    },
    'a future that an old container ignores': listener(
      'CompletableFuture<Void> on(String o) { return CompletableFuture.runAsync(() -> handle(o)); }',
      { boot: '3.1.0', mark: RULE },
    ),
    'a WebClient call that is only subscribed to': listener(
      'void on(String o) { web.post().uri("/a").bodyValue(o).retrieve().toBodilessEntity().subscribe(); } //!',
      { members: '@Autowired WebClient web;', imports: ['org.springframework.web.reactive.function.client.WebClient'] },
    ),
    'a return from a batch listener': listener(
      'void on(List<String> all) { for (String o : all) { if (o == null) return; //! handle(o); } }',
      {
        config: ['listener.type=batch'],
      },
    ),
    'a missing await': eachMessage('save(message); //!'),
    'void and catch': eachMessage('void save(message).catch(console.error); //!'),
    'forEach(async)': eachBatch('batch.messages.forEach(async (m) => { await save(m); }); //!'),
    'forEach of a function': eachBatch('batch.messages.forEach(save); //!'),
    'an awaited list of promises': eachBatch('await batch.messages.map((m) => save(m)); //!'),
    'a query after a look-up': eachMessage(
      "await db.query('SELECT 1 FROM a WHERE k = $1', [message.key]);\ndb.query('UPDATE a SET v = $1', [message.value]); //!",
      PG,
    ),
    'a timer': eachMessage('setImmediate(() => save(message)); //!'),
    'p-queue': eachMessage('queue.add(() => save(message)); //!', PQUEUE),
    'an array flushed by size': eachMessage(
      'buffer.push(message); //! if (buffer.length >= 100) await save(buffer.splice(0));',
      {
        top: 'const buffer = [];',
      },
    ),
    'a break at shutdown': eachBatch(
      'for (const m of batch.messages) { if (!isRunning() || isStale()) break; //! await save(m); }',
    ),
  }),
)('reports %s', (_, files) => expectMarked(files));

const JOINS =
  'List<CompletableFuture<Void>> all = new ArrayList<>(); for (var r : records) all.add(CompletableFuture.runAsync(() -> handle(r), pool));';

test.each(
  rowsOf(RULE, {
    'work in place': loop('for (var r : records) handle(r);'),
    allOf: loop(`${JOINS} CompletableFuture.allOf(all.toArray(new CompletableFuture[0])).join();`),
    'a loop of timed gets': loop(`${JOINS} for (var f : all) f.get(1, TimeUnit.SECONDS);`),
    'a method reference that joins': loop(`${JOINS} all.forEach(CompletableFuture::join);`),
    'futures given to a library': loop(`${JOINS} Helpers.all(all);`, { imports: ['com.acme.Helpers'] }),
    'a wait in a helper called twice': loop('pause(); for (var r : records) pool.submit(() -> handle(r)); pause();', {
      members: 'CountDownLatch latch = new CountDownLatch(1); void pause() throws Exception { latch.await(); }',
    }),
    'a latch': loop(
      'var latch = new CountDownLatch(records.count()); for (var r : records) pool.execute(() -> { handle(r); latch.countDown(); }); latch.await();',
    ),
    'a counter that is waited down': loop(
      'for (var r : records) pool.execute(() -> handle(r)); while (busy.get() > 0) Thread.sleep(5);',
      {
        members: 'final AtomicInteger busy = new AtomicInteger();',
      },
    ),
    'a pool that is ended': loop(
      'var p = Executors.newCachedThreadPool(); for (var r : records) p.execute(() -> handle(r)); p.shutdown(); p.awaitTermination(1, TimeUnit.MINUTES);',
    ),
    'a pool that is a resource': loop(
      'try (var p = Executors.newVirtualThreadPerTaskExecutor()) { for (var r : records) p.submit(() -> handle(r)); }',
    ),
    invokeAll: loop(
      'List<Callable<Object>> all = new ArrayList<>(); for (var r : records) all.add(() -> { handle(r); return null; }); pool.invokeAll(all);',
    ),
    'a direct executor': loop('for (var r : records) CompletableFuture.runAsync(() -> handle(r), Runnable::run);'),
    'a parallel stream': listener('void on(List<String> all) { all.parallelStream().forEach(this::handle); }'),
    'a log beside the work': loop('for (var r : records) { handle(r); pool.execute(() -> System.out.println(r)); }'),
    'a metric': loop('for (var r : records) pool.execute(() -> recordMetrics(r));', {
      members: 'void recordMetrics(Object r) { handle(r); }',
    }),
    'a task that has nothing of the record': loop('pool.execute(() -> handle("tick"));'),
    'a send and its callback': listener(
      'void on(String o) { template.send("out", o).whenComplete((result, e) -> handle(o)); }',
      {
        members: '@Autowired KafkaTemplate<String, String> template;',
        imports: ['org.springframework.kafka.core.KafkaTemplate'],
      },
    ),
    'a by-product of a stored record': listener(
      'void on(String o) { jdbc.update("UPDATE a SET v = ?", o); pool.execute(() -> handle(o)); }',
      JDBC,
    ),
    'a buffer flushed after each poll': loop(
      'for (var r : records) { if (r.key() != null) buffer.add(r); if (buffer.size() >= 50) flush(); } if (buffer.size() > 0) flush();',
      { members: BUFFER },
    ),
    'a list that only remembers': listener('void on(String o) { buffer.add(o); }', { members: BUFFER }),
    'a history of what was handled': loop('for (var r : records) { handle(r); queue.offer(r); }', { members: QUEUE }),
    'partitions that it assigns itself': loop('for (var r : records) pool.submit(() -> handle(r));', {
      before: 'consumer.assign(List.of(tp));',
    }),
    'a new group at each start': listener('void on(String o) { pool.execute(() -> handle(o)); }', {
      config: ['consumer.group-id=g-${random.uuid}'],
    }),
    'a returned future': listener(
      'CompletableFuture<Void> on(String o) { return CompletableFuture.runAsync(() -> handle(o)); }',
    ),
    '@Async that is not enabled': {
      ...listener('void on(String o) { orders.ship(o); }', { members: '@Autowired Orders orders;' }),
      ...asyncService('@SpringBootApplication'),
    },
    'a Mono that runs in place': listener('void on(String o) { Mono.just(o).subscribe(this::handle); }', {
      imports: ['reactor.core.publisher.Mono'],
    }),
    'a search through the batch': listener(
      'void on(List<String> all) { for (String o : all) { if (o == null) break; } handle(all); }',
    ),
    'an await': eachMessage('await save(message);'),
    'a returned promise': running('eachMessage: ({ message }) => save(message).then(() => save(message)),'),
    'Promise.all': eachBatch('await Promise.all(batch.messages.map(async (m) => { await save(m); }));'),
    'pushed promises': eachBatch(
      'const all = []; for (const m of batch.messages) all.push(save(m)); await Promise.allSettled(all);',
    ),
    'a race with a timer': eachMessage(
      'const work = save(message); await Promise.race([work, new Promise((r) => setTimeout(r, 9))]);',
    ),
    "a library's wrapper": eachMessage('await pTimeout(save(message), 9);', {
      top: "import pTimeout from 'p-timeout';",
    }),
    'a promise made by hand': eachMessage(
      'await new Promise((resolve, reject) => { save(message).then(resolve, reject); });',
    ),
    'a callback in a promise': eachMessage(
      "await new Promise((done) => db.query('UPDATE a SET v = $1', [message.value], done));",
      PG,
    ),
    'a queue that is drained': eachBatch(
      'for (const m of batch.messages) queue.add(() => save(m)); await queue.onIdle();',
      PQUEUE,
    ),
    'an async function that never waits': eachMessage('show(message);', {
      top: 'async function show(m) { console.log(m); }',
    }),
    'a producer': eachMessage("producer.send({ topic: 'out', messages: [message] });", {
      top: 'const producer = new Kafka({ brokers: [] }).producer();',
    }),
    'a stale batch': eachBatch('for (const m of batch.messages) { if (isStale()) break; await save(m); }'),
  }),
)('is silent for %s', (_, files) => expectMarked(files));

test('names the work and who commits', async () => {
  const { findings } = await check(loop('for (var r : records) pool.submit(() -> handle(r));'));
  expect(findings.map(({ message }) => message)).toEqual([
    'A crash loses this record: Worker.handle runs on another thread and is not waited for, but auto-commit takes it as done at the next poll. Finish the work first, or commit only what is done.',
  ]);
});
