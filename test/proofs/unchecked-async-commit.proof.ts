import { expect } from 'vitest';
import { gate, prove, records, type Stage } from './harness';

/** The consumer is put out of its group during its first record, so that the broker refuses the commit after it. */
async function refuseFirstCommit(stage: Stage, settings: Record<string, number>) {
  await stage.produce(records(1));
  const held = gate();
  stage.onCall = ({ attempt }) => attempt === 1 && held.opened;
  const app = await stage.start({ settings });
  await stage.untilCalled('r0');
  await stage.until('it has left its group', async () => (await stage.members()).length === 0);
  held.open();
  return app;
}

const SHORT_INTERVAL = { 'max.poll.interval.ms': 2000 };

prove('unchecked-async-commit', 'java', {
  async faulty(stage) {
    const app = await refuseFirstCommit(stage, SHORT_INTERVAL);
    await stage.until('the record is handled again', () => stage.repeated.length > 0);
    expect(app.hasEnded).toBe(false);
    return 'a commit was refused, and the code went on unawares to handle the record again';
  },
  async mended(stage) {
    const app = await refuseFirstCommit(stage, SHORT_INTERVAL);
    expect(await app.failure()).toContain('CommitFailedException');
    expect(stage.repeated).toEqual([]);
    return 'the refusal reached the code as a CommitFailedException';
  },
});

const SHORT_SESSION = { sessionTimeout: 2000 };

prove('unchecked-async-commit', 'kafkajs', {
  async faulty(stage) {
    const app = await refuseFirstCommit(stage, SHORT_SESSION);
    expect(await app.failure()).toContain('not aware of this member');
    expect(await stage.committed()).toBeNull();
    return 'a refused commit became an unhandled rejection';
  },
  async mended(stage) {
    const app = await refuseFirstCommit(stage, SHORT_SESSION);
    await app.logged(/Commit failed/);
    await stage.untilCommitted(1);
    expect(app.hasEnded).toBe(false);
    return 'the refusal was logged, and the consumer joined again and committed';
  },
});
