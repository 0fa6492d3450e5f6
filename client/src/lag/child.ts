import { fork } from 'node:child_process';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import type { FetchedLatency } from '../../../server/src/budget/metered';
import type { Connection, ImportedConnection } from '../../../server/src/lag/connection/settings';
import type { Fault } from '../../../server/src/lag/failure';
import * as protocol from '../../../server/src/lag/protocol';
import type { ClusterView, GroupDetail } from '../../../server/src/lag/view';
import type { PrometheusConnection } from '../../../server/src/prometheus/settings';

export interface Refreshed {
  cluster: string;
  view: ClusterView;
}

/** One run of the lag process. */
export interface Child {
  watch(cluster: string, connection: protocol.Origin, options: protocol.WatchOptions): Promise<void>;
  configure(cluster: string, options: protocol.WatchOptions): Promise<void>;
  refresh(cluster: string): Promise<void>;
  forget(cluster: string): Promise<void>;
  group(cluster: string, groupId: string): Promise<GroupDetail | null>;
  tryConnection(connection: Connection): Promise<{ faults: Fault[]; brokers: number }>;
  importProperties(path: string): Promise<ImportedConnection | { fault: Fault }>;
  tryPrometheus(connection: PrometheusConnection): Promise<Fault | null>;
  latency(request: protocol.LatencyRequest): Promise<FetchedLatency | { fault: Fault }>;
  past(request: protocol.PastRequest): Promise<protocol.Past | { fault: Fault }>;
  stop(): void;
}

interface Listeners {
  onRefreshed: (refreshed: Refreshed) => void;
  onOutput: (text: string) => void;
  /** It has ended without being asked to. */
  onDeath: () => void;
}

export function startChild(module: string, { onRefreshed, onOutput, onDeath }: Listeners): Child {
  // Without the extension host's own arguments, such as its debugger's port.
  const child = fork(module, { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const rpc = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  let isRunning = true;

  function stop(): void {
    isRunning = false;
    rpc.dispose();
    child.kill();
  }

  function die(): void {
    if (!isRunning) return;
    stop();
    onDeath();
  }

  child.stderr?.setEncoding('utf8').on('data', onOutput);
  child.on('exit', die).on('error', die);
  rpc.onNotification(protocol.Refreshed, onRefreshed);
  rpc.listen();
  return {
    watch: (cluster, connection, options) => rpc.sendNotification(protocol.Watch, { cluster, connection, options }),
    configure: (cluster, options) => rpc.sendNotification(protocol.Configure, { cluster, options }),
    refresh: (cluster) => rpc.sendNotification(protocol.Refresh, { cluster }),
    forget: (cluster) => rpc.sendNotification(protocol.Forget, { cluster }),
    group: (cluster, groupId) => rpc.sendRequest(protocol.GetGroup, { cluster, groupId }),
    tryConnection: (connection) => rpc.sendRequest(protocol.TryConnection, connection),
    importProperties: (path) => rpc.sendRequest(protocol.ImportProperties, { path }),
    tryPrometheus: (connection) => rpc.sendRequest(protocol.TryPrometheus, connection),
    latency: (request) => rpc.sendRequest(protocol.FetchLatency, request),
    past: (request) => rpc.sendRequest(protocol.GetPast, request),
    stop,
  };
}
