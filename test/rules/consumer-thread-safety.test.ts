import { describe, expect, test } from 'vitest';
import { about } from '../support/check';
import { javaFile, pom } from '../support/projects';
import { EACH, loop, POLL, PROPERTIES, worker } from './flow-support';

const { expectMarked } = about('consumer-thread-safety');
const MARK = '//! consumer-thread-safety';
const POOL = 'private final ExecutorService pool = Executors.newFixedThreadPool(8);';
const WORK = `${POLL}\n${EACH} handle(record);`;

describe('a worker', () => {
  test.each([
    `pool.submit(() -> { handle(record); consumer.commitSync(); }); ${MARK}`,
    `CompletableFuture.runAsync(() -> handle(record)).thenRun(consumer::commitAsync); ${MARK}`,
    `new Thread(() -> consumer.resume(consumer.paused())).start(); ${MARK}`,
    `pool.submit(() -> { synchronized (consumer) { consumer.commitSync(); } }); ${MARK}`,
  ])('%s', (body) => expectMarked(loop(`${POLL}\n${EACH} ${body}`, POOL)));

  test('a producer’s callback', () =>
    expectMarked(
      loop(
        `${POLL}\n${EACH} producer.send(new ProducerRecord<>("out", record.value()), (sent, failure) -> consumer.commitSync()); ${MARK}`,
        'KafkaProducer<String, String> producer;',
        { imports: ['org.apache.kafka.clients.producer.*'] },
      ),
    ));

  test('a producer’s callback, while the loop waits for it', () =>
    expectMarked(
      loop(
        `${POLL}\n${EACH} producer.send(new ProducerRecord<>("out", record.value()), (sent, failure) -> consumer.commitSync());\nproducer.flush();`,
        'KafkaProducer<String, String> producer;',
        { imports: ['org.apache.kafka.clients.producer.*'] },
      ),
    ));

  test('among others, while the poll thread waits for them all', async () => {
    const body = (task: string) =>
      `${POLL}\nList<Future<?>> all = new ArrayList<>();\n${EACH} all.add(pool.submit(() -> { ${task}\n}));\nfor (Future<?> each : all) each.get();`;
    await expectMarked(loop(body(`consumer.commitSync(); ${MARK}`), POOL));
    await expectMarked(loop(body('synchronized (consumer) { consumer.commitSync(); }'), POOL));
  });

  test('that is given the consumer', () =>
    expectMarked({
      ...loop(`${POLL}\n${EACH} pool.submit(new Task(consumer));`, POOL),
      ...javaFile(`class Task implements Runnable { final Consumer<?, ?> client; Task(Consumer<?, ?> client) { this.client = client; }
        public void run() { client.commitSync(); } ${MARK}\n}`),
    }));

  test.each([
    ['wakeup', `${POLL}\n${EACH} pool.submit(() -> consumer.wakeup());`],
    [
      'a lock round both',
      `synchronized (consumer) { ${POLL}\n${EACH} pool.submit(() -> { synchronized (consumer) { consumer.commitSync(); } }); }`,
    ],
    ['a wait for it', `${WORK}\npool.submit(() -> consumer.commitSync()).get();`],
    ['a timed wait for it', `${WORK}\npool.submit(() -> consumer.commitSync()).get(5, TimeUnit.SECONDS);`],
    ['a consumer of its own', `${WORK}\npool.submit(() -> new KafkaConsumer<String, String>(props()).close());`],
    [
      'a close of a loop that never began',
      `${WORK}\nif (busy) new Thread(() -> { if (!running) consumer.close(); }).start();`,
    ],
    ['a commit callback', `${WORK}\nconsumer.commitAsync((offsets, failure) -> consumer.commitSync());`],
  ])('is silent with %s', (_, body) => expectMarked(loop(body, POOL)));
});

