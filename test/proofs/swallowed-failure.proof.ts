import { expect } from 'vitest';
import { fail, prove, records, type Stage } from './harness';

/** The ledger refuses r1 so many times. */
async function outage(stage: Stage, failures: number) {
  await stage.topic('orders-dlt');
  await stage.produce(records(3));
  stage.onCall = ({ value, attempt }) => value === 'r1' && attempt <= failures && fail();
  await stage.start();
  await stage.untilCommitted(3);
}

const deadLetters = async (stage: Stage) => (await stage.read('orders-dlt')).map(({ value }) => value);

async function lost(stage: Stage) {
  await outage(stage, 1);
  expect(stage.handled).toEqual(['r0', 'r2']);
  expect(stage.attempts('r1')).toBe(1);
  return 'a record that failed once was committed, and never handled';
}

async function retried(stage: Stage) {
  await outage(stage, 1);
  expect(stage.handled).toEqual(['r0', 'r1', 'r2']);
  return 'it was tried again, and handled';
}

prove('swallowed-failure', 'spring', { faulty: lost, mended: retried });

prove('swallowed-failure', 'kafkajs', { faulty: lost, mended: retried });

prove('swallowed-failure', 'java', {
  faulty: lost,
  async mended(stage) {
    await outage(stage, 1);
    expect(await deadLetters(stage)).toEqual(['r1']);
    return 'it was kept in the dead-letter topic';
  },
});

/** The example's table does not exist, so every update fails. */
async function brokenDatabase(stage: Stage) {
  await stage.topic('orders-dlt');
  await stage.produce(records(1));
  const instance = await stage.start();
  await stage.untilCommitted(1);
  return instance;
}

prove('swallowed-failure', 'default', {
  async faulty(stage) {
    const instance = await brokenDatabase(stage);
    await instance.logged(/Backoff FixedBackOff\{interval=0, currentAttempts=10, maxAttempts=9\} exhausted/);
    expect(await deadLetters(stage)).toEqual([]);
    return 'after ten attempts the record was committed, and kept nowhere';
  },
  async mended(stage) {
    await brokenDatabase(stage);
    expect(await deadLetters(stage)).toEqual(['r0']);
    return 'it was kept in the dead-letter topic';
  },
});
