import { expect } from 'vitest';
import { never, prove, records, type Stage } from './harness';

/** The examples' own timeout of 5 s is left as it is, so the deadline must stay well above that. */
const DEADLINE_MS = 12_000;

function oneLostAnswer(deadline: string) {
  async function begin(stage: Stage) {
    await stage.produce(records(3));
    stage.onCall = ({ value, attempt }) => value === 'r1' && attempt === 1 && never;
    return stage.start({ settings: { [deadline]: DEADLINE_MS } });
  }

  return {
    async faulty(stage: Stage) {
      const app = await begin(stage);
      await stage.untilCalled('r1');
      await stage.until('the group has no member left', async () => (await stage.members()).length === 0);
      expect(app.hasEnded).toBe(false);
      expect(stage.handled).toEqual(['r0']);
      return 'one answer that never came put it out of its group, and the next record was not handled';
    },
    async mended(stage: Stage) {
      const app = await begin(stage);
      await stage.untilCommitted(3);
      expect(app.wasEvicted).toBe(false);
      expect(app.seen('assigned')).toHaveLength(1);
      expect(stage.handled).toEqual(records(3));
      return 'the call timed out and was retried; it stayed in its group and handled every record';
    },
  };
}

prove('blocking-call', 'spring', oneLostAnswer('max.poll.interval.ms'));
prove('blocking-call', 'kafkajs', oneLostAnswer('sessionTimeout'));
