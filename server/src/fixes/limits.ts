import type { Assessment, Breach } from '../analysis/assessment';
import { isRepeatedLatency } from '../analysis/cost';
import { overlongShutdownOf } from '../analysis/shutdown';
import { batchMs, type Budget, maxRecords, minDeadlineMs, recordsToEvict } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import { LONGEST_MS, LONGEST_PREFERRED_MS, wholeSeconds } from '../budget/ways';
import type { Consumer } from '../clients/consumer';
import { ignoresAt } from '../program/notes';
import type { Edit } from '../text/edit';
import { type Site, siteKey } from '../text/source';
import { baseName } from '../workspace/paths';
import { ignoreComment } from './comments';
import { type Fix, type FixContext, fixOf } from './fix';

const ACCEPTS = ', and mark the sleep as accepted';
const MAX_NAMED = 3;

const nameOf = ({ group, site }: Consumer): string =>
  group.value === undefined ? baseName(site.source.path) : `"${group.value}"`;

export function named(consumers: readonly Consumer[]): string {
  const names = [...new Set(consumers.map(nameOf))];
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Changes a limit for this consumer alone where others share it, or else says who they are. */
export function changeLimit(
  consumer: Consumer,
  kind: 'batch' | 'deadline',
  value: number,
  { others }: FixContext,
): { edits: Edit[]; note: string; isOwn?: true } | undefined {
  const limit = consumer[kind];
  if (!limit) return undefined;
  const sharing = others.filter((other) => other[kind]?.holder === limit.holder);
  const [own, common] = [limit.override?.(value), limit.change(value)];
  if (own && (sharing.length > 0 || !common)) return { edits: own, note: ' for this listener', isOwn: true };
  return common && { edits: common, note: sharing.length > 0 ? `, also for ${named(sharing)}` : '' };
}

/** Once a sleep fits the budget it would be a blocking call. Sizing the budget to it is the reason to accept it. */
export function acceptSleeps({ consumer, calls }: Assessment): Edit[] {
  const sleeps = calls
    .filter(({ effect: { entry }, breaksBudget }) => breaksBudget && entry.kind === 'sleep' && !entry.async)
    .map(({ effect }) => effect.call.site)
    .filter((site) => ignoresAt(consumer.run.program, 'blocking-call', [site]).length === 0);
  const lineOf = (site: Site): string => siteKey(site.source.lineAt(site.start));
  const onePerLine = new Map(sleeps.map((site) => [lineOf(site), site]));
  // The comment would also silence a call with no timeout on the same line.
  for (const { effect } of calls) if ('built' in effect.timeout) onePerLine.delete(lineOf(effect.call.site));
  return [...onePerLine.values()].flatMap(
    (site) => ignoreComment(consumer, site, 'blocking-call', 'the poll budget allows for this sleep') ?? [],
  );
}

/** The budget that a fix must fit, so that no other breach takes this one's place. */
function demandOf({ times }: Assessment, breach: Breach): Budget {
  const retried = times?.retried;
  const isRetried = retried?.cost.some(isRepeatedLatency);
  const { budget } = breach;
  if (!retried || !isRetried || batchMs(retried.budget) <= minDeadlineMs(budget))
    return breach.basis === 'retried' ? { ...budget, safetyFactor: 1 } : budget;
  return { ...retried.budget, safetyFactor: 1 };
}

/** The largest batch that a stop leaves time for, where the present one is larger and one record fits. */
export function recordsBeforeStop(assessment: Assessment): number | undefined {
  const budget = overlongShutdownOf(assessment)?.budget;
  return budget && budget.perRecordMs > 0 && maxRecords(budget) >= 1 ? maxRecords(budget) : undefined;
}

/** The largest batch that puts a breach right; 0 if none does. */
export function fittingBatch(assessment: Assessment, breach: Breach): number {
  const { budget, basis } = breach;
  if (budget.perRecordMs === 0 || basis === 'ceilingOfOne') return 0;
  const usual = assessment.times?.likely.budget ?? budget;
  return Math.min(
    basis === 'ceiling' ? recordsToEvict(budget) - 1 : maxRecords(demandOf(assessment, breach)),
    usual.perRecordMs > 0 ? maxRecords(usual) : Infinity,
    recordsBeforeStop(assessment) ?? Infinity,
  );
}

export function lowerBatch(assessment: Assessment, breach: Breach, context: FixContext): Fix[] {
  const { consumer } = assessment;
  const records = fittingBatch(assessment, breach);
  const changed =
    consumer.batch?.value !== undefined && records >= 1 && changeLimit(consumer, 'batch', records, context);
  if (!changed) return [];
  const accepted = acceptSleeps(assessment);
  // Advice is not acted on unasked.
  return fixOf(
    `Lower the batch to ${plural(records, 'record')}${changed.note}${accepted.length > 0 ? ACCEPTS : ''}`,
    [...changed.edits, ...accepted],
    breach.basis === 'ceiling' ? 'manual' : 'unsafe',
  );
}

export function raiseDeadline(assessment: Assessment, breach: Breach, context: FixContext): Fix[] {
  const { consumer, times } = assessment;
  const { deadline } = consumer;
  const isUnbounded = consumer.batch ? consumer.batch.value === undefined : consumer.fetchBytes !== undefined;
  // A batch with no bound outgrows any deadline.
  if (!deadline || !times || (isUnbounded && breach.budget.perRecordMs > 0)) return [];
  const needed = Math.max(
    minDeadlineMs(demandOf(assessment, breach)),
    minDeadlineMs(times.likely.budget),
    batchMs(times.ceilingOfOne.budget),
    consumer.backOff?.ms ?? 0,
  );
  const ms = wholeSeconds(needed);
  const batchWouldDo = consumer.batch && fittingBatch(assessment, breach) >= 1;
  const isUnwise = ms > LONGEST_PREFERRED_MS || recordsBeforeStop(assessment) !== undefined;
  if ((isUnwise && batchWouldDo) || ms > (deadline.max ?? LONGEST_MS)) return [];
  const changed = changeLimit(consumer, 'deadline', ms, context);
  if (!changed) return [];
  const accepted = acceptSleeps(assessment);
  const title = `Raise ${deadline.name} to ${formatMs(ms)}${changed.note}${accepted.length > 0 ? ACCEPTS : ''} (a ${deadline.max ? 'dead' : 'hung'} consumer then holds its partitions that long)`;
  return fixOf(title, [...changed.edits, ...accepted]);
}

export const sendHeartbeats = ({ consumer, heartbeatsByTimer }: Assessment, { cost, budget }: Breach): Fix[] => {
  if (heartbeatsByTimer || cost.some((item) => item.effect?.entry.blocksLoop)) return [];
  // A heartbeat between records helps only if one record fits.
  const oneFits = minDeadlineMs({ ...budget, records: 1 }) <= budget.deadlineMs;
  return (consumer.heartbeats?.() ?? [])
    .filter(({ keepsBehaviour }) => !keepsBehaviour || oneFits)
    .flatMap(({ title, edits, keepsBehaviour }) => fixOf(title, edits, keepsBehaviour ? 'safe' : 'manual'));
};
