import { expect } from 'vitest';
import { fail, never, records, type Stage, type StartOptions } from './harness';

/** What the proofs of the rules on commits put a consumer through. */

export const QUICK_COMMITS: StartOptions = { settings: { 'auto.commit.interval.ms': 100 } };

/** Starts another instance, and waits until it has got through all that it is given. */
export async function resume(stage: Stage, options?: StartOptions) {
  await stage.produce(['last']);
  await stage.start(options);
  await stage.untilHandled('last');
}

/** Of three records the second hangs, and the process is killed once `ripe` has passed. */
async function crashAtSecond(stage: Stage, ripe: () => Promise<unknown>, options?: StartOptions) {
  await stage.produce(records(3));
  stage.onCall = ({ value, attempt }) => value === 'r1' && attempt === 1 && never;
  const app = await stage.start(options);
  await stage.untilCalled('r1');
  await ripe();
  await app.kill();
  await resume(stage, options);
}

/** The faulty form commits `offset` while the second record is in hand. The mended one is given until `ripe` to do so. */
export const crashPlay = (offset: number, ripe: (stage: Stage) => Promise<unknown>, options?: StartOptions) => ({
  async faulty(stage: Stage) {
    await crashAtSecond(stage, () => stage.untilCommitted(offset), options);
    expect(stage.handled).not.toContain('r1');
    return `offset ${offset} was committed with record 1 in hand, which after a crash was never handled`;
  },
  async mended(stage: Stage) {
    await crashAtSecond(stage, () => ripe(stage), options);
    await stage.untilHandled('r1');
    expect(stage.attempts('r1')).toBe(2);
    return 'after the same crash, the next instance handled record 1';
  },
});

/** Of three records the second fails once: after the third is done, if they run `sideBySide`. */
export function failurePlay(sideBySide: boolean) {
  async function failAtSecond(stage: Stage) {
    await stage.produce(records(3));
    stage.onCall = async ({ value, attempt }) => {
      if (value !== 'r1' || attempt > 1) return;
      if (sideBySide) await stage.untilHandled('r2');
      fail();
    };
    await stage.start();
    await stage.untilCalled('r1');
    await stage.produce(['last']);
    await stage.untilHandled('last');
    await stage.untilCommitted(4);
  }
  return {
    async faulty(stage: Stage) {
      await failAtSecond(stage);
      expect(stage.handled).not.toContain('r1');
      return 'a message that failed once was committed, and never tried again';
    },
    async mended(stage: Stage) {
      await failAtSecond(stage);
      expect(stage.handled).toContain('r1');
      return 'the message was tried again';
    },
  };
}

/** Three records are handled, and the consumer is restarted once it has polled again. */
export const restartPlay = {
  async faulty(stage: Stage) {
    await stage.produce(records(3));
    const app = await stage.start();
    await stage.untilHandled(...records(3));
    await app.polls(3);
    await app.stop();
    expect((await stage.committed()) ?? 0).toBe(0);
    await resume(stage);
    expect(stage.repeated).toEqual(records(3));
    return 'nothing was committed, and a restart handled every record again';
  },
  async mended(stage: Stage) {
    await stage.produce(records(3));
    const app = await stage.start();
    await stage.untilCommitted(3);
    await app.stop();
    await resume(stage);
    expect(stage.repeated).toEqual([]);
    return 'a restart repeated nothing';
  },
};
