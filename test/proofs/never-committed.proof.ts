import { expect } from 'vitest';
import { restartPlay } from './commit-plays';
import { prove, records } from './harness';

prove('never-committed', 'java', restartPlay);

prove('never-committed', 'spring', restartPlay);

prove('never-committed', 'kafkajs', {
  async faulty(stage) {
    await stage.produce(records(2));
    await stage.start();
    await stage.untilCalled('r0', 10);
    expect(await stage.committed()).toBeNull();
    return 'the same batch was handled ten times running, with nothing committed';
  },
  async mended(stage) {
    await stage.produce(records(2));
    await stage.start();
    await stage.untilCommitted(2);
    await stage.produce(['last']);
    await stage.untilHandled('last');
    expect(stage.repeated).toEqual([]);
    return 'each message was handled once';
  },
});
