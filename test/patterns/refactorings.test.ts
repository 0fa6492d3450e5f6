import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runQuietly } from '../../scripts/cache.mjs';
import { compile } from '../fixes/compile';
import { classpathOf } from '../fixes/libraries';
import { scratch } from '../lsp/client';
import { writeFiles } from '../lsp/projects';
import { checkAll, type Files } from '../support/check';
import { javaFile, pom, springListener } from '../support/projects';
import { CREATE, FILE, FOR_EACH, loopWith, MANUAL, plainLoop, remoteCall, SETTINGS, SUBSCRIBE } from './loops';
import { refactored, type Refactoring, warningsIn } from './refactor';

/** It is offered, compiles, keeps the consumer, adds no warning and is not offered again. Gives the consumer's file. */
async function expectSound(files: Files, which: Refactoring, file = FILE) {
  const after = await refactored(files, which);
  expect(after, 'offered').toBeDefined();
  expect(await compile(after), after[file]).toEqual([]);
  const known = (await warningsIn(files)).map(({ rule }) => rule);
  const added = (await warningsIn(after)).filter(({ rule }) => !known.includes(rule));
  expect(added.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
  expect((await checkAll(after)).consumers).toHaveLength(1);
  expect(await refactored(after, which)).toBeUndefined();
  return after[file];
}

const method = (text: string) => text.slice(text.indexOf(CREATE), text.indexOf('\n    }\n')).replace(/^ {8}/gm, '');
const each = (body: string) => loopWith(`for (ConsumerRecord<String, String> record : records) {\n${body}\n}`);
const within = (head: string, tail: string, loop = loopWith()) =>
  `${head} {\n            ${loop.replaceAll('\n', '\n    ')}\n        }${tail}`;
const RUNNING = 'private volatile boolean running = true;';

describe('the worker pool', () => {
  test('takes the place of the loop over records and of the commit', async () => {
    expect(method(await expectSound(plainLoop(), 'pool'))).toMatchInlineSnapshot(`
      "KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
      WorkerPool.Handler<String, String> handler = record -> {
          handle(record);
      };
      try (WorkerPool<String, String> pool = new WorkerPool<>(consumer, 8, 1000, handler)) {
          consumer.subscribe(List.of("t"), pool);
          while (true) {
              pool.submit(consumer.poll(Duration.ofMillis(100)));
          }
      }"
    `);
  });

  test.each([
    ['auto-commit by default', { settings: SETTINGS }, 'settings.put("enable.auto.commit", "false");'],
    ['auto-commit that is set', { settings: MANUAL.replace('false', 'true') }, '"enable.auto.commit", "false"'],
    ['forEach', { loop: loopWith('records.forEach(this::handle);') }, 'handler = this::handle;'],
    ['a lambda', { loop: loopWith('records.forEach(r -> handle(r));') }, 'handler = r -> handle(r);'],
    ['no braces', { loop: loopWith('for (var r : records) handle(r);') }, 'r -> {\n            handle(r);\n        };'],
    ['a continue', { loop: each('if (record.value() == null) continue;\nhandle(record);') }, 'null) return;'],
    ['an inner continue', { loop: each('for (int i = 0; i < 2; i++) { if (i == 0) continue; }') }, '0) continue;'],
    ['a checked exception', { loop: each('java.net.URI uri = new java.net.URI(record.value());') }, 'URI uri'],
    ['its own list', { loop: each('List<String> all = new ArrayList<>();\nall.add(record.key());') }, 'all.add'],
    ['a long poll', { loop: loopWith().replace('ofMillis(100)', 'ofHours(1)') }, 'poll(Duration.ofMillis(100))'],
    ['a name that is taken', { subscribe: `int pool = 1;\n        ${SUBSCRIBE}` }, 'pool2.submit('],
    ['a comment', { loop: loopWith(`// 处理\n${FOR_EACH}`) }, '// 处理'],
    [
      'comments above the subscription and the loop',
      { subscribe: `\n        // Join\n        ${SUBSCRIBE}\n`, loop: `// Read\n        ${loopWith()}` },
      `// Join\n            consumer.subscribe(List.of("t"), pool);\n            // Read\n            while`,
    ],
    [
      'a commit at the end',
      { loop: within('try', ' finally {\nconsumer.commitSync();\nconsumer.close();\n}') },
      'finally {\n// The pool has committed what was finished.\nconsumer.close();',
    ],
    ['a flag', { loop: loopWith(undefined, 'running'), members: RUNNING }, 'while (running)'],
    ['a try', { loop: within('try', ' finally {\n consumer.close();\n }') }, 'subscribe(List.of("t"), pool)'],
    [
      'tests for an empty poll',
      {
        loop: loopWith(
          `if (records.isEmpty()) continue;\n${FOR_EACH}\nif (records.count() > 0) consumer.commitAsync();`,
        ),
      },
      'pool.submit(',
    ],
  ])('suits %s', async (_, parts, expected) => {
    expect(await expectSound(plainLoop(parts), 'pool')).toContain(expected);
  });

  test.each([
    ['a commit for each record', { loop: each('handle(record);\nconsumer.commitSync();') }],
    ['a commit that cannot be taken out', { loop: within('try', ' finally { consumer.commitSync(); }') }],
    ['a commit that comes first', { loop: loopWith(`consumer.commitSync();\n${FOR_EACH}`) }],
    ['work after the batch', { loop: loopWith(`${FOR_EACH}\nSystem.out.flush();`) }],
    ['a break', { loop: each('if (record.value() == null) break;') }],
    ['a return', { loop: each('if (record.value() == null) return;') }],
    ['a use of the batch', { loop: each('System.out.println(records.count());') }],
    ['a use of the consumer', { loop: each('System.out.println(consumer.assignment());') }],
    ['a counter', { subscribe: `int n = 0;\n${SUBSCRIBE}`, loop: each('n++;') }],
    ['a variable that changes', { subscribe: `int n = 0; n++;\n${SUBSCRIBE}`, loop: each('System.out.println(n);') }],
    ['a field that a helper sets', { members: 'long last;', handle: 'this.last = record.offset();' }],
    ['a shared map', { members: 'Map<String, String> seen = new HashMap<>();', handle: 'seen.put(record.key(), "");' }],
    ['a shared connection', { members: 'java.sql.Connection db;', loop: each('db.commit();') }],
    [
      'work that is handed off',
      { handle: 'new Thread(() -> { try { Thread.sleep(9); } catch (Exception e) {} }).start();' },
    ],
    [
      'a catch of its checked exception',
      { loop: within('try', ' catch (InterruptedException e) {}', each('Thread.sleep(1);')) },
    ],
    [
      'a rebalance listener',
      { subscribe: 'consumer.subscribe(List.of("t"), listener);', members: 'ConsumerRebalanceListener listener;' },
    ],
    ['a subscription that may not happen', { subscribe: `if (Math.random() > 0.5) {\n${SUBSCRIBE}\n}` }],
    ['a seek after subscribing', { subscribe: `${SUBSCRIBE}\nconsumer.seekToBeginning(List.of());` }],
    ['assigned partitions', { subscribe: 'consumer.assign(List.of());' }],
    ['settings that cannot be seen', { settings: '', head: 'void run(Properties settings)' }],
    [
      'settings that others may use',
      {
        settings: 'Properties settings = shared();',
        members: `static Properties shared() {\n${SETTINGS}\nreturn settings; }`,
      },
    ],
  ])('is not offered with %s', async (_, parts) => {
    expect(await refactored(plainLoop(parts), 'pool')).toBeUndefined();
  });

  test('uses the pool that an earlier refactoring added, but no other class of its name', async () => {
    const path = 'src/main/java/app/WorkerPool.java';
    const { [path]: added } = await refactored(plainLoop(), 'pool');
    await expectSound({ ...plainLoop(), [path]: added }, 'pool');
    expect(await refactored({ ...plainLoop(), [path]: 'package app; class WorkerPool {}' }, 'pool')).toBeUndefined();
    expect(await refactored({ ...plainLoop(), 'src/main/java/app/Other.java': added }, 'pool')).toBeUndefined();
  });
});

describe('the stop by wakeup', () => {
  test('adds a hook that waits for the last commit and the close', async () => {
    expect(method(await expectSound(plainLoop(), 'wakeup'))).toMatchInlineSnapshot(`
      "KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
      consumer.subscribe(List.of("t"));
      CountDownLatch closed = new CountDownLatch(1);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> {
          // No other method of a consumer is safe from a second thread.
          consumer.wakeup();
          try {
              // The JVM ends when its hooks do. Keep this within the deployment's grace period.
              closed.await(25, TimeUnit.SECONDS);
          } catch (InterruptedException interrupted) {
              Thread.currentThread().interrupt();
          }
      }));
      try {
          while (true) {
              ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
              for (ConsumerRecord<String, String> record : records) {
                  handle(record);
              }
              consumer.commitSync();
          }
      } catch (WakeupException stopping) {
          // The wakeup may have cut the last batch's commit short.
          consumer.commitSync();
          consumer.close();
      } finally {
          closed.countDown();
      }"
    `);
  });

  test('leaves the close to a finally that has it', async () => {
    const loop = within('try', ' finally {\n            consumer.close();\n        }');
    expect(method(await expectSound(plainLoop({ loop }), 'wakeup'))).toMatchInlineSnapshot(`
      "KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
      consumer.subscribe(List.of("t"));
      CountDownLatch closed = new CountDownLatch(1);
      try {
          Runtime.getRuntime().addShutdownHook(new Thread(() -> {
              // No other method of a consumer is safe from a second thread.
              consumer.wakeup();
              try {
                  // The JVM ends when its hooks do. Keep this within the deployment's grace period.
                  closed.await(25, TimeUnit.SECONDS);
              } catch (InterruptedException interrupted) {
                  Thread.currentThread().interrupt();
              }
          }));
          try {
              while (true) {
                  ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
                  for (ConsumerRecord<String, String> record : records) {
                      handle(record);
                  }
                  consumer.commitSync();
              }
          } catch (WakeupException stopping) {
              // The wakeup may have cut the last batch's commit short.
              consumer.commitSync();
          }
      } finally {
          consumer.close();
          closed.countDown();
      }"
    `);
  });

  test('waits for a resource to be closed', async () => {
    const loop = within(`try (${CREATE.slice(0, -1)})`, '', `${SUBSCRIBE}\n        ${loopWith()}`);
    const text = await expectSound(plainLoop({ create: '', subscribe: '', loop }), 'wakeup');
    expect(text).toContain('\n        } finally {\n            closed.countDown();\n        }\n');
    expect(text).not.toContain('consumer.close()');
  });

  test.each([
    ['auto-commit', { settings: SETTINGS, loop: loopWith(FOR_EACH) }],
    ['a commit now and then', { loop: loopWith(`${FOR_EACH}\nif (Math.random() > 0.9) consumer.commitSync();`) }],
    [
      'a pass that may skip the commit',
      { loop: loopWith(`${FOR_EACH}\nif (Math.random() > 0.9) continue;\nconsumer.commitSync();`) },
    ],
  ])('adds no last commit with %s', async (_, parts) => {
    expect(await expectSound(plainLoop(parts), 'wakeup')).toMatch(/stopping\) \{\s+consumer\.close\(\);/);
  });

  test.each([
    ['a hook', { subscribe: `${SUBSCRIBE}\nRuntime.getRuntime().addShutdownHook(new Thread(consumer::close));` }],
    ['a stop method', { members: 'void stop(KafkaConsumer<?, ?> c) { c.wakeup(); }' }],
    [
      'a catch around the poll',
      {
        loop: `while (true) {\ntry {\nconsumer.poll(Duration.ZERO).forEach(this::handle);\n} catch (Exception e) {}\n}`,
      },
    ],
    [
      'a catch around the commit',
      { loop: loopWith(`${FOR_EACH}\ntry { consumer.commitSync(); } catch (RuntimeException e) {}`) },
    ],
    ['a commit in mid-batch', { loop: each('handle(record);\nconsumer.commitSync(Map.of());') }],
    ['a commit before the batch', { loop: loopWith(`consumer.commitSync();\n${FOR_EACH}`) }],
    ['a call in mid-batch that waits', { loop: each('consumer.partitionsFor("t");') }],
    ['a loop that ends by itself', { loop: loopWith(`if (records.isEmpty()) break;\n${FOR_EACH}`) }],
    ['a method with a result', { head: 'Object call()' }],
    ['a consumer that is replaced', { create: `${CREATE}\nconsumer = new KafkaConsumer<>(settings);` }],
    [
      'a later use of the consumer',
      { loop: `${loopWith(undefined, 'running')}\nconsumer.commitSync();`, members: RUNNING },
    ],
  ])('is not offered with %s', async (_, parts) => {
    expect(await refactored(plainLoop(parts), 'wakeup')).toBeUndefined();
  });
});

test('no stop by wakeup is offered inside a pool, which must close before its consumer', async () => {
  expect(await refactored(await refactored(plainLoop(), 'pool'), 'wakeup')).toBeUndefined();
});

describe('the watchdog', () => {
  test('watches each pass and each record', async () => {
    expect(method(await expectSound(plainLoop(), 'watchdog'))).toMatchInlineSnapshot(`
      "KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);
      consumer.subscribe(List.of("t"));
      try (ProgressWatchdog watchdog = new ProgressWatchdog(Duration.ofSeconds(150))) {
          while (true) {
              watchdog.polling(consumer);
              ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
              for (ConsumerRecord<String, String> record : records) {
                  watchdog.progressed();
                  handle(record);
              }
              consumer.commitSync();
          }
      }"
    `);
  });

  test('takes its limit from the poll interval', async () => {
    const settings = `${MANUAL}\nsettings.put("max.poll.interval.ms", "60000");`;
    expect(await expectSound(plainLoop({ settings }), 'watchdog')).toContain('Duration.ofSeconds(30)');
  });

  test('is not offered where an idle poll would look like a stall', async () => {
    const loop = loopWith().replace('ofMillis(100)', 'ofHours(1)');
    expect(await refactored(plainLoop({ loop }), 'watchdog')).toBeUndefined();
  });
});

describe.each(['pool', 'wakeup', 'watchdog'] as const)('%s', (which) => {
  test.each([
    ['a label', `outer:\n${loopWith()}`],
    ['no block around it', `if (Math.random() > 0)\n${loopWith()}`],
    ['a loop around it', within('for (int i = 0; i < 3; i++)', '')],
  ])('is not offered on a loop with %s', async (_, loop) => {
    expect(await refactored(plainLoop({ loop }), which)).toBeUndefined();
  });

  test('adds no warning to a loop that calls a service', async () => {
    const settings = `${SETTINGS}\nsettings.put("auto.commit.interval.ms", "1000");`;
    for (const parts of [{}, { settings, loop: loopWith(FOR_EACH) }])
      await expectSound(plainLoop({ ...parts, handle: remoteCall('record.value()') }), which);
  });

  test('follows the line ends and indentation of the file', async () => {
    const clean = await refactored(plainLoop(), which);
    const style = fc.tuple(
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('\t', '  ', '   '),
      fc.constantFrom('', '\uFEFF'),
    );
    const inStyle = fc.asyncProperty(style, async ([lineEnd, level, mark]) => {
      const styled = (files: Files) =>
        Object.fromEntries(
          Object.entries(files).map(([path, text]) => [
            path,
            (path === FILE ? mark : '') +
              text.replace(/^ +/gm, (margin) => margin.replaceAll('    ', level)).replaceAll('\n', lineEnd),
          ]),
        );
      expect(await refactored(styled(plainLoop()), which)).toEqual(styled(clean));
    });
    await fc.assert(inStyle, { seed: 6, numRuns: 12 });
  });
});

describe('retry tiers', () => {
  const LISTENER = 'src/main/java/app/Listener.java';
  const listener = (boot?: string) => springListener('System.out.println(record.value());', { boot });
  const withProperty = (line: string) => ({ ...listener(), 'src/main/resources/application.properties': line });

  test('annotates the listener, as its version of Spring spells it', async () => {
    expect(await expectSound(listener(), 'retry', LISTENER)).toContain(
      '  @RetryableTopic(attempts = "4", backoff = @Backoff(delay = 1_000, multiplier = 3))\n  @KafkaListener',
    );
    expect((await refactored(listener('4.1.0'), 'retry'))[LISTENER]).toContain('backOff = @BackOff(');
  });

  test.each([
    ['a batch listener', withProperty('spring.kafka.listener.type=batch')],
    ['manual acknowledgement', withProperty('spring.kafka.listener.ack-mode=manual')],
    ['transactions', withProperty('spring.kafka.producer.transaction-id-prefix=tx-')],
    ['retry topics for all', withProperty('spring.kafka.retry.topic.enabled=true')],
    [
      'values that the producer cannot write',
      withProperty('spring.kafka.consumer.value-deserializer=a.JsonDeserializer'),
    ],
    ['an old Boot', listener('2.7.18')],
    [
      'an error handler',
      {
        ...listener(),
        ...javaFile(
          '@Configuration class Errors { @Bean DefaultErrorHandler handler() { return new DefaultErrorHandler(); } }',
          ['org.springframework.kafka.listener.DefaultErrorHandler'],
        ),
      },
    ],
    [
      'a topic pattern',
      {
        'pom.xml': pom(),
        ...javaFile('@Component class L {\n@KafkaListener(topicPattern = "t.*")\nvoid on(String v) {} }'),
      },
    ],
  ])('is not offered with %s', async (_, files) => {
    expect(await refactored(files, 'retry')).toBeUndefined();
  });
});

test('what the refactorings add compiles on Java 8', async () => {
  const oldStyle = plainLoop({ subscribe: 'consumer.subscribe(Arrays.asList("t"));' });
  const stoppable = await refactored(await refactored(oldStyle, 'wakeup'), 'watchdog');
  const files = { ...(await refactored(oldStyle, 'pool')), ...stoppable };
  const sources = Object.keys(files).filter((path) => path.endsWith('.java'));
  const options = ['--release', '8', '-proc:none', '-cp', classpathOf('3.5.0')];
  expect(sources).toHaveLength(3);
  expect(() => runQuietly('javac', [...options, ...sources], writeFiles(scratch(), files))).not.toThrow();
});
