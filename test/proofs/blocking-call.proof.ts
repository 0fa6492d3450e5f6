import { expect } from 'vitest';
import { never, prove, records, type Stage } from './harness';

/** The example's own timeout of 5 s is left as it is, so the deadline must stay well above that. */
const DEADLINE_MS = 12_000;

async function oneLostAnswer(stage: Stage) {
  await stage.produce(records(3));
  stage.onCall = ({ value, attempt }) => value === 'r1' && attempt === 1 && never;
  return stage.start({ settings: { 'max.poll.interval.ms': DEADLINE_MS } });
}

prove('blocking-call', 'spring', {
  async faulty(stage) {
    const app = await oneLostAnswer(stage);
    await stage.untilCalled('r1');
    await stage.until('the broker has no member left', async () => (await stage.members()).length === 0);
    await stage.until('the client says why', () => app.wasEvicted);
    expect(stage.handled).toEqual(['r0']);
    return 'one answer that never came evicted it, and the next record was never handled';
  },
  async mended(stage) {
    const app = await oneLostAnswer(stage);
    await stage.untilCommitted(3);
    expect(app.wasEvicted).toBe(false);
    expect(stage.handled).toEqual(records(3));
    return 'the call timed out and was retried; it stayed in its group and handled every record';
  },
});
