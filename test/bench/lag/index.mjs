// Reading lag: the whole command, a warm refresh, its requests, first rows, and memory over a long watch.
import assert from 'node:assert/strict';
import { KAFKA_VERSION, startKafka } from '../../../scripts/kafka/broker.mjs';
import { startDriver } from '../../../scripts/kafka/driver.mjs';
import { percentile } from '../measure.mjs';
import { mb, ms, printTable } from '../report.mjs';
import { compareCommands } from './commands.mjs';
import { startMeter } from './meter.mjs';
import { buildReaders } from './readers.mjs';
import { produce, seededLag, seedGroups, seedTopics } from './seed.mjs';

const GROUPS = { usual: 1000, many: 10_000 };
const WATCH = { refreshes: 3000, intervalMs: 5000, produceEvery: 5, weighEvery: 500 };
const COLD_STARTS = 5;

const median = (results, field) =>
  percentile(
    results.map((result) => result[field]),
    0.5,
  );

/** Each reader's results after the warm-up. They take turns, each going first as often, so that load hits all alike. */
async function inTurns(readers, { warmUp, runs, lag }) {
  const results = readers.map(() => []);
  try {
    for (let round = 0; round < warmUp + runs; round++) {
      for (const turn of readers.keys()) {
        const index = (round + turn) % readers.length;
        const result = await readers[index].refresh();
        assert.equal(result.lag, lag, `The total lag of reader ${index}`);
        if (round >= warmUp) results[index].push(result);
      }
    }
    return results;
  } finally {
    for (const reader of readers) reader.stop();
  }
}

async function compareRefreshes(kafka, start, { groups, ...rounds }) {
  const names = ['kadm ListGroups + Lag', 'Monitor.refresh', 'through dist/lag.js'];
  const direct = await inTurns(
    [start.kadm, start.monitor, start.process].map((each) => each(kafka.address)),
    rounds,
  );

  // Apart, so that the relay slows none of the times above.
  const meter = await startMeter(kafka.brokers[0].port);
  const behindMeter = [start.kadm, start.monitor]
    .map((each) => each(kafka.address, meter.address))
    .map(({ refresh, stop }) => ({ refresh: () => meter.during(refresh), stop }));
  const metered = await inTurns(behindMeter, rounds).finally(meter.stop);
  const shares = metered.map((results) => results.map(({ brokerMs, ms }) => ({ share: brokerMs / ms })));

  printTable(
    `A warm refresh of ${groups} groups (${rounds.runs} each); each found a total lag of ${rounds.lag}`,
    ['Reader', 'p50', 'p95', 'As fast', 'Requests', "Broker's share"],
    direct.map((results, index) => [
      names[index],
      ms(median(results, 'ms')),
      ms(
        percentile(
          results.map(({ ms }) => ms),
          0.95,
        ),
      ),
      `${(median(direct[0], 'ms') / median(results, 'ms')).toFixed(2)}x`,
      ...(metered[index]
        ? [median(metered[index], 'requests'), `${(median(shares[index], 'share') * 100).toFixed(0)}%`]
        : ['', '']),
    ]),
  );
}

/** Resolves to the records that it added to each partition, to keep every group's lag moving. */
async function watchMemory(kafka, start, driver) {
  const reader = start.monitor(kafka.address);
  const rows = [];
  let added = 0;
  try {
    for (let count = 1; count <= WATCH.refreshes; count++) {
      if (count % WATCH.produceEvery === 0) await produce(driver, 1).then(() => added++);
      const weigh = count === 100 || count % WATCH.weighEvery === 0;
      const { lag, memory } = await reader.refresh({ skipMs: WATCH.intervalMs, weigh });
      if (!weigh) continue;
      assert.equal(lag, seededLag(GROUPS.usual, added), 'The total lag while watching');
      const hours = ((count * WATCH.intervalMs) / 3_600_000).toFixed(1);
      rows.push([count, `${hours} h`, mb((memory.heapUsed + memory.external) / 1e6), mb(memory.rss / 1e6)]);
    }
  } finally {
    reader.stop();
  }
  printTable(
    `Memory while watching ${GROUPS.usual} groups`,
    ['Refreshes', 'Watched', 'Heap and buffers', 'Resident'],
    rows,
  );
  return added;
}

async function timeFirstRows(kafka, start, lag) {
  const results = [];
  for (let run = 0; run < COLD_STARTS; run++) {
    results.push(...(await inTurns([start.process(kafka.address)], { warmUp: 0, runs: 1, lag })).flat());
  }
  printTable(
    `From starting dist/lag.js, with ${GROUPS.many} groups (median of ${COLD_STARTS})`,
    ['Until', 'Time'],
    [
      ['the first rows', ms(median(results, 'firstRowsMs'))],
      ['every figure', ms(median(results, 'sinceStartMs'))],
    ],
  );
}

export async function benchLag(scratch) {
  const start = buildReaders(scratch);
  console.log(`\nSeeding Apache Kafka ${KAFKA_VERSION} with ${GROUPS.usual} groups of 20 partitions...`);
  const kafka = await startKafka({ jvmArguments: ['-XX:+UseG1GC', '-Xms1g'] });
  const driver = startDriver(kafka);
  try {
    await seedTopics(driver);
    await seedGroups(driver, 0, GROUPS.usual);
    // First, as its warm-up is the broker's too.
    await compareRefreshes(kafka, start, {
      groups: GROUPS.usual,
      lag: seededLag(GROUPS.usual),
      warmUp: 150,
      runs: 100,
    });
    compareCommands(kafka, seededLag(GROUPS.usual));
    const added = await watchMemory(kafka, start, driver);

    await seedGroups(driver, GROUPS.usual, GROUPS.many);
    const lag = seededLag(GROUPS.many, added);
    await compareRefreshes(kafka, start, { groups: GROUPS.many, lag, warmUp: 5, runs: 15 });
    await timeFirstRows(kafka, start, lag);
  } finally {
    await driver.stop();
    await kafka.stop();
  }
}
