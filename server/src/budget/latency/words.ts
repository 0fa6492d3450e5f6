// Figures and chances, worded to claim no more than is known.
import { formatMs } from '../format';
import type { Unread } from './dialogue';
import type { Figure, Measurement } from './measurement';
import type { Chance } from './sum';

const RAREST = 1e-6;
const SUREST = 0.999;

const grouping = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
export const countText = (count: number): string => grouping.format(count);

export function figureText({ ms, sense }: Figure): string {
  const before = { exact: '', recent: '', estimate: 'about ', above: 'above ', atMost: 'at most ' }[sense];
  return before + formatMs(ms);
}

/** To two digits. `round` lets a bound be rounded outwards. */
function odds(chance: number, round: (value: number) => number, isPercent = chance >= 0.01): string {
  const twoDigits = (value: number, how: typeof round): number => {
    const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
    return Number((how(Number((value / unit).toPrecision(4))) * unit).toPrecision(3));
  };
  if (chance > 0.99) return `${round(Number((chance * 1000).toPrecision(6))) / 10}%`;
  if (isPercent) return `${twoDigits(100 * chance, round)}%`;
  return `1 in ${countText(twoDigits(1 / chance, (value) => -round(-value)))}`;
}

/** Never 0% or 100%, which no measurement can show. */
export function chanceText({ low, estimate, high }: Chance): string {
  if (high < RAREST) return 'under 1 in a million';
  if (low > SUREST) return 'over 99.9%';
  if (low >= RAREST && high <= 1.5 * low && high - low <= 0.05) {
    return `about ${odds(Math.min(estimate, SUREST), Math.round)}`;
  }
  if (low < RAREST) return high > SUREST ? 'unknown' : `at most ${odds(high, Math.ceil)}`;
  if (high > SUREST) return `at least ${odds(low, Math.floor)}`;
  return `between ${odds(low, Math.floor, high >= 0.01)} and ${odds(high, Math.ceil)}`;
}

/** What the measurement cannot show, for batches of so many records. */
export function caveatOf({ kind, count, bands }: Measurement, records: number): string {
  if (bands.length === 0) return 'It gives only a mean, which hides slow records. Publish a histogram for a P99.';
  if (kind === 'summary') {
    return 'A summary tells only a few quantiles, of the last minutes. A histogram or samples would narrow the chance.';
  }
  const size = Math.max(1, count ?? 1);
  const share = 1 - (1 - 1 / size) ** records;
  const batches = share > 0.5 ? 'most batches' : `${odds(share, Math.round)}${share >= 0.01 ? ' of' : ''} batches`;
  return [
    kind === 'histogram' && 'Percentiles are estimated from buckets, and the chance allows for any time within each.',
    kind === 'samples' && size < 100 && 'With fewer than 100 samples, the P99 is only the slowest.',
    size > 1 && `Samples cannot show a tail rarer than 1 in ${countText(size)}; one that rare would reach ${batches}.`,
  ]
    .filter((sentence) => sentence)
    .join(' ');
}

export const unreadText = ({ count, line, text }: Unread): string =>
  count === 1
    ? `Line ${line} could not be read: ${text}`
    : `${countText(count)} lines could not be read. The first is line ${line}: ${text}`;
