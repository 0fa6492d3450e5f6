import { expect } from 'vitest';
import { prove, sleep, type Stage } from './harness';

/** It covers both the first heartbeat of the faulty form, at 8.5 s, and the end of its session, at 9 s. */
const PAUSE = { afterMs: 7000, forMs: 4000 };

async function pause(stage: Stage) {
  // The broker takes a commit for a heartbeat too.
  const app = await stage.start({ settings: { 'enable.auto.commit': false } });
  await app.joined();
  await sleep(PAUSE.afterMs);
  await app.freeze(PAUSE.forMs);
  return app;
}

prove('heartbeat-ratio', 'java', {
  async faulty(stage) {
    const app = await pause(stage);
    expect((await app.first('lost')).partitions).toEqual(['orders-0']);
    return 'a pause of 4 s, in a session of 9 s, lost it its partition';
  },
  async mended(stage) {
    const app = await pause(stage);
    await stage.produce(['next']);
    await stage.untilHandled('next');
    await app.polls(10);
    expect([...app.seen('lost'), ...app.seen('revoked')]).toEqual([]);
    return 'kept its partition through the same pause';
  },
});
