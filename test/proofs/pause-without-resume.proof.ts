import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { prove, sleep, type Stage } from './harness';

const DEADLINE_MS = 3000;

async function duringMaintenance(stage: Stage, wait: (app: Awaited<ReturnType<Stage['start']>>) => Promise<unknown>) {
  const flag = join(tmpdir(), `pollwise-maintenance-${randomUUID()}`);
  await stage.produce(['before']);
  const app = await stage.start({ settings: { 'max.poll.interval.ms': DEADLINE_MS }, env: { MAINTENANCE_FLAG: flag } });
  await stage.untilHandled('before');
  writeFileSync(flag, '');
  try {
    await app.first('pause');
    await stage.produce(['after']);
    await wait(app);
    expect(stage.handled).toEqual(['before']);
  } finally {
    rmSync(flag);
  }
  return app;
}

prove('pause-without-resume', 'java', {
  async faulty(stage) {
    await duringMaintenance(stage, (app) => stage.until('it is evicted', () => app.wasEvicted));
    return 'left its group while it was paused';
  },
  async mended(stage) {
    const app = await duringMaintenance(stage, () => sleep(2 * DEADLINE_MS));
    await stage.untilHandled('after');
    expect(app.wasEvicted).toBe(false);
    return 'stayed in its group through a pause of twice its deadline, then read on';
  },
});

async function pauseAtBulk(stage: Stage) {
  await stage.produce(['bulk']);
  const app = await stage.start();
  await stage.untilCommitted(1);
  await app.polls(2);
  await stage.produce(['next']);
}

const staysPaused = {
  async faulty(stage: Stage) {
    await pauseAtBulk(stage);
    // Longer than the mended form takes to resume.
    await sleep(12_000);
    expect(stage.handled).toEqual(['bulk']);
    expect(await stage.members()).toHaveLength(1);
    return 'stayed in its group, and never read the next record';
  },
  async mended(stage: Stage) {
    await pauseAtBulk(stage);
    await stage.untilHandled('next');
    return 'resumed by its timer, and handled the next record';
  },
};

prove('pause-without-resume', 'spring', staysPaused);
prove('pause-without-resume', 'kafkajs', staysPaused);
