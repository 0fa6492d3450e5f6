import { expect } from 'vitest';
import { never, records, sleep, type Stage } from './harness';
import { rdKafkaPackages } from './harness/node/packages.mjs';
import { nodeProject, observed } from './node-plays';

// Compiling it may take longer than a proof is given.
rdKafkaPackages();

const QUICK = { 'auto.commit.interval.ms': 100, 'session.timeout.ms': 2000, 'max.poll.interval.ms': 2000 };
const BY_HAND = "'enable.auto.commit': false";

const consumer = (settings: string, start: string, rest: string) =>
  nodeProject(
    'node-rdkafka',
    '3.6.1',
    `import { KafkaConsumer } from 'node-rdkafka';
const consumer = new KafkaConsumer({ 'group.id': 'billing', ${settings} }, {});
consumer.on('ready', () => {
  consumer.subscribe(['orders']);
  ${start}
});
${rest}
consumer.connect();`,
  );

const inBatches = (count: number, commit: string, note = '') =>
  consumer(
    BY_HAND,
    'poll();',
    `function poll() {
  consumer.consume(${count}, async (error, messages = []) => {
    for (const message of messages) {
      ${note}
      await handle(message);
      try {
        consumer.${commit}(message);
      } catch (refusal) {
        console.error(refusal);
      }
    }
    poll();
  });
}`,
  );

const flowing = consumer(
  '',
  'consumer.consume();',
  "consumer.on('data', async (message) => {\n  await handle(message);\n});",
);

observed('node-rdkafka', 'an asynchronous listener in flowing mode', flowing, ['auto-commit-loss'], async (stage) => {
  await stage.produce(records(3));
  stage.onCall = () => never;
  const app = await stage.start({ settings: QUICK });
  await stage.untilCommitted(3);
  await sleep(1.5 * QUICK['max.poll.interval.ms']);
  expect([stage.handled, app.seen('lost'), await stage.members()]).toEqual([[], [], [app]]);
  return 'all was committed with nothing handled, and it stayed in its group past the poll interval';
});

/** The interval and the declared time are shortened alike. */
const SLOW = '// pollwise: p99=60s';

async function backlog(stage: Stage) {
  await stage.produce(records(10));
  stage.onCall = () => sleep(400);
  return stage.start({ settings: QUICK });
}

observed(
  'node-rdkafka',
  'a count that is too high',
  inBatches(10, 'commitMessageSync', SLOW),
  ['poll-budget'],
  async (stage) => {
    const app = await backlog(stage);
    await app.first('lost');
    await stage.until('a record is handled again', () => stage.repeated.length > 0);
    return 'left its group during the batch, and handled the uncommitted records again';
  },
);

observed('node-rdkafka', 'a count that fits', inBatches(1, 'commitMessageSync', SLOW), [], async (stage) => {
  const app = await backlog(stage);
  await stage.untilCommitted(10);
  expect([app.seen('lost'), stage.handled, await stage.committed()]).toEqual([[], records(10), 10]);
  return 'stayed in its group, and commitMessageSync committed the next offset';
});

observed(
  'node-rdkafka',
  'a message given to commitSync',
  inBatches(1, 'commitSync'),
  ['commit-off-by-one'],
  async (stage) => {
    await stage.produce(records(3));
    const app = await stage.start({ settings: QUICK });
    await stage.untilCommitted(2);
    await app.kill();
    await stage.start({ settings: QUICK });
    await stage.untilCalled('r2', 2);
    return 'committed its own offset, so a restart handled it again';
  },
);

const misled = consumer(
  "'max.poll.records': 10",
  'consumer.consume();',
  "consumer.on('data', console.log.bind(console));",
);

observed('node-rdkafka', "Java's batch size", misled, ['invalid-config'], async (stage) => {
  const app = await stage.start();
  expect(await app.failure()).toContain('max.poll.records');
  return 'was refused at the start';
});
