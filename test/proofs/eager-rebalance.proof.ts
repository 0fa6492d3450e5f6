import { expect } from 'vitest';
import { prove, type Stage } from './harness';

/** The partitions that a member of four gives up when a second one joins. */
async function revokedByAJoin(stage: Stage) {
  await stage.topic('orders', { partitions: 4 });
  const first = await stage.start();
  await first.joined();
  const second = await stage.start();
  await stage.until('the second member has partitions', () =>
    second.seen('assigned').some(({ partitions }) => partitions.length > 0),
  );
  await first.first('revoked');
  return first.seen('revoked').flatMap(({ partitions }) => partitions);
}

prove('eager-rebalance', 'java', {
  async faulty(stage) {
    expect(await revokedByAJoin(stage)).toHaveLength(4);
    return 'gave up all 4 partitions so that 2 could move';
  },
  async mended(stage) {
    expect(await revokedByAJoin(stage)).toHaveLength(2);
    return 'gave up only the 2 that moved';
  },
});
