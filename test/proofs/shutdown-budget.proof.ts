import { expect } from 'vitest';
import { rules } from '../../server/src/rules';
import { examplesOf } from '../examples';
import { prove, records, scenario, sleep, type Stage } from './harness';

/** The example's 1.85 s a record, at a fifth. Its 30 s of grace pass in 16 records. */
const RECORD_MS = 370;
const RECORDS_IN_GRACE = 16;
const backlog = records(50);

async function terminateDuringBatch(stage: Stage, options = {}) {
  await stage.produce(backlog);
  stage.onCall = () => sleep(RECORD_MS);
  const app = await stage.start(options);
  await stage.untilHandled('r1');
  return { app, stopped: app.stop() };
}

async function deploy(stage: Stage) {
  const { app, stopped } = await terminateDuringBatch(stage);
  const before = stage.handled.length;
  await stage.until('the grace period ends', () => app.hasEnded || stage.handled.length >= before + RECORDS_IN_GRACE);
  const wasKilled = !app.hasEnded;
  await Promise.all([stopped, app.kill({ expire: false })]);
  await succeed(stage);
  return wasKilled;
}

async function succeed(stage: Stage) {
  stage.onCall = () => undefined;
  await stage.start();
  await stage.untilHandled(...backlog);
}

prove('shutdown-budget', 'spring', {
  async faulty(stage) {
    expect(await deploy(stage)).toBe(true);
    expect(stage.repeated.length).toBeGreaterThanOrEqual(RECORDS_IN_GRACE);
    return `went on after SIGTERM until SIGKILL, and its successor repeated ${stage.repeated.length} records`;
  },
  async mended(stage) {
    expect(await deploy(stage)).toBe(false);
    expect(stage.handled).toEqual(backlog);
    return 'ended by itself on SIGTERM, and no record was repeated';
  },
});

const [{ faulty }] = examplesOf(rules.find(({ name }) => name === 'shutdown-budget').page);

scenario('shutdown-budget', "Spring's own timeout", faulty, async (stage) => {
  const properties = { 'spring.lifecycle.timeout-per-shutdown-phase': '2s' };
  const { stopped } = await terminateDuringBatch(stage, { properties });
  await stopped;
  expect(stage.handled.length).toBeLessThan(backlog.length);
  await succeed(stage);
  expect(stage.repeated).toContain('r0');
  return `with no SIGKILL, the process ended in mid-batch, and ${stage.repeated.length} records were repeated`;
});
