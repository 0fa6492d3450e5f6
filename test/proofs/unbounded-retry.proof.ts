import { expect } from 'vitest';
import { fail, prove, type Stage } from './harness';

async function withHopelessRecord(stage: Stage) {
  await stage.topic('orders-dlt');
  await stage.produce(['bad', 'next']);
  stage.onCall = ({ value }) => value === 'bad' && fail();
  await stage.start();
}

const deadLetters = async (stage: Stage) => (await stage.read('orders-dlt')).map(({ value }) => value);

async function blocked(stage: Stage) {
  await withHopelessRecord(stage);
  await stage.untilCalled('bad', 20);
  expect(stage.handled).toEqual([]);
  expect(await deadLetters(stage)).toEqual([]);
  return 'after 20 attempts it was still being tried, and the next record still waited';
}

const givesUpAfter = (attempts: number) => async (stage: Stage) => {
  await withHopelessRecord(stage);
  await stage.untilHandled('next');
  await stage.until('it is a dead letter', async () => (await deadLetters(stage)).includes('bad'));
  expect(stage.attempts('bad')).toBe(attempts);
  return `after ${attempts} attempts it went to the dead-letter topic`;
};

prove('unbounded-retry', 'spring', { faulty: blocked, mended: givesUpAfter(10) });

prove('unbounded-retry', 'java', { faulty: blocked, mended: givesUpAfter(3) });

prove('unbounded-retry', 'nack', { faulty: blocked, mended: givesUpAfter(3) });

prove('unbounded-retry', 'kafkajs', {
  async faulty(stage) {
    await withHopelessRecord(stage);
    await stage.untilCalled('bad', 20);
    expect((await stage.read('orders')).length).toBeGreaterThan(20);
    return 'one record had become 20 in its topic, and was still going round';
  },
  mended: givesUpAfter(3),
});
