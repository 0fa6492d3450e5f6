import { describe, expect, test } from 'vitest';
import { EACH, inCrlfAndTabs, loop, POLL, script, worker } from '../rules/flow-support';
import { checkAll, type Files } from '../support/check';
import { javaFile, kafkaJsHandler, pom } from '../support/projects';
import { applied, diff } from './apply';
import { compile } from './compile';

const warningsOf = async (files: Files) =>
  (await checkAll(files)).findings.filter(({ severity }) => severity !== 'information');

async function fixesOf(files: Files, rule: string) {
  const finding = (await warningsOf(files)).find((each) => each.rule === rule);
  expect(finding, `a ${rule} finding`).toBeDefined();
  return finding.fixes().slice(0, -1);
}

/** The change that a rule's one fix makes. It must clear the finding, add no warning and compile, however the file is saved. */
async function fixed(files: Files, rule: string): Promise<string> {
  const results = [];
  for (const form of [files, inCrlfAndTabs(files)]) {
    const [fix, ...more] = await fixesOf(form, rule);
    expect([fix?.safety, more]).toEqual(['manual', []]);
    const after = applied(form, fix);
    const others = (await warningsOf(form)).map((each) => each.rule).filter((each) => each !== rule);
    expect(others).toEqual(expect.arrayContaining((await warningsOf(after)).map((each) => each.rule)));
    results.push(after);
  }
  const [plain, saved] = results;
  expect(saved).toEqual(inCrlfAndTabs(plain));
  expect(await compile(plain), diff(files, plain)).toEqual([]);
  return diff(files, plain);
}

const WORK = `${POLL}\n      ${EACH} handle(record);`;

describe('unbounded-buffer', () => {
  const pooled = (pool: string, note = '') =>
    loop(
      `${POLL}\n      ${EACH} pool.submit(() -> slow(record));`,
      `private final ExecutorService pool = ${pool};\n  ${note}\n  void slow(Object record) {}`,
    );

  test('a fixed pool keeps its thread factory', async () => {
    expect(await fixed(pooled('Executors.newFixedThreadPool(8, Thread::new)'), 'unbounded-buffer')).toContain(
      'new ArrayBlockingQueue<>(100), Thread::new, new ThreadPoolExecutor.CallerRunsPolicy())',
    );
  });

  test('none where it would reorder records, or outlast the deadline', async () => {
    expect(await fixesOf(pooled('Executors.newFixedThreadPool(1)'), 'unbounded-buffer')).toEqual([]);
    expect(await fixesOf(pooled('Executors.newFixedThreadPool(2)', '// pollwise: p99=2s'), 'unbounded-buffer')).toEqual(
      [],
    );
  });

  test('a queue gets a capacity only if it is fed by put', async () => {
    const fed = (method: string) =>
      loop(
        `${POLL}\n      ${EACH} queue.${method}(record);`,
        'final BlockingQueue<Object> queue = new LinkedBlockingQueue<>();',
      );
    expect(await fixed(fed('put'), 'unbounded-buffer')).toContain('new LinkedBlockingQueue<>(100)');
    expect(await fixesOf(fed('offer'), 'unbounded-buffer')).toEqual([]);
  });

  test('Spring’s pool', async () => {
    const files = {
      'pom.xml': pom(),
      ...javaFile(
        `@Component class Listener {
  @Autowired ThreadPoolTaskExecutor tasks;
  @Bean static ThreadPoolTaskExecutor tasks() {
    ThreadPoolTaskExecutor made = new ThreadPoolTaskExecutor();
    made.setCorePoolSize(4);
    return made;
  }
  @KafkaListener(topics = "t", groupId = "g") void on(String text) { tasks.execute(() -> store(text)); }
  void store(String text) {}
}`,
        ['org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor'],
      ),
    };
    expect(await fixed(files, 'unbounded-buffer')).toMatch(/setQueueCapacity\(100\);\n.*CallerRunsPolicy/);
  });

  test('p-queue', async () => {
    const top =
      "import PQueue from 'p-queue';\nconst queue = new PQueue({ concurrency: 4 });\nasync function store(message) { await message.value; }";
    const files = kafkaJsHandler('queue.add(() => store(message));', {
      top,
      libraries: ['p-queue'],
      file: 'src/consumer.mjs',
    });
    expect(await fixed(files, 'unbounded-buffer')).toContain('+      await queue.onSizeLessThan(100);');
  });
});

describe('pause-without-resume', () => {
  const pausing = (more: string) =>
    `if (busy) {\n        consumer.pause(consumer.assignment());${more}\n      }\n      ${WORK}`;

  test.each(['', '\n        while (busy) Thread.sleep(100);\n        consumer.resume(consumer.paused());'])(
    'a poll loop (%#)',
    async (more) => {
      expect(await fixed(loop(pausing(more)), 'pause-without-resume')).toContain('+      } else {');
    },
  );

  test('none where the pause sets its own condition', async () => {
    expect(await fixesOf(loop(pausing('\n        busy = false;')), 'pause-without-resume')).toEqual([]);
  });

  test('KafkaJS’s consumer', async () => {
    const files = script(`const consumer = kafka.consumer({ groupId: 'g' });
await consumer.run({
  eachMessage: async ({ topic }) => {
    consumer.pause([{ topic }]);
  },
});`);
    expect(await fixed(files, 'pause-without-resume')).toContain(
      'setTimeout(() => consumer.resume([{ topic }]), 10000).unref();',
    );
  });
});

describe('consumer-thread-safety', () => {
  const END = 'public void stop() {\n    running = false;\n    consumer.close();\n  }';
  const closing = (run: string) =>
    worker(`${END}\n\n  public void run() {\n    ${run}\n  }`, {
      head: 'public class Worker implements Runnable',
      imports: run.includes('Wakeup') ? ['org.apache.kafka.common.errors.WakeupException'] : [],
    });
  const LOOP = `while (running) {\n      ${WORK}\n    }`;

  test('a stop method', async () => {
    expect(await fixed(closing(LOOP), 'consumer-thread-safety')).toMatch(
      /wakeup\(\)[^]*catch \(WakeupException stopping\)/,
    );
  });

  test('a loop that takes the wakeup already', async () => {
    const run = `try {\n    ${LOOP}\n    } catch (WakeupException e) {\n      running = false;\n    } finally {\n      consumer.close();\n    }`;
    expect(await fixed(closing(run), 'consumer-thread-safety')).not.toContain('stopping');
  });

  test('none where the loop would swallow the wakeup', async () => {
    const run = `while (running) {\n      try { ${WORK} } catch (Exception e) { e.printStackTrace(); }\n    }`;
    expect(await fixesOf(closing(run), 'consumer-thread-safety')).toEqual([]);
  });
});

test('group-conflict: a listener whose group comes from the config', async () => {
  const files = {
    'pom.xml': pom(),
    'src/main/resources/application.properties': 'spring.kafka.consumer.group-id=shop',
    ...javaFile(`@Component class Listener {
  @KafkaListener(topics = "t") void charge(String text) {}
  @KafkaListener(topics = "t") void sendReceipt(String text) {}
}`),
  };
  expect(await fixed(files, 'group-conflict')).toContain('topics = "t", groupId = "shop-send-receipt"');
});
