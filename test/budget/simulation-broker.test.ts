import { expect, test } from 'vitest';
import { startKafka } from '../../scripts/kafka/broker.mjs';
import { playInJava } from '../../scripts/kafka/slow-spell.mjs';
import { simulate } from '../../server/src/budget/simulation/simulate';
import { usualLag } from '../../server/src/budget/simulation/spell';

// A full batch takes twice the deadline or a fifth of it, and the usual load is light, so that pauses change little.
const spellOf = (records: number) => ({
  budget: { records, perRecordMs: 200, fixedMs: 0, deadlineMs: 2000, safetyFactor: 2 },
  ...{ kind: 'batch', usualMs: 2, lengthMs: 7000, arrivalRate: 25, members: 1, partitions: 1, rejoinMs: 30 },
});

test("the simulation foretells a real Java consumer's slow spell", async ({ onTestFinished }) => {
  const kafka = await startKafka();
  onTestFinished(() => kafka.stop());
  const spells = [spellOf(20), spellOf(2)];
  const [evicted, safe] = spells.map((spell) => simulate(spell));
  const real = await playInJava(
    kafka,
    spells.map((spell) => ({ ...spell, usualLag: usualLag(spell) })),
  );

  expect(evicted.evictions).toBeGreaterThan(0);
  expect(real[0].evictions).toBeGreaterThan(0);
  expect(Math.abs(real[0].evictions - evicted.evictions)).toBeLessThanOrEqual(1);
  expect(real[0].repeated).toBeGreaterThanOrEqual(10);
  expect(Math.abs(real[0].repeated - evicted.repeated)).toBeLessThanOrEqual(25);
  for (const outcome of [safe, real[1]]) expect(outcome).toMatchObject({ evictions: 0, repeated: 0 });
  [evicted, safe].forEach(({ peakLag }, index) => {
    expect(real[index].peakLag / peakLag).toBeGreaterThan(0.6);
    expect(real[index].peakLag / peakLag).toBeLessThan(1.8);
    expect(real[index].recoveryMs).not.toBeNull();
  });
});
