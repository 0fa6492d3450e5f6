import type { Assessment } from '../analysis/assessment';
import { allowanceMs, batchMs, recordsToEvict, verdictOf } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { Consumer, Setting } from '../clients/consumer';
import type { FunctionDecl } from '../program/form';
import { functionAround, functionsOf, typeAround } from '../program/walk';
import { eviction, shortened } from '../rules/rule';
import { contains, type Site } from '../text/source';
import { baseName } from '../workspace/paths';
import { callRows, lacksTimeout, slowCallRows } from './call-rows';
import type { ConsumerReport, Details, Outline } from './report';
import { unknownsOf } from './unknowns';

/** A consumer in words, for lenses, hovers and the command line. */

/** In each client's spelling. The count that code gives librdkafka's `consume` is no such setting. */
const MAX_POLL_RECORDS = /max[._](poll[._])?records/;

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

/** What one record can take with its timeouts and retries, where that is more than it usually does. */
function worstMsOf({ times }: Assessment): number | undefined {
  if (!times?.ceilingOfOne.cost.some((item) => item.evidence !== 'declared')) return undefined;
  const worstMs = batchMs(times.ceilingOfOne.budget);
  return worstMs > batchMs({ ...times.likely.budget, records: 1 }) ? worstMs : undefined;
}

/** The same, where that is past the deadline. */
export function overrunMs(assessment: Assessment): number | undefined {
  const worstMs = worstMsOf(assessment);
  return worstMs && worstMs > (assessment.consumer.deadline?.value ?? Infinity) ? worstMs : undefined;
}

export const worstCase = (ms: number): string => `With its timeouts and retries, one record can take ${formatMs(ms)}.`;

function headlineOf(assessment: Assessment): string {
  const { consumer, calls, times } = assessment;
  const perRecordMs = times?.likely.budget.perRecordMs ?? 0;
  const worstMs = overrunMs(assessment);
  const [unbounded, ...more] = calls.filter(lacksTimeout);
  const caller = unbounded?.trail.slice(1).findLast(({ name }) => name.includes('.'))?.name ?? unbounded?.effect.name;
  return [
    consumer.group.value ?? 'unknown group',
    consumer.environment && `${consumer.deployment ? 'in' : 'not found in'} ${consumer.environment}`,
    ...limitsOf(assessment),
    perRecordMs > 0 ? `takes ${formatMs(perRecordMs)}` : undefined,
    worstMs && `can take ${formatMs(worstMs)}`,
    caller && (more.length > 0 ? `${caller} and ${more.length} more have no timeout` : `${caller} has no timeout`),
  ]
    .filter((part) => part)
    .join(' · ');
}

function summaryOf(assessment: Assessment): string[] {
  const { consumer, times } = assessment;
  if (!times)
    return [
      consumer.deadline
        ? `${consumer.deadline.name} could not be worked out, so the budget is not checked.`
        : `It ${whyNoDeadline(consumer)}, so no group can evict it.`,
    ];
  const { budget } = times.likely;
  const worstMs = worstMsOf(assessment);
  const isTimed = batchMs(budget) > 0;
  const verdicts = {
    ok: `fits with the safety factor of ${budget.safetyFactor}`,
    tight: `fits, but not with the safety factor of ${budget.safetyFactor}`,
    violated: 'does not fit',
  };
  return [
    isTimed &&
      `${plural(budget.records, 'record')} ${budget.records === 1 ? 'takes' : 'take'} ${formatMs(batchMs(budget))} of ${formatMs(budget.deadlineMs)}: ${verdicts[verdictOf(budget)]}.`,
    worstMs !== undefined && worstCase(worstMs),
    `Past the deadline, ${eviction(consumer)}.`,
    !isTimed &&
      `How long a record usually takes is not known: declare it above the handler or a call, as in "${consumer.language.writer.comment('pollwise: p99=200ms')}".`,
  ].filter((sentence) => sentence !== false);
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
