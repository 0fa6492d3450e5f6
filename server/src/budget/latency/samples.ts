// Gathers durations, settles their unit and their decimal mark, and sums them up.
import { exact } from '../budget';
import type { Cell, Mark } from './cell';
import { type Dialogue, Stop } from './dialogue';
import type { Band, Figure, Measurement, Point } from './measurement';
import { askUnit } from './units';

const MOST_SAMPLES = 5_000_000;
/** Kafka's longest deadline, 24 days. */
const LONGEST_MS = 2 ** 31;
const MOST_UNGROUPED = 400;
const MOST_BANDS = 40;

interface Pile extends Pick<Cell, 'unit' | 'doubtful'> {
  amounts: number[];
  example: string;
}

export class Samples {
  /** Cells that the same answers will scale. */
  readonly #piles: Pile[] = [];
  readonly #decimals = new Set<Mark>();
  #count = 0;

  add({ amount, unit, decimal, doubtful }: Cell, text: string): void {
    if (++this.#count > MOST_SAMPLES) throw new Stop('It has more than the limit of 5 million durations.');
    if (decimal) this.#decimals.add(decimal);
    // Zero is the same in every unit.
    const known = amount === 0 ? 1 : unit;
    const pile = this.#piles.find((each) => each.unit === known && each.doubtful === doubtful);
    if (pile) pile.amounts.push(amount);
    else this.#piles.push({ unit: known, doubtful, amounts: [amount], example: text.trim() });
  }

  /** `named` is the unit that a heading gives to bare numbers. */
  measure(dialogue: Dialogue, named: number | undefined): Measurement {
    if (this.#count === 0) throw new Stop('No durations were found. Write them like 120 ms or 1.85 s.');
    const decimal = this.#decimal(dialogue);
    const bare = this.#piles.find(({ unit }) => unit === undefined);
    const bareUnit = named ?? (bare ? askUnit(dialogue, bare.example) : 1);
    const all = new Float64Array(this.#count);
    let at = 0;
    for (const { amounts, unit = bareUnit, doubtful = decimal } of this.#piles) {
      const scale = doubtful === decimal ? unit : 1000 * unit;
      for (const amount of amounts) all[at++] = amount * scale;
    }
    if ((all.sort().at(-1) ?? 0) > LONGEST_MS) {
      throw new Stop('Some are longer than 24 days. They may be timestamps, or in another unit.');
    }
    return measurementOf(all);
  }

  #decimal(dialogue: Dialogue): string | undefined {
    const { doubtful, example = '' } = this.#piles.find((pile) => pile.doubtful) ?? {};
    if (!doubtful) return undefined;
    if (this.#decimals.size === 1) return [...this.#decimals][0];
    return dialogue.ask('mark', `Which number is ${example}?`, [
      [doubtful, `${example.replace(',', '.')}, with decimals`],
      [doubtful === '.' ? ',' : '.', `${example.replace(doubtful, '')}, with thousands`],
    ]);
  }
}

/** Each distinct time, with how often it occurs. */
function eachRun(sorted: Float64Array, visit: (ms: number, count: number, slower: number) => void): void {
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (end < sorted.length && sorted[end] === sorted[start]) end++;
    visit(sorted[start] ?? 0, end - start, sorted.length - end);
  }
}

/** A group spans at most 5%, and holds at most 1/128 of all and 1/16 of the slower ones, so the slowest stay apart. */
function pointsOf(sorted: Float64Array): Point[] {
  let distinct = 0;
  eachRun(sorted, () => distinct++);
  const groups: { least: number; sum: number; count: number; isMixed: boolean }[] = [];
  eachRun(sorted, (ms, count, slower) => {
    const last = groups.at(-1);
    const room = distinct > MOST_UNGROUPED ? Math.min(sorted.length / 128, slower / 16) : 0;
    if (last && last.count + count <= room && ms <= Math.max(1.05 * last.least, 1e-6)) {
      last.sum += ms * count;
      last.count += count;
      last.isMixed = true;
    } else groups.push({ least: ms, sum: ms * count, count, isMixed: false });
  });
  return groups.map(({ least, sum, count, isMixed }) => [
    isMixed ? Number((sum / count).toPrecision(8)) : exact(least),
    count,
  ]);
}

/** Of equal width on a logarithmic scale. The first takes in the zeros. */
function bandsOf(sorted: Float64Array): Band[] {
  const [least, most] = [sorted.find((ms) => ms > 0) ?? 0, sorted.at(-1) ?? 0];
  const count = least === most ? 1 : Math.min(MOST_BANDS, Math.ceil(2 * Math.sqrt(sorted.length)));
  const edge = (at: number): number => (at === count ? most : least * (most / least) ** (at / count));
  let end = 0;
  return Array.from({ length: count }, (_, at): Band => {
    const [start, to] = [end, edge(at + 1)];
    while ((sorted[end] ?? Infinity) <= to) end++;
    return [exact(at === 0 ? (sorted[0] ?? 0) : edge(at)), exact(to), end - start];
  });
}

export function measurementOf(sorted: Float64Array): Measurement {
  // By nearest rank, so that each figure is a time that was measured.
  const percentile = (percent: number): Figure => ({
    ms: exact(sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? 0),
    sense: 'exact',
  });
  return {
    kind: 'samples',
    count: sorted.length,
    meanMs: exact(sorted.reduce((sum, ms) => sum + ms, 0) / sorted.length),
    p50: percentile(50),
    p99: percentile(99),
    max: percentile(100),
    bands: bandsOf(sorted),
    points: pointsOf(sorted),
  };
}
