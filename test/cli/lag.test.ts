import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { freePorts, startKafka } from '../../scripts/kafka/broker.mjs';
import { startDriver } from '../../scripts/kafka/driver.mjs';
import { cli, folderWith } from './harness';

/** Node sees a terminal of 100 by 8 cells. */
const TERMINAL = ['--import', 'data:text/javascript,Object.assign(process.stdout,{isTTY:true,columns:100,rows:8})'];
const HOSTILE = 'evil\u001b[2J\u202e\nname';
const SLOWLY = { timeout: 90_000, interval: 100 };

function start(args: string[], nodeArguments: string[] = []) {
  const child = spawn(process.execPath, [...nodeArguments, cli, 'lag', ...args], {
    env: { ...process.env, TERM: 'xterm', NO_COLOR: '' },
  });
  onTestFinished(() => void child.kill());
  const seen = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (seen.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (seen.stderr += chunk));
  return {
    child,
    seen,
    documents: () =>
      seen.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    ended: once(child, 'close').then(([status]) => ({ status, ...seen })),
  };
}

const cells = (text: string) => text.split('\n').map((line) => line.trim().split(/ {2,}/));

describe('without a cluster', () => {
  let closed: string;
  beforeAll(async () => void (closed = `127.0.0.1:${(await freePorts(1))[0]}`));

  test.each([
    [['--bootstrap-server', 'no-port'], /--bootstrap-server: .*has no port/],
    [['--command-config', 'missing.properties'], /--command-config: .*missing\.properties/],
    [['--address-map', 'a:1'], /--address-map takes FROM=TO/],
    [['--address-map', 'a:1=b:70000'], /--address-map: .*65535/],
    [['--group', ''], /--group needs/],
    [['--max-lag', '-1'], /--max-lag takes a whole number.*"-1"/],
    [['--max-lag', ''], /--max-lag takes/],
    [['--max-lag', '1,5'], /--max-lag takes/],
    [['--max-lag', '5', '--watch'], /--max-lag.*--watch/],
    [['--interval', '5'], /--interval needs --watch/],
    [['--watch', '--interval', '0'], /--interval takes/],
    [['--watch', '--interval', '500ms'], /--interval takes a number of seconds/],
    [['--format', 'csv'], /--format.*text, json/],
  ])('%j is refused by name', async (args, message) => {
    const ended = await start(['--bootstrap-server', closed, ...args]).ended;
    expect(ended).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('no address is assumed', async () => {
    expect(await start([]).ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs --bootstrap-server'),
    });
  });

  test.each([[[]], [['--watch']], [['--format', 'json', '--max-lag', '0']]])(
    'a closed port gives status 2 and the cause: %j',
    async (args) => {
      const { status, stdout, stderr } = await start(['--bootstrap-server', closed, ...args]).ended;
      expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
      expect(stderr).toMatch(/^error: [^\n]*refused[^\n]*\n$/i);
      expect(stderr).toContain(closed);
    },
  );
});

// The last tests kill the brokers, so these run in order.
describe('on a real cluster', () => {
  let kafka: Awaited<ReturnType<typeof startKafka>>;
  let driver: ReturnType<typeof startDriver>;
  const begin = (...args: string[]) => start(['--bootstrap-server', kafka.address, ...args]);
  const lag = (...args: string[]) => begin(...args).ended;

  beforeAll(async () => {
    kafka = await startKafka({
      count: 2,
      // Each broker coordinates groups that the other cannot take over.
      settings: () => ({ 'offsets.topic.replication.factor': 1, 'broker.session.timeout.ms': 6000 }),
    });
    driver = startDriver(kafka);
    await driver.createTopic('charges', { leaders: [1, 1] });
    await driver.produce('charges', [1100, 100]);
    await driver.commit('billing', 'charges', [30, 100]);
    await driver.commit('done', 'charges', [1100, 100]);
    await driver.commit('账单', 'charges', [1000, 100]);
    await driver.commit(HOSTILE, 'charges', [1050, 100]);
    await driver.consume('billing', ['charges'], { paused: true, settings: { 'client.id': 'biller\u001b[31m' } });
  });
  afterAll(async () => {
    await driver?.stop();
    await kafka?.stop();
  });

  test('the table has a row for each group, aligned, with names as text', async () => {
    const { status, stdout, stderr } = await lag();
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    const rows = cells(stdout).slice(0, 5);
    expect(rows.map((row) => row.slice(0, 5))).toEqual([
      ['GROUP', 'STATUS', 'LAG', 'STATE', 'MEMBERS'],
      ['账单', 'stopped', '100', 'Empty', '0'],
      ['evil\\u001b[2J\\u202e\\u000aname', 'stopped', '50', 'Empty', '0'],
      ['billing', 'behind', '1,070', 'Stable', '1'],
      ['done', 'stopped', '0', 'Empty', '0'],
    ]);
    const [titles, wide] = stdout.split('\n');
    expect(wide.indexOf('stopped') + '账单'.length).toBe(titles.indexOf('STATUS'));
    expect(stdout).toContain('add --watch');
  });

  test('--group adds partitions and members', async () => {
    const { status, stdout } = await lag('--group', 'billing', '--group', 'done', '--group', 'billing');
    expect(status).toBe(0);
    const rows = cells(stdout);
    expect(rows).toContainEqual(expect.arrayContaining(['charges', '0', '30', '1,100', '1,070', 'biller\\u001b[31m']));
    expect(rows).toContainEqual(expect.arrayContaining(['biller\\u001b[31m', '1,070', 'charges 0,1']));
    expect(rows.filter((row) => row.join() === 'billing')).toHaveLength(1);
    expect(stdout).not.toContain('账单');
    expect(stdout).not.toContain('\u001b');
  });

  test('JSON keeps the contract', async () => {
    const { stdout } = await lag('--format', 'json');
    const { groups, ...cluster } = JSON.parse(stdout);
    expect(cluster).toEqual({ at: expect.any(Number), fault: null, warnings: [] });
    expect(groups.find(({ groupId }) => groupId === 'billing')).toMatchObject({
      kind: 'classic',
      state: 'Stable',
      members: 1,
      lag: 1070,
      status: 'watching',
      consumeRate: null,
      eviction: null,
      fault: null,
      partitions: [
        { topic: 'charges', partition: 0, committed: 30, end: 1100, lag: 1070 },
        { topic: 'charges', partition: 1, committed: 100, end: 100, lag: 0 },
      ],
    });
    expect(groups.map(({ groupId }) => groupId)).toContain(HOSTILE);
    expect(stdout).not.toContain('\u202e');
  });

  test('the address may come from a client.properties as Windows saves it, and be mapped', async () => {
    const folder = folderWith({ 'client.properties': '\ufeff# 集群\r\nbootstrap.servers = kafka.invalid:9092\r\n' });
    const config = ['--command-config', `${folder}/client.properties`, '--group', 'done'];
    const mapped = await start([...config, '--address-map', `kafka.invalid:9092=${kafka.address}`]).ended;
    expect(mapped).toMatchObject({ status: 0, stdout: expect.stringMatching(/^done +stopped +0/m) });
    expect(await lag(...config)).toEqual(mapped);
  });

  test.each([
    [['--max-lag', '1,070'], 0, /^$/],
    [['--max-lag', '1069'], 1, /^error: group "billing" is 1,070 records behind, above --max-lag 1,069\.\n$/],
    [['--max-lag', '0', '--group', 'done'], 0, /^$/],
    [['--max-lag', '0', '--group', HOSTILE], 1, /"evil\\u001b\[2J/],
    [['--max-lag', '5000', '--group', 'done', '--group', 'typo'], 2, /^error: group "typo" cannot be read/],
    [['--max-lag', '0', '--group', 'billing', '--group', 'typo'], 1, /"typo" cannot be read/],
    [['--group', 'typo'], 2, /"typo" cannot be read/],
  ])('%j gives status %i', async (args, status, stderr) => {
    expect(await lag(...args)).toMatchObject({ status, stderr: expect.stringMatching(stderr) });
  });

  test('a group that never committed passes only if all that may be waiting is within the limit', async () => {
    const consumer = await driver.consume('fresh', ['charges'], { paused: true });
    onTestFinished(() => consumer.stop());
    expect(await lag('--max-lag', '1200')).toMatchObject({ status: 0 });
    const { status, stdout, stderr } = await lag('--max-lag', '1199', '--group', 'fresh', '--format', 'json');
    expect(status).toBe(2);
    expect(stderr).toMatch(/"fresh" may be above --max-lag 1,199.*never committed/);
    expect(JSON.parse(stdout).groups).toMatchObject([{ lag: null, partitions: [{ committed: null, lag: null }, {}] }]);
  });

  test('a watch appends to a pipe, and ends when the pipe closes', async () => {
    const { child, seen, ended } = begin('--watch', '--interval', '0.1');
    await expect.poll(() => seen.stdout.match(/^GROUP/gm)?.length ?? 0, SLOWLY).toBeGreaterThan(1);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: '' });
    expect(seen.stdout).not.toContain('\u001b');
  });

  test('a watch redraws a terminal, within its height', async () => {
    const { seen } = start(
      ['--bootstrap-server', kafka.address, '--watch', '--interval', '0.1s', '--group', 'billing'],
      TERMINAL,
    );
    const frames = () => seen.stdout.split('\u001b[H\u001b[J').slice(1, -1);
    await expect.poll(() => frames().length, SLOWLY).toBeGreaterThan(1);
    expect(frames()[0]).toMatch(/billing.*1,070[^]*… \d+ more lines\n$/);
    expect(frames()[0].split('\n').length).toBeLessThanOrEqual(8);
  });

  test("a dead broker's groups do not pass --max-lag, before or after the cluster drops it", async () => {
    const args = ['--max-lag', '5000', '--format', 'json'];
    const before = JSON.parse((await lag(...args)).stdout).groups.length;
    await kafka.brokers[1].kill();
    const { status, stdout, stderr } = await lag(...args);
    expect(JSON.parse(stdout).groups.length).toBeLessThan(before);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/^error: /) });
    expect(await lag()).toMatchObject({ status: 0, stderr: expect.stringMatching(/^warning: /) });

    // Once it is dropped, the cluster no longer tells its address.
    await expect
      .poll(() => lag(...args).then((ended) => ended.stderr.includes(kafka.brokers[1].address)), SLOWLY)
      .toBe(false);
    expect(await lag(...args)).toMatchObject({ status: 2 });
    await kafka.brokers[1].start();
    await expect.poll(async () => (await lag(...args)).status, SLOWLY).toBe(0);
  });

  test('a watch shows an outage as stale figures, and carries on after it', async () => {
    const watching = ['--watch', '--interval', '0.2', '--group', '账单'];
    const [json, text] = [begin(...watching, '--format', 'json'), begin(...watching)];
    const latest = () => json.documents().at(-1);
    await expect.poll(latest, SLOWLY).toMatchObject({ fault: null, groups: [{ lag: 100, staleSince: null }] });
    await expect.poll(() => text.seen.stdout, SLOWLY).toContain('账单');

    await Promise.all(kafka.brokers.map((broker) => broker.kill()));
    const stale = { fault: { step: expect.any(String) }, groups: [{ lag: 100, staleSince: expect.any(Number) }] };
    await expect.poll(latest, SLOWLY).toMatchObject(stale);
    await expect.poll(() => text.seen.stdout, SLOWLY).toMatch(/Stale: last read at[^]*账单.* 100 .*stale since/);

    await Promise.all(kafka.brokers.map((broker) => broker.start()));
    await expect.poll(latest, SLOWLY).toMatchObject({ fault: null, groups: [{ lag: 100, staleSince: null }] });
  });
});
