import { expect } from 'vitest';
import { fail, prove, type Stage } from './harness';

const LARGE = 'x'.repeat(2000);

/** The first record fails, and the topic that it is passed to refuses it as too large. */
async function refusedForward(stage: Stage, topic: string, options = {}) {
  await stage.topic(topic, { config: { 'max.message.bytes': '500' } });
  await stage.produce([LARGE, 'next']);
  stage.onCall = ({ value, attempt }) => value === LARGE && attempt === 1 && fail();
  return stage.start(options);
}

const lostFrom =
  (topic: string, options = {}) =>
  async (stage: Stage) => {
    await refusedForward(stage, topic, options);
    await stage.untilCommitted(2);
    expect(stage.handled).toEqual(['next']);
    expect(await stage.read(topic)).toEqual([]);
    return 'the send was refused, and the record committed all the same';
  };

async function stoppedUncommitted(stage: Stage) {
  const first = await refusedForward(stage, 'orders-dlt');
  expect(await first.failure()).toMatch(/larger than the max message size/);
  await first.kill();
  // An empty poll may have committed the start.
  expect((await stage.committed()) ?? 0).toBe(0);
  await stage.start();
  await stage.untilHandled(LARGE);
  return 'the refusal stopped the consumer before its commit, and the next instance handled the record';
}

prove('unchecked-forward', 'spring', {
  faulty: lostFrom('orders-retry'),
  async mended(stage) {
    await refusedForward(stage, 'orders-retry');
    await stage.untilCommitted(2);
    expect(stage.handled).toEqual([LARGE, 'next']);
    return 'the refusal brought the record back, and it was handled';
  },
});

prove('unchecked-forward', 'java', { faulty: lostFrom('orders-dlt'), mended: stoppedUncommitted });

prove('unchecked-forward', 'kafkajs', {
  // By default Node ends at the send's rejection, which would race the commit.
  faulty: lostFrom('orders-dlt', { env: { NODE_OPTIONS: '--unhandled-rejections=warn' } }),
  mended: stoppedUncommitted,
});
