import { expect } from 'vitest';
import { resume } from './commit-plays';
import { prove, records, type Stage } from './harness';

async function stopAt(stage: Stage, count: number, offset: number) {
  await stage.produce(records(count));
  const app = await stage.start();
  await stage.untilHandled(...records(count));
  await stage.untilCommitted(offset);
  await app.kill();
}

prove('commit-off-by-one', 'java', {
  async faulty(stage) {
    await stopAt(stage, 3, 2);
    await resume(stage);
    expect(stage.repeated).toEqual(['r2']);
    return 'after three records it committed 2, and a restart handled the last again';
  },
  async mended(stage) {
    await stopAt(stage, 3, 3);
    await resume(stage);
    expect(stage.repeated).toEqual([]);
    return 'it committed 3, and a restart repeated nothing';
  },
});

/** Five messages are handled, and 45 more arrive while it is down. */
async function missedAfter(stage: Stage, offset: number) {
  await stopAt(stage, 5, offset);
  await stage.produce(records(45, 5));
  await resume(stage);
  return records(50).filter((value) => !stage.handled.includes(value));
}

prove('commit-off-by-one', 'kafkajs', {
  async faulty(stage) {
    expect(await missedAfter(stage, 41)).toEqual(records(36, 5));
    return 'after offset 4 it committed 41, and a restart skipped 36 messages';
  },
  async mended(stage) {
    expect(await missedAfter(stage, 5)).toEqual([]);
    return 'it committed 5, and a restart skipped nothing';
  },
});
