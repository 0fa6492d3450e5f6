import { expect } from 'vitest';
import { exampleOf, type Instance, prove, scenario, type Stage } from './harness';

const REFUNDS = 'orders-refunded';
const NEW_GROUP = `billing-${REFUNDS}`;

const callsOf = (stage: Stage, name: string) =>
  stage.calls.filter((call) => call.name === name).map(({ value }) => value);

/** Each rebalance revokes what it then assigns again, so two assignments in a row are of one generation. */
const untilBothJoined = (stage: Stage, { events }: Instance) =>
  stage.until('both consumers have joined', () => {
    const changes = events.filter(({ kind }) => kind === 'assigned' || kind === 'revoked').slice(-2);
    return changes.filter(({ kind }) => kind === 'assigned').length === 2;
  });

prove('group-conflict', 'spring', {
  async faulty(stage) {
    await untilBothJoined(stage, await stage.start());
    await stage.produce(['a', 'b', 'c']);
    await stage.untilCommitted(3);
    expect([callsOf(stage, 'handle').length, callsOf(stage, 'ledger').length].sort()).toEqual([0, 3]);
    return 'one listener got all 3 records, and the other none';
  },
  async mended(stage) {
    await stage.produce(['a', 'b', 'c']);
    await stage.start();
    await stage.until('both have all', () => stage.calls.length === 6);
    expect(callsOf(stage, 'ledger')).toEqual(callsOf(stage, 'handle'));
    return 'each listener got all 3';
  },
});

const VALUES = ['orders', REFUNDS].flatMap((topic) =>
  [0, 1].map((partition) => ({ topic, partition, value: `${topic} ${partition}` })),
);

async function twoTopics(stage: Stage) {
  for (const topic of ['orders', REFUNDS]) await stage.topic(topic, { partitions: 2 });
  const app = await stage.start();
  await untilBothJoined(stage, app);
  await app.polls(4);
  for (const { topic, ...record } of VALUES) await stage.produce([record], topic);
  return app;
}

const readsAll = (words: string) => async (stage: Stage) => {
  await twoTopics(stage);
  await stage.untilHandled(...VALUES.map(({ value }) => value));
  return words;
};

prove('group-conflict', 'kafkajs', {
  async faulty(stage) {
    const app = await twoTopics(stage);
    await stage.until('one is handled', () => stage.handled.length > 0);
    await app.polls(20);
    expect(stage.handled).toHaveLength(1);
    return 'of 4 partitions, 3 were read by nobody';
  },
  mended: readsAll('all 4 partitions were read'),
});

const { faulty } = exampleOf('group-conflict', 'instance');
const withoutId = Object.entries(faulty.files).map(([path, text]) => [
  path,
  text.replace(/.*group\.instance\.id.*/, ''),
]);

scenario(
  'group-conflict',
  'different topics in one group of the Java client',
  { ...faulty, files: Object.fromEntries(withoutId) },
  readsAll('no harm: all 4 partitions were read'),
);

async function refundBesideSubscriber(stage: Stage) {
  await stage.topic(REFUNDS);
  const app = await stage.start();
  await stage.produce(['order']);
  await stage.untilHandled('order');
  await stage.produce(['refund'], REFUNDS);
  await stage.untilHandled('refund');
  return app;
}

prove('group-conflict', 'assign', {
  async faulty(stage) {
    const app = await refundBesideSubscriber(stage);
    await app.logged(/Offset commit failed/);
    expect((await stage.committed({ topic: REFUNDS })) ?? 0).toBe(0);
    return 'the assigner handled its record, and its commit was refused';
  },
  async mended(stage) {
    await refundBesideSubscriber(stage);
    await stage.untilCommitted(1, { group: NEW_GROUP, topic: REFUNDS });
    return 'its commit was accepted';
  },
});

prove('group-conflict', 'instance', {
  async faulty(stage) {
    await stage.topic(REFUNDS);
    const app = await stage.start();
    await app.logged(/fenced/i);
    await app.first('close');
    await stage.produce(['order']);
    await stage.produce(['refund'], REFUNDS);
    await stage.until('one is handled', () => stage.handled.length > 0);
    await app.polls(20);
    expect(stage.handled).toHaveLength(1);
    return 'one listener was fenced and stopped, and its topic went unread';
  },
  async mended(stage) {
    const app = await refundBesideSubscriber(stage);
    expect(app.log).not.toMatch(/fenced/i);
    return 'both listeners ran';
  },
});
