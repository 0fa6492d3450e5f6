// Saves the P99 of a whole record. Of all that is declared for a handler, the longest wins.
import { type Assessment, countedCost, recordsOf } from '../analysis/assessment';
import { fixedMs, perRecordMs } from '../analysis/cost';
import { costOf, LIKELY } from '../analysis/timing';
import { handlerLatencies, isOfHandler } from '../analysis/whole';
import { exact } from '../budget/budget';
import { formatExactMs, formatMs } from '../budget/format';
import type { Consumer } from '../clients/consumer';
import { nestedInsertion } from '../config/yaml-edits';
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

/** A comment's site is all of its directive, and an entry's is the value. */
const rewritten = (site: Site, text: string): Edit =>
  replace(site, (/^pollwise[^=＝]*.\s*/i.exec(textOf(site))?.[0] ?? '') + text);

/** The handler's name in `latency.calls`, if it has one of its own. */
function callNameOf({ assessment: { consumer }, others }: TrialState): string | undefined {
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

function declare(state: TrialState, text: string): Saving {
  const { assessment, others, settings, settingsFile } = state;
  const { consumer } = assessment;
  const setEntry = (section: 'groups' | 'calls', name: string): Edit[] | undefined => {
    const known = (section === 'groups' ? settings.groupLatency : settings.callLatency).get(name);
    return known ? [rewritten(known.site, text)] : nestedInsertion(settingsFile, ['latency', section, name], text);
  };
  const group = consumer.group.value;
  const isShared = others.some(
    (each) => each.group.value === group && siteKey(each.handler) !== siteKey(consumer.handler),
  );
  if (group !== undefined && !isShared) return { edits: setEntry('groups', group) };

  const comments = handlerLatencies(consumer).filter(({ site }) => site.source.path !== settingsFile.path);
  if (comments.length > 0) return { edits: comments.map(({ site }) => rewritten(site, text)), remark: COMMENT_WINS };
  const why = group === undefined ? 'Its group is not known' : 'Other handlers share its group';
  const name = callNameOf(state);
  return name === undefined
    ? { edits: latencyComment(consumer, text), remark: `${why} and it has no name of its own, so it gets a comment.` }
    : { edits: setEntry('calls', name), remark: `${why}, so the P99 is saved under the handler's name.` };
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

export function saveLatency(trial: Trial, ms: number): string[] {
  const before = trial.now();
  if (before.assessment.heartbeatsByTimer)
    throw new CannotChange('A timer sends heartbeats, so a P99 would not count against the deadline.');
  const text = formatExactMs(ms).replace(' ', '');
  const longer = longerThan(ms, before.assessment);
  const remarks = longer.some(({ source }) => source.path !== before.settingsFile.path) ? [COMMENT_WINS] : [];
  trial.edit(longer.map((site) => rewritten(site, text)));

  const isDeclared = ({ assessment: { consumer } }: TrialState): boolean =>
    handlerLatencies(consumer).some((each) => each.ms === ms);
  const lowered = trial.now();
  if (!isDeclared(lowered) && (longer.length === 0 || recordMsOf(lowered.assessment.consumer) !== ms)) {
    const { edits = [], remark } = declare(lowered, text);
    trial.edit(edits);
    if (!isDeclared(trial.now()) || trial.now().settings.mistakes.length > before.settings.mistakes.length)
      throw new CannotChange(
        `Pollwise cannot save it here. Write "pollwise: p99=${text}" in a comment above the handler.`,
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
