import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startPrometheus } from '../../scripts/prometheus.mjs';
import { faultOf } from '../../server/src/lag/failure';
import { Prometheus } from '../../server/src/prometheus/client';
import { fetchLatency } from '../../server/src/prometheus/latency';
import { withMeasured } from '../../server/src/service/measured';
import { applyEdits } from '../../server/src/text/edit';
import { Source } from '../../server/src/text/source';
import { folderWith, listenerFile, service, settings, settingsFile, under } from '../cli/harness';
import { check, open, ROOT } from '../support/check';
import { kafkaJsHandler } from '../support/projects';
import { client, line, NUMBERED, past, pollwise, serve, timer } from './support';

/** The P99 is 1.5 s: half way through the bucket that holds the slowest 2%. */
const SLOW = { '0.1': 0.9, '1.0': 0.98, '2.0': 1 };
const QUICK = { '0.01': 0.98, '0.02': 1 };
const at = (job: string, more = {}) => ({ job, instance: `${job}:8080`, ...more });
const numbered = (group: string, shares?: Record<string, number>, perSecond?: number, place = at(group)) => [
  ...timer({ ...place, name: NUMBERED }, shares, perSecond),
  client(place, group),
];

let real: Awaited<ReturnType<typeof startPrometheus>>;
beforeAll(async () => {
  const lines = [
    ...numbered('billing', SLOW),
    ...numbered('billing-eu', QUICK),
    ...numbered('idle', SLOW, 0),
    ...numbered('plain'),
    ...numbered('summed'),
    line('spring_kafka_listener_seconds', at('summed', { name: NUMBERED, quantile: '0.99' }), () => 0.7),
    ...numbered('beyond', { '30.0': 0.5 }),
    ...numbered('twice', SLOW, 100, at('twice', { namespace: 'prod' })),
    ...numbered('twice', QUICK, 100, at('twice', { namespace: 'test', instance: 'other:8080' })),
    ...timer(at('bare', { name: NUMBERED }), SLOW),
    ...timer(at('named', { name: 'refunds-0' }), SLOW),
    ...timer(at('named', { name: 'refunds-eu-0' }), QUICK),
    ...timer(at('seen', { messaging_kafka_consumer_group: 'seen', messaging_source_name: 'events' }), SLOW),
    ...timer(at('seen', { messaging_kafka_consumer_group: 'seen', messaging_source_name: 'other' }), QUICK),
    ...timer(at('own', { name: NUMBERED }), SLOW),
    line('kafka_consumer_last_poll_seconds_ago', at('own', { client_id: 'till-0' }), () => 0),
  ];
  real = await startPrometheus({ past: past(lines) });
});
afterAll(() => real?.stop());

const listeners = (...declarations: string[]) => ({
  [listenerFile]: `package app;
import java.util.List;
import org.springframework.kafka.annotation.KafkaListener;
@org.springframework.stereotype.Component
public class Listener {
${declarations.map((elements, n) => `  @KafkaListener(${elements}) public void on${n}(${elements.includes('batch') ? 'List<String>' : 'String'} event) {}`).join('\n')}
}`,
});
const project = (group: string, more = {}) => ({ ...service(group), ...listeners('topics = "events"'), ...more });
const asking = (yaml: string) => ({ 'pollwise.yaml': `prometheus:\n  ${yaml}\n` });
const saved = (query: string) => project('billing', asking(`queries: { billing: '${query}' }`));

/** The first consumer's P99, or why there is none. */
async function fetched(files: Record<string, string>) {
  const [consumer] = (await check(files)).consumers;
  return fetchLatency(new Prometheus({ settings: { url: real.url } }), consumer.plan().metered(), '30m').then(
    ({ p99Ms, remarks }) => [p99Ms, ...remarks].join(' '),
    (error) => `${faultOf(error).message} ${faultOf(error).remedy}`,
  );
}

