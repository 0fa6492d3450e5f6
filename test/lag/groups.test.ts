// Kinds of group, evictions and deploys, with real Java consumers.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { startKafka } from '../../scripts/kafka/broker.mjs';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { eventually, monitorOf, watchOptions } from './support';

let kafka, java;
beforeAll(async () => {
  const settings = () => ({
    'group.consumer.heartbeat.interval.ms': 200,
    'group.consumer.min.heartbeat.interval.ms': 200,
  });
  kafka = await startKafka({ settings });
  java = startDriver(kafka);
}, 900_000);
afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

async function seed(name: string, counts: number[]) {
  await java.createTopic(name, { partitions: counts.length });
  await java.produce(name, counts);
  await java.commit(name, name, Array(counts.length).fill(0));
}

/** Watches a group, and keeps every summary and alert. */
function watch(context, groupId: string, options = {}) {
  const [seen, alerts] = [[], []];
  const onRefreshed = (view) => view.at && [seen.push(view.groups[0]), alerts.push(...view.alerts)];
  const monitor = monitorOf(context, { bootstrapServers: [kafka.address] }, { groups: [groupId], onRefreshed });
  monitor.configure({ ...watchOptions, intervalMs: 200, pinned: [groupId], ...options });
  const statuses = () => new Set(seen.map(({ status }) => status));
  return { now: () => monitor.group(groupId), statuses, alerts };
}

const protocols = {
  classic: { 'heartbeat.interval.ms': 200 },
  consumer: { 'group.protocol': 'consumer' },
};

describe.concurrent.for(Object.entries(protocols))('under the %s protocol', ([protocol, settings]) => {
  test('a live group has its state, members and lag', async (context) => {
    const name = `live-${protocol}`;
    await seed(name, [40, 20]);
    await java.consume(name, [name], { paused: true, settings: { ...settings, 'client.id': 'worker' } });
    await eventually(watch(context, name).now, context).toMatchObject({
      kind: protocol,
      state: 'Stable',
      members: 1,
      lag: 60,
      memberList: [{ clientId: 'worker', host: '127.0.0.1', lag: 60, assignment: [{ partitions: [0, 1] }] }],
    });
  });

  test('an eviction is diagnosed, and ends with a smaller batch', async (context) => {
    const name = `evicted-${protocol}`;
    await seed(name, [300]);
    const consume = (records: number, recordMs: number, commits = true) =>
      java.consume(name, [name], {
        recordMs,
        commits,
        settings: { ...settings, 'client.id': 'billing-1', 'max.poll.interval.ms': 3000, 'max.poll.records': records },
      });
    const { now, alerts } = watch(context, name);
    // A client of the consumer protocol may take 5 s to notice that it has overrun. Its late commit fails
    // only beside other members, so here it makes none.
    const slow = await (protocol === 'classic' ? consume(60, 100) : consume(90, 100, false));
    await eventually(now, context).toMatchObject({
      status: 'rebalancing repeatedly',
      lag: 300,
      eviction: { host: '127.0.0.1', clientId: 'billing-1', times: 2 },
    });
    const { eviction, history } = now();
    context.expect(eviction.rebalances).toBeGreaterThanOrEqual(2);
    context.expect(history.events.map(({ text }) => text)).toContain('billing-1 on 127.0.0.1 left');
    await eventually(() => now().eviction?.times, context).toBe(3);
    context.expect(new Set(alerts.map(({ id }) => id)).size).toBe(1);

    await slow.stop();
    await consume(5, 50);
    await eventually(now, context).toMatchObject({ status: 'catching up', eviction: undefined });
    await eventually(now, context).toMatchObject({ status: 'healthy', lag: 0 });
  });

  test('a rolling deploy is not taken for one', async (context) => {
    const name = `deployed-${protocol}`;
    await seed(name, [3000, 3000, 3000]);
    // The hardest kind: all on one host with one client id, and each replaced in place, with a backlog.
    const consume = () =>
      java.consume(name, [name], {
        recordMs: 50,
        settings: { ...settings, 'client.id': 'app', 'max.poll.records': 4 },
      });
    const old = [await consume(), await consume(), await consume()];
    const { now, statuses } = watch(context, name);
    await eventually(now, context).toMatchObject({ state: 'Stable', members: 3 });
    for (const member of old) {
      await sleep(1000);
      await member.stop();
      await sleep(500);
      await consume();
    }
    await eventually(now, context).toMatchObject({ state: 'Stable', members: 3, status: 'catching up' });
    context.expect(now().history.events.length).toBeGreaterThanOrEqual(6);
    context.expect(statuses()).not.toContain('rebalancing repeatedly');
  });
});

describe.concurrent('status', () => {
  test('a member that holds its partitions and never commits has stalled', async (context) => {
    await seed('stuck', [10]);
    await java.consume('stuck', ['stuck'], { paused: true });
    const { now, statuses } = watch(context, 'stuck', { deadlinesMs: [['stuck', 2000]] });
    await eventually(now, context).toMatchObject({ status: 'stalled', consumeRate: null });
    context.expect(statuses()).toContain('watching');
  });

  test('a slow batch within its poll interval is no stall', async (context) => {
    await seed('slow', [30]);
    await java.consume('slow', ['slow'], { recordMs: 300, settings: { 'max.poll.records': 10 } });
    const { now, statuses } = watch(context, 'slow', { deadlinesMs: [['slow', 20_000]] });
    await eventually(now, context).toMatchObject({ status: 'healthy', lag: 0 });
    context.expect(['watching', 'catching up', 'healthy']).toEqual(context.expect.arrayContaining([...statuses()]));
  });

  test('an offset that moves back is a rewind', async (context) => {
    await seed('replayed', [50]);
    await java.commit('replayed', 'replayed', [40]);
    const { now } = watch(context, 'replayed');
    await eventually(now, context).toMatchObject({ status: 'stopped', lag: 10 });
    await java.commit('replayed', 'replayed', [5]);
    await eventually(now, context).toMatchObject({ status: 'rewound', lag: 45 });
  });

  test('a new dead letter raises an alert, and old ones do not', async (context) => {
    await Promise.all([seed('orders', [1]), java.createTopic('orders.DLT')]);
    await java.produce('orders.DLT', [7]);
    const { now, alerts } = watch(context, 'orders');
    await eventually(() => now()?.history.samples.length, context).toBe(2);
    await sleep(1000);
    context.expect(alerts).toEqual([]);
    await java.produce('orders.DLT', [2]);
    await eventually(() => alerts.at(-1)?.message, context).toBe('orders.DLT has 2 new records.');
  });
});

describe.concurrent('other kinds of group are named, and are never dead:', () => {
  test.for([
    ['share', { lag: null, status: 'unknown' }],
    ['connect', { lag: null, members: 1, status: 'unknown' }],
    ['streams', { lag: 0, status: 'healthy' }],
  ])('%s', async ([kind, figures], context) => {
    const name = `kind-${kind}`;
    await java.createTopic(name);
    await java.produce(name, [5]);
    await java.join(kind, name, name);
    await eventually(watch(context, name).now, context).toMatchObject({ kind, state: 'Stable', ...figures });
  });
});
