import type { Expr, Stmt, StmtOf, Variable } from '../../../program/form';
import { textOf } from '../../../text/source';
import { calls, type Shape } from './shape';

/** What a loop's statements do with the records of a poll. */

/** The variable that takes the records. */
export const batchOf = ({ loop, call }: Shape): Variable | undefined =>
  loop.body.flatMap((each) => (each.kind === 'declare' && each.variable.init === call ? each.variable : []))[0];

export const isBatch = (shape: Shape, expr: Expr): boolean =>
  expr === shape.call || (expr.kind === 'name' && expr.name === batchOf(shape)?.name);

/** The branch of an `if` without `else` that asks only whether the poll was empty, or only whether it was not. */
function branchFor(shape: Shape, statement: Stmt, wanted: 'empty' | 'records'): Stmt[] | undefined {
  const batch = batchOf(shape);
  if (statement.kind !== 'if' || statement.otherwise.length > 0 || !batch) return undefined;
  const tests = wanted === 'empty' ? ['#.isEmpty()', '#.count()==0'] : ['!#.isEmpty()', '#.count()>0', '#.count()!=0'];
  const test = textOf(statement.test).replace(/\s/g, '');
  return tests.some((each) => each.split('#').join(batch.name) === test) ? statement.then : undefined;
}

/** The statements that a poll with records runs, without the tests for an empty one. */
export function statementsFor(shape: Shape, statements = shape.loop.body): Stmt[] {
  return statements.flatMap((statement) => {
    const [skip, ...more] = branchFor(shape, statement, 'empty') ?? [];
    if (skip && more.length === 0 && /^continue\s*;/.test(textOf(skip))) return [];
    const inner = branchFor(shape, statement, 'records');
    return inner ? statementsFor(shape, inner) : [statement];
  });
}

export const commitsBatch = (shape: Shape, statement: Stmt | undefined): boolean =>
  calls(shape, statement, 'commitSync', 'commitAsync')?.args.length === 0;

/** A loop over the records, or the function that is given to their `forEach`. */
export function handlerIn(shape: Shape, statement: Stmt): StmtOf<'each'> | Expr | undefined {
  if (statement.kind === 'each') return isBatch(shape, statement.iterable) ? statement : undefined;
  const call = statement.kind === 'evaluate' ? statement.value : undefined;
  if (call?.kind !== 'call' || call.callee.kind !== 'member' || call.callee.name !== 'forEach') return undefined;
  return isBatch(shape, call.callee.object) ? call.args[0] : undefined;
}
