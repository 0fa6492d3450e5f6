import type { Assessment, PathCall } from '../analysis/assessment';
import { EVIDENCE, type Item } from '../analysis/cost';
import { formatMs } from '../budget/format';
import { shortened } from '../rules/rule';
import { groupBy } from '../text/group';
import { siteKey } from '../text/source';
import type { Details } from './report';

/** A consumer's calls and their times, for the hover and the lag explorer. */

const MAX_ROWS = 30;
const MAX_SLOW_CALLS = 5;

export const lacksTimeout = ({ effect }: PathCall): boolean =>
  effect.timeout.kind === 'none' && effect.entry.kind !== 'database';

const itemRow = ({ name, site, ms, times, evidence, perRecord }: Item): Details['calls'][number] => ({
  name,
  site: shortened(site),
  time: `${evidence === 'timeout' ? 'up to ' : ''}${times > 1 ? `${times} × ` : ''}${formatMs(ms / times)}${perRecord ? ' a record' : ''}`,
  evidence: EVIDENCE[evidence],
});

function callRow({ effect: { name, call, timeout, duration, entry } }: PathCall): Details['calls'][number] {
  const row = (time: string, evidence: string): Details['calls'][number] => ({
    name,
    site: shortened(call.site),
    time,
    evidence,
  });
  if (entry.kind === 'sleep') return row(duration ? formatMs(duration.ms) : 'unknown', 'sleep');
  if (timeout.kind === 'set')
    return row(timeout.duration ? `up to ${formatMs(timeout.duration.ms)}` : 'unknown', 'timeout');
  if (timeout.kind === 'default')
    return row(timeout.ms === 'bounded' ? 'unknown' : `up to ${formatMs(timeout.ms)}`, "the library's timeout");
  if (entry.kind === 'database') return row('unknown', 'database call');
  return timeout.kind === 'none'
    ? row('unbounded', 'no timeout')
    : row('unknown', entry.timeout ? 'timeout not resolved' : 'no evidence');
}

function distinctRows(all: Details['calls']): Details['calls'] {
  const rows = new Map<string, Details['calls'][number]>();
  for (const row of all) {
    const key = `${siteKey(row.site)} ${row.evidence}`;
    if (!rows.has(key)) rows.set(key, row);
  }
  return [...rows.values()];
}

export function callRows({ times, calls }: Assessment): Details['calls'] {
  const items = [...(times?.likely.cost ?? []), ...(times?.ceiling.cost ?? [])];
  const rows = distinctRows([...items.map(itemRow), ...calls.map(callRow)]);
  // Calls whose time is not known tell least, and there may be dozens of one method.
  const untimed = groupBy(rows, ({ name, time, evidence }) => (time === 'unknown' ? `${name} ${evidence}` : undefined));
  return [
    ...rows.filter(({ time }) => time !== 'unknown'),
    ...[...untimed.values()].flatMap((alike) =>
      alike
        .slice(0, 1)
        .map((row) => (alike.length > 1 ? { ...row, name: `${row.name} (${alike.length} calls)` } : row)),
    ),
  ].slice(0, MAX_ROWS);
}

export function slowCallRows({ times, calls }: Assessment): Details['calls'] {
  const inBatch = ({ ms, perRecord }: Item): number => ms * (perRecord ? (times?.likely.budget.records ?? 1) : 1);
  const items = [times?.likely, times?.ceiling].flatMap(
    (time) => time?.cost.toSorted((a, b) => inBatch(b) - inBatch(a)) ?? [],
  );
  return distinctRows([...items.map(itemRow), ...calls.filter(lacksTimeout).map(callRow)]).slice(0, MAX_SLOW_CALLS);
}
