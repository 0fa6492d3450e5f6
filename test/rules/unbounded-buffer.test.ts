import { describe, expect, test } from 'vitest';
import { about } from '../support/check';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';
import { EACH, loop, POLL, script, worker } from './flow-support';

const { expectMarked } = about('unbounded-buffer');
const MARK = '//! unbounded-buffer';
const FIXED = 'private final ExecutorService pool = Executors.newFixedThreadPool(8);';
const SUBMIT = 'pool.submit(() -> handle(record));';
const pooled = (pool: string, mark = '') =>
  loop(`${POLL}\n${EACH} ${SUBMIT} ${mark}`, `private final ExecutorService pool = ${pool};`);

describe('a poll loop', () => {
  test.each([
    'Executors.newFixedThreadPool(8)',
    'Executors.newSingleThreadExecutor()',
    'Executors.newCachedThreadPool()',
    'Executors.newVirtualThreadPerTaskExecutor()',
    'new ForkJoinPool(4)',
    'new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>())',
    'new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.CallerRunsPolicy())',
    'new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>())',
  ])('feeds %s', (pool) => expectMarked(pooled(pool, MARK)));

  test.each([
    'new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(10), new ThreadPoolExecutor.CallerRunsPolicy())',
    'new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(Integer.getInteger("size")))',
    'new ThreadPoolExecutor(4, 8, 0, TimeUnit.SECONDS, new SynchronousQueue<>())',
    'com.acme.Pools.shared()',
  ])('may feed %s', (pool) => expectMarked(pooled(pool)));

  test.each([
    'CompletableFuture.runAsync(() -> handle(record));',
    'CompletableFuture.runAsync(() -> handle(record), pool);',
    'new Thread(() -> handle(record)).start();',
    'queue.add(record);',
  ])('hands off by %s', (call) =>
    expectMarked(
      loop(`${POLL}\n${EACH} ${call} ${MARK}`, `${FIXED} final Queue<Object> queue = new ConcurrentLinkedQueue<>();`),
    ),
  );

  test('the message names the pool and the batch', async () => {
    const { findings } = await expectMarked(pooled('Executors.newFixedThreadPool(8)', MARK));
    expect(findings[0].message).toMatch(/Executors\.newFixedThreadPool, which queues without limit.* 500 more records/);
  });

  test('is silent where another class holds the permits, or a check skips the poll', async () => {
    const gate = javaFile(
      'class Gate { final Semaphore free = new Semaphore(5); boolean open; void enter() { free.acquireUninterruptibly(); } }',
    );
    const members = `${FIXED} final Gate gate = new Gate();`;
    await expectMarked({ ...gate, ...loop(`${POLL}\n${EACH} { gate.enter(); ${SUBMIT} }`, members) });
    await expectMarked({ ...gate, ...loop(`if (!gate.open) continue;\n${POLL}\n${EACH} ${SUBMIT}`, members) });
  });

  test('is silent on a single poll', () => expectMarked(worker(`${FIXED} void peek() { ${POLL} ${EACH} ${SUBMIT} }`)));

  test('through a helper, beside checks that hold nothing back', () =>
    expectMarked(
      loop(
        `${POLL}\nif (records.count() > 0) ${EACH} if (record.value().length() > 3) dispatch(record);`,
        `${FIXED}\nvoid dispatch(ConsumerRecord<String, String> record) {\n${SUBMIT} ${MARK}\n}`,
      ),
    ));

  test.each([
    ['a semaphore', `${EACH} { permits.acquire(); ${SUBMIT} }`],
    [
      'a pause',
      `${EACH} ${SUBMIT}\nif (busy) consumer.pause(consumer.assignment()); else consumer.resume(consumer.paused());`,
    ],
    [
      'futures joined each poll',
      `List<Future<?>> all = new ArrayList<>();\n${EACH} all.add(pool.submit(() -> handle(record)));\nfor (Future<?> each : all) each.get();`,
    ],
    [
      'a latch',
      `CountDownLatch done = new CountDownLatch(records.count());\n${EACH} pool.submit(() -> { handle(record); done.countDown(); });\ndone.await(5, TimeUnit.SECONDS);`,
    ],
    [
      'a size check',
      `while (((ThreadPoolExecutor) pool).getQueue().size() > 100) Thread.sleep(10);\n${EACH} ${SUBMIT}`,
    ],
    ['a check in a helper', `${EACH} { if (crowded()) handle(record); else ${SUBMIT} }`],
    [
      'a pool for one batch',
      `try (var own = Executors.newFixedThreadPool(4)) { ${EACH} own.submit(() -> handle(record)); }`,
    ],
    ['a queue of tokens', `${EACH} { bounded.put(1); ${SUBMIT} }`],
    [
      'a queue that this thread empties',
      `${EACH} linked.add(record);\nConsumerRecord<String, String> next;\nwhile ((next = linked.poll()) != null) handle(next);`,
    ],
    ['a delayed job', `${EACH} timer.schedule(() -> handle(record), 1, TimeUnit.SECONDS);`],
    ['a bounded queue', `${EACH} bounded.put(record);`],
    ['work that is no record’s', `${EACH} handle(record);\npool.submit(() -> refresh());`],
    ['a hand-off on failure', `${EACH} try { handle(record); } catch (RuntimeException e) { ${SUBMIT} }`],
  ])('is silent with %s', (_, body) =>
    expectMarked(
      loop(
        `${POLL}\n${body}`,
        `${FIXED} final ScheduledExecutorService timer = Executors.newScheduledThreadPool(1); final Semaphore permits = new Semaphore(9); final BlockingQueue<Object> bounded = new LinkedBlockingQueue<>(9);
        final Queue<ConsumerRecord<String, String>> linked = new ConcurrentLinkedQueue<>(); boolean crowded() { return inFlight > 9; } int inFlight; void refresh() {}`,
      ),
    ),
  );
});

