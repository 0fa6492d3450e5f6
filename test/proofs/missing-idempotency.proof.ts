import { expect } from 'vitest';
import { prove, type Stage } from './harness';

const ORDERS = ['order-1', 'order-2'];
const ROWS = 'SELECT order_id FROM entries ORDER BY order_id';

/** Kills the service after its inserts and before their commit, which is put off, and lets a second one finish. */
async function rowsAfterCrash(stage: Stage) {
  await stage.produce(ORDERS.map((key) => ({ key, value: '{}' })));
  const first = await stage.start({
    properties: { 'spring.kafka.listener.ack-mode': 'time', 'spring.kafka.listener.ack-time': '1h' },
  });
  await stage.until('both orders are booked', async () => (await stage.sql(ROWS)).length === ORDERS.length);
  await first.kill();
  expect(await stage.committed()).toBe(0);

  const second = await stage.start();
  await stage.untilCommitted(ORDERS.length);
  expect(second.log).not.toMatch(/SQLException/);
  return (await stage.sql(ROWS)).flat();
}

prove('missing-idempotency', 'spring', {
  async faulty(stage) {
    expect(await rowsAfterCrash(stage)).toEqual(['order-1', 'order-1', 'order-2', 'order-2']);
    return 'after a crash before the commit, SQLite held two rows for each order';
  },
  async mended(stage) {
    expect(await rowsAfterCrash(stage)).toEqual(ORDERS);
    return 'after the same crash, one row for each order';
  },
});
