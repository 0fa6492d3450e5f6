// The whole of `pollwise lag` against the whole of Kafka's own tool.
import assert from 'node:assert/strict';
import path from 'node:path';
import { root } from '../../../scripts/run.mjs';
import { execute, medianTimes, peakMemory } from '../measure.mjs';
import { mb, ms, printTable } from '../report.mjs';
import { sum } from './seed.mjs';

const RUNS = 5;

/** The sum of the LAG column, in tables whose cells up to it are single words. */
function lagInTables(text) {
  const rows = text.split('\n').map((line) => line.trim().split(/\s+/));
  const column = rows.find(([first]) => first === 'GROUP').indexOf('LAG');
  return sum(
    rows.filter(([first]) => first.startsWith('group-')).map((row) => Number(row[column].replaceAll(',', ''))),
  );
}

export function compareCommands({ address, classpath }, lag) {
  const ours = [path.join(root, 'dist/cli.js'), 'lag', '--bootstrap-server', address];
  const jobs = [
    {
      name: 'kafka-consumer-groups',
      command: 'java',
      // The heap and the collector that Kafka's own script gives it.
      args: [
        ...['-Xmx256M', '-XX:+UseG1GC', '-cp', classpath, 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand'],
        ...['--bootstrap-server', address, '--describe', '--all-groups'],
      ],
      lagIn: lagInTables,
    },
    { name: 'pollwise lag', command: process.execPath, args: ours, lagIn: lagInTables },
    {
      name: 'pollwise lag --format json',
      command: process.execPath,
      args: [...ours, '--format', 'json'],
      lagIn: (text) => sum(JSON.parse(text).groups.flatMap(({ partitions }) => partitions.map(({ lag }) => lag))),
    },
  ];
  for (const job of jobs) assert.equal(job.lagIn(execute(job, 'pipe').stdout), lag, `The total lag of ${job.name}`);

  const times = medianTimes(jobs, RUNS);
  printTable(
    `The whole command (median of ${RUNS}); each found a total lag of ${lag}`,
    ['Command', 'Time', 'As fast', 'Peak'],
    jobs.map((job, index) => [
      job.name,
      ms(times[index]),
      `${(times[0] / times[index]).toFixed(1)}x`,
      mb(peakMemory(job)),
    ]),
  );
}
