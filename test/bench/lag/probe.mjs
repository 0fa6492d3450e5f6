// Pollwise's counterpart of kadm/main.go, bundled with the Monitor. A line of input asks for one refresh.
import { createInterface } from 'node:readline';
import { Monitor } from '../../../server/src/lag/monitor';

const [address, dialled] = process.argv.slice(2);
const monitor = new Monitor({
  settings: { bootstrapServers: [address], addressMap: { [address]: dialled } },
  secrets: {},
});

// The clock can be put forward between refreshes, so that hours of history take minutes.
let skippedMs = 0;
const { now } = Date;
Date.now = () => now() + skippedMs;

createInterface({ input: process.stdin })
  .on('line', async (line) => {
    const { skipMs = 0, weigh } = JSON.parse(line);
    skippedMs += skipMs;
    const start = performance.now();
    const { groups, fault } = await monitor.refresh();
    const ms = performance.now() - start;
    if (fault) throw new Error(fault.message);
    if (weigh) globalThis.gc();
    const lag = groups.reduce((total, group) => total + group.lag, 0);
    console.log(JSON.stringify({ ms, lag, memory: weigh && process.memoryUsage() }));
  })
  .on('close', () => monitor.close());
