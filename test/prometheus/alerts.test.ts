import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { prometheusTool } from '../../scripts/prometheus.mjs';
import { checkout, folderWith, service, settings, settingsFile, under } from '../cli/harness';
import { kafkaJsHandler } from '../support/projects';
import { exporters, type Line, line, NUMBERED, pollwise } from './support';

const MINUTE = 60;
/** The rates service slows down after 70 minutes. A batch then takes 925 s, and is never committed. */
const [INCIDENT, END, BATCH] = [70 * MINUTE, 135 * MINUTE, 925];
const since = (s: number) => Math.max(0, s - INCIDENT);
const before = (s: number) => Math.min(s, INCIDENT);

function series(exporter: keyof typeof exporters, hasHistogram: boolean, group = 'billing'): Line[] {
  const [pod, timer] = [{ job: 'billing', instance: 'a:8080' }, 'spring_kafka_listener_seconds'];
  const [listener, consumer] = [
    { ...pod, name: NUMBERED },
    { ...pod, client_id: `consumer-${group}-1` },
  ];
  const count = (s: number) => 20 * before(s) + since(s) / 1.85;
  const bucket = (le: string, value: Line['value']) =>
    hasHistogram ? [line(`${timer}_bucket`, { ...listener, le }, value)] : [];
  // Before it come a deploy, with six rebalances in five minutes, and a burst of 30,000 records that drains in 25.
  const deploy = (s: number) => Math.max(0, Math.min(6, Math.floor((s - 5 * MINUTE) / 50)));
  const burst = (s: number) => (s < 20 * MINUTE ? 0 : 30_000);
  const drained = (s: number) => Math.max(0, Math.min(30_000, 20 * (s - 20 * MINUTE)));
  const member = () => 'a';
  return [
    ...[...bucket('0.1', (s) => 20 * before(s)), ...bucket('2.0', count), ...bucket('+Inf', count)],
    line(`${timer}_count`, listener, count),
    line(`${timer}_sum`, listener, (s) => 0.8 * before(s) + since(s)),
    line('kafka_consumer_last_poll_seconds_ago', consumer, (s) => (s < INCIDENT ? s % 20 : since(s) % BATCH)),
    line('kafka_consumer_coordinator_rebalance_total', consumer, (s) => 1 + deploy(s) + Math.floor(since(s) / BATCH)),
    ...exporters[exporter](
      {
        group,
        topic: 'billing-event',
        member,
        end: (s) => 20 * s + burst(s),
        committed: (s) => 20 * before(s) + drained(s) - ((20 * before(s)) % 500),
      },
      { job: 'kafka' },
    ),
    ...exporters[exporter](
      {
        group: 'replay',
        topic: 'billing-event-dlt',
        member,
        end: (s) => 7 + Math.floor(since(s) / 200),
        committed: () => 7,
      },
      { job: 'kafka' },
    ),
    ...exporters[exporter](
      { group: 'audit', topic: 'billing-event-audit-dlt', member, end: (s) => s, committed: () => 0 },
      { job: 'kafka' },
    ),
  ];
}

