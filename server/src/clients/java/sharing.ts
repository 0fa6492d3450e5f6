import { isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { Expr, Variable } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import type { Origin } from '../../program/threads/origins';
import { assignmentsIn, functionAround, type Node, nodesAround, nodesIn, typeAround } from '../../program/walk';
import { calledName, classOf, isCall, receiverOf, routesOf, unitOf, variableAt } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import type { Intrusion } from '../facts/flow-facts';
import { isWait, mayBeSerial } from './locks';
import type { Loop } from './loop';

/** One consumer, polled by several threads. */

/** The loop that starts a thread again and again, or the start itself if another stands beside it. */
function repeatedIn(run: Run, { start }: Origin, all: Origin[]): Node | undefined {
  if (!('args' in start)) return undefined;
  const unit = unitOf(run, start);
  const around = nodesAround(unit, start);
  const repeats = (node: Node): boolean =>
    node.kind === 'each' || (node.kind === 'loop' && node.step.length > 0) || calledName(node) === 'forEach';
  const parentOf = (site: Site): Node | undefined => nodesAround(unit, site).findLast(({ kind }) => kind === 'if');
  const hasTwin = all.some(
    ({ start: other }) =>
      contains(functionAround(unit, start), other) && other.end <= start.start && !parentOf(other) && !parentOf(start),
  );
  const region = around.findLast(repeats) ?? (hasTwin ? start : undefined);
  const between = region === start ? (functionAround(unit, start).body ?? []) : [region];
  const takesTurns = nodesIn(between, false).some(
    (node) => node.kind !== 'loop' && node.end <= (region?.end ?? 0) && isWait(run, node, false),
  );

  return takesTurns || mayBeSerial(run, start) ? undefined : region;
}

/** Whether each of the threads that a region starts is given the same consumer. */
function isSameEachTime(run: Run, holder: Variable, { task, way }: Origin, region: Node): boolean {
  const [first] = way;
  if (!task || !first) return false;
  const bodies = way.flatMap((site) => functionAround(unitOf(run, site), site).body ?? []);
  const assigned = assignmentsIn([region, ...bodies]).map(({ target }) => variableAt(run, target));
  const isFixed = (variable: Variable | undefined): boolean =>
    variable !== undefined && !contains(region, variable) && !assigned.includes(variable);
  const passesOne = (call: Node | Site | undefined): boolean =>
    !!call &&
    'args' in call &&
    call.args.some((arg) => isOfType(routesOf(run, arg), JAVA_CONSUMER_TYPES) && isFixed(variableAt(run, arg)));
  if (assigned.includes(holder)) return false;
  if (!('static' in holder)) {
    const declarer = functionAround(unitOf(run, holder), holder);
    return contains(declarer, region) ? isFixed(holder) : !holder.init && way.length === 2 && passesOne(first);
  }
  const owner = typeAround(unitOf(run, holder), holder);
  const isRemade = owner?.methods.some(
    (fn) =>
      fn.kind === 'constructor' &&
      assignmentsIn(fn.body ?? []).some(({ target, value }) => variableAt(run, target) === holder && isCall(value)),
  );
  if (holder.static) return true;
  const named = variableAt(run, task);
  const given: Expr = (named && contains(region, named) ? named.init : undefined) ?? task;
  const runs = (named?.init ?? given).kind;
  const subject = runs === 'closure' || runs === 'reference' ? (way.length > 1 ? receiverOf(first) : undefined) : given;
  const staysInObject = way
    .slice(subject === given ? 0 : 1, -1)
    .every((site) => (receiverOf(site)?.kind ?? 'this') === 'this');
  if (!staysInObject) return false;
  if (!subject || subject.kind === 'this') return true;
  if (subject.kind !== 'new') return isFixed(variableAt(run, subject));
  const made = subject.body ?? classOf(run, subject);
  const isInner =
    made !== undefined &&
    owner !== undefined &&
    made !== owner &&
    contains(owner, made) &&
    !made.supertypes.some(({ name }) => name === owner.name);
  return isInner || (!holder.init && !isRemade && passesOne(subject));
}

export function sharedBy({ run, call }: Loop, origins: Origin[]): Intrusion[] {
  const holder = variableAt(run, receiverOf(call));
  const shares = (origin: Origin): boolean => {
    const region = holder && repeatedIn(run, origin, origins);
    if (!holder || !region || !isSameEachTime(run, holder, origin, region)) return false;
    // Two starts side by side share it only if they are written alike.
    const isAlike = ({ start, task }: Origin): boolean =>
      start !== origin.start && !!task && !!origin.task && textOf(task) === textOf(origin.task);
    return region !== origin.start || origins.some(isAlike);
  };
  const origin = origins.find(shares);
  if (!origin) return [];
  const harm = 'all but one of them fail with ConcurrentModificationException';
  return [
    { kind: 'shares', site: origin.start, method: 'poll', thread: origin.thread, harm, way: [], remedies: () => [] },
  ];
}
