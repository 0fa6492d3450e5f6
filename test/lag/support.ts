import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { expect, type TestContext } from 'vitest';
import { Monitor } from '../../server/src/lag/monitor';

export const eventually = <T>(value: () => T, context = { expect }) =>
  context.expect.poll(value, { timeout: 90_000, interval: 200 });

export const watchOptions = { intervalMs: null, pinned: [], threshold: 10_000, deadlinesMs: [] };

export function monitorOf({ onTestFinished }: TestContext, settings: object, options?: object) {
  const monitor = new Monitor({ settings: { bootstrapServers: [], ...settings }, secrets: {} }, options);
  onTestFinished(() => monitor.close());
  return monitor;
}

export const kindsOf = (row: { notes: { kind: string }[] }) => row.notes.map(({ kind }) => kind);

/** A port-forward to a broker, which notes each request that passes. `rewrite` may change a reply's bytes. */
export async function recordingProxy(
  { onTestFinished }: TestContext,
  port: number,
  rewrite?: (apiKey: number, reply: Buffer) => void,
) {
  const requests: { apiKey: number; version: number; frame: Buffer }[] = [];
  const sockets = new Set<Socket>();
  const eachFrame = (socket: Socket, take: (frame: Buffer) => void) => {
    let bytes = Buffer.alloc(0);
    socket.on('data', (chunk) => {
      for (bytes = Buffer.concat([bytes, chunk]); bytes.length >= 4 && bytes.length >= 4 + bytes.readInt32BE();) {
        take(bytes.subarray(0, 4 + bytes.readInt32BE()));
        bytes = bytes.subarray(4 + bytes.readInt32BE());
      }
    });
  };
  const server = createServer((client) => {
    const broker = connect(port, '127.0.0.1');
    const asked: number[] = [];
    for (const socket of [client, broker]) {
      sockets.add(socket.setNoDelay());
      socket.on('error', () => undefined).on('close', () => [client, broker].forEach((each) => each.destroy()));
    }
    eachFrame(client, (frame) => {
      requests.push({ apiKey: frame.readInt16BE(4), version: frame.readInt16BE(6), frame });
      asked.push(frame.readInt16BE(4));
      broker.write(frame);
    });
    eachFrame(broker, (frame) => {
      rewrite?.(asked.shift()!, frame);
      client.write(frame);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  const address = `127.0.0.1:${server.address().port}`;
  return { requests, settings: { bootstrapServers: [address], addressMap: { [`127.0.0.1:${port}`]: address } } };
}
