// The entry of dist/lag.js, which the VS Code client forks. It ends when the client does.
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { Prometheus } from '../prometheus/client';
import { fetchLatency } from '../prometheus/latency';
import { importProperties } from './connection/import';
import { type Fault, faultOf } from './failure';
import { readerOf } from './feed';
import { readPast } from './indirect/past';
import { Monitor } from './monitor';
import {
  Configure,
  FetchLatency,
  Forget,
  GetGroup,
  GetPast,
  ImportProperties,
  Refresh,
  Refreshed,
  TryConnection,
  TryPrometheus,
  Watch,
} from './protocol';
import type { ClusterReader } from './reading/reader';

const client = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
const monitors = new Map<string, Monitor>();

function forget({ cluster }: { cluster: string }): void {
  monitors.get(cluster)?.close();
  monitors.delete(cluster);
}

client.onNotification(Watch, ({ cluster, connection, options }) => {
  forget({ cluster });
  const monitor = new Monitor(connection, {
    onRefreshed: (view) => void client.sendNotification(Refreshed, { cluster, view }),
  });
  monitors.set(cluster, monitor);
  monitor.configure(options);
});
client.onNotification(Configure, ({ cluster, options }) => monitors.get(cluster)?.configure(options));
client.onNotification(Refresh, ({ cluster }) => void monitors.get(cluster)?.refresh());
client.onNotification(Forget, forget);
client.onRequest(GetGroup, ({ cluster, groupId }) => monitors.get(cluster)?.group(groupId) ?? null);

client.onRequest(TryConnection, async (connection) => {
  let reader: ClusterReader | undefined;
  try {
    reader = readerOf(connection);
    return await reader.reachAll();
  } catch (error) {
    return { faults: [faultOf(error)], brokers: 0 };
  } finally {
    reader?.close();
  }
});

async function orFault<T>(ask: () => Promise<T>): Promise<T | { fault: Fault }> {
  try {
    return await ask();
  } catch (error) {
    return { fault: faultOf(error) };
  }
}

client.onRequest(ImportProperties, ({ path }) => orFault(() => importProperties(path)));
client.onRequest(TryPrometheus, async (connection) => {
  const answer = await orFault(() => new Prometheus(connection).now());
  return typeof answer === 'number' ? null : answer.fault;
});
client.onRequest(FetchLatency, ({ prometheus, consumer, window }) =>
  orFault(() => fetchLatency(new Prometheus(prometheus), consumer, window)),
);
client.onRequest(GetPast, ({ prometheus, groupId, windowMs }) =>
  orFault(() => readPast(prometheus, groupId, windowMs)),
);

process.on('disconnect', () => process.exit());
client.listen();
