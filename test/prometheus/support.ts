// Series under the names that the example service and the exporters give them, and ways to ask about them.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { cli } from '../cli/harness';

export const NUMBERED = 'org.springframework.kafka.KafkaListenerEndpointContainer#0-0';

type Labels = Record<string, string | number>;

/** Its value so many seconds after its start. Undefined is a scrape that lacks it. */
export interface Line {
  name: string;
  value: (seconds: number) => number | undefined;
}

const escaped = (text: string) => text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');

export const line = (metric: string, labels: Labels, value: Line['value']): Line => ({
  name: `${metric}{${Object.entries(labels).map(([name, text]) => `${name}="${escaped(String(text))}"`)}}`,
  value,
});

/** For `startPrometheus`. By default it reaches into the future, so that it is never stale on a slow machine. */
export function past(lines: Line[], { beforeS = 3600, afterS = 900, stepS = 30 } = {}) {
  const start = Math.floor(Date.now() / 1000) - beforeS;
  const times = Array.from({ length: (beforeS + afterS) / stepS + 1 }, (_, at) => at * stepS);
  return lines
    .flatMap(({ name, value }) =>
      times.flatMap((s) => (value(s) === undefined ? [] : `${name} ${value(s)} ${start + s}`)),
    )
    .join('\n');
}

/** Spring's timer at 100 records a second. `shares` tells by bound which share of them took no longer. */
export function timer(labels: Labels, shares: Record<string, number> = {}, perSecond = 100): Line[] {
  const buckets = Object.entries(Object.keys(shares).length > 0 ? { ...shares, '+Inf': 1 } : {});
  const metric = 'spring_kafka_listener_seconds';
  return [
    ...buckets.map(([le, share]) => line(`${metric}_bucket`, { ...labels, le }, (s) => s * perSecond * share)),
    line(`${metric}_count`, labels, (s) => s * perSecond),
    line(`${metric}_sum`, labels, (s) => s * perSecond * 0.05),
  ];
}

export const client = (labels: Labels, group: string) =>
  line('kafka_consumer_last_poll_seconds_ago', { ...labels, client_id: `consumer-${group}-1` }, () => 0);

export interface Group {
  group: string;
  topic: string;
  partition?: number;
  end: (seconds: number) => number;
  /** Undefined where nothing is committed. */
  committed: (seconds: number) => number | undefined;
  /** The id of its one member. */
  member: (seconds: number) => string | undefined;
}

const lagOf = ({ end, committed }: Group, s: number) =>
  committed(s) === undefined ? undefined : end(s) - committed(s)!;

/** What each says of one partition. */
export const exporters = {
  kafka_exporter(group: Group, common: Labels): Line[] {
    const place = { ...common, topic: group.topic, partition: group.partition ?? 0 };
    const own = { ...place, consumergroup: group.group };
    return [
      line('kafka_topic_partition_current_offset', place, group.end),
      line('kafka_topic_partition_oldest_offset', place, () => 0),
      line('kafka_consumergroup_current_offset', own, (s) => group.committed(s) ?? -1),
      line('kafka_consumergroup_lag', own, (s) => lagOf(group, s) ?? -1),
      line('kafka_consumergroup_members', { ...common, consumergroup: group.group }, (s) => (group.member(s) ? 1 : 0)),
    ].slice(0, group.partition ? -1 : undefined);
  },
  'kafka-lag-exporter'(group: Group, common: Labels): Line[] {
    const place = { ...common, cluster_name: 'main', topic: group.topic, partition: group.partition ?? 0 };
    const ids = new Set(Array.from({ length: 451 }, (_, at) => group.member(at * 10)));
    return [
      line('kafka_partition_latest_offset', place, group.end),
      line('kafka_partition_earliest_offset', place, () => 0),
      ...[...ids].flatMap((id) => {
        const [consumer_id, client_id, member_host] = id ? [id, 'consumer-1', '/10.0.0.5'] : Array(3).fill('unknown');
        const own = { ...place, group: group.group, consumer_id, client_id, member_host };
        const whileOwned = (value: Line['value']) => (s: number) =>
          group.member(s) === id ? (value(s) ?? NaN) : undefined;
        return [
          line('kafka_consumergroup_group_offset', own, whileOwned(group.committed)),
          line(
            'kafka_consumergroup_group_lag',
            own,
            whileOwned((s) => lagOf(group, s)),
          ),
        ];
      }),
    ];
  },
  KMinion(group: Group, common: Labels): Line[] {
    const place = { ...common, topic_name: group.topic, partition_id: group.partition ?? 0 };
    const own = { ...place, group_id: group.group };
    return [
      line('kminion_kafka_topic_partition_high_water_mark', place, group.end),
      line('kminion_kafka_topic_partition_low_water_mark', place, () => 0),
      line('kminion_kafka_consumer_group_topic_partition_lag', own, (s) => lagOf(group, s) ?? group.end(s) + 1),
      line('kminion_kafka_consumer_group_members', { ...common, group_id: group.group }, (s) =>
        group.member(s) ? 1 : 0,
      ),
    ].slice(0, group.partition ? -1 : undefined);
  },
};

/** A server on loopback that lasts as long as the test. */
export async function serve(answer: RequestListener, tls?: https.ServerOptions) {
  const server = (tls ? https.createServer(tls, answer) : createServer(answer)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** It does not block, so a server in this process can answer. No variable of the user's reaches it. */
export function pollwise(cwd: string, args: string[], { env = {}, input = '' as string | Buffer } = {}) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [cli, ...args], { cwd, env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin!.on('error', () => undefined).end(input);
  });
}
