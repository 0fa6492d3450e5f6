import { commitsOf } from '../../analysis/commits/commits';
import type { HandOff } from '../../analysis/commits/hand-offs';
import { encloses } from '../../analysis/timeline';
import type { Consumer } from '../../clients/consumer';
import type { Run } from '../../program/interpreter/run';
import { effectsIn } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { functionAround, isStatement, nodesAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { type Edit, insert, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import { type Fix, fixOf } from '../fix';

/** Awaits a promise, or each of a list's, where a statement of an asynchronous function drops it. */
function awaitAt(run: Run, site: Site): Edit[] | undefined {
  const unit = unitOf(run, site);
  const call = writtenCall(site);
  const statement = nodesAround(unit, site).findLast(isStatement);
  if (!call || statement?.kind !== 'evaluate' || !functionAround(unit, site).async) return undefined;
  const { source } = site;
  const lead = { source, start: statement.start, end: call.start };
  if (statement.value.end !== call.end || !/^((void|await)\s+|_\s*=\s*)?$/.test(textOf(lead))) return undefined;
  const name = calledName(call);
  if (call.callee.kind !== 'member' || (name !== 'forEach' && name !== 'map')) return [replace(lead, 'await ')];
  const [each] = call.args;
  // A plain block would return nothing to wait for.
  if (each?.kind === 'closure' && !each.fn.async && each.fn.body?.at(-1)?.kind !== 'exit') return undefined;
  return [replace(lead, 'await Promise.all('), replace(call.callee.nameSite, 'map'), insert(source, call.end, ')')];
}

/** Not where the wait could be endless, or workers that commit would still overtake one another. */
export function waitForWork(consumer: Consumer, { moment, to, site }: HandOff): Fix[] {
  const { step } = moment;
  if (to !== 'promise' || step.kind !== 'spawn') return [];
  const isTimer = 'name' in step.by && /^(set(Timeout|Immediate)|queueMicrotask|nextTick)$/.test(step.by.name);
  const mayHang = effectsIn(step.body).some(
    ({ effect }) => effect.entry.kind === 'remote' && effect.timeout.kind === 'none',
  );
  const commits = commitsOf(consumer).some((commit) => encloses(moment, commit.moment));
  return isTimer || mayHang || commits ? [] : fixOf('Wait for the work', awaitAt(consumer.run, site));
}