function promtool(folder: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(prometheusTool('promtool'), args, { cwd: folder, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Runs `promtool test rules`, with a sample each minute. */
function testRules(rules: string, lines: Line[], expectations: object) {
  const times = Array.from({ length: END / MINUTE + 1 }, (_, at) => at * MINUTE);
  const input_series = lines.map(({ name, value }) => ({
    series: name,
    values: times.map((s) => value(s) ?? '_').join(' '),
  }));
  const tests = [{ interval: '1m', input_series, ...expectations }];
  const folder = folderWith({ 'rules.yml': rules });
  writeFileSync(`${folder}/test.yml`, JSON.stringify({ rule_files: ['rules.yml'], evaluation_interval: '1m', tests }));
  expect(promtool(folder, 'check', 'rules', '--lint-fatal', 'rules.yml')).toContain('SUCCESS');
  expect(promtool(folder, 'test', 'rules', 'test.yml')).toContain('SUCCESS');
}

const firedBy = (minute: number, alerts: string[]) => ({
  expr: 'max by (alertname) (max_over_time(ALERTS{alertstate="firing"}[1d]))',
  eval_time: `${minute}m`,
  exp_samples: alerts.map((name) => ({ labels: `{alertname="KafkaConsumer${name}"}`, value: 1 })),
});

test.each([
  ['kafka_exporter', true],
  ['kafka-lag-exporter', false],
  ['KMinion', true],
] as const)("with %s, the example's rules fire on the incident and not before", async (exporter, hasHistogram) => {
  const { stdout, stderr } = await pollwise(checkout, ['alerts', 'example']);
  expect(stderr).toBe('');
  const first = ['LatencyNearLimit', 'PollOverdue', 'SettingRecordsAside'];
  testRules(stdout, series(exporter, hasHistogram), {
    promql_expr_test: [
      firedBy(70, []),
      // Two minutes before the first eviction.
      {
        ...firedBy(73, ['PollOverdue']),
        expr: 'max by (alertname) (ALERTS{alertname=~".*Poll.*", alertstate="firing"})',
      },
      firedBy(78, first),
      firedBy(90, [...first, 'LagGrowing']),
      firedBy(130, [...first, 'LagGrowing', 'RebalancingRepeatedly']),
    ],
  });
});

test('a name stays text in queries, labels and annotations', async () => {
  const group = 'a"}) or up{{ $x }}.*\\d';
  const folder = folderWith({ ...service('g'), [settingsFile]: settings(`'${group}'`) });
  const { stdout } = await pollwise(folder, ['alerts']);
  const exp_labels = { job: 'kafka', severity: 'warning', group };
  const summary = `The lag of ${group} is above 800 records, and has grown for 10m.`;
  testRules(stdout, series('kafka_exporter', true, group), {
    alert_rule_test: [
      {
        eval_time: '100m',
        alertname: 'KafkaConsumerLagGrowing',
        exp_alerts: [{ exp_labels, exp_annotations: { summary } }],
      },
    ],
  });
});

test('each consumer gets its own numbers, its saved query and the topics that it sets records aside in', async () => {
  const producer = `const producer = new Kafka({ brokers: [] }).producer();`;
  const body = `await producer.send({ topic: 'parking-lot', messages: [message] }); await producer.send({ topic: 'g-retry', messages: [message] });`;
  const folder = folderWith({
    ...under('a', service('billing')),
    ...under('b', kafkaJsHandler(body, { top: producer })),
    'pollwise.yaml':
      'safetyFactor: 3\nprometheus:\n  exporterLabels: { job: prod }\n  queries:\n    g: "max_over_time(p99[$window]) # ours"\n',
  });
  const { stdout } = await pollwise(folder, ['alerts']);
  writeFileSync(`${folder}/rules.yml`, stdout);
  promtool(folder, 'check', 'rules', '--lint-fatal', 'rules.yml');
  const [spring, node] = parse(stdout).groups.map(({ rules }: { rules: { alert?: string; expr: string }[] }) =>
    Object.fromEntries(rules.map(({ alert, expr }) => [alert?.replace('KafkaConsumer', ''), expr])),
  );
  expect(spring).toMatchObject({
    LatencyNearLimit: expect.stringMatching(/> 0\.25$/),
    PollOverdue: expect.stringMatching(/> 100$/),
  });
  expect(node.LatencyNearLimit).toBe('(max_over_time(p99[5m]) # ours\n) > 10');
  expect(node.PollOverdue).toBeUndefined();
  expect(node.RebalancingRepeatedly).toContain('changes(kafka_consumergroup_members{consumergroup="g", job="prod"}');
  expect(node.SettingRecordsAside).toContain('parking-lot');
  expect(node.SettingRecordsAside).not.toContain('g-retry');
});
