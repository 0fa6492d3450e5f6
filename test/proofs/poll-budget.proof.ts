import { expect } from 'vitest';
import { prove, records, sleep, type Stage } from './harness';

const P99_MS = 1850;
const SHORT_DEADLINE_MS = 5000;

/** A backlog at the declared P99, with the deadline and that time shortened alike. */
function slowSpell(backlog: string[], deadline: string, deadlineMs: number) {
  async function begin(stage: Stage) {
    await stage.produce(backlog);
    stage.onCall = () => sleep((P99_MS * SHORT_DEADLINE_MS) / deadlineMs);
    return stage.start({ settings: { [deadline]: SHORT_DEADLINE_MS } });
  }

  return {
    async faulty(stage: Stage) {
      const app = await begin(stage);
      await stage.until('a record is handled again', () => stage.repeated.length > 0);
      expect(app.wasEvicted).toBe(true);
      expect((await stage.committed()) ?? 0).toBe(0);
      return `evicted during a batch of ${backlog.length}, which began again with none of it committed`;
    },
    async mended(stage: Stage) {
      const app = await begin(stage);
      await stage.untilCommitted(backlog.length);
      await stage.untilHandled(...backlog);
      expect(app.wasEvicted).toBe(false);
      expect(stage.handled).toEqual(backlog);
      return `stayed in its group, and handled ${backlog.length} records once each`;
    },
  };
}

prove('poll-budget', 'spring', slowSpell(records(200), 'max.poll.interval.ms', 300_000));
prove('poll-budget', 'kafkajs', slowSpell(records(24), 'sessionTimeout', 30_000));
