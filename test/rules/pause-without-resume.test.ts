import { describe, expect, test } from 'vitest';
import { about } from '../support/check';
import { javaFile, pom } from '../support/projects';
import { EACH, loop, POLL, script } from './flow-support';

const { expectMarked } = about('pause-without-resume');
const MARK = '//! pause-without-resume';
const PAUSE = 'consumer.pause(consumer.assignment());';
const RESUME = 'consumer.resume(consumer.paused());';
const WORK = `${POLL}\n${EACH} handle(record);`;

describe('a poll loop', () => {
  test.each([
    ['Nothing resumes', `${WORK}\nif (busy) ${PAUSE} ${MARK}`],
    [
      'only resume runs when a record arrives',
      `${POLL}\n${EACH} {\nhandle(record);\nif (busy) ${PAUSE} ${MARK}\nelse ${RESUME} }`,
    ],
    [
      'only resume runs when a record arrives',
      `${POLL}\nif (records.isEmpty()) continue;\nif (busy) ${PAUSE} ${MARK}\nelse ${RESUME}`,
    ],
    ['without polling', `if (busy) {\n${PAUSE} ${MARK}\nwhile (busy) Thread.sleep(100);\n${RESUME} }\n${WORK}`],
    ['without polling', `${WORK}\n${PAUSE} ${MARK}\nnew CountDownLatch(1).await();\n${RESUME}`],
    ['without polling', `if (busy) {\n${PAUSE} ${MARK}\nThread.sleep(100);\ncontinue; }\n${RESUME}\n${WORK}`],
    [
      'without polling',
      `if (held) { Thread.sleep(100); if (!busy) { ${RESUME} held = false; } continue; }\n${WORK}\nif (busy) {\n${PAUSE} ${MARK}\nheld = true; }`,
    ],
    ['no time limit', `${WORK}\nif (open > 9) ${PAUSE} ${MARK}:information\nelse if (open < 3) ${RESUME}`],
  ])('%s (%#)', async (words, body) => {
    const { findings } = await expectMarked(loop(body, 'boolean held; volatile int open;'));
    expect(findings[0].message).toContain(words);
  });

  test('a resume that nothing calls', () =>
    expectMarked(loop(`${WORK}\nif (busy) ${PAUSE} ${MARK}`, `private void goOn() { ${RESUME} }`)));

  test('the wait is not a blocking call as well', () =>
    about('pause-without-resume', 'blocking-call').expectMarked(
      loop(`${WORK}\n${PAUSE} ${MARK}\nnew CountDownLatch(1).await();\n${RESUME}`),
    ));

  test.each([
    ['a resume on each pass', `if (busy) ${PAUSE} else ${RESUME}\n${WORK}`],
    ['a resume in a helper', `steer();\n${WORK}`],
    [
      'polls while paused',
      `${WORK}\n${PAUSE}\nwhile (busy) { consumer.poll(Duration.ZERO); Thread.sleep(100); }\n${RESUME}`,
    ],
    [
      'a poll now and then while it waits',
      `if (open > 0) { if (System.nanoTime() > until) { var none = consumer.poll(Duration.ZERO); } else Thread.sleep(50); continue; }\n${RESUME}\n${WORK}\nuntil = System.nanoTime() + 9; ${PAUSE}`,
    ],
    ['a short sleep', `${WORK}\nif (busy) { ${PAUSE} Thread.sleep(1000); ${RESUME} }`],
    [
      'a wait with a clock',
      `${WORK}\n${PAUSE}\nlong end = System.nanoTime() + 9;\nwhile (System.nanoTime() < end) Thread.sleep(1);\n${RESUME}`,
    ],
    [
      'a resume with a time limit',
      `${WORK}\nif (open > 9) ${PAUSE}\nif (open < 3 || System.nanoTime() > until) ${RESUME}`,
    ],
    ['a pause round each record', `${POLL}\n${EACH} { ${PAUSE} try { handle(record); } finally { ${RESUME} } }`],
    ['a pause on the way out', `${WORK}\nif (busy) { ${PAUSE} break; }`],
    ['a reader of a range', `${POLL}\n${EACH} if (record.offset() >= endOffset) consumer.pause(List.of(partition));`],
  ])('is silent with %s', (name, body) =>
    expectMarked(
      loop(
        body,
        `int open; long until, endOffset; org.apache.kafka.common.TopicPartition partition;
        ${name.includes('helper') ? `void steer() { if (busy) ${PAUSE} else ${RESUME} }` : ''}`,
      ),
    ),
  );
});

