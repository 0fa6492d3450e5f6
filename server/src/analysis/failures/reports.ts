// Whether code does nothing about a failure but report it. Steps cannot tell: keeping a record in a list leaves none.
import { FORMATS, isCountCall, isReportCall, isStatusName, isTidyCall } from '../../catalog/failures';
import { READS, soundsLasting, speaksOfAttempts, TIDIES } from '../../catalog/failures';
import type { Catch, Expr, ExprOf, FunctionDecl, Stmt } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { perRun, type Run } from '../../program/interpreter/run';
import { functionAround, nameOf, type Node, nodesIn } from '../../program/walk';
import { unitOf } from '../../program/written';
import { contains, textOf } from '../../text/source';

/** The names along a chain of calls, without their arguments. */
function chainOf(expr: Expr): string {
  if (expr.kind === 'call' || expr.kind === 'new') return chainOf(expr.callee);
  return expr.kind === 'member' || expr.kind === 'reference'
    ? `${chainOf(expr.object)}.${expr.name}`
    : (nameOf(expr) ?? '');
}

export const isReport = (callee: Expr): boolean =>
  (callee.kind === 'member' || callee.kind === 'reference') && isReportCall(chainOf(callee.object), callee.name);

export const isRollback = (call: { args: readonly Expr[] }): boolean =>
  call.args.some((arg) => arg.kind === 'literal' && /^rollback/i.test(String(arg.value)));

const isCounting = ({ callee, args }: ExprOf<'call'>): boolean =>
  callee.kind === 'member' && isCountCall(chainOf(callee.object), callee.name, args.map(textOf).join());

function callOnlyReports(run: Run, call: ExprOf<'call'>): boolean {
  if (isReport(call.callee) || isRollback(call)) return true;
  const followed = callees(run).get(call);
  if (followed) return [...followed].every((fn) => functionOnlyReports(run, fn));
  const name = nameOf(call.callee) ?? '';
  const receiver = call.callee.kind === 'member' ? chainOf(call.callee.object) : '';
  if (isCounting(call) || isTidyCall(receiver, name)) return true;
  // A record's own accessors have any name, and are left unevaluated in a log line.
  return READS.test(name) || (FORMATS.test(name) && !soundsLasting(receiver, 'update')) || TIDIES.test(name);
}

/** In some languages `+=` also adds to a collection. */
const isCount = (expr: Expr | undefined): boolean =>
  expr !== undefined && (expr.kind === 'literal' || /size|count|len|num|total|^n$/i.test(textOf(expr)));

/** An exception that is kept whole may be thrown later. */
const isCaughtItself = (value: Expr): boolean => value.kind === 'name';

/** `errors++`, or `lastError = e.message` */
const isTally = ({ target, value }: ExprOf<'assign'>): boolean =>
  (isStatusName(nameOf(target) ?? '') && !isCaughtItself(value)) ||
  (value.kind === 'operator' &&
    value.operator === '+' &&
    isCount(value.operands[1]) &&
    !speaksOfAttempts(textOf(target)));

/** In a language without declarations, a catch assigns the text that it is about to log. */
export function clauseOnlyReports(run: Run, clause: Catch): boolean {
  const isScratch = ({ target, value, end }: ExprOf<'assign'>): boolean => {
    if (target.kind !== 'name' || value.kind === 'literal') return false;
    const uses = nodesIn(functionAround(unitOf(run, clause), clause).body ?? []).filter(
      (node) => node.kind === 'name' && node.name === target.name,
    );
    return uses.every((use) => contains(clause, use)) && uses.some(({ start }) => start >= end);
  };
  return onlyReports(run, clause.body, (assignment) => isTally(assignment) || isScratch(assignment));
}

/** `assigns` says whether an assignment is harmless. Whatever is not known to be harmless is not. */
export function onlyReports(
  run: Run,
  code: readonly Node[],
  assigns: (assignment: ExprOf<'assign'>) => boolean = isTally,
): boolean {
  const nodes = nodesIn(code);
  // What goes into a log line is read for it.
  const logged = new Set(
    nodes.flatMap((node) => (node.kind === 'call' && isReport(node.callee) ? nodesIn(node.args) : [])),
  );
  // A count that is passed by reference is assigned.
  const counted = new Set(
    nodes.flatMap((node) => (node.kind === 'call' && isCounting(node) ? nodesIn(node.args) : [])),
  );
  return nodes.every((node) => {
    if (node.kind === 'exit') return node.how !== 'throw';
    if (node.kind === 'assign') return assigns(node) || counted.has(node);
    return node.kind !== 'call' || logged.has(node) || callOnlyReports(run, node);
  });
}

const functionOnlyReports: (run: Run, fn: FunctionDecl) => boolean = perRun(
  (run: Run, { body }: FunctionDecl) => body !== undefined && onlyReports(run, body),
  () => false,
);

/** The same of a function given as an argument: a closure, or such as `console.error`. */
export const callbackOnlyReports = (run: Run, callback: Expr): boolean =>
  callback.kind === 'closure' || (callback.kind === 'new' && callback.body)
    ? onlyReports(run, [callback])
    : isReport(callback);

/** Whether statements give a value to whoever called their function. */
export const returnsValue = (body: readonly Stmt[]): boolean =>
  nodesIn(body, false).some((node) => node.kind === 'exit' && node.how === 'return' && node.value !== undefined);
