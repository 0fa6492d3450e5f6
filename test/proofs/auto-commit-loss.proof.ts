import { expect } from 'vitest';
import { crashPlay, QUICK_COMMITS, resume } from './commit-plays';
import { gate, prove, records, type Stage } from './harness';

const restIsDone = (stage: Stage) => stage.untilHandled('r0', 'r2');

prove('auto-commit-loss', 'java', crashPlay(3, restIsDone, QUICK_COMMITS));

prove(
  'auto-commit-loss',
  'spring',
  crashPlay(3, (stage) => stage.untilCommitted(1)),
);

prove('auto-commit-loss', 'kafkajs', crashPlay(3, restIsDone));

async function stopAtFirstMessage(stage: Stage) {
  await stage.produce(records(3));
  const held = gate();
  stage.onCall = ({ value }) => value === 'r0' && held.opened;
  const app = await stage.start();
  await stage.untilCalled('r0');
  const stopped = app.stop();
  await stage.until('it begins to stop', () => app.seen('disconnect').length > 0);
  held.open();
  await stopped;
  await resume(stage);
}

prove('auto-commit-loss', 'early', {
  async faulty(stage) {
    await stopAtFirstMessage(stage);
    expect(stage.handled).toEqual(['r0', 'last']);
    return 'a clean stop committed the rest of the batch, which was never handled';
  },
  async mended(stage) {
    await stopAtFirstMessage(stage);
    expect(stage.handled).toEqual([...records(3), 'last']);
    return 'the next instance went on from the second message';
  },
});