describe('Spring', () => {
  const SCHEDULING = ['annotation.*', 'concurrent.ThreadPoolTaskExecutor'].map(
    (name) => `org.springframework.scheduling.${name}`,
  );
  const async = (mark: string, { beans = '', enable = '@EnableAsync', name = '', properties = '' } = {}) => ({
    ...springListener(`mailer.deliver(record.value()); ${mark}`, { members: '@Autowired Mailer mailer;' }),
    ...javaFile(`@Service public class Mailer { @Async${name} public void deliver(String text) {} }`, SCHEDULING),
    ...javaFile(`@Configuration ${enable} public class Setup { ${beans} }`, SCHEDULING),
    'src/main/resources/application.properties': properties,
  });
  const bean = (name: string, setUp = '') =>
    `@Bean Executor ${name}() { ThreadPoolTaskExecutor made = new ThreadPoolTaskExecutor(); made.setCorePoolSize(4); ${setUp} return made; }`;
  const BOUND = 'made.setQueueCapacity(50);';

  test('@Async on the default executor', () => expectMarked(async(MARK)));
  test('@Async on a bean with no capacity', () => expectMarked(async(MARK, { beans: bean('any') })));
  test('@Async on the bean that it names', async () => {
    const beans = bean('open') + bean('tight', BOUND);
    await expectMarked(async(MARK, { beans, name: '("open")' }));
    await expectMarked(async('', { beans, name: '("tight")' }));
  });
  test('a capacity in the config', () =>
    expectMarked(async('', { properties: 'spring.task.execution.pool.queue-capacity=9' })));
  test('a bounded bean', () => expectMarked(async('', { beans: bean('any', BOUND) })));
  test('@Async that is not enabled', () => expectMarked(async('', { enable: '' })));

  test('Boot’s executor, injected', () =>
    expectMarked(
      springListener(`tasks.execute(() -> store(record.value())); ${MARK}`, {
        members: '@Autowired TaskExecutor tasks; void store(String text) {}',
        imports: ['org.springframework.core.task.TaskExecutor'],
      }),
    ));

  test('asyncAcks holds the consumer back, and so does a monitor that pauses it', async () => {
    const files = (mark: string) =>
      springListener(`pool.submit(() -> store(record.value())); ${mark}`, {
        members: `${FIXED} void store(String text) {}`,
      });
    await expectMarked(files(MARK));
    await expectMarked({
      ...files(''),
      'src/main/resources/application.properties':
        'spring.kafka.listener.ack-mode=manual\nspring.kafka.listener.async-acks=true',
    });
    await expectMarked({
      ...files(''),
      ...javaFile(
        `@Component class Monitor { @Autowired KafkaListenerEndpointRegistry registry; void check() { registry.getListenerContainers().forEach(c -> c.pause()); } }`,
        ['org.springframework.kafka.config.KafkaListenerEndpointRegistry'],
      ),
    });
  });
});

describe('KafkaJS', () => {
  const top = `import PQueue from 'p-queue';
const queue = new PQueue({ concurrency: 4 });
const waiting = [];
async function store(message) { await fetch('http://x', { body: message.value }); }`;
  const handler = (body: string, more = '') => kafkaJsHandler(body, { top: `${top}\n${more}`, libraries: ['p-queue'] });

  test('p-limit', () =>
    expectMarked(
      handler(`limit(() => store(message)); ${MARK}`, "import pLimit from 'p-limit';\nconst limit = pLimit(4);"),
    ));
  test('p-queue', () => expectMarked(handler(`queue.add(() => store(message)); ${MARK}`)));
  test('a list that a worker takes from', () =>
    expectMarked(handler(`waiting.push(message); ${MARK}`, 'setInterval(() => store(waiting.shift()), 100);')));
  test('a promise that is not awaited, where no other rule names it', async () => {
    const files = (options: string, mark: string) =>
      script(
        `${top}\nawait kafka.consumer({ groupId: 'g' }).run({ ${options} eachMessage: async ({ message }) => {\nstore(message); ${mark}\n} });`,
      );
    await expectMarked(files('autoCommit: false,', MARK));
    await expectMarked(files('', ''));
  });
  test.each([
    'await queue.add(() => store(message));',
    'await queue.onSizeLessThan(9); queue.add(() => store(message));',
    'queue.add(() => store(message)); if (queue.size > 9) await queue.onEmpty();',
    'waiting.push(message); if (waiting.length >= 9) await store(waiting.shift());',
    'waiting.push(message);',
  ])('is silent on %s', (body) => expectMarked(handler(body)));
});
