// The ways in which a failure outlives a catch that only logs it.
import type { Consumer } from '../../clients/consumer';
import type { Expr, Stmt, StmtOf } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import type { Handler } from '../../program/steps';
import { assignmentsIn, functionAround, nameOf, type Node, nodesIn } from '../../program/walk';
import { calledName, receiverOf, unitOf } from '../../program/written';
import { textOf } from '../../text/source';
import { statementOf } from './catches';
import { DROPPED } from './dropped';
import type { Place } from './places';
import { isReport, returnsValue } from './reports';
import { isIgnored } from './results';

/** A variable that lowering made, and no code spells. */
const isImplied = (expr: Expr): boolean => nameOf(expr)?.startsWith('%') === true;

/** The `else` of an error's check, which lowering puts after the `try`, under a flag. */
function successArmOf(run: Run, statement: StmtOf<'try'>): Stmt[] {
  const flags = assignmentsIn(statement.body, false).flatMap(({ target }) => (isImplied(target) ? nameOf(target) : []));
  const all = flags.length > 0 ? nodesIn(functionAround(unitOf(run, statement), statement).body ?? []) : [];
  return all.filter((node): node is StmtOf<'if'> => node.kind === 'if' && flags.includes(nameOf(node.test)));
}

/** The code around it learns whether the `try` succeeded, and may act on that. */
export function tellsOutcome({ run }: Consumer, place: Place, handler: Handler): boolean {
  if (handler.impliedBy === DROPPED) return false;
  const statement = statementOf(run, handler);
  if (!statement) return !isIgnored(run, place, { site: handler.site, settled: true, byClient: false });
  const { body, catches } = statement;
  const own = nodesIn(body, false).flatMap((node) => (node.kind === 'declare' ? node.variable.name : []));
  const onSuccess = successArmOf(run, statement);
  // What is set before anything can fail tells nothing.
  const first = body.findIndex((stmt) =>
    nodesIn([stmt]).some((node) => node.kind === 'call' && !isReport(node.callee)),
  );
  const setsFlag = assignmentsIn([...body.slice(Math.max(first, 0)), ...onSuccess], false).some(
    ({ target, value }) =>
      value.kind === 'literal' &&
      typeof value.value === 'boolean' &&
      !isImplied(target) &&
      !own.includes(nameOf(target) ?? ''),
  );
  const answers = [body, onSuccess, ...catches.map((each) => each.body)].some(returnsValue);
  return setsFlag || (answers && !isIgnored(run, place, { settled: true, byClient: false }));
}

/** The collection that a node empties. */
function emptiedBy(node: Node): Expr | undefined {
  if (node.kind === 'assign')
    return node.value.kind === 'list' && node.value.items.length === 0 ? node.target : undefined;
  return /^clear$/i.test(calledName(node)) ? receiverOf(node) : undefined;
}

/** The `try` empties a buffer once it is written, so after a failure the next write takes its records again. */
export function keepsBuffer(run: Run, handler: Handler): boolean {
  const nodes = nodesIn(statementOf(run, handler)?.body ?? [], false);
  return nodes.some((node) => {
    const buffer = emptiedBy(node);
    const isGiven = (call: Node): boolean =>
      call.kind === 'call' &&
      call.end <= node.start &&
      nodesIn(call.args).some((arg) => buffer && textOf(arg) === textOf(buffer));
    return buffer !== undefined && nodes.some(isGiven);
  });
}
