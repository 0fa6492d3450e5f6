import type { Assessment } from '../analysis/assessment';
import type { Shutdown } from '../analysis/shutdown';
import { batchMs, maxRecords } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import { LONGEST_PREFERRED_MS, wholeSeconds } from '../budget/ways';
import { type Edit, replace } from '../text/edit';
import { textOf } from '../text/source';
import { type Fix, type FixContext, fixesOf, fixOf } from './fix';
import { changeLimit, recordsBeforeStop } from './limits';

/** For the last commit, and for leaving the group. */
const CLOSING_MS = 5000;

function smallerBatch(assessment: Assessment, context: FixContext): Fix[] {
  const records = recordsBeforeStop(assessment);
  const changed = records && changeLimit(assessment.consumer, 'batch', records, context);
  return changed
    ? fixOf(`Lower the batch to ${plural(records, 'record')}${changed.note}`, changed.edits, 'unsafe')
    : [];
}

function graceEdits({ grace: { name, site, ms } }: Shutdown, wantedMs: number): Edit[] | undefined {
  if (ms >= wantedMs) return [];
  const unit = name === 'stop_grace_period' ? 's' : '';
  return site && /^[\d.hms]+$/.test(textOf(site)) ? [replace(site, `${wantedMs / 1000}${unit}`)] : undefined;
}

function longerWait(shutdown: Shutdown): Fix[] {
  const { budget, preStopMs, stopping: { timeout } = {} } = shutdown;
  const workMs = wholeSeconds(batchMs(budget)) + CLOSING_MS;
  const ofGrace = graceEdits(shutdown, wholeSeconds(preStopMs) + workMs + (timeout ? CLOSING_MS : 0));
  const ofTimeout = timeout?.value !== undefined && timeout.value < workMs ? timeout.change(workMs) : [];
  if (!ofGrace || !ofTimeout || workMs > LONGEST_PREFERRED_MS) return [];
  const title = `Allow ${formatMs(workMs)} for a stop (a deploy then waits that long for each instance)`;
  return fixOf(title, [...ofGrace, ...ofTimeout]);
}

export const shutdownFixes = (assessment: Assessment, shutdown: Shutdown, context: FixContext): Fix[] => [
  ...(maxRecords(shutdown.budget) >= 1 ? fixesOf(shutdown.stopping?.stopAfterRecord()) : []),
  ...smallerBatch(assessment, context),
  ...longerWait(shutdown),
];
