import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shorterPolling } from '../../server/src/fixes/settings';
import { boot, check, fixes, kafkaJs, lone, loop, messages, said } from './support';

const ASSIGNORS = 'org.apache.kafka.clients.consumer';

describe('heartbeat-ratio', () => {
  test('is given at whichever of the two is set', async () => {
    expect(await said(lone('heartbeat.interval.ms=20000'))).toEqual(['heartbeat-ratio:information 20000']);
    expect(await fixes(lone('session.timeout.ms=6000'))).toEqual(['+heartbeat.interval.ms=2000']);
    expect(await fixes(boot('consumer.heartbeat-interval=20s'))).toEqual([
      expect.stringContaining('+spring.kafka.consumer.heartbeat-interval=15s'),
    ]);
    expect(await fixes(kafkaJs({ consumer: 'sessionTimeout: 6000' }))).toEqual([
      expect.stringContaining('heartbeatInterval: 2000'),
    ]);
    expect(await fixes(loop('props.put("session.timeout.ms", 6000);'))).toEqual([
      '+    props.put("heartbeat.interval.ms", "2000");',
    ]);
  });

  test.each([
    'heartbeat.interval.ms=15000',
    'session.timeout.ms=10000\nheartbeat.interval.ms=3334',
    'session.timeout.ms=${S}\nheartbeat.interval.ms=40000',
  ])('is not given for %s', async (lines) => expect(await said(lone(lines))).toEqual([]));
});

describe('inflated-poll-interval', () => {
  const HOUR = 'consumer.max-poll-interval=1h';
  const withP99 = (lines: string, p99: string) => {
    const files = boot(lines);
    const path = 'src/main/java/app/Listener.java';
    return { ...files, [path]: files[path].replace('  @KafkaListener', `  // pollwise: p99=${p99}\n$&`) };
  };

  test('begins at half an hour, and needs a batch to lower', async () => {
    expect(await said(lone('max.poll.interval.ms=1800000'))).toEqual(['inflated-poll-interval:information 1800000']);
    expect(await said(lone('max.poll.interval.ms=1799999'))).toEqual([]);
    expect(await said(lone('max.poll.interval.ms=1800000\nmax.poll.records=1'))).toEqual([]);
  });

  test('offers no figures where a record has more than ten minutes now', async () => {
    const files = loop('props.put("max.poll.interval.ms", Integer.MAX_VALUE);');
    expect(await messages(files)).toEqual([expect.stringContaining('for 25 days. Lower the batch from 500')]);
    expect(await fixes(files)).toEqual([]);
  });

  test("sizes the batch by the handler's P99", async () => {
    expect(await fixes(withP99(HOUR, '2s'))).toEqual([expect.stringMatching(/interval=300s\n.*max-poll-records=75/)]);
    expect(await fixes(withP99(HOUR, '10ms'))).toEqual([expect.stringMatching(/interval=300s$/)]);
  });

  test('is not given where the budget needs it', async () => {
    expect(await said(withP99(HOUR, '10s'))).toEqual([]);
    expect(await said(withP99('consumer.max-poll-interval=2h\nconsumer.max-poll-records=2', '20min'))).toEqual([]);
  });

  test('leaves each record at least the time that it had', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1_800_000, max: 2 ** 31 - 1 }),
        fc.integer({ min: 2, max: 100_000 }),
        (intervalMs, records) => {
          const shorter = shorterPolling({ intervalMs, records }, undefined);
          if (shorter) expect(shorter.intervalMs / shorter.records).toBeGreaterThanOrEqual(intervalMs / records);
          else expect(intervalMs / records).toBeGreaterThan(600_000);
        },
      ),
      { seed: 3 },
    );
  });
});

describe('eager-rebalance', () => {
  const strategy = (...names: string[]) =>
    `partition.assignment.strategy=${names.map((name) => `${ASSIGNORS}.${name}Assignor`).join()}`;

  test.each([['Range'], ['RoundRobin'], ['Sticky'], ['CooperativeSticky', 'Range']])(
    'is given for %s %s',
    async (...names) => {
      expect(await fixes(lone(strategy(...names)))).toEqual([
        `-${strategy(...names)}\n+${strategy('CooperativeSticky')}`,
      ]);
    },
  );

  test('offers the first of two rolling restarts too', async () => {
    const [finding] = (await check(lone(strategy('Range')))).findings;
    expect(`partition.assignment.strategy=${finding.fixes()[1].edits[0].text}`).toBe(
      strategy('CooperativeSticky', 'Range'),
    );
  });

  test.each(['RoundRobinAssignor.class.getName()', 'List.of(RoundRobinAssignor.class)'])(
    'is given for %s',
    async (value) => {
      for (const imports of [[], [`${ASSIGNORS}.RoundRobinAssignor`]]) {
        const [fix] = await fixes(
          loop(`props.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, ${value});`, { imports }),
        );
        expect(fix).toContain(value.replace('RoundRobin', 'CooperativeSticky'));
      }
    },
  );

  test('is not given for the default, a cooperative or an own assignor, or a client with no other', async () => {
    const lines = [
      '',
      strategy('Range', 'CooperativeSticky'),
      strategy('CooperativeSticky'),
      `${strategy('Range')},com.shop.Own`,
    ];
    for (const line of lines) expect(await said(lone(line))).toEqual([]);
    expect(await said(lone(strategy('Range'), '2.3.1'))).toEqual([]);
    expect(await said(kafkaJs({}))).toEqual([]);
  });
});
