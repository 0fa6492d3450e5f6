import type { Effect } from '../program/steps';
import { type Site, siteKey } from '../text/source';

/** The kinds of evidence for a time, with what they are called. */
export const EVIDENCE = { declared: 'declared P99', sleep: 'sleep', 'back-off': 'back-off', timeout: 'timeout' };

export interface Hop {
  site: Site;
  name: string;
}

/** Time that one place in the code takes. */
export interface Item {
  name: string;
  site: Site;
  evidence: keyof typeof EVIDENCE;
  /** Where its length is written. */
  source: Site;
  assumed?: string;
  /** All its occurrences together. */
  ms: number;
  times: number;
  perRecord: boolean;
  /** The calls that lead to it. */
  trail: Hop[];
  effect?: Effect;
}

export type Cost = readonly Item[];

export const perRecordMs = (cost: Cost): number => cost.reduce((sum, item) => sum + (item.perRecord ? item.ms : 0), 0);

export const fixedMs = (cost: Cost): number => cost.reduce((sum, item) => sum + (item.perRecord ? 0 : item.ms), 0);

export function add(first: Cost, second: Cost): Cost {
  if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first;
  return sum([first, second]);
}

export function sum(costs: readonly Cost[]): Cost {
  if (costs.length < 2) return costs[0] ?? [];
  const items = new Map<string, Item>();
  for (const item of costs.flat()) {
    const key = `${siteKey(item.site)} ${item.evidence} ${item.perRecord}`;
    const known = items.get(key);
    items.set(key, known ? { ...known, ms: known.ms + item.ms, times: known.times + item.times } : item);
  }
  return [...items.values()];
}

export const scale = (cost: Cost, by: number): Cost =>
  by === 0 ? [] : cost.map((item) => ({ ...item, ms: item.ms * by, times: item.times * by }));

/** A declared P99 that is spent more than once, as under a retry. */
export const isRepeatedLatency = ({ evidence, times }: Item): boolean => evidence === 'declared' && times > 1;
