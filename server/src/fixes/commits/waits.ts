import { commitsOf } from '../../analysis/commits/commits';
import type { HandOff } from '../../analysis/commits/hand-offs';
import { encloses } from '../../analysis/timeline';
import type { Consumer } from '../../clients/consumer';
import type { CallExpr } from '../../program/form';
import { effectsIn } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { functionAround, isStatement, nodesAround } from '../../program/walk';
import { calledName, unitOf } from '../../program/written';
import { type Edit, insert, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import { type Fix, fixOf } from '../fix';

/** A call that reports to an error-first callback returns no promise. */
function takesCallback(call: CallExpr): boolean {
  const last = call.args.at(-1);
  return (
    call.args.length > 1 &&
    calledName(call) !== 'then' &&
    last?.kind === 'closure' &&
    /^_?(e|err\w*)$/.test(last.fn.params[0]?.name ?? '')
  );
}

/** Awaits a promise, or each of a list's, where a statement drops it. */
function awaitAt({ run, handler, language, client }: Consumer, site: Site): Edit[] | undefined {
  const unit = unitOf(run, site);
  const call = writtenCall(site);
  const statement = nodesAround(unit, site).findLast(isStatement);
  if (!call || statement?.kind !== 'evaluate') return undefined;
  const fn = functionAround(unit, site);
  // Its client waits for the handler. Nothing would wait for another function that became asynchronous.
  const isAwaited = fn === handler && (client === 'kafkajs' || client === 'nestjs');
  const asynchronous = fn.async ? [] : isAwaited ? language.writer.makeAsync?.(fn) : undefined;
  if (!asynchronous || takesCallback(call)) return undefined;
  const { source } = site;
  const lead = { source, start: statement.start, end: call.start };
  if (statement.value.end !== call.end || !/^((void|await)\s+|_\s*=\s*)?$/.test(textOf(lead))) return undefined;
  const name = calledName(call);
  if (call.callee.kind !== 'member' || (name !== 'forEach' && name !== 'map'))
    return [...asynchronous, replace(lead, 'await ')];
  const [each] = call.args;
  // A plain block would return nothing to wait for.
  if (each?.kind === 'closure' && !each.fn.async && each.fn.body?.at(-1)?.kind !== 'exit') return undefined;
  return [
    ...asynchronous,
    replace(lead, 'await Promise.all('),
    replace(call.callee.nameSite, 'map'),
    insert(source, call.end, ')'),
  ];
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
  return isTimer || mayHang || commits ? [] : fixOf('Wait for the work', awaitAt(consumer, site));
}
