import { expect } from 'vitest';
import { prove, type Stage } from './harness';

async function withBadRecord(stage: Stage) {
  await stage.produce(['"r0"', '{not json', '"r2"']);
  return stage.start();
}

async function skipped(stage: Stage) {
  await withBadRecord(stage);
  await stage.untilHandled('r0', 'r2');
  return 'the bad record was skipped, and the next handled';
}

async function stopsTwice(stage: Stage) {
  const first = await withBadRecord(stage);
  await first.ended();
  const second = await stage.start();
  await second.ended();
  expect(stage.handled).not.toContain('r2');
  return second;
}

prove('poison-pill', 'spring', {
  async faulty(stage) {
    const instance = await withBadRecord(stage);
    const failures = () => instance.log.match(/Consumer exception/g)?.length ?? 0;
    await stage.until('it has failed 30 times', () => failures() >= 30);
    expect(stage.handled).toEqual(['r0']);
    return 'the container failed on it 30 times and went on failing; the next record was never handled';
  },
  mended: skipped,
});

prove('poison-pill', 'java', {
  async faulty(stage) {
    expect(await (await stopsTwice(stage)).failure()).toContain('RecordDeserializationException');
    return 'the consumer stopped, and so did its successor';
  },
  mended: skipped,
});

prove('poison-pill', 'parser', {
  async faulty(stage) {
    expect(await (await stopsTwice(stage)).failure()).toContain('JsonParseException');
    return 'the consumer stopped, and so did its successor';
  },
  mended: skipped,
});

prove('poison-pill', 'kafkajs', {
  async faulty(stage) {
    const second = await stopsTwice(stage);
    expect(await second.first('failed')).toMatchObject({ restart: false });
    expect(second.exitCode).toBe(0);
    return 'the process ended with status 0, and so did its successor';
  },
  mended: skipped,
});
