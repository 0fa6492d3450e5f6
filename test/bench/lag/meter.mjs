// A relay in front of the broker that counts requests, and the time for which any is unanswered.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const SIZE_BYTES = 4;

/** Calls back as each of Kafka's size-prefixed messages ends. */
function onMessageEnd(socket, callback) {
  let [prefix, left] = [[], 0];
  socket.on('data', (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (left === 0) {
        if (prefix.push(chunk[at++]) === SIZE_BYTES) [left, prefix] = [Buffer.from(prefix).readInt32BE(), []];
        continue;
      }
      const taken = Math.min(left, chunk.length - at);
      [at, left] = [at + taken, left - taken];
      if (left === 0) callback();
    }
  });
}

export async function startMeter(brokerPort) {
  let [requests, brokerMs, unanswered, since] = [0, 0, 0, 0];
  const server = createServer({ noDelay: true }, (client) => {
    const broker = connect({ host: '127.0.0.1', port: brokerPort, noDelay: true });
    onMessageEnd(client, () => {
      requests++;
      if (unanswered++ === 0) since = performance.now();
    });
    onMessageEnd(broker, () => {
      if (--unanswered === 0) brokerMs += performance.now() - since;
    });
    client.on('error', () => broker.destroy()).pipe(broker);
    broker.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    address: `127.0.0.1:${server.address().port}`,
    /** Adds the meter's figures to what `work` resolves to. */
    async during(work) {
      [requests, brokerMs] = [0, 0];
      return { ...(await work()), requests, brokerMs };
    },
    stop: () => server.close(),
  };
}
