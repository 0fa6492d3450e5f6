// How far the failure of a record's work comes, and so which commits it keeps from running.
import type { Consumer } from '../../clients/consumer';
import type { Step } from '../../program/steps';
import { handlesFailure } from '../../program/threads/placed';
import type { Site } from '../../text/source';
import { failureFlow } from '../flow';
import { around, encloses, isKind, type Moment, workersOf } from '../timeline';
import { rewinds } from './commits';
import { unfinished } from './hand-offs';
import { isSend, type Work, workOf } from './work';

/** Whether a catch takes failures for good, which is a fault of another kind. */
const swallows = ({ catches }: Extract<Step, { kind: 'try' }>): boolean =>
  catches.some(
    ({ steps, types }) =>
      !failureFlow.of(steps).may.has('throw') &&
      (types.length === 0 || types.some(({ name }) => /^(Throwable|(Runtime)?Exception)$/.test(name))),
  );

/** Whether a failure at a moment comes as far out as `outer`. */
export const escapes = (moment: Moment, outer?: Moment): boolean =>
  !handlesFailure(moment) &&
  workersOf(moment).every(({ joinedAt }) => joinedAt) &&
  !around(moment)
    .filter(isKind('try'))
    .some((attempt) => (!outer || encloses(outer, attempt)) && swallows(attempt.step));

/** A call known to fail at times, whose failure ends the poll loop and so comes to the commit in a `finally` around it. */
export function failureAtClose(consumer: Consumer): { site: Site; work: Work } | undefined {
  const site = consumer.offsets.closingCommit?.();
  if (!site || rewinds(consumer)) return undefined;
  const work = workOf(consumer.cycle).find(
    (each) => each.effect && !isSend(each) && each.ofRecord && escapes(each.moment),
  );
  return work && { site, work };
}

/** Whether a commit at the end of the cycle would cover only work that has succeeded. */
export const endsWithAllDone = (consumer: Consumer): boolean =>
  unfinished(consumer).length === 0 && workOf(consumer.cycle).every(({ moment }) => escapes(moment));
