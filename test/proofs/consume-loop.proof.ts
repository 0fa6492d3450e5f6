import { expect } from 'vitest';
import { prove, type Stage } from './harness';

async function startTwo(stage: Stage) {
  await stage.topic('orders', { partitions: 2 });
  await stage.produce(['r0']);
  const first = await stage.start();
  await stage.untilHandled('r0');
  return [first, await stage.start()];
}

prove('consume-loop', 'go', {
  async faulty(stage) {
    const [first] = await startTwo(stage);
    await first.ended();
    expect(first.exitCode).toBe(0);
    return 'when a second instance joined, the first exited with status 0';
  },
  async mended(stage) {
    const [first, second] = await startTwo(stage);
    let round = 0;
    const sendToBoth = async () => {
      const values = [`a${++round}`, `b${round}`];
      await stage.produce(values.map((value, partition) => ({ value, partition })));
      await stage.untilHandled(...values);
      return values;
    };
    await stage.until(
      'the second instance has a partition',
      async () => (await sendToBoth()) && second.handled.length > 0,
    );
    const later = await sendToBoth();
    expect(first.handled.filter((value) => later.includes(value))).toHaveLength(1);
    return 'the first instance joined again, and read its partition';
  },
});
