import { expect } from 'vitest';
import { projectOf, prove, scenario, records, type Stage } from './harness';

const BACKLOG = records(6);

/** The example asks for polls of two records. */
const largestPoll = (expected: number) => async (stage: Stage) => {
  await stage.produce(BACKLOG);
  const app = await stage.start();
  await stage.untilHandled(...BACKLOG);
  expect(Math.max(...app.seen('poll').map(({ count }) => count))).toBe(expected);
  return `asked for 2 records a poll, and got ${expected}`;
};

const BATCHES = { faulty: largestPoll(BACKLOG.length), mended: largestPoll(2) };

prove('ignored-config', 'misspelt', BATCHES);
prove('ignored-config', 'mark', BATCHES);
prove('ignored-config', 'bypassed', BATCHES);
prove('ignored-config', 'passed-over', BATCHES);

const interval = (expected: number) => async (stage: Stage) => {
  const app = await stage.start();
  expect(Number((await app.config())['max.poll.interval.ms'])).toBe(expected);
  return `asked for an interval of 600000, and ran with ${expected}`;
};

prove('ignored-config', 'too-new', { faulty: interval(300_000), mended: interval(600_000) });

const isolation = (expected: string) => async (stage: Stage) => {
  const app = await stage.start();
  expect((await app.config())['isolation.level']).toBe(expected);
  return `asked for read_committed, and ran with ${expected}`;
};

prove('ignored-config', 'overridden', { faulty: isolation('read_uncommitted'), mended: isolation('read_committed') });

async function startAfterARecord(stage: Stage) {
  await stage.produce(['old']);
  const app = await stage.start({ quick: false, settings: { maxWaitTimeInMs: 100 } });
  await app.polls(2);
  await stage.produce(['new']);
  await stage.untilHandled('new');
}

prove('ignored-config', 'kafkajs', {
  async faulty(stage) {
    await startAfterARecord(stage);
    expect(stage.handled).toEqual(['new']);
    return 'the record from before its start was never read';
  },
  async mended(stage) {
    await startAfterARecord(stage);
    expect(stage.handled).toEqual(['old', 'new']);
    return 'read the topic from its beginning';
  },
});

const LISTED = `
\`\`\`yaml
spring.kafka.consumer.properties:
  partition.assignment.strategy:
    - org.apache.kafka.clients.consumer.StickyAssignor
\`\`\`
`;

scenario('ignored-config', 'a list in a properties map', projectOf(LISTED), async (stage) => {
  const app = await stage.start();
  expect(String((await app.config())['partition.assignment.strategy'])).toContain('RangeAssignor');
  return 'listed StickyAssignor, and ran with the default assignors';
});
