// Figures in words, the same in the editor and on the command line.
import type { GroupKind, Trend } from './view';

/** `12,345`. Quicker than `toLocaleString`, whose first call loads the locale data. */
export const formatCount = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const formatRate = (perSecond: number): string =>
  `${perSecond < 10 ? Number(perSecond.toPrecision(2)) : formatCount(perSecond)}/s`;

const UNITS = [
  ['days', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** A measured span, no finer than it can be known: `45 s`, `12 min`, `3 h`. */
export function formatSpan(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ['s', 1000];
  return `${formatCount(Math.max(1, ms / size))} ${unit}`;
}

export const TREND_ARROWS: Record<Trend, string> = { rising: '↑', steady: '→', falling: '↓' };

export const KIND_LABELS: Record<GroupKind, string> = {
  classic: 'consumer group',
  consumer: 'consumer group (new protocol)',
  share: 'share group',
  streams: 'Streams group',
  connect: 'Connect workers',
  other: 'not a consumer group',
};
