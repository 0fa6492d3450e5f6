// The entry of dist/lag.js, which the VS Code client forks. It ends when the client does.
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { importProperties } from './connection/import';
import { faultOf } from './failure';
import { Monitor, readerOf } from './monitor';
import { Configure, Forget, GetGroup, ImportProperties, Refresh, Refreshed, TryConnection, Watch } from './protocol';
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
client.onRequest(ImportProperties, ({ path }) =>
  importProperties(path).catch((error: unknown) => ({ fault: faultOf(error) })),
);

process.on('disconnect', () => process.exit());
client.listen();
