// What the VS Code client and the lag process say to each other, over Node's IPC channel.
// It is apart from the language server: a refresh never delays analysis, and no secret can reach a protocol trace.
import { NotificationType, RequestType } from 'vscode-jsonrpc';
import type { FetchedLatency, Metered } from '../budget/metered';
import type { PrometheusConnection } from '../prometheus/settings';
import type { Connection, ImportedConnection } from './connection/settings';
import type { Fault } from './failure';
import type { ClusterView, GroupDetail, History } from './view';

/** Brokers, an exporter's metrics, or the output of `kafka-consumer-groups --describe`. */
export type Origin = Connection | { prometheus: PrometheusConnection } | { described: string };

export interface WatchOptions {
  /** Null polls nothing: it is paused, or nobody is looking and nothing is pinned. */
  intervalMs: number | null;
  pinned: string[];
  /** The lag above which a pinned group raises alerts. */
  threshold: number;
  /** By group, the poll deadline that the workspace gives it. */
  deadlinesMs: [groupId: string, ms: number][];
}

/** Starts to watch a cluster, in place of any by that name. */
export const Watch = new NotificationType<{ cluster: string; connection: Origin; options: WatchOptions }>('watch');
export const Configure = new NotificationType<{ cluster: string; options: WatchOptions }>('configure');
/** Reads a cluster once, now, even while paused or backing off. */
export const Refresh = new NotificationType<{ cluster: string }>('refresh');
export const Forget = new NotificationType<{ cluster: string }>('forget');

/** From the lag process, after each refresh. */
export const Refreshed = new NotificationType<{ cluster: string; view: ClusterView }>('refreshed');

/** Answered from the last refresh, with no request to the cluster. */
export const GetGroup = new RequestType<{ cluster: string; groupId: string }, GroupDetail | null, void>('group');

/** Connects to every broker once. */
export const TryConnection = new RequestType<Connection, { faults: Fault[]; brokers: number }, void>('try');

export const ImportProperties = new RequestType<{ path: string }, ImportedConnection | { fault: Fault }, void>(
  'import',
);

/** Asks a Prometheus for the time. */
export const TryPrometheus = new RequestType<PrometheusConnection, Fault | null, void>('try-prometheus');

export interface LatencyRequest {
  prometheus: PrometheusConnection;
  consumer: Metered;
  window: string;
}

export const FetchLatency = new RequestType<LatencyRequest, FetchedLatency | { fault: Fault }, void>('latency');

export interface PastRequest {
  prometheus: PrometheusConnection;
  groupId: string;
  windowMs: number;
}

/** A group's history, as an exporter has told it. */
export interface Past {
  history: History;
  /** When it was asked for. */
  until: number;
  exporter: string;
  warnings: Fault[];
}

export const GetPast = new RequestType<PastRequest, Past | { fault: Fault }, void>('past');
