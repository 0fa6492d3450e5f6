// What the planner is filled in from: a consumer's budget as the rules judge it.
import { type Assessment, countedCost, recordsOf } from '../analysis/assessment';
import { fixedMs, perRecordMs } from '../analysis/cost';
import { LIKELY } from '../analysis/timing';
import { beatsForEachRecord, retryOfHandler } from '../analysis/whole';
import { exact } from '../budget/budget';
import type { Model, PlannedCall } from '../budget/plan';
import type { Consumer } from '../clients/consumer';
import { variantsInWords } from '../config/variants';
import { functionAround } from '../program/walk';
import type { Site } from '../text/source';
import { baseName } from '../workspace/paths';
import { handlerOf, originOf, overrunMs, placeOf, whyNoDeadline, worstCase } from './describe';
import { type Row, rowsOf } from './planned-calls';
import type { Planned } from './report';

const HANDLER_ID = 'handler';

function modelOf(consumer: Consumer, growsWithBatch: boolean): Model {
  const { batch, deadline, fetchBytes } = consumer;
  const isUnbounded = fetchBytes !== undefined && (growsWithBatch || !beatsForEachRecord(consumer));
  return {
    records: batch ? 'batch' : isUnbounded ? 'fetch' : 'one',
    batchName: batch?.name ?? null,
    deadlineName: deadline?.name ?? 'Deadline',
    maxDeadlineMs: deadline?.max ?? null,
  };
}

function noticeOf(assessment: Assessment): string {
  const { consumer, heartbeatsByTimer } = assessment;
  const { batch, deadline } = consumer;
  if (!deadline) return `It ${whyNoDeadline(consumer)}, so it has no deadline and no group can evict it.`;
  const unknown = [batch, deadline].flatMap((limit) => (limit && limit.value === undefined ? limit.name : []));
  if (unknown.length > 0) return `${unknown.join(' and ')} could not be worked out from the source.`;
  if (heartbeatsByTimer) return 'A timer sends heartbeats, so only time that blocks the event loop counts.';
  // The page starts from the P99, and would otherwise look calm beside a finding about timeouts.
  const worstMs = overrunMs(assessment);
  return worstMs === undefined ? '' : worstCase(worstMs);
}

/** An id holds no offset: a call is told from its like in the same function by their order. */
function identified({ run: { program } }: Consumer, rows: Row[]): [PlannedCall, Site][] {
  const counts = new Map<string, number>();
  return rows.map(({ site, ...row }) => {
    const unit = program.unitAt(site);
    const kind = [baseName(site.source.path), unit && functionAround(unit, site).name, row.name].join(' ');
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return [{ ...row, id: `${kind} ${count}`, place: placeOf(site) }, site];
  });
}

export function planOf(assessment: Assessment): Planned {
  const { consumer, safetyFactor } = assessment;
  const { batch, deadline, profile } = consumer;
  const cost = countedCost(assessment, LIKELY);
  const model = modelOf(consumer, perRecordMs(cost) > 0);
  const { handlerMs, rows } = rowsOf(assessment);
  // With one record between heartbeats, all the time between them is that record's.
  const isFolded = model.records === 'one' && perRecordMs(cost) === 0;
  const calls = identified(consumer, isFolded ? rows.map((row) => ({ ...row, perRecord: true })) : rows);
  const { name, handler } = handlerOf(consumer);
  const { attempts = 1, backOffMs = 0 } = retryOfHandler(consumer) ?? {};
  return {
    plan: {
      name: profile === undefined ? name : `${name} (${variantsInWords([profile])})`,
      groupId: consumer.group.value ?? null,
      client: consumer.client,
      model,
      records: batch ? (batch.value ?? null) : model.records === 'one' ? 1 : recordsOf(consumer),
      deadlineMs: deadline?.value ?? null,
      safetyFactor,
      perRecordMs: exact(isFolded ? fixedMs(cost) : perRecordMs(cost)) || null,
      fixedMs: isFolded ? 0 : exact(fixedMs(cost)),
      origins: { records: batch ? originOf(batch) : '', deadline: deadline ? originOf(deadline) : '' },
      handler: {
        id: HANDLER_ID,
        place: placeOf(handler),
        p99Ms: handlerMs,
        attempts,
        backOffMs: attempts > 1 ? exact(backOffMs / (attempts - 1)) : 0,
      },
      calls: calls.map(([call]) => call),
      overrun: consumer.overrun,
      failure: consumer.failure,
    },
    notice: noticeOf(assessment),
    sites: new Map([[HANDLER_ID, handler], ...calls.map(([{ id }, site]) => [id, site] as const)]),
  };
}
