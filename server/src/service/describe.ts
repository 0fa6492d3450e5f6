import type { Assessment, PathCall } from '../analysis/assessment';
import { EVIDENCE, type Item } from '../analysis/cost';
import { allowanceMs, batchMs, recordsToEvict, verdictOf } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { Consumer, Setting } from '../clients/consumer';
import type { FunctionDecl } from '../program/form';
import { functionAround, functionsOf, typeAround } from '../program/walk';
import { eviction, shortened } from '../rules/rule';
import { groupBy } from '../text/group';
import { contains, type Site, siteKey } from '../text/source';
import { baseName } from '../workspace/paths';
import type { ConsumerReport, Details, Outline } from './report';
import { unknownsOf } from './unknowns';

/** A consumer in words, for lenses, hovers and the command line. */

const MAX_ROWS = 30;
const MAX_SLOW_CALLS = 5;
/** In each client's spelling. The count that code gives librdkafka's `consume` is no such setting. */
const MAX_POLL_RECORDS = /max[._](poll[._])?records/;

const lacksTimeout = ({ effect }: PathCall): boolean =>
  effect.timeout.kind === 'none' && effect.entry.kind !== 'database';

export const whyNoDeadline = ({ noDeadline }: Consumer): string => noDeadline ?? 'assigns its own partitions';

const evictedAbove = (time: string): string => `evicted above ${time} a record`;

function limitsOf(assessment: Assessment): (string | undefined)[] {
  const { consumer } = assessment;
  const { batch, deadline, fetchBytes } = consumer;
  if (!deadline) return [`${whyNoDeadline(consumer)}: no deadline`];
  const time = deadline.value === undefined ? `an unknown ${deadline.name}` : formatMs(deadline.value);
  const records = batch
    ? batch.value === undefined
      ? 'an unknown batch'
      : plural(batch.value, 'record')
    : fetchBytes
      ? `a batch${consumer.heartbeats ? ' or heartbeat' : ''}`
      : 'one record';
  const label = (batch?.assumed ?? deadline.assumed) ? ' (assumed)' : '';
  const breakingPoint = breakingPointOf(assessment);
  // With one record at a time, the deadline is the breaking point.
  const isSame = !batch && breakingPoint === evictedAbove(time);
  return isSame ? [breakingPoint + label] : [`${records} in ${time}${label}`, breakingPoint];
}

function breakingPointOf({
  consumer: { batch, fetchBytes },
  times,
  heartbeatsByTimer,
}: Assessment): string | undefined {
  if (!times || (batch && batch.value === undefined)) return undefined;
  if (heartbeatsByTimer) return 'heartbeats on a timer';
  const { budget } = times.likely;
  if (fetchBytes) return budget.perRecordMs > 0 ? `evicted at ${plural(recordsToEvict(budget), 'record')}` : undefined;
  return evictedAbove(formatMs(allowanceMs(budget)));
}

function headlineOf(assessment: Assessment): string {
  const { consumer, calls, times } = assessment;
  const perRecordMs = times?.likely.budget.perRecordMs ?? 0;
  const [unbounded, ...more] = calls.filter(lacksTimeout);
  const caller = unbounded?.trail.slice(1).findLast(({ name }) => name.includes('.'))?.name ?? unbounded?.effect.name;
  return [
    consumer.group.value ?? 'unknown group',
    consumer.environment && `${consumer.deployment ? 'in' : 'not found in'} ${consumer.environment}`,
    ...limitsOf(assessment),
    perRecordMs > 0 ? `takes ${formatMs(perRecordMs)}` : undefined,
    caller && (more.length > 0 ? `${caller} and ${more.length} more have no timeout` : `${caller} has no timeout`),
  ]
    .filter((part) => part)
    .join(' · ');
}

