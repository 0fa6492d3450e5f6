import { expect } from 'vitest';
import { prove, type Stage } from './harness';

/** The example's own settings, and no quicker ones. */
const AS_WRITTEN = { quick: false };

const refusal = (reason: RegExp) => async (stage: Stage) => {
  const app = await stage.start(AS_WRITTEN);
  const error = () => `${app.seen('failed')[0]?.error}\n${app.log}`;
  await stage.until('it fails', () => app.hasEnded || app.seen('failed').length > 0);
  expect(error()).toMatch(reason);
  expect(app.seen('assigned')).toEqual([]);
  return `refused at start: ${reason.exec(error())[0]}`;
};

const start = (key: string, value: unknown) => async (stage: Stage) => {
  const app = await stage.start(AS_WRITTEN);
  await app.joined();
  expect(String((await app.config())[key])).toBe(String(value));
  return `joined its group, with ${key} at ${value}`;
};

prove('invalid-config', 'comment', {
  faulty: refusal(/Invalid value 100 # was 500 for configuration max.poll.records/),
  mended: start('max.poll.records', 100),
});

prove('invalid-config', 'spring', {
  faulty: refusal(/Invalid value 10m for configuration max.poll.interval.ms/),
  mended: start('max.poll.interval.ms', 600_000),
});

prove('invalid-config', 'protocol', {
  faulty: refusal(/session.timeout.ms cannot be set when group.protocol=CONSUMER/),
  mended: start('group.protocol', 'consumer'),
});

prove('invalid-config', 'kafkajs', {
  faulty: refusal(/heartbeatInterval \(9000\) must be lower than sessionTimeout/),
  mended: start('heartbeatInterval', 3000),
});

prove('invalid-config', 'long', {
  faulty: refusal(/Expected value to be a 32-bit integer, but it was a java.lang.Long/),
  mended: start('max.poll.interval.ms', 600_000),
});

prove('invalid-config', 'session', {
  faulty: refusal(/session timeout is not within the range allowed by the broker/),
  mended: start('session.timeout.ms', 1_800_000),
});

prove('invalid-config', 'unit', {
  faulty: refusal(/session timeout is not within the range allowed by the broker/),
  mended: start('sessionTimeout', 45_000),
});
