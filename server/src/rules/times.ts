import { type Cost, EVIDENCE } from '../analysis/cost';
import { batchMs, type Budget } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { Consumer, Limit } from '../clients/consumer';
import { type Related, shortened, trailFrom } from './rule';

/** How the rules on time word a sum, and show what it rests on. */

export function sumOf({ batch, fetchBytes }: Consumer, budget: Budget): string {
  const { records, perRecordMs, fixedMs } = budget;
  const total = formatMs(batchMs(budget));
  if (perRecordMs === 0 && fetchBytes) return `The work between two heartbeats takes ${total}`;
  if (perRecordMs === 0) return `One ${batch ? 'batch' : 'record'} takes ${total}`;
  if (records === 1 && batch?.value !== 1) return `One record takes ${total}`;
  return `${plural(records, 'record')} × ${formatMs(perRecordMs)}${fixedMs > 0 ? ` + ${formatMs(fixedMs)}` : ''} = ${total}`;
}

const MAX_ITEMS = 5;

export function evidenceOf(consumer: Consumer, cost: Cost): Related[] {
  const largest = cost.toSorted((a, b) => Number(b.perRecord) - Number(a.perRecord) || b.ms - a.ms).slice(0, MAX_ITEMS);
  return largest.flatMap(({ trail, name, evidence, ms, times, site, source, perRecord }, i) => [
    ...(i === 0 ? trailFrom(consumer, trail).slice(1) : []),
    {
      site: shortened(evidence === 'declared' ? source : site),
      message: `${name}: ${times > 1 ? `${times} × ` : ''}${formatMs(ms / times)}${perRecord ? ' a record' : ''} (${EVIDENCE[evidence]})`,
    },
  ]);
}

export const settingsOf = (limits: readonly (Limit | undefined)[]): Related[] =>
  limits.flatMap((limit) =>
    limit?.site && limit.value !== undefined ? [{ site: limit.site, message: `${limit.name} = ${limit.value}` }] : [],
  );
