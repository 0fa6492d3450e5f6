import { expect } from 'vitest';
import { loopProject, projects } from '../patterns/projects';
import { refactored } from '../patterns/refactor';
import { fail, gate, type Instance, never, type Play, records, scenario, sleep } from './harness';

const SUBJECT = 'pattern: worker pool';

const fetched = (instance: Instance) => instance.seen('poll').reduce((sum, { count }) => sum + count, 0);

scenario(SUBJECT, 'slow records', projects.pool, async (stage) => {
  const gates = { r8: gate(), r208: gate(), r808: gate() };
  stage.onCall = ({ value }) => gates[value]?.opened;
  await stage.produce(records(1500));
  const pool = await stage.start({ settings: { 'max.poll.records': 100, 'max.poll.interval.ms': 5000 } });
  await stage.untilHandled('r999');
  await stage.untilCommitted(8);
  // Each of these polls waits 100 ms, so together they outlast the interval.
  await pool.polls(60);
  const held = fetched(pool);
  expect(await stage.committed()).toBe(8);
  expect(held).toBeGreaterThanOrEqual(1000);
  expect(held).toBeLessThan(8 + 1000 + 100);

  gates.r8.open();
  await stage.untilCommitted(208);
  await pool.polls(5);
  expect(fetched(pool), 'below its capacity, but above half').toBe(held);

  gates.r208.open();
  await stage.untilHandled('r1499');
  gates.r808.open();
  await stage.untilCommitted(1500);
  expect(stage.handled.toSorted()).toEqual(records(1500).sort());
  expect(pool.wasEvicted).toBe(false);
  return `a slow record held the commit and evicted nobody; fetching paused at ${held} records, and resumed only below half`;
});

const killed: Play = async (stage) => {
  stage.onCall = ({ value, attempt }) => value === 'r3' && attempt === 1 && never;
  await stage.produce(records(40));
  const first = await stage.start();
  await stage.untilHandled('r39');
  await stage.untilCommitted(3);
  await first.polls(3);
  await first.kill();
  expect(await stage.committed()).toBe(3);
  await stage.start();
  await stage.untilCommitted(40);
  expect(new Set(stage.handled)).toEqual(new Set(records(40)));
  return 'killed with later records finished, it lost none';
};

scenario(SUBJECT, 'a kill', projects.pool, killed);

const autoCommitting = loopProject('props.put("auto.commit.interval.ms", "50");', '');
const pooled = { ...autoCommitting, files: await refactored(autoCommitting.files, 'pool') };
scenario(SUBJECT, 'a kill, after refactoring a loop that had auto-commit', pooled, killed);

scenario(SUBJECT, 'a failure', projects.pool, async (stage) => {
  const earlier = gate();
  stage.onCall = ({ value }) => value === 'r3' && earlier.opened.then(() => fail());
  await stage.produce(records(20));
  const pool = await stage.start();
  await stage.untilHandled('r0', 'r1', 'r2', 'r4');
  earlier.open();
  expect(await pool.failure()).toContain('The ledger is down');
  await pool.ended();
  expect(await stage.committed()).toBe(3);
  expect(stage.attempts('r11'), 'the next in its lane').toBe(0);
  return 'the loop ended, with the commit at the failed record';
});

scenario(SUBJECT, 'a lost session', projects.pool, async (stage) => {
  const thaw = gate();
  const options = { settings: { 'session.timeout.ms': 6000 } };
  stage.onCall = ({ value, attempt }) => value === 'r3' && attempt === 1 && thaw.opened;
  await stage.produce(records(20));
  const first = await stage.start(options);
  await stage.untilCommitted(3);
  const takeOver = async () => {
    await stage.produce(records(20, 20));
    const second = await stage.start(options);
    await stage.untilCommitted(40);
    await second.kill();
    thaw.open();
  };
  await first.freeze(takeOver());
  await first.first('lost');
  await stage.until('it has rejoined', () => first.seen('assigned').length > 1);
  await first.polls(5);
  expect(await stage.committed()).toBe(40);
  await stage.produce(['last']);
  await stage.untilCommitted(41);
  return 'frozen until its partition had moved, it woke, rejoined, and did not commit its stale offset';
});

const PROTOCOLS = {
  eager: {},
  cooperative: {
    settings: { 'partition.assignment.strategy': 'org.apache.kafka.clients.consumer.CooperativeStickyAssignor' },
  },
  'group.protocol=consumer': {
    quick: false,
    settings: { 'group.protocol': 'consumer', 'auto.offset.reset': 'earliest', 'fetch.max.wait.ms': 50 },
  },
};

for (const [name, options] of Object.entries(PROTOCOLS)) {
  scenario(SUBJECT, `a rebalance, ${name}`, projects.pool, async (stage) => {
    const KEYS = [...'abcdefgh'];
    const sent = records(1600).map((value, i) => ({ value, key: KEYS[i % 8], partition: i % 4 }));
    await stage.topic('orders', { partitions: 4 });
    await stage.produce(sent);
    // Each partition has a slow key and a quick one, so at the rebalance its finished records have gaps between them.
    stage.onCall = ({ key }) => key < 'e' && !stage.instances[1]?.handled.length && sleep(300);
    const first = await stage.start(options);
    await stage.until('it is full', () => fetched(first) >= 1000);
    const second = await stage.start(options);
    for (const partition of [0, 1, 2, 3]) await stage.untilCommitted(400, { partition });
    expect(second.handled).not.toEqual([]);
    for (const key of KEYS) {
      const values = sent.filter((each) => each.key === key).map(({ value }) => value);
      expect([...new Set(stage.handled)].filter((value) => values.includes(value))).toEqual(values);
    }
    expect([first.hasEnded, second.hasEnded]).toEqual([false, false]);
    return `a second member joined a full pool; none of 1600 records was lost, each key kept its order, and ${stage.repeated.length} beyond a gap were repeated`;
  });
}
