import { expect } from 'vitest';
import { never, prove, sleep, type Stage } from './harness';

/** A hundred times as fast: an hour becomes 36 s, and five minutes become 3 s. */
const SPEED = 100;
const USUAL_MS = 300_000 / SPEED;

async function hang(stage: Stage, intervalMs: number) {
  await stage.produce(['stuck']);
  stage.onCall = ({ attempt }) => attempt === 1 && never;
  const settings = { 'max.poll.interval.ms': intervalMs / SPEED };
  const hung = await stage.start({ settings });
  await stage.untilCalled('stuck');
  const spare = await stage.start({ settings });
  return { hung, spare };
}

prove('inflated-poll-interval', 'java', {
  async faulty(stage) {
    const { hung, spare } = await hang(stage, 3_600_000);
    await spare.polls(1);
    await sleep(2 * USUAL_MS);
    expect(hung.wasEvicted).toBe(false);
    expect(stage.handled).toEqual([]);
    return 'after twice the usual interval the hung member still held its partition, and the spare one had nothing';
  },
  async mended(stage) {
    const { hung, spare } = await hang(stage, 300_000);
    await stage.untilHandled('stuck');
    expect(hung.wasEvicted).toBe(true);
    expect(spare.handled).toEqual(['stuck']);
    return 'the hung member left, and the spare one handled its record';
  },
});
