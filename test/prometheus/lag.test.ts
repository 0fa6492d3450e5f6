import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startPrometheus } from '../../scripts/prometheus.mjs';
import { faultOf } from '../../server/src/lag/failure';
import { readPast } from '../../server/src/lag/indirect/past';
import { Monitor } from '../../server/src/lag/monitor';
import type { Origin } from '../../server/src/lag/protocol';
import { checkout } from '../cli/harness';
import { exporters, type Group, past, pollwise } from './support';

async function read(origin: Origin) {
  const monitor = new Monitor(origin);
  const view = await monitor.refresh();
  monitor.close();
  return { ...view, detail: (groupId: string) => monitor.group(groupId)! };
}

describe("from an exporter's metrics", () => {
  const ODD = 'a"} or vector(1) #';
  const member = () => 'consumer-1-a';
  const inTurns = (s: number) => (s % 180 < 120 ? `consumer-1-${Math.floor(s / 180)}` : undefined);
  const groups: Group[] = [
    { group: 'billing', topic: 'charges', member, end: (s) => 10 * s, committed: (s) => 10 * Math.min(s, 1800) },
    { group: 'billing', topic: 'charges', partition: 1, member, end: () => 0, committed: () => undefined },
    { group: 'evicted', topic: 'rates', member: inTurns, end: () => 5000, committed: () => 0 },
    { group: 'restarted', topic: 'tolls', member: inTurns, end: (s) => 5 + s, committed: (s) => s },
    { group: 'busy', topic: 'clicks', member, end: (s) => 100 + 50 * s, committed: (s) => 90 + 50 * s },
    { group: 'marked', topic: 'books', member, end: () => 8, committed: () => 7 },
    {
      group: ODD,
      topic: 'mail',
      member: (s) => (s < 1200 ? 'consumer-1-b' : undefined),
      end: () => 100,
      committed: () => 30,
    },
  ];
  const comeAndGo = ['evicted', 'restarted'];
  const names = Object.keys(exporters) as (keyof typeof exporters)[];
  let real: Awaited<ReturnType<typeof startPrometheus>>;
  beforeAll(async () => {
    const lines = names.flatMap((job) => groups.flatMap((group) => exporters[job](group, { job, instance: 'a:1' })));
    const elsewhere = exporters.kafka_exporter({ ...groups[6], end: () => 9000 }, { job: 'staging', instance: 'b:1' });
    const often = exporters.KMinion({ ...groups[4], group: 'often' }, { job: 'often', instance: 'c:1' });
    real = await startPrometheus({
      past: `${past([...lines, ...elsewhere])}\n${past(often, { beforeS: 60, stepS: 1 })}`,
    });
  });
  afterAll(() => real?.stop());
  const prometheus = (job?: string) => ({ settings: { url: real.url, exporterLabels: job ? { job } : undefined } });

  test.each(names)('%s: the first view is already a judgement', async (job) => {
    const view = await read({ prometheus: prometheus(job) });
    expect([view.fault, view.warnings]).toEqual([undefined, []]);
    expect(view.groups.filter(({ groupId }) => !comeAndGo.includes(groupId))).toMatchObject([
      {
        groupId: 'billing',
        status: 'stalled',
        trend: 'rising',
        members: 1,
        state: null,
        produceRate: 10,
        consumeRate: 0,
      },
      { groupId: ODD, status: 'stopped', lag: 70, members: 0, state: 'Empty' },
      { groupId: 'busy', status: 'healthy', lag: 10, consumeRate: 50 },
      { groupId: 'marked', status: 'healthy', lag: 1, notes: [{ kind: 'markers' }] },
    ]);
    expect(view.detail('billing').topics[0].partitions[0]).toMatchObject({ committed: 18_000, start: 0 });
    expect(view.detail('billing').memberList).toMatchObject(job === 'kafka-lag-exporter' ? [{ host: '10.0.0.5' }] : []);
  });

  test.each(['kafka_exporter', 'KMinion'])(
    '%s: members that come and go are an alarm only where nothing is committed',
    async (job) => {
      const { detail } = await read({ prometheus: prometheus(job) });
      expect(comeAndGo.map((group) => detail(group).status === 'rebalancing repeatedly')).toEqual([true, false]);
    },
  );

  test.each(names)("%s: a group's past, with its changes of members", async (job) => {
    const { history } = await readPast(prometheus(job), 'billing', 3_600_000);
    const lags = history.samples.map(({ lag }) => lag!);
    expect([lags[0] < 10, lags.at(-1)! >= 18_000, lags]).toEqual([true, true, lags.toSorted((a, b) => a - b)]);
    const odd = (await readPast(prometheus(job), ODD, 7_200_000)).history;
    expect(new Set(odd.samples.map(({ lag }) => lag))).toEqual(new Set([70]));
    expect(odd.events).toMatchObject([{ text: 'From 1 member to 0' }]);
  });

  test('two clusters are never mixed, and what is missing is named', async () => {
    const view = await read({ prometheus: prometheus() });
    expect(view.detail(ODD).lag).toBe(70);
    expect(view.warnings[0].message).toMatch(/from kafka_exporter\{.*job="kafka_exporter".*also has .*staging/);
    expect((await read({ prometheus: prometheus('none') })).fault?.message).toContain(
      'no lag of any group with the labels job="none"',
    );
    expect(await readPast(prometheus(), 'none', 3_600_000).catch(faultOf)).toMatchObject({ step: 'exporter' });
  });

  test('each later scrape is added to what was replayed', async () => {
    const monitor = new Monitor({ prometheus: prometheus('often') });
    onTestFinished(() => monitor.close());
    const endNow = () => monitor.refresh().then(() => monitor.group('often')!.topics[0].partitions[0].end!);
    const first = await endNow();
    const { samples } = monitor.group('often')!.history;
    await expect.poll(endNow, { timeout: 60_000, interval: 200 }).toBeGreaterThan(first);
    expect(monitor.group('often')!.history.samples[0]).toEqual(samples[0]);
    expect(monitor.group('often')).toMatchObject({ lag: 10, produceRate: 50 });
  });

  test('on the command line', async () => {
    const args = ['lag', '--prometheus', real.url, '--label', 'job=staging', '--group', ODD, '--max-lag', '100'];
    const { status, stdout } = await pollwise(checkout, [...args, '--format', 'json']);
    expect([status, JSON.parse(stdout).groups]).toMatchObject([1, [{ lag: 8970 }]]);
  });
});

describe('from the output of kafka-consumer-groups', () => {
  const OUTPUT = `$ kafka-consumer-groups.sh --bootstrap-server kafka:9092 --describe --all-groups

Consumer group 'old jobs' has no active members.

GROUP           TOPIC           PARTITION  CURRENT-OFFSET  LOG-END-OFFSET  LAG             CONSUMER-ID     HOST            CLIENT-ID
old jobs        billing-event   0          600             679             79              -               -               -

GROUP           TOPIC           PARTITION  CURRENT-OFFSET  LOG-END-OFFSET  LAG             CONSUMER-ID                  HOST            CLIENT-ID
billing         billing-event   1          -               680             -               consumer-billing-1-6ab1da4d  /127.0.0.1      consumer-billing-1
billing         billing-event   0          30              700             670             consumer-billing-1-6ab1da4d  /127.0.0.1      consumer-billing-1
billing         -               -          -               -               -               my client-7179               /10.0.0.6       my client
`;
  const figures = async (described: string) => {
    const { groups, warnings, fault } = await read({ described });
    return (
      fault?.message ?? [
        ...groups.map(({ groupId, lag, members, state }) => `${groupId} ${lag} ${members} ${state}`).sort(),
        ...warnings.map(({ message }) => message),
      ]
    );
  };

  test.each<[string, (text: string) => string]>([
    ['as it is', (text) => text],
    ['with CRLF and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['from a chat', (text) => `\`\`\`${text.replace(/ +/g, '\u00a0').replace(/'old.jobs'.*/, '')}\`\`\``],
    [
      'with tabs, colours and a log line',
      (text) => `${text.replace(/ {2,}/g, '\t\x1b[0m')}[2027-01-04 12:00:00,1] WARN node -1 left\n$ `,
    ],
    ['run twice', (text) => text.replace('700 ', '50 ') + text],
    [
      'with --verbose',
      (text) =>
        text.replaceAll('PARTITION ', 'PARTITION LEADER-EPOCH ').replace(/(event +\d|billing +- +-) /g, '$1 - '),
    ],
  ])('%s', async (_, change) => {
    expect(await figures(change(OUTPUT))).toEqual(['billing 670 2 null', 'old jobs 79 0 Empty']);
  });

  test('its members and partitions', async () => {
    const { topics, memberList } = (await read({ described: OUTPUT })).detail('billing');
    expect(topics[0].partitions).toMatchObject([
      { committed: 30, end: 700, start: null },
      { committed: null, lag: null },
    ]);
    expect(memberList).toMatchObject([
      { host: '127.0.0.1', lag: 670 },
      { clientId: 'my client', assignment: [] },
    ]);
  });

  test.each([
    [
      '--group a\nTOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nt 0 1 9 8 - - -',
      ['a 8 0 Empty'],
    ],
    [
      "Warning: Consumer group 'a' is rebalancing.\nGROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG\na t 0 1 9 8",
      ['a 8 null Rebalancing'],
    ],
    [
      'GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG\na t 0 1 9 8\na t 1 1\na t 99999999 1 2 1',
      ['a 8 0 Empty', '2 lines could not be read, from line 3 on.'],
    ],
    ["Error: Consumer group 'a' does not exist.", expect.stringContaining('does not exist')],
    ['GROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\na b /c d 2', expect.stringContaining('--members')],
    ['', expect.stringContaining('no table')],
  ])('%j', async (text, outcome) => {
    expect(await figures(text)).toEqual(outcome);
  });

  test('cut anywhere, it gives figures or a cause', async () => {
    const ends = fc.nat(OUTPUT.length);
    await fc.assert(
      fc.asyncProperty(ends, ends, async (from, to) => (await figures(OUTPUT.slice(from, to))).length > 0),
      { seed: 8, numRuns: 200 },
    );
  });

  test("on the command line, in PowerShell's encoding", async () => {
    const input = Buffer.from(`\ufeff${OUTPUT}`, 'utf16le');
    const { stdout } = await pollwise(checkout, ['lag', '--describe-output', '-', '--group', 'billing'], { input });
    expect(stdout).toMatch(/billing-event +0 +30 +700 +670/);
  });
});
