// The chance that a sum of independent draws passes a limit. docs/latency.md has the method.
/* eslint-disable @typescript-eslint/no-non-null-assertion -- the inner loop indexes arrays of one length */
import { exact } from '../budget';
import { type Point, totalOf } from './measurement';

/** The chance lies from `low` to `high`. */
export interface Chance {
  low: number;
  estimate: number;
  high: number;
}

const TERMS = 2048;
/** As exponents: e⁻²⁰ is 2 in a billion. */
const NEGLIGIBLE = 20;
const UNSEEN = 30;
/** A blur moves a sum by over five deviations 3 times in 10 million. With rounding, the bounds allow for that. */
const BLURS = 5;
const SLACK = 4e-7;

const surely = (chance: number): Chance => ({ low: chance, estimate: chance, high: chance });
const clamped = (chance: number): number => Math.min(1, Math.max(0, chance));
const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** Bernstein: a sum strays this far from its mean with a chance under e^-exponent, if no draw strays beyond `reach`. */
function stray(variance: number, reach: number, exponent: number): number {
  const third = (reach * exponent) / 3;
  return third + Math.sqrt(third ** 2 + 2 * variance * exponent);
}

/** E[e^(-s × draw)] - 1 at s = damping + i × k × step, for each k. The 1 is left out, as it would cost the digits. */
function transformOf(points: readonly Point[], damping: number, step: number): [Float64Array, Float64Array] {
  const each = (of: (ms: number) => number): Float64Array => new Float64Array(points.map(([ms]) => of(ms)));
  const weights = new Float64Array(points.map(([, weight]) => weight));
  const [re, im] = [each((ms) => Math.expm1(-damping * ms)), each(() => 0)];
  const [turnRe, turnIm] = [each((ms) => -2 * Math.sin((step * ms) / 2) ** 2), each((ms) => -Math.sin(step * ms))];
  const [sumsRe, sumsIm] = [new Float64Array(TERMS), new Float64Array(TERMS)];
  for (let k = 0; k < TERMS; k++) {
    let sumRe = 0;
    let sumIm = 0;
    for (let at = 0; at < weights.length; at++) {
      const x = re[at]!;
      const y = im[at]!;
      sumRe += weights[at]! * x;
      sumIm += weights[at]! * y;
      re[at] = x + (1 + x) * turnRe[at]! - y * turnIm[at]!;
      im[at] = y + (1 + x) * turnIm[at]! + y * turnRe[at]!;
    }
    sumsRe[k] = sumRe;
    sumsIm[k] = sumIm;
  }
  return [sumsRe, sumsIm];
}

/**
 * Inverts the sum's Laplace transform, which is a draw's to the power of `draws`, as a Fourier series. A slight blur of
 * the sum lets the series end; moving the limit by more than the blur, each way, gives the bounds.
 */
function inverted(points: readonly Point[], draws: number, limit: number, floor: number): Chance {
  const period = 2 * (limit - floor);
  const [damping, step] = [NEGLIGIBLE / period, (2 * Math.PI) / period];
  const blur = Math.sqrt(2 * UNSEEN) / (step * TERMS);
  const [sumsRe, sumsIm] = transformOf(points, damping, step);
  const shifts = [BLURS * blur, 0, -BLURS * blur];
  const within = shifts.map(() => 0);
  for (let k = 0; k < TERMS; k++) {
    const x = sumsRe[k]!;
    const y = sumsIm[k]!;
    const frequency = k * step;
    const logSize = x > -0.5 ? Math.log1p(x * (2 + x) + y * y) : Math.log((1 + x) ** 2 + y * y);
    const exponent = (draws * logSize + blur ** 2 * (damping ** 2 - frequency ** 2)) / 2 + damping * limit;
    if (exponent < -UNSEEN) continue;
    const size = ((k === 0 ? 1 : 2) * Math.exp(exponent)) / (period * Math.sqrt(damping ** 2 + frequency ** 2));
    const phase =
      draws * Math.atan2(y, 1 + x) + frequency * (limit + blur ** 2 * damping) - Math.atan2(frequency, damping);
    for (let at = 0; at < shifts.length; at++) within[at]! += size * Math.cos(phase + frequency * shifts[at]!);
  }
  const [low = 0, estimate = 0, high = 0] = shifts.map((shift, at) => 1 - within[at]! * Math.exp(damping * shift));
  return { low: clamped(low - SLACK), estimate: clamped(estimate), high: clamped(high + SLACK) };
}

/** For points from 0 to the limit, whose weights add up to 1. */
function bySum(points: readonly Point[], draws: number, limit: number): Chance {
  const most = points.at(-1)?.[0] ?? 0;
  if (exact(draws * most) <= limit) return surely(0);
  // Where every sum is a multiple of one step, a limit halfway between two is the same limit, and clear of the blur.
  const grain = points.reduce((found, [ms]) => gcd(Math.round(ms * 1e6), found), 0) / 1e6;
  const clear = grain > 1e-5 ? (Math.floor(exact(limit / grain)) + 0.5) * grain : limit;
  const mean = totalOf(points.map(([ms, weight]) => ms * weight));
  const variance = draws * totalOf(points.map(([ms, weight]) => (ms - mean) ** 2 * weight));
  const margin = clear - draws * mean;
  if (margin > stray(variance, most - mean, NEGLIGIBLE)) return { ...surely(0), high: Math.exp(-NEGLIGIBLE) };
  if (-margin > stray(variance, mean, NEGLIGIBLE)) return { ...surely(1), low: 1 - Math.exp(-NEGLIGIBLE) };
  return inverted(points, draws, clear, Math.max(0, draws * mean - stray(variance, mean, UNSEEN)));
}

/** `points` are in order, and a time may be infinite. A sum that equals the limit does not pass it. */
export function chanceAbove(points: readonly Point[], draws: number, limit: number): Chance {
  const drawn = points.filter(([, weight]) => weight > 0);
  const least = drawn[0]?.[0] ?? 0;
  // A draw that passes the limit even with the least for all the others needs no adding up.
  const mild = drawn.filter(([ms]) => ms < Infinity && exact(ms + (draws - 1) * least) <= limit);
  if (mild.length === 0) return surely(1);
  const mildWeight = totalOf(mild.map(([, weight]) => weight));
  const fatalWeight = totalOf(drawn.slice(mild.length).map(([, weight]) => weight));
  const byOne = Math.abs(Math.expm1(draws * Math.log1p(-fatalWeight / (fatalWeight + mildWeight))));
  if (exact(draws * (mild.at(-1)?.[0] ?? 0)) <= limit) return surely(byOne);
  const excess = mild.map(([ms, weight]): Point => [ms - least, weight / mildWeight]);
  const { low, estimate, high } = bySum(excess, draws, Math.round((limit - draws * least) * 1e6) / 1e6);
  const either = (chance: number): number => byOne + (1 - byOne) * chance;
  return { low: either(low), estimate: either(estimate), high: either(high) };
}