describe('Spring', () => {
  const IMPORTS = [
    'org.springframework.kafka.config.KafkaListenerEndpointRegistry',
    'org.springframework.kafka.listener.MessageListenerContainer',
    'org.springframework.scheduling.annotation.Scheduled',
  ];
  const OWN = 'registry.getListenerContainer("a")';
  const bean = (name: string, members: string) =>
    javaFile(
      `@Component public class ${name} {\n@Autowired KafkaListenerEndpointRegistry registry;\nvolatile boolean busy;\n${members}\n}`,
      IMPORTS,
    );
  const listener = (body: string, other = '', members = '') => ({
    'pom.xml': pom(),
    ...bean(
      'Listener',
      `${members}\n@KafkaListener(id = "a", topics = "t")\nvoid on(String text, Consumer<?, ?> consumer) throws Exception {\n${body}\n}`,
    ),
    ...bean('Other', other),
  });

  test.each([
    `if (busy) ${OWN}.pause(); ${MARK}`,
    `if (busy) ${PAUSE} ${MARK}`,
    `if (busy) ${OWN}.pause(); ${MARK}\nelse ${OWN}.resume();`,
    `if (busy) {\n${OWN}.pause(); ${MARK}\nreturn; }\n${OWN}.resume();`,
    `if (text.length() > 9) ${OWN}.pause(); ${MARK}\nif (text.length() < 3) ${OWN}.resume();`,
    `${OWN}.pause(); ${MARK}\nwhile (busy) Thread.sleep(100);\n${OWN}.resume();`,
  ])('%s', (body) => expectMarked(listener(body)));

  test.each([
    `@Scheduled(fixedDelay = 9) void check() { ${OWN}.resume(); }`,
    `@PostMapping void go(String id) { registry.getListenerContainer(id).resume(); }`,
    `@EventListener void up(Object event) { registry.getListenerContainers().forEach(MessageListenerContainer::resume); }`,
  ])('is silent beside %s', (other) =>
    expectMarked(listener(`if (busy) ${OWN}.pause(); else ${OWN}.resume();`, other)),
  );

  test.each([
    `${OWN}.pause(); try { System.out.println(text); } finally { ${OWN}.resume(); }`,
    `${OWN}.pause(); CompletableFuture.runAsync(() -> System.out.println(text)).thenRun(${OWN}::resume);`,
    `${OWN}.pause(); Executors.newScheduledThreadPool(1).schedule(() -> ${OWN}.resume(), 1, TimeUnit.SECONDS);`,
    `if (busy) registry.getListenerContainer("b").pause(); else registry.getListenerContainer("b").resume();`,
    `if (busy) { ${OWN}.pause(); ${OWN}.stop(); }`,
  ])('is silent on %s', (body) => expectMarked(listener(body)));

  test('a helper that resumes counts if a scheduler calls it too', async () => {
    const files = (mark: string, other: string) =>
      listener('steer();', other, `public void steer() {\nif (busy) ${OWN}.pause(); ${mark}\nelse ${OWN}.resume(); }`);
    await expectMarked(files(MARK, ''));
    await expectMarked(
      files('', '@Autowired Listener listener; @Scheduled(fixedDelay = 9) void check() { listener.steer(); }'),
    );
  });

  test('a resume of another container does not count', () =>
    expectMarked(
      listener(
        `if (busy) ${OWN}.pause(); ${MARK}`,
        '@Scheduled void check() { registry.getListenerContainer("b").resume(); }',
      ),
    ));

  test('a pause from another class', async () => {
    await expectMarked(listener('', `@EventListener void down(Object event) {\n${OWN}.pause(); ${MARK}\n}`));
    await expectMarked(
      listener(
        '',
        `@EventListener void down(Object event) { ${OWN}.pause(); } @Scheduled void up() { ${OWN}.resume(); }`,
      ),
    );
    await expectMarked(listener('', `@PreDestroy void leave() { ${OWN}.pause(); }`));
  });
});

describe('KafkaJS', () => {
  const handler = (body: string, more = '', topics = "'t'") =>
    script(`const consumer = kafka.consumer({ groupId: 'g' });
await consumer.subscribe({ topics: [${topics}] });
await consumer.run({ eachMessage: async ({ topic, message, pause, heartbeat }) => {
${body}
} });
${more}`);
  const TOGGLE = (mark: string) =>
    `if (globalThis.busy) consumer.pause([{ topic: 't' }]); ${mark}\nelse consumer.resume([{ topic: 't' }]);`;
  const NAP = 'await new Promise((wake) => setTimeout(wake, 100));';

  test.each([
    `pause(); ${MARK}`,
    `const resume = pause(); ${MARK}`,
    `consumer.pause([{ topic }]); ${MARK}`,
    TOGGLE(MARK),
    `const resume = pause(); ${MARK}\nwhile (globalThis.busy) ${NAP}\nresume();`,
  ])('%s', (body) => expectMarked(handler(body)));

  test.each([
    'setTimeout(pause(), 1000);',
    'const resume = pause(); setTimeout(resume, 1000);',
    'const resume = pause(); try { await fetch(message.value); } finally { resume(); }',
    'globalThis.resumers.push(pause());',
    'consumer.pause([{ topic }]); setTimeout(() => consumer.resume([{ topic }]), 1000);',
    `const resume = pause(); while (globalThis.busy) { ${NAP} await heartbeat(); } resume();`,
  ])('is silent on %s', (body) => expectMarked(handler(body)));

  test('a message of another topic may resume', () => expectMarked(handler(TOGGLE(''), '', "'t', 'u'")));
  test('a resume from outside', () =>
    expectMarked(handler('pause();', "process.on('SIGUSR2', () => consumer.resume([{ topic: 't' }]));")));
  test('a pause from outside', async () => {
    await expectMarked(handler('', `globalThis.breaker.on('open', () => consumer.pause([{ topic: 't' }])); ${MARK}`));
    await expectMarked(handler('', "process.on('SIGTERM', () => consumer.pause([{ topic: 't' }]));"));
  });
});