test.each<[string, object, RegExp]>([
  ['a numbered listener, by its clients', project('billing'), /^1500$/],
  ['a group whose name begins alike', project('billing-eu'), /^15$/],
  ['a client id of its own', project('x', { [settingsFile]: `${settings('x')}      client-id: till\n` }), /^1500$/],
  ['a listener with an id', project('x', listeners('id = "refunds", topics = "a"', 'topics = "b"')), /^1500$/],
  [
    'an observed topic of a shared group',
    project('seen', listeners('topics = "events"', 'topics = "other"')),
    /^1500$/,
  ],
  ['a service that is named', project('bare', asking('selectors: { bare: { job: bare } }')), /^1500$/],
  ['one of two namespaces', project('twice', asking('labels: { namespace: test }')), /^15$/],
  ['a summary', project('summed'), /^700 Summaries cannot be added up/],
  ['a P99 past the last bucket', project('beyond'), /^30000 The P99 is above the highest bucket/],
  [
    'a saved query',
    saved('histogram_quantile(0.99, rate(spring_kafka_listener_seconds_bucket{job=~"billing.*"}[$window]))'),
    /^1500 .*2 series/,
  ],
  ["another service's numbered listener", project('bare'), /none .* is known to be this listener's/],
  [
    'two numbered listeners',
    project('billing', listeners('topics = "a"', 'topics = "b", groupId = "b"')),
    /none .* is known/,
  ],
  ['two namespaces', project('twice'), /more than one namespace: prod, test/],
  ['a batch listener', project('billing', listeners('topics = "a", batch = "true"')), /times a whole batch/],
  ['no traffic', project('idle'), /handled no record in the last 30m/],
  ['no P99', project('plain'), /summary with no P99, only a mean of 50 ms.*percentiles-histogram/],
  ['an empty result', saved('rate(missing[$window])'), /gives no result/],
  [
    'NaN',
    saved('histogram_quantile(0.99, rate(spring_kafka_listener_seconds_bucket{job="idle"}[$window]))'),
    /gives NaN/,
  ],
  ['infinity', saved('1 / rate(spring_kafka_listener_seconds_count{job="idle"}[$window])'), /gives Infinity/],
  ['a query without the window', saved('vector(1)'), /does not use the window/],
  ['another client', kafkaJsHandler(''), /Save a query/],
])('%s', async (_, files, outcome) => {
  expect(await fetched(files as Record<string, string>)).toMatch(outcome);
});

describe('pollwise.yaml', () => {
  const ENTRY = '{ p99: 1.5s, measured: 2027-01-04, window: 7d }';
  const latency = { p99Ms: 1500, date: '2027-01-04', window: '7d', source: '', remarks: [], histogram: null };
  const written = (text: string, name = 'a') =>
    withMeasured(new Source('/pollwise.yaml', text), [[['groups', name], latency]]);

  test.each([
    ['', `latency:\n  groups:\n    a: ${ENTRY}\n`],
    ['# 注释\r\nrules: {}', `# 注释\r\nrules: {}\r\nlatency:\r\n  groups:\r\n    a: ${ENTRY}`],
    ['latency:\n    groups:\n        a: "2s"  # why\n', `latency:\n    groups:\n        a: ${ENTRY}  # why\n`],
    ['latency: { groups: { a: 2s, b: 1s } }', `latency: { groups: { a: ${ENTRY}, b: 1s } }`],
    ['latency:\n  groups:\n    b: &x 1s\n    a: *x\n', `latency:\n  groups:\n    b: &x 1s\n    a: ${ENTRY}\n`],
    [
      'latency:\n  groups:\n    a: { p99: 9s, measured: 2020-01-01, window: 1h } # c\n',
      `latency:\n  groups:\n    a: ${ENTRY} # c\n`,
    ],
    [
      'latency:\n  groups:\n    a:\n      # slow\n      p99: 9s # c\n',
      'latency:\n  groups:\n    a:\n      # slow\n      p99: 1.5s # c\n      measured: 2027-01-04\n      window: 7d\n',
    ],
    ['latency: [', undefined],
  ])('%j', (before, after) => {
    expect(written(before)).toBe(after);
  });

  test.each([
    ['', { date: '2027-01-04', window: '7d' }, `g: ${ENTRY}`],
    ['{ p99: 1.5s, measured: 2020-01-01, window: 7d }', { date: '2027-01-04', window: '7d' }, `g: ${ENTRY}`],
    ['{ p99: 9s, measured: 2020-01-01, window: 7d }', undefined, 'g: 1.5s'],
  ])('over %j, the planner lowers a longer comment, and dates only what was measured', async (old, measured, entry) => {
    const file = { 'pollwise.yaml': old && `latency:\n  groups:\n    g: ${old}\n` };
    const { service: analysis } = open({ ...service('g'), ...file } as Record<string, string>);
    const { edits } = analysis.propose((await analysis.report()).consumers[0], { p99Ms: 1500, measured })!;
    expect(applyEdits(edits).get(`${ROOT}/pollwise.yaml`)).toBe(`latency:\n  groups:\n    ${entry}\n`);
    expect(applyEdits(edits).get(`${ROOT}/${listenerFile}`)).toContain('p99=1.5s');
  });

  test('any name is saved as itself, once', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme-ascii', minLength: 1 }), (name) => {
        const once = written('# kept\nlatency:\n  groups:\n    other-group: 1s\n', name)!;
        expect(Object.keys(parse(once, { schema: 'failsafe' }).latency.groups).sort()).toEqual(
          [name, 'other-group'].sort(),
        );
        expect(written(once, name)).toBe(once);
      }),
      { seed: 8, numRuns: 100 },
    );
  });
});

