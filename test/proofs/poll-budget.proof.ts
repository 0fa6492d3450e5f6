import { expect } from 'vitest';
import { prove, records, sleep, type Stage } from './harness';

/** Sixty times as fast: 300 s become 5 s, and 1.85 s become 31 ms. */
const SPEED = 60;
const BACKLOG = records(200);

async function slowSpell(stage: Stage) {
  await stage.produce(BACKLOG);
  stage.onCall = () => sleep(1850 / SPEED);
  return stage.start({ settings: { 'max.poll.interval.ms': 300_000 / SPEED } });
}

prove('poll-budget', 'spring', {
  async faulty(stage) {
    const app = await slowSpell(stage);
    await stage.until('a record is handled again', () => stage.repeated.length > 0);
    expect(app.wasEvicted).toBe(true);
    expect(await stage.committed()).toBe(0);
    return `evicted during a batch of ${app.seen('poll').find(({ count }) => count).count}, which began again with nothing committed`;
  },
  async mended(stage) {
    const app = await slowSpell(stage);
    await stage.untilCommitted(BACKLOG.length);
    await stage.untilHandled(...BACKLOG);
    expect(app.wasEvicted).toBe(false);
    expect(stage.handled).toEqual(BACKLOG);
    return `stayed in its group, and handled ${BACKLOG.length} records once each`;
  },
});
