import { exact } from './budget';

const digits = (value: number): string =>
  String(value >= 100 ? Math.round(value * 10) / 10 : Number(value.toPrecision(4)));

/** `600 ms`, `1.85 s`, `925 s`: no minutes, so that a sum can be checked by eye. */
export const formatMs = (ms: number): string => (ms < 1000 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`);

export const plural = (count: number, noun: string): string => `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Unrounded, for a field that will be read back. */
export const formatExactMs = (ms: number): string => (ms < 1000 ? `${exact(ms)} ms` : `${exact(ms / 1000)} s`);