describe('the command', () => {
  const latency = (folder: string, ...args: string[]) =>
    pollwise(folder, ['latency', '--window', '30m', ...args], { env: { POLLWISE_PROMETHEUS_URL: real.url } });

  test('saves a P99 that then fails the check, which asks nobody', async () => {
    const folder = folderWith(project('billing', { 'pollwise.yaml': '\ufeff# Ours.\r\nsafetyFactor: 3 # wary\r\n' }));
    expect((await pollwise(folder, ['check'])).status).toBe(0);
    const { status, stdout } = await latency(folder);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/P99 1\.5 s over 30m[^]*Evicted: 400 records × 1\.5 s = 600 s/),
    ]);
    expect(readFileSync(`${folder}/pollwise.yaml`, 'utf8')).toMatch(
      /^\ufeff# Ours\.\r\nsafetyFactor: 3 # wary\r\nlatency:\r\n {2}groups:\r\n {4}billing: \{ p99: 1\.5s, measured: \d{4}-\d\d-\d\d, window: 30m \}\r\n$/,
    );
    let requests = 0;
    const env = { POLLWISE_PROMETHEUS_URL: await serve((_, response) => response.end(String(++requests))) };
    expect([(await pollwise(folder, ['check'], { env })).status, requests]).toEqual([1, 0]);
  });

  test('saves nothing where one handler fails, or on a dry run, and tells of a comment that wins', async () => {
    const folder = folderWith({ '.git/HEAD': '', ...under('a', service('billing')), ...under('b', project('idle')) });
    expect(await latency(folder)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Listener\.on0: It handled no record[^]*left as it was/),
    });
    const { stdout } = await latency(folder, '--group', 'billing', '--dry-run', '--format', 'json');
    expect(JSON.parse(stdout)).toMatchObject({
      handlers: [{ p99Ms: 1500, remarks: [expect.stringContaining('1.85 s')] }],
      written: [],
    });
    expect(existsSync(`${folder}/pollwise.yaml`)).toBe(false);
  });

  test('names a timeout, and sends the token of its environment', async () => {
    const heard = new Set();
    const silent = await serve(({ headers }) => heard.add(headers.authorization));
    const refusing = await serve(
      ({ headers }, response) => heard.add(headers.authorization) && response.writeHead(401).end(),
    );
    const folder = folderWith(project('billing', { 'pollwise.yaml': '# Ours.\n' }));
    const run = (...args: string[]) =>
      pollwise(folder, ['latency', '--prometheus', ...args], { env: { POLLWISE_PROMETHEUS_TOKEN: 'abc' } });
    expect((await run(silent, '--timeout', '100ms')).stderr).toContain('did not answer within');
    expect((await run(refusing)).stderr).toContain('refused the token');
    expect([[...heard], readFileSync(`${folder}/pollwise.yaml`, 'utf8')]).toEqual([['Bearer abc'], '# Ours.\n']);
  });

  test.each([
    [['--window', '1 week'], {}, /--window "1 week": Write a whole number/],
    [['--group', 'biling'], {}, /no consumer here has the group "biling"/],
    [['--user', 'me'], {}, /--user and POLLWISE_PROMETHEUS_PASSWORD need each other/],
    [[], asking('lables: { a: b }'), /pollwise\.yaml:2: Unknown key/],
  ])('refuses %j %j', async (args, files, message) => {
    expect(await latency(folderWith(project('billing', files)), ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
