// Saves the P99 of a whole record. Of all that is declared for a handler, the longest wins.
import { type Assessment, countedCost, recordsOf } from '../analysis/assessment';
import { fixedMs, perRecordMs } from '../analysis/cost';
import { costOf, LIKELY } from '../analysis/timing';
import { handlerLatencies, isOfHandler } from '../analysis/whole';
import { exact } from '../budget/budget';
import { formatExactMs, formatMs } from '../budget/format';
import type { Measured } from '../budget/metered';
import type { Consumer } from '../clients/consumer';
import { type LatencyEntry, latencyEdits, type LatencyKey } from '../config/latency-entry';
import { qualifiedName } from '../program/objects/types';
import { functionsOf } from '../program/walk';
import { type Edit, replace } from '../text/edit';
import { type Site, siteKey, textOf } from '../text/source';
import { latencyComment } from './comments';
import { named } from './limits';
import { alsoChanged, CannotChange, type Trial, type TrialState } from './trial';

interface Saving {
  edits: Edit[] | undefined;
  remark?: string;
}

export const entryOf = (ms: number, measured?: Measured): LatencyEntry => ({
  p99: formatExactMs(ms).replace(' ', ''),
  measured: measured?.date,
  window: measured?.window,
});

/** A comment's site is all of its directive, and an entry's is the value. */
function rewritten({ settings, settingsFile }: TrialState, site: Site, p99: string): Edit[] {
  const sections = { groups: settings.groupLatency, calls: settings.callLatency };
  for (const section of ['groups', 'calls'] as const) {
    const [name] = [...sections[section]].find(([, each]) => siteKey(each.site) === siteKey(site)) ?? [];
    if (name !== undefined) return latencyEdits(settingsFile, [section, name], { p99 }) ?? [];
  }
  return [replace(site, (/^pollwise[^=＝]*.\s*/i.exec(textOf(site))?.[0] ?? '') + p99)];
}

/** The handler's name in `latency.calls`, if it has one of its own. */
function callNameOf(consumer: Consumer, others: readonly Consumer[]): string | undefined {
  const nameOf = ({ handler, run }: Consumer): string | undefined => {
    const unit = run.program.unitAt(handler);
    const fn = unit && functionsOf(unit).find((each) => each === handler);
    return fn?.name && !/^each(Message|Batch)$/.test(fn.name) ? qualifiedName(fn) : undefined;
  };
  const name = nameOf(consumer);
  const hasNamesake = others.some(
    (each) => siteKey(each.handler) !== siteKey(consumer.handler) && nameOf(each) === name,
  );
  return hasNamesake ? undefined : name;
}

export const sharesGroup = (consumer: Consumer, others: readonly Consumer[]): boolean =>
  others.some(
    (each) => each.group.value === consumer.group.value && siteKey(each.handler) !== siteKey(consumer.handler),
  );

/** The entry of pollwise.yaml that would hold for this handler alone. */
export function latencyKeyOf(consumer: Consumer, others: readonly Consumer[]): LatencyKey | undefined {
  const group = consumer.group.value;
  if (group !== undefined && !sharesGroup(consumer, others)) return ['groups', group];
  const name = callNameOf(consumer, others);
  return name === undefined ? undefined : ['calls', name];
}

function declare(state: TrialState, entry: LatencyEntry): Saving {
  const { assessment, others, settingsFile } = state;
  const { consumer } = assessment;
  const key = latencyKeyOf(consumer, others);
  if (key && (key[0] === 'groups' || entry.measured)) return { edits: latencyEdits(settingsFile, key, entry) };

  const comments = handlerLatencies(consumer).filter(({ site }) => site.source.path !== settingsFile.path);
  if (comments.length > 0)
    return { edits: comments.flatMap(({ site }) => rewritten(state, site, entry.p99)), remark: COMMENT_WINS };
  const why = consumer.group.value === undefined ? 'Its group is not known' : 'Other handlers share its group';
  return key
    ? {
        edits: latencyEdits(settingsFile, key, entry),
        remark: `${why}, so the P99 is saved under the handler's name.`,
      }
    : {
        edits: latencyComment(consumer, entry.p99),
        remark: `${why} and it has no name of its own, so it gets a comment.`,
      };
}

const COMMENT_WINS = 'A pollwise: comment would win over pollwise.yaml, so the comment is changed.';

/** The declared times that are longer: the handler's own, and that of a call which is all of a record's time. */
function longerThan(ms: number, assessment: Assessment): Site[] {
  const { consumer } = assessment;
  const inner = countedCost(assessment, { ...LIKELY, passesOver: (step) => isOfHandler(consumer, step) });
  const [call, another] = inner.filter(({ perRecord }) => perRecord);
  const isWhole = call && !another && call.evidence === 'declared' && call.times === 1;
  const latencies = [...handlerLatencies(consumer), ...(isWhole ? [{ ms: call.ms, site: call.source }] : [])];
  return [...new Map(latencies.filter((each) => each.ms > ms).map(({ site }) => [siteKey(site), site])).values()];
}

function recordMsOf(consumer: Consumer): number {
  const cost = costOf(consumer.cycle, LIKELY, recordsOf(consumer));
  // With a heartbeat for each record, its time is that between two of them.
  return exact(perRecordMs(cost) || fixedMs(cost));
}

export function saveLatency(trial: Trial, ms: number, measured?: Measured): string[] {
  const before = trial.now();
  if (before.assessment.heartbeatsByTimer)
    throw new CannotChange('A timer sends heartbeats, so a P99 would not count against the deadline.');
  const entry = entryOf(ms, measured);
  const longer = longerThan(ms, before.assessment);
  const remarks = longer.some(({ source }) => source.path !== before.settingsFile.path) ? [COMMENT_WINS] : [];
  trial.edit(longer.flatMap((site) => rewritten(before, site, entry.p99)));

  const isDeclared = ({ assessment: { consumer } }: TrialState): boolean =>
    handlerLatencies(consumer).some((each) => each.ms === ms);
  const lowered = trial.now();
  const isMissing = !isDeclared(lowered) && (longer.length === 0 || recordMsOf(lowered.assessment.consumer) !== ms);
  // Only an entry can hold the date and the window.
  if (isMissing || measured) {
    const { edits = [], remark } = declare(lowered, entry);
    trial.edit(edits);
    if (!isDeclared(trial.now()) || trial.now().settings.mistakes.length > before.settings.mistakes.length)
      throw new CannotChange(
        `Pollwise cannot save it here. Write "pollwise: p99=${entry.p99}" in a comment above the handler.`,
      );
    if (remark) remarks.push(remark);
  }

  const after = trial.now();
  const counted = recordMsOf(after.assessment.consumer);
  const affected = alsoChanged(before, after, recordMsOf);
  if (counted > ms) remarks.push(`Its calls add up to ${formatMs(counted)}, and the longer time is the one judged.`);
  if (counted < ms) remarks.push('It sends heartbeats within a record, so the P99 of a whole one is not judged.');
  if (affected.length > 0) remarks.push(`The P99 also changes for ${named(affected)}.`);
  return [...new Set(remarks)];
}