function summaryOf({ consumer, times }: Assessment): string[] {
  if (!times)
    return [
      consumer.deadline
        ? `${consumer.deadline.name} could not be worked out, so the budget is not checked.`
        : `It ${whyNoDeadline(consumer)}, so no group can evict it.`,
    ];
  const [{ budget }, ceiling] = [times.likely, times.ceilingOfOne];
  const verdicts = {
    ok: `fits with the safety factor of ${budget.safetyFactor}`,
    tight: `fits, but not with the safety factor of ${budget.safetyFactor}`,
    violated: 'does not fit',
  };
  return [
    batchMs(budget) > 0
      ? `${plural(budget.records, 'record')} ${budget.records === 1 ? 'takes' : 'take'} ${formatMs(batchMs(budget))} of ${formatMs(budget.deadlineMs)}: ${verdicts[verdictOf(budget)]}.`
      : `How long a record takes is not known. Declare it above the handler or a call, as in "${consumer.language.writer.comment('pollwise: p99=200ms')}".`,
    ...(ceiling.cost.some((item) => item.evidence !== 'declared') &&
    batchMs(ceiling.budget) > batchMs({ ...budget, records: 1 })
      ? [`With its timeouts and retries, one record can take ${formatMs(batchMs(ceiling.budget))}.`]
      : []),
    `Past the deadline, ${eviction(consumer)}.`,
  ];
}

export const placeOf = ({ source, start }: Site): string =>
  `${baseName(source.path)}:${source.position(start).line + 1}`;

export function originOf({ site, defaultOf, assumed }: Setting<string | number>): string {
  const origin = site ? placeOf(site) : defaultOf ? `default of ${defaultOf}` : 'not resolved';
  return assumed ? `${origin}, assuming no override from ${assumed}` : origin;
}

function settingRow(setting: Setting<string | number>): Details['settings'][number] {
  const { name, value, site } = setting;
  const shown = typeof value === 'number' && /ms$|Timeout$/.test(name) ? formatMs(value) : String(value ?? 'unknown');
  return { name, value: shown, origin: originOf(setting), site };
}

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

function callRows({ times, calls }: Assessment): Details['calls'] {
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

function slowCallRows({ times, calls }: Assessment): Details['calls'] {
  const inBatch = ({ ms, perRecord }: Item): number => ms * (perRecord ? (times?.likely.budget.records ?? 1) : 1);
  const items = [times?.likely, times?.ceiling].flatMap(
    (time) => time?.cost.toSorted((a, b) => inBatch(b) - inBatch(a)) ?? [],
  );
  return distinctRows([...items.map(itemRow), ...calls.filter(lacksTimeout).map(callRow)]).slice(0, MAX_SLOW_CALLS);
}

export function handlerOf({ site, handler, run: { program } }: Consumer): Pick<Outline, 'name' | 'handler'> {
  const unit = program.unitAt(handler);
  const own = unit && functionsOf(unit).find((fn) => fn === handler);
  // A closure takes the name of what holds it. So does one that is named only by the option that it is given as.
  const isNamed = (fn: FunctionDecl): boolean => fn.name !== '' && !/^each(Message|Batch)$/.test(fn.name);
  let fn = own ?? (unit && functionAround(unit, handler));
  while (unit && fn && fn !== unit.main && !isNamed(fn)) fn = functionAround(unit, fn);
  const owner = (unit && typeAround(unit, handler)?.name) ?? '';
  const name = [owner, fn === unit?.main ? '' : fn?.name].filter(Boolean).join('.');
  return {
    name: name || baseName(handler.source.path),
    handler: !own || contains(own, site) ? site : own.name ? own.nameSite : shortened(own),
  };
}

export function describe(assessment: Assessment): Omit<ConsumerReport, 'plan' | 'delivery'> {
  const { site, client, group, topics, batch, deadline, polledApart } = assessment.consumer;
  const poll = polledApart ?? assessment.consumer;
  let outline: Outline | undefined;
  return {
    site,
    client,
    groupId: group.value ?? null,
    topics,
    batchSize: poll.batch && MAX_POLL_RECORDS.test(poll.batch.name) ? (poll.batch.value ?? null) : null,
    deadlineMs: poll.deadline?.value ?? null,
    environment: (assessment.consumer.deployment && assessment.consumer.environment) ?? null,
    headline: headlineOf(assessment),
    unknowns: () => unknownsOf(assessment),
    refactorings: () => assessment.consumer.refactorings?.() ?? [],
    details: () => ({
      summary: summaryOf(assessment),
      settings: [group, batch, deadline].filter((setting) => setting !== undefined).map(settingRow),
      calls: callRows(assessment),
    }),
    outline: () =>
      (outline ??= {
        ...handlerOf(assessment.consumer),
        extent: assessment.consumer.handler,
        breakingPoint: breakingPointOf(assessment) ?? null,
        slowCalls: slowCallRows(assessment),
      }),
  };
}
