// What lag is, on real brokers with Kafka's own clients.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { KAFKA_VERSION, startKafka } from '../../scripts/kafka/broker.mjs';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { READ_APIS } from '../../server/src/lag/connection/channel';
import { eventually, kindsOf, monitorOf, recordingProxy, watchOptions } from './support';

describe.each([KAFKA_VERSION, '3.9.2'])('Kafka %s', (version) => {
  let kafka, java;
  beforeAll(async () => {
    kafka = await startKafka({ version });
    java = startDriver(kafka);
  }, 900_000);
  afterAll(() => Promise.all([java?.stop(), kafka?.stop()]));

  /** Each call refreshes, and gives the group. */
  function reading(context, groupId: string) {
    const monitor = monitorOf(context, { bootstrapServers: [kafka.address] }, { groups: [groupId] });
    return async () => {
      await monitor.refresh();
      return monitor.group(groupId)!;
    };
  }

  async function seed(name: string, counts: number[], offsets?: number[], { config, ...produce } = {}) {
    await java.createTopic(name, { partitions: counts.length, config });
    await java.produce(name, counts, produce);
    if (offsets) await java.commit(name, name, offsets);
  }

  async function transact(topic: string, count: number, options = {}) {
    await java.produce(topic, [count], { transaction: topic, ...options });
    await java.endTransaction(topic, options);
  }

  /** A transaction's marker is written a moment after it ends. */
  async function untilEnd(context, groupId: string, end: number) {
    const read = reading(context, groupId);
    await eventually(async () => (await read()).topics[0].partitions[0].end, context).toBe(end);
    return reading(context, groupId)();
  }

  describe.concurrent('lag', () => {
    test('is the end less the commit', async (context) => {
      await seed('plain', [100, 50], [30, 50]);
      context.expect(await reading(context, 'plain')()).toMatchObject({
        kind: 'classic',
        state: 'Empty',
        members: 0,
        lag: 70,
        status: 'stopped',
        notes: [],
        topics: [
          {
            topic: 'plain',
            partitions: [
              { partition: 0, committed: 30, end: 100, lag: 70 },
              { partition: 1, committed: 50, end: 50, lag: 0 },
            ],
          },
        ],
      });
    });

    test.for(['none', 'zstd', 'lz4'])(
      'leaves out a last marker, under compression %s',
      async (compression, context) => {
        const name = `marker-${compression}`;
        await java.createTopic(name, { config: { 'compression.type': compression.replace('none', 'producer') } });
        await transact(name, 10, { compression });
        await java.commit(name, name, [10]);
        await java.commit(`${name}-behind`, name, [9]);
        const group = await untilEnd(context, name, 11);
        context.expect([group.lag, kindsOf(group)]).toEqual([0, ['markers']]);

        const both = monitorOf(context, { bootstrapServers: [kafka.address] }, { groups: [name, `${name}-behind`] });
        context.expect((await both.refresh()).groups.map(({ lag }) => lag)).toEqual([2, 0]);
      },
    );

    test('leaves out aborted records, but not a record after them', async (context) => {
      await java.createTopic('aborted');
      await transact('aborted', 10);
      await transact('aborted', 20, { abort: true, value: '{key}'.repeat(50) });
      await java.commit('aborted', 'aborted', [10]);
      const group = await untilEnd(context, 'aborted', 32);
      context.expect([group.lag, group.notes[0].label]).toEqual([0, 'aborted records not counted']);
      await transact('aborted', 1);
      context.expect((await untilEnd(context, 'aborted', 34)).lag).toBe(24);
    });

    test('of a live group leaves out a long aborted transaction', async (context) => {
      await java.createTopic('long-abort');
      await transact('long-abort', 3);
      await transact('long-abort', 2000, { abort: true });
      await java.consume('long-abort', ['long-abort'], { settings: { 'isolation.level': 'read_committed' } });
      const read = reading(context, 'long-abort');
      await eventually(read, context).toMatchObject({
        lag: 0,
        status: 'healthy',
        topics: [{ partitions: [{ committed: 3, end: 2005 }] }],
      });
    });

    test('counts one large record', async (context) => {
      await seed('large', [2], [1], { value: '{key}'.repeat(2000) });
      context.expect(await reading(context, 'large')()).toMatchObject({ lag: 1, notes: [] });
    });

    test('leaves out records that expired unread', async (context) => {
      await seed('expired', [100], [10]);
      await java.deleteRecords('expired', 0, 60);
      const { lag, notes } = await reading(context, 'expired')();
      context.expect([lag, notes.map(({ label }) => label)]).toEqual([40, ['50 expired unread']]);
    });

    test('warns of records about to expire, and of no others', async (context) => {
      const hour = 3_600_000;
      await seed('expiring', [30], [10], { config: { 'retention.ms': 100 * hour }, ageMs: 95 * hour });
      await java.produce('expiring', [70], { ageMs: 80 * hour });
      await java.commit('expiring-later', 'expiring', [30]);
      context.expect((await reading(context, 'expiring')()).notes[0].label).toBe('20 about to expire');
      context.expect((await reading(context, 'expiring-later')()).notes).toEqual([]);
    });

    test('is 0 at the end of an open transaction, and a wait at its start', async (context) => {
      await seed('open', [5], [5]);
      await java.produce('open', [20], { transaction: 'open' });
      await java.commit('open-ahead', 'open', [25]);
      context.expect(await reading(context, 'open-ahead')()).toMatchObject({ lag: 0, notes: [] });

      await java.consume('open', ['open'], { settings: { 'isolation.level': 'read_committed' } });
      const monitor = monitorOf(context, { bootstrapServers: [kafka.address] }, { groups: ['open'] });
      monitor.configure({ ...watchOptions, deadlinesMs: [['open', 10]] });
      await monitor.refresh();
      await sleep(100);
      const [group] = (await monitor.refresh()).groups;
      context.expect([group.lag, group.status, kindsOf(group)]).toEqual([20, 'healthy', ['open-transaction']]);
    });

    test('is unknown where a live member has never committed', async (context) => {
      await seed('never', [100]);
      await java.consume('never', ['never'], { commits: false });
      context.expect(await reading(context, 'never')()).toMatchObject({
        state: 'Stable',
        members: 1,
        lag: null,
        status: 'unknown',
        notes: [{ label: 'never committed, up to 100 waiting' }],
        topics: [{ partitions: [{ committed: null, end: 100, lag: null }] }],
      });
    });

    test('is never negative', async (context) => {
      await seed('beyond', [10], [500]);
      const group = await reading(context, 'beyond')();
      context.expect([group.lag, kindsOf(group)]).toEqual([null, ['beyond-end']]);
    });

    test('is an upper bound on a compacted topic', async (context) => {
      await seed('compacted', [100], [30], { config: { 'cleanup.policy': 'compact' } });
      const group = await reading(context, 'compacted')();
      context.expect([group.lag, kindsOf(group)]).toEqual([70, ['compacted']]);
    });

    test('leaves out a topic that the members no longer read', async (context) => {
      await Promise.all([seed('moved-on', [5], [5]), seed('left-behind', [900])]);
      await java.commit('moved-on', 'left-behind', [0]);
      const read = reading(context, 'moved-on');
      context.expect((await read()).lag).toBe(900);
      await java.consume('moved-on', ['moved-on']);
      const group = await read();
      context.expect([group.lag, group.status, kindsOf(group)]).toEqual([0, 'healthy', ['abandoned']]);
      context.expect(group.topics.map(({ lag }) => lag)).toEqual([null, 0]);
    });

    test('points out a partition that holds nearly all of it', async (context) => {
      await seed('skewed', [20, 900, 30], [0, 0, 0]);
      const { notes, topics } = await reading(context, 'skewed')();
      context.expect(notes.map(({ label }) => label)).toEqual(['hot partition 1']);
      context.expect(topics[0].partitions.map(kindsOf)).toEqual([[], ['hot-partition'], []]);
    });

    test('of a deleted topic goes, and the rest stays', async (context) => {
      await Promise.all([seed('kept', [10], [3]), seed('doomed', [50])]);
      await java.commit('kept', 'doomed', [0]);
      const read = reading(context, 'kept');
      context.expect((await read()).lag).toBe(57);
      await java.deleteTopic('doomed');
      await eventually(read, context).toMatchObject({ lag: 7, staleSince: undefined, topics: [{ topic: 'kept' }] });
    });

    test('of a group that no broker lists stays, as stale, until its coordinator calls it dead', async (context) => {
      await seed('unlisted', [10], [3]);
      let isHidden = false;
      const { settings } = await recordingProxy(context, Number(kafka.address.split(':')[1]), (apiKey, reply) => {
        if (isHidden && apiKey === READ_APIS.ListGroups && reply.includes('unlisted'))
          reply.write('x', reply.indexOf('unlisted'));
      });
      const monitor = monitorOf(context, settings);
      const read = () => monitor.refresh().then(() => monitor.group('unlisted'));
      await eventually(read, context).toMatchObject({ lag: 7 });
      isHidden = true;
      for (let refresh = 0; refresh < 4; refresh++)
        context.expect(await read()).toMatchObject({ lag: 7, staleSince: context.expect.any(Number) });
      await java.deleteGroup('unlisted');
      await eventually(read, context).toBeNull();
    });

    test('follows a name that is not ASCII', async (context) => {
      const name = `计费 <b>$(x)</b> ${'é'.repeat(200)}`;
      await seed('names', [10]);
      await java.commit(name, 'names', [4]);
      context.expect(await reading(context, name)()).toMatchObject({ groupId: name, lag: 6 });
    });

    test('of a group that does not exist is a fault, not 0', async (context) => {
      const group = await reading(context, 'no-such-group')();
      context.expect(group).toMatchObject({ lag: null, fault: { message: 'The cluster has no such group.' } });
    });
  });

  test('members come with their assignments, and idle ones are pointed out', async (context) => {
    await seed('crowded', [10, 20], [0, 0]);
    for (const id of ['a', 'b', 'c']) {
      const settings = { 'client.id': id, 'group.instance.id': `static-${id}`, 'heartbeat.interval.ms': 100 };
      await java.consume('crowded', ['crowded'], { paused: true, settings });
    }
    const read = reading(context, 'crowded');
    await eventually(read).toMatchObject({ state: 'Stable', members: 3, notes: [{ label: '1 idle member' }] });
    const members = (await read()).memberList.toSorted((a, b) => a.clientId.localeCompare(b.clientId));
    context.expect(members).toMatchObject([
      { instanceId: 'static-a', host: '127.0.0.1', lag: 10, assignment: [{ topic: 'crowded', partitions: [0] }] },
      { instanceId: 'static-b', lag: 20 },
      { instanceId: 'static-c', lag: null, notes: [{ kind: 'idle-members' }] },
    ]);
  });

  test('only read requests are sent, no more for more groups, and none while idle', async (context) => {
    const { expect } = context;
    const { requests, settings } = await recordingProxy(context, kafka.brokers[0].port);
    const monitor = monitorOf(context, settings);
    const countRequests = async () => {
      // Tails are probed in the first two.
      for (let round = 0; round < 3; round++) await monitor.refresh();
      const before = requests.length;
      const { groups } = await monitor.refresh();
      return { groups: groups.length, requests: requests.length - before };
    };
    await seed('wire', [10], [9]);
    await java.consume('wire', ['wire'], { paused: true });
    const few = await countRequests();
    await Promise.all(Array.from({ length: 200 }, (_, index) => java.commit(`wire-${index}`, 'wire', [index % 10])));
    expect(await countRequests()).toEqual({ groups: few.groups + 200, requests: few.requests });
    expect(few.requests).toBeLessThanOrEqual(8);

    // Fetch, ListOffsets, Metadata, OffsetFetch, DescribeGroups, ListGroups, ApiVersions and DescribeConfigs.
    expect(new Set(requests.map(({ apiKey }) => apiKey))).toEqual(new Set([1, 2, 3, 9, 15, 16, 18, 32]));
    const mayCreateTopics = requests.filter(({ apiKey }) => apiKey === 3).map(({ frame }) => frame.at(-1));
    expect(new Set(mayCreateTopics)).toEqual(new Set([0]));

    const before = requests.length;
    monitor.configure({ ...watchOptions, intervalMs: 20 });
    await eventually(() => requests.length).toBeGreaterThan(before + 5 * few.requests);
    monitor.configure(watchOptions);
    await monitor.refresh();
    const idle = requests.length;
    await sleep(500);
    expect(requests).toHaveLength(idle);
  });

  test('a broker with only the requests of Kafka 2.1 gives the same lag', async (context) => {
    const highest = { 9: 5, 15: 2, 16: 2 };
    const { requests, settings } = await recordingProxy(context, kafka.brokers[0].port, (apiKey, reply) => {
      for (let at = 14; apiKey === 18 && at + 6 <= reply.length; at += 6) {
        reply.writeInt16BE(highest[reply.readInt16BE(at)] ?? reply.readInt16BE(at + 4), at + 4);
      }
    });
    await seed('old', [10, 10], [3, 4]);
    await java.consume('old', ['old'], { paused: true });
    const { groups } = await monitorOf(context, settings, { groups: ['old'] }).refresh();
    context.expect(groups).toMatchObject([{ state: 'Stable', members: 1, lag: 13 }]);
    context.expect(requests.filter(({ apiKey, version }) => version > (highest[apiKey] ?? Infinity))).toEqual([]);
  });
});
