// The planner's simulation beside real consumers on a real broker: see docs/simulation.md.
import { startKafka } from '../../scripts/kafka/broker.mjs';
import { playInKafkaJs } from '../../scripts/kafka/slow-spell-kafkajs.mjs';
import { playInJava } from '../../scripts/kafka/slow-spell.mjs';
import { load } from './load.mjs';
import { percentile } from './measure.mjs';
import { printTable } from './report.mjs';

const RUNS = 3;
/** The defaults of 300 s and 3 s, at a hundredth. */
const [DEADLINE_MS, REJOIN_MS] = [3000, 30];

const spellOf = (kind, records, members, { slowMs = 60, usualMs = 10, rate = 40 } = {}) => ({
  budget: { records, perRecordMs: slowMs, fixedMs: 0, deadlineMs: DEADLINE_MS, safetyFactor: 2 },
  ...{ kind, usualMs, lengthMs: 20_000, arrivalRate: rate * members, members, partitions: members },
  ...{ rejoinMs: REJOIN_MS, spread: 0.5 },
});

const CASES = [
  ['Java, 100 records, 1 member', spellOf('batch', 100, 1)],
  ['Java, 100 records, 2 members', spellOf('batch', 100, 2)],
  ['Java, 20 records, 1 member', spellOf('batch', 20, 1)],
  ['Java, 20 records, 2 members', spellOf('batch', 20, 2)],
  ['KafkaJS eachMessage', spellOf('one', 1, 1, { slowMs: 4500, usualMs: 50, rate: 5 })],
  ['KafkaJS eachBatch', spellOf('fetch', 1024, 1, { slowMs: 150, usualMs: 3, rate: 20 })],
];

const seconds = (ms) => (ms === null ? 'never' : (ms / 1000).toFixed(1));
const FIGURES = { evictions: String, repeated: String, peakLag: String, recoveryMs: seconds };

export async function benchSimulation() {
  const { simulate, usualLag } = load('server/src/budget/simulation/simulate', 'server/src/budget/simulation/spell');
  const spells = CASES.map(([, spell]) => ({ ...spell, usualLag: usualLag(spell) }));
  const inJava = spells.filter(({ kind }) => kind === 'batch');

  const kafka = await startKafka({ settings: () => ({ 'group.initial.rebalance.delay.ms': REJOIN_MS }) });
  const runs = [];
  try {
    while (runs.length < RUNS) {
      const inNode = spells.slice(inJava.length).map((spell) => playInKafkaJs(kafka, spell));
      runs.push((await Promise.all([playInJava(kafka, inJava), ...inNode])).flat());
    }
  } finally {
    await kafka.stop();
  }

  const rows = CASES.map(([title, spell], index) => {
    const predicted = simulate(spell);
    const cells = Object.entries(FIGURES).map(([name, format]) => {
      const real = runs.map((outcomes) => outcomes[index][name] ?? Infinity);
      const [least, median, most] = [0.01, 0.5, 1].map((share) => percentile(real, share));
      const shown = (value) => format(value === Infinity ? null : value);
      return `${format(predicted[name])} / ${shown(median)}${least === most ? '' : ` (${shown(least)}–${shown(most)})`}`;
    });
    return [title, ...cells];
  });
  printTable(
    `A slow spell: simulated / real, as the median of ${RUNS} runs and their range`,
    ['Consumer', 'Evictions', 'Repeated', 'Peak lag', 'Recovery, s'],
    rows,
  );
}
