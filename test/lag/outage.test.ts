import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePorts, startKafka } from '../../scripts/kafka/broker.mjs';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { eventually, kindsOf, monitorOf, watchOptions } from './support';

let kafka;
const groupIds = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
beforeAll(async () => {
  kafka = await startKafka({
    count: 3,
    settings: () => ({ 'broker.session.timeout.ms': 6000, 'broker.heartbeat.interval.ms': 500 }),
  });
  const java = startDriver(kafka);
  await java.createTopic('spread', { leaders: [1, 2, 3] });
  await java.createTopic('safe', { leaders: [1, 2] });
  await Promise.all([java.produce('spread', [10, 20, 30]), java.produce('safe', [5, 5])]);
  await java.commit('spread', 'spread', [0, 0, 0]);
  // Enough groups that each broker coordinates some.
  for (const groupId of groupIds) await java.commit(groupId, 'safe', [1, 1]);
  await java.stop();
}, 900_000);
afterAll(() => kafka?.stop());

function watch(context, bootstrapServers: string[]) {
  const views = [];
  const monitor = monitorOf(context, { bootstrapServers }, { onRefreshed: (view) => view.at && views.push(view) });
  monitor.configure({ ...watchOptions, intervalMs: 200 });
  const lags = (view) => Object.fromEntries(view.groups.map(({ groupId, lag }) => [groupId, lag]));
  const stale = () => views.at(-1)?.groups.flatMap(({ groupId, staleSince }) => (staleSince ? groupId : []));
  return { monitor, views, lags, stale };
}

const whole = { spread: 60, ...Object.fromEntries(groupIds.map((groupId) => [groupId, 8])) };

test('a lost broker marks only its own rows, as stale, until it is back', async (context) => {
  const [closedPort] = await freePorts(1);
  const { monitor, views, lags, stale } = watch(context, [`127.0.0.1:${closedPort}`, kafka.brokers[2].address]);
  await eventually(stale).toEqual([]);

  await kafka.brokers[2].kill();
  await eventually(() => views.at(-1).warnings[0]?.message).toMatch(/^Broker 3 and its groups cannot be read/);
  // Its groups move to the others, but its partition has no other replica.
  await eventually(stale).toEqual(['spread']);
  await eventually(() => monitor.group('spread').topics[0].partitions[2].notes[0]?.text).toMatch(/no leader/);
  const { partitions } = monitor.group('spread').topics[0];
  expect(partitions.map((row) => [row.lag, !!row.staleSince, kindsOf(row)])).toEqual([
    [10, false, []],
    [20, false, []],
    [30, true, ['unreadable']],
  ]);

  const newcomer = monitorOf(context, { bootstrapServers: [kafka.address] });
  await newcomer.refresh();
  expect(newcomer.group('spread').topics[0].partitions[2]).toMatchObject({ committed: 0, end: null, lag: null });

  await kafka.brokers[2].start();
  await eventually(stale).toEqual([]);
  expect(monitor.group('spread').history.samples.map(({ lag }) => lag)).toContain(null);
  for (const view of views) expect(lags(view)).toEqual(whole);
}, 240_000);

test('a lost cluster keeps its figures as stale, and is tried again with back-off', async (context) => {
  const { views, lags, stale } = watch(context, [kafka.address]);
  await eventually(stale).toEqual([]);
  await Promise.all(kafka.brokers.map((broker) => broker.kill()));
  const faults = () => views.filter(({ fault }) => fault);
  await eventually(() => faults().length).toBeGreaterThanOrEqual(3);
  const [, second, third] = faults();
  expect(third.fault.step).toBe('refused');
  expect(third.retryAt - second.retryAt).toBeGreaterThan(3900);
  expect(lags(third)).toEqual(whole);
  expect(stale()).toHaveLength(9);

  await Promise.all(kafka.brokers.map((broker) => broker.start()));
  await eventually(stale).toEqual([]);
  expect(lags(views.at(-1))).toEqual(whole);
}, 240_000);
