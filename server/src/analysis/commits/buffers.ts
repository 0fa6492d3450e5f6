import type { CallExpr, FunctionDecl } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import { assignmentsIn, callsNamed, functionAround, type Node, nodesAround, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import { excludes, type Moment } from '../timeline';
import { callsTo } from './futures';
import type { Work } from './work';

/** Whether records that go into a collection may still lie there when the cycle ends. */

export type Kept = Moment<Extract<Step, { kind: 'keep' }>>;

/** A test of whether enough has gathered or enough time has passed, not of whether there is anything at all. */
function isThreshold(node: Node): boolean {
  if (node.kind !== 'operator' || !['<', '<=', '>', '>=', '=='].includes(node.operator)) return false;
  const isNone = (operand: Node): boolean => operand.kind === 'literal' && !(Number(operand.value) > 1);
  const measures = nodesIn([node]).some((each) =>
    each.kind === 'operator' ? each.operator === '-' : 'name' in each && /size|length|count/i.test(each.name),
  );
  return measures && !node.operands.some(isNone);
}

/** The test may be kept in a flag, as it is under a lock. */
function asksIfEnough(fn: FunctionDecl, test: Node): boolean {
  const measures = (root: Node | undefined): boolean => nodesIn([root]).some(isThreshold);
  const isFlag = (target: Node): boolean => test.kind === 'name' && target.kind === 'name' && target.name === test.name;
  const setsFlag = (node: Node): boolean => {
    if (node.kind === 'declare') return node.variable.name === textOf(test) && measures(node.variable.init);
    if (node.kind === 'assign') return isFlag(node.target) && measures(node.value);
    return node.kind === 'if' && measures(node.test) && assignmentsIn(node.then).some(({ target }) => isFlag(target));
  };
  return measures(test) || (test.kind === 'name' && nodesIn(fn.body ?? [], false).some(setsFlag));
}

/** Whether a call stands in an `if` with such a test, or after one that leaves. */
function waitsForEnough(run: Run, site: Site): boolean {
  const unit = unitOf(run, site);
  const fn = functionAround(unit, site);
  const enclosing = nodesAround(unit, site);
  const blocks = [
    fn.body ?? [],
    ...enclosing.map((node) => ('body' in node && Array.isArray(node.body) ? node.body : [])),
  ];
  const earlier = blocks.flat().filter((stmt) => stmt.end <= site.start && contains(fn, stmt));
  const leaves = (node: Node): boolean => node.kind === 'if' && node.then.at(-1)?.kind === 'exit';
  return [...enclosing, ...earlier.filter(leaves)].some(
    (node) =>
      node.kind === 'if' &&
      contains(fn, node) &&
      !node.otherwise.some((stmt) => contains(stmt, site)) &&
      asksIfEnough(fn, node.test),
  );
}

const TIMER =
  /@Scheduled\b|@(Cron|Interval)\(|\bset(Interval|Timeout)\(|\.schedule\w*\(|\btime\.(NewTicker|Tick)\(|\bnew (Periodic)?Timer\(/;

/** A list that is never emptied is a store, not a buffer. */
function isEmptiedByTimer({ step: { site, name } }: Kept): boolean {
  const own = name.replace(/.*\./, '').replaceAll('$', String.raw`\$`);
  const empties = new RegExp(
    String.raw`\b${own}(\.([cC]lear|splice|shift|poll\w*|remove\w*)\(|\.length\s*=\s*0|\[:0\]| = nil\b)`,
  );
  const assignments = site.source.text.match(new RegExp(String.raw`\b${own}\s*(:[^=;]+)?=\s*(\[\]|new )`, 'g')) ?? [];
  return TIMER.test(site.source.text) && (empties.test(site.source.text) || assignments.length > 1);
}

/** Whether a plain queue is read, not just trimmed, and only by functions that are not on the way to it. */
function isDequeuedElsewhere(run: Run, kept: Kept): boolean {
  const { site, name } = kept.step;
  const unit = unitOf(run, site);
  const onTheWay = [site, ...callsTo(kept)].map((each) => functionAround(unitOf(run, each), each));
  const isUsed = (call: CallExpr): boolean =>
    !/out\s+(var\s+)?_\s*\)/.test(textOf(call)) &&
    !nodesAround(unit, call).some((node) => node.kind === 'evaluate' && node.value === call);
  const takers = ['Dequeue', 'TryDequeue']
    .flatMap((method) => callsNamed(unit, method))
    .filter((call) => textOf(call.callee).replace(/^this\.|\.\w+$/g, '') === name && isUsed(call))
    .map((call) => functionAround(unit, call));
  const isNear = (taker: FunctionDecl): boolean =>
    onTheWay.some((fn) => contains(fn, taker) || callsNamed(unit, taker.name).some((call) => contains(fn, call)));
  return takers.length > 0 && !takers.some(isNear);
}

/** `work` is what the poll thread itself does. */
export function outlastsCycle(run: Run, kept: Kept, work: Work[]): boolean {
  const ownWay = new Set([kept.step.site, ...callsTo(kept)]);
  const flushes = work.filter(({ moment }) => !excludes(moment, kept) && moment.order > kept.order);
  const isPutOff = ({ moment, site }: Work): boolean =>
    [site, ...callsTo(moment)].some((each) => !ownWay.has(each) && waitsForEnough(run, each));
  return (
    flushes.every(isPutOff) &&
    (flushes.length > 0 || kept.step.into === 'queue' || isEmptiedByTimer(kept) || isDequeuedElsewhere(run, kept))
  );
}
