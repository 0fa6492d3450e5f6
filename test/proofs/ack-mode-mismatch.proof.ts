import { expect } from 'vitest';
import { restartPlay } from './commit-plays';
import { prove, records, type Stage } from './harness';

async function handlesAll(stage: Stage) {
  await stage.produce(records(2));
  await stage.start();
  await stage.untilCommitted(2);
  expect(stage.handled).toEqual(records(2));
  return 'every record was handled and committed';
}

prove('ack-mode-mismatch', 'spring', {
  async faulty(stage) {
    await stage.produce(records(2));
    const app = await stage.start();
    await stage.untilCommitted(2);
    await app.logged(/No Acknowledgment available/);
    expect(stage.calls).toEqual([]);
    return 'every record was committed without reaching the listener';
  },
  mended: handlesAll,
});

prove('ack-mode-mismatch', 'manual', restartPlay);

prove('ack-mode-mismatch', 'batch', {
  async faulty(stage) {
    const app = await stage.start();
    await app.logged(/Cannot use AckMode.RECORD with a batch listener/);
    await app.ended();
    expect(app.seen('poll')).toEqual([]);
    return 'the application failed to start';
  },
  mended: handlesAll,
});