describe('closing', () => {
  const RUNNABLE = { head: 'public class Worker implements Runnable' };
  const hook = (action: string) => `void install() { Runtime.getRuntime().addShutdownHook(new Thread(${action})); }`;

  test.each([
    `${hook('consumer::close')} ${MARK}`,
    `${hook('() -> { running = false; consumer.close(); }')} ${MARK}`,
    `${hook('new Runnable() { public void run() { consumer.close(); } }')} ${MARK}`,
    `${hook('this::end')}\nprivate void end() { if (consumer != null) consumer.close(); } ${MARK}`,
    `@PreDestroy void end() { consumer.wakeup(); consumer.close(); } ${MARK}`,
    `public void stop() { running = false; consumer.commitSync();\nconsumer.close(); } ${MARK}`,
    `Thread thread; public void close() { thread.interrupt(); consumer.close(); } ${MARK}`,
    `@Scheduled(fixedDelay = 9) void save() { consumer.commitSync(); } ${MARK}`,
    `@GetMapping Object where() { return consumer.assignment(); } ${MARK}`,
  ])('%s', (members) => expectMarked(loop(WORK, members, RUNNABLE)));

  test.each([
    hook('consumer::wakeup'),
    'Thread thread; @PreDestroy void end() throws Exception { running = false; thread.join(); consumer.close(); }',
    `${POOL} @PreDestroy void end() throws Exception { running = false; pool.awaitTermination(9, TimeUnit.SECONDS); consumer.close(); }`,
    'boolean started; @PreDestroy void end() { if (started) consumer.wakeup(); else consumer.close(); }',
    'public void close() { consumer.close(); }',
    '@GetMapping Object figures() { return consumer.metrics(); }',
    `${POOL} @PostMapping void begin() { consumer.subscribe(List.of("t")); pool.submit(() -> { run(); return null; }); }`,
  ])('is silent on %s', (members) => expectMarked(loop(WORK, members, RUNNABLE)));

  test('by the loop’s own thread, through a helper', () =>
    expectMarked(
      worker(`void start() { new Thread(() -> { try { consume(); } finally { end(); } }).start(); }
        void consume() { while (running) { ${WORK} } }
        void end() { running = false; consumer.close(); }`),
    ));

  test('by a later task of the loop’s own single thread', () =>
    expectMarked(
      worker(`final ExecutorService one = Executors.newSingleThreadExecutor();
      void start() { one.submit(() -> { while (running) { ${WORK} } }); }
      @PreDestroy void end() { running = false; one.submit(() -> consumer.close()); }`),
    ));

  test('a loop that counts its records ends by itself', () =>
    expectMarked(
      worker(
        `void read() { int count = 0; while (count < 5) { ${WORK} count += records.count(); } } @PreDestroy void end() { consumer.close(); }`,
      ),
    ));

  test('from a hook in another class', () =>
    expectMarked({
      ...loop(WORK, `public void end() { consumer.close(); } ${MARK}`),
      ...javaFile(`class Main { public static void main(String[] args) throws Exception { Worker worker = new Worker();
        Runtime.getRuntime().addShutdownHook(new Thread(worker::end)); worker.run(); } }`),
    }));

  test('by the thread that started the loop', () =>
    expectMarked(
      worker(
        `void start() throws Exception { new Thread(() -> { while (true) { ${WORK} } }).start();\nThread.sleep(9000);\nconsumer.close(); ${MARK}\n}`,
      ),
    ));

  test('a poll that a scheduler makes now and then has ended by the time of @PreDestroy', () =>
    expectMarked(
      worker(`@Scheduled(fixedDelay = 9) void tick() { ${WORK} } @PreDestroy void end() { consumer.close(); }`),
    ));
});

describe('several threads', () => {
  const THREE = 'for (int i = 0; i < 3; i++)';
  const main = (body: string, task = 'Task(KafkaConsumer<String, String> consumer) { this.consumer = consumer; }') => ({
    'pom.xml': pom(),
    ...javaFile(`class Main { ${PROPERTIES}\npublic static void main(String[] args) {
      ExecutorService pool = Executors.newFixedThreadPool(3);
      KafkaConsumer<String, String> shared = new KafkaConsumer<>(props());\n${body}\n} }`),
    ...javaFile(`class Task implements Runnable { final KafkaConsumer<String, String> consumer; ${task}
      public void run() { while (true) { ${POLL} System.out.println(records); } } }`),
  });

  test.each([
    `${THREE} pool.submit(new Task(shared)); ${MARK}`,
    `Task task = new Task(shared);\n${THREE} new Thread(task).start(); ${MARK}`,
    `new Thread(new Task(shared)).start();\nnew Thread(new Task(shared)).start(); ${MARK}`,
    `${THREE} pool.submit(() -> { while (true) System.out.println(shared.poll(Duration.ZERO).count()); }); ${MARK}`,
  ])('%s', (body) => expectMarked(main(body)));

  test('a method of one object', () =>
    expectMarked(
      worker(
        `${POOL} void start() {\n${THREE} pool.submit(this::consume); ${MARK}\n}\nvoid consume() { while (running) { ${WORK} } }`,
      ),
    ));

  test.each([
    `${THREE} pool.submit(new Task(new KafkaConsumer<>(props())));`,
    `${THREE} { KafkaConsumer<String, String> own = new KafkaConsumer<>(props()); pool.submit(new Task(own)); }`,
    `for (Task task : List.of(new Task(shared), new Task(new KafkaConsumer<>(props())))) pool.submit(task);`,
    'pool.submit(new Task(shared));',
  ])('is silent on %s', (body) => expectMarked(main(body)));

  test('each task makes its own', () =>
    expectMarked(
      main(`${THREE} pool.submit(new Task());`, 'Task() { consumer = new KafkaConsumer<>(Main.props()); }'),
    ));
});

describe('Spring', () => {
  const listener = (body: string, members = '') => ({
    'pom.xml': pom(),
    ...javaFile(
      `@Component class Listener { ${POOL} ${members}
      @KafkaListener(topics = "t", groupId = "g") void on(String text, Acknowledgment ack, Consumer<?, ?> consumer) {\n${body}\n} }`,
      ['org.springframework.kafka.support.Acknowledgment'],
    ),
  });

  test('its Consumer on a worker', () => expectMarked(listener(`pool.submit(() -> consumer.commitSync()); ${MARK}`)));
  test('its Consumer, kept for a scheduler', () =>
    expectMarked(
      listener(
        'this.kept = consumer;',
        `Consumer<?, ?> kept;\n@Scheduled(fixedDelay = 9) void up() { kept.resume(kept.paused()); } ${MARK}\n`,
      ),
    ));
  test('nack on a worker', async () => {
    const { findings } = await expectMarked(listener(`pool.submit(() -> ack.nack(Duration.ZERO)); ${MARK}`));
    expect(findings[0].message).toContain('IllegalStateException');
  });
  test('acknowledge on a worker, and the rest in place', () =>
    expectMarked(listener('pool.submit(() -> ack.acknowledge()); consumer.commitSync(); ack.nack(Duration.ZERO);')));
});
