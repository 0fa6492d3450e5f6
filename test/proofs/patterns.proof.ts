import { expect } from 'vitest';
import { loopProject, projects } from '../patterns/projects';
import { refactored, type Refactoring } from '../patterns/refactor';
import { fail, gate, never, type Play, type Project, records, scenario } from './harness';

const after = async (project: Project, which: Refactoring) => ({
  ...project,
  files: await refactored(project.files, which),
});

scenario('pattern: spill buffer', 'a burst', projects.spill, async (stage) => {
  const service = gate();
  stage.onCall = () => service.opened;
  await stage.topic('orders-spill');
  await stage.produce(records(100));
  await stage.start();
  await stage.until('the rest is spilt', async () => (await stage.read('orders-spill')).length >= 68);
  expect(await stage.committed()).toBeNull();
  service.open();
  await stage.untilCommitted(100);
  expect(stage.handled.toSorted()).toEqual(records(32).sort());
  expect((await stage.read('orders-spill')).map(({ value }) => value)).toEqual(records(68, 32));
  return 'of 100 records, 32 were buffered and 68 spilt; nothing was committed until the buffer was done';
});

scenario('pattern: spill buffer', 'a refused send', projects.spill, async (stage) => {
  const service = gate();
  stage.onCall = () => service.opened;
  // A compacted topic refuses records without a key.
  await stage.topic('orders-spill', { config: { 'cleanup.policy': 'compact' } });
  await stage.produce(records(40));
  const consumer = await stage.start({ logLevel: 'debug' });
  await consumer.logged(/Sending PRODUCE request/);
  service.open();
  expect(await consumer.failure()).toContain('InvalidRecordException');
  expect(await stage.committed()).toBeNull();
  return 'the broker refused the copies, and the poll stayed uncommitted';
});

scenario('pattern: error-handling deserializer', 'a bad record', projects.deserializer, async (stage) => {
  const integer = (value: number) => Buffer.from([0, 0, 0, value]);
  await stage.topic('orders-dlt');
  await stage.produce([integer(1), { value: 'not a number', key: 'k' }, { value: null }, integer(2)]);
  await stage.start();
  await stage.untilCommitted(4);
  expect(stage.handled).toEqual(['1', null, '2']);
  expect(await stage.read('orders-dlt')).toMatchObject([
    { value: 'not a number', key: 'k', headers: { failure: expect.stringContaining('SerializationException') } },
  ]);
  return 'it went to the dead-letter topic as it came, and the tombstone and the record after it were handled';
});

scenario('pattern: dedup table', 'a kill and a resend', projects.dedup, async (stage) => {
  const event = (value: string) => ({ value, headers: { 'event-id': value } });
  stage.onCall = ({ value, attempt }) => value === 'r2' && attempt === 1 && never;
  await stage.produce([event('r0'), 'r1', event('r2'), event('r0')]);
  const first = await stage.start();
  await stage.untilCalled('r2');
  await first.kill();
  expect(await stage.committed()).toBeNull();
  await stage.start();
  await stage.untilCommitted(4);
  expect((await stage.sql('SELECT name FROM payments')).flat()).toEqual(records(3));
  return 'one row for each event, after a kill in mid-transaction, a redelivery and a resend';
});

scenario('pattern: rate limit', 'refusals', projects.rate, async (stage) => {
  const times = new Map<string, number>();
  stage.onCall = ({ value, attempt }) => {
    times.set(`${value}.${attempt}`, Date.now());
    if (value === 'r5' && attempt <= 7) fail();
  };
  await stage.produce(records(46));
  const consumer = await stage.start();
  await stage.untilCommitted(46);
  expect(stage.handled).toEqual(records(46));
  expect(times.get('r5.8') - times.get('r5.7'), 'about a record a second').toBeGreaterThan(700);
  expect(times.get('r45.1') - times.get('r5.8'), 'half of what 40 records would take at that rate').toBeLessThan(
    20_000,
  );
  expect(consumer.seen('pause')).not.toEqual([]);
  return 'seven refusals took it from 100 records a second to 1, and it sped up again; order was kept, and nothing skipped';
});

scenario('pattern: watchdog', 'a hang', projects.watchdog, async (stage) => {
  stage.onCall = () => never;
  const consumer = await stage.start();
  await consumer.joined();
  await consumer.polls(50);
  expect(consumer.log).not.toMatch(/no progress|live: false/);
  await stage.produce(records(1));
  await consumer.logged(/no progress for 4000 ms[^]*Collaborators\.handle/);
  await consumer.logged(/live: false/);
  expect(consumer.log.match(/no progress/g)).toHaveLength(1);
  return 'silent while idle; a hang was logged once, with the stack of the call, and failed the probe';
});

const SHORT_INTERVAL = 'props.put("max.poll.interval.ms", "8000");';
const pausing = loopProject(SHORT_INTERVAL, 'if (!records.isEmpty()) consumer.pause(consumer.assignment());');

scenario(
  'pattern: watchdog',
  'a refactored loop that stays paused',
  await after(pausing, 'watchdog'),
  async (stage) => {
    await stage.produce(records(1));
    const consumer = await stage.start();
    await consumer.logged(/no progress for 4000 ms/);
    expect(await stage.members()).toEqual([consumer]);
    return 'the stall was logged, while the group took the member for healthy';
  },
);

const stopsInMidBatch: Play = async (stage) => {
  const service = gate();
  stage.onCall = ({ value }) => value === 'r1' && service.opened;
  await stage.produce(records(4));
  const consumer = await stage.start({ logLevel: 'info' });
  await stage.untilCalled('r1');
  // A pool would leave the records that it has not begun.
  if (stage.calls[0].thread !== 'main') await stage.untilHandled('r0', 'r2', 'r3');
  const stopped = consumer.stop();
  await consumer.first('wakeup');
  service.open();
  await stopped;
  expect(stage.handled.toSorted()).toEqual(records(4));
  expect(await stage.committed()).toBe(4);
  expect(consumer.log).toContain('sending LeaveGroup request');
  expect(consumer.seen('failed')).toEqual([]);
  return 'at SIGTERM in mid-batch it finished the batch, committed it and left the group';
};

const committing = loopProject('props.put("enable.auto.commit", "false");', 'consumer.commitSync();');

scenario('pattern: clean shutdown', 'the snippet', projects.shutdown, stopsInMidBatch);
scenario('pattern: clean shutdown', 'a refactored loop', await after(committing, 'wakeup'), stopsInMidBatch);
scenario('pattern: clean shutdown', 'with auto-commit', await after(loopProject('', ''), 'wakeup'), stopsInMidBatch);
scenario(
  'pattern: clean shutdown',
  'with the pool',
  await after(await after(committing, 'wakeup'), 'pool'),
  stopsInMidBatch,
);
