import { expect } from 'vitest';
import { fail, projectOf, prove, records, scenario, sleep, type Stage } from './harness';

async function stopAfterWork(stage: Stage) {
  await stage.produce(records(3));
  const app = await stage.start({ settings: { 'auto.commit.interval.ms': 600_000 } });
  await stage.untilHandled(...records(3));
  // Lets it get back into its poll.
  await sleep(1000);
  await app.stop();
  return app;
}

prove('consumer-thread-safety', 'java', {
  async faulty(stage) {
    const app = await stopAfterWork(stage);
    expect(await app.failure()).toContain('ConcurrentModificationException');
    expect(await stage.committed()).toBe(null);
    return 'the hook threw ConcurrentModificationException, and 3 handled records were left uncommitted';
  },
  async mended(stage) {
    const app = await stopAfterWork(stage);
    expect(app.seen('failed')).toEqual([]);
    expect(await stage.committed()).toBe(3);
    return 'closed cleanly, and committed all 3';
  },
});

async function failSecondOnce(stage: Stage) {
  await stage.produce(records(3));
  stage.onCall = ({ value, attempt }) => value === 'r1' && attempt === 1 && fail();
  await stage.start();
  await stage.untilCommitted(3);
}

prove('consumer-thread-safety', 'spring', {
  async faulty(stage) {
    await failSecondOnce(stage);
    expect(stage.handled).not.toContain('r1');
    return 'the nack had no effect: the failed record was committed and never redelivered';
  },
  async mended(stage) {
    await failSecondOnce(stage);
    expect(stage.handled).toContain('r1');
    return 'the failed record was redelivered and handled';
  },
});

const polledBy = (threads: string) =>
  projectOf(`\`\`\`java
KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
Runnable loop = () -> {
  while (true) consumer.poll(Duration.ofSeconds(5)).forEach(record -> handle(record));
};
${threads}
\`\`\``);

scenario(
  'consumer-thread-safety',
  'two threads poll one consumer',
  polledBy('for (int i = 0; i < 2; i++) new Thread(loop).start();'),
  async (stage) => {
    expect(await (await stage.start()).failure()).toContain('ConcurrentModificationException');
    return 'the second thread died of ConcurrentModificationException';
  },
);
