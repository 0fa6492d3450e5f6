import type { Expr, Stmt } from '../../program/form';
import type { Handler, Step } from '../../program/steps';
import { contains, textOf } from '../../text/source';
import { stepsIn } from '../../program/steps';
import { clauseOf } from './catches';

const STOPPED = /cancel|shut(ting)?_?down|stopp|interrupt/i;
const RUNNING = /^[\w.]*running(\.\w+\(\))?$/i;

/** Whether a test holds only while the consumer shuts down. */
function meansStopping(test: Expr): boolean {
  if (test.kind !== 'operator') return STOPPED.test(textOf(test)) && !/\b(not|isnot)\b|!/.test(textOf(test));
  const { operator, operands } = test;
  if (operator === '||') return operands.every(meansStopping);
  if (operator === '&&') return operands.some(meansStopping);
  if (operator === '!') return operands.some((operand) => RUNNING.test(textOf(operand)));
  if (operator === '==') return /\bcontext\.Canceled$/.test(textOf(test));
  return operator === '!=' && /(ctx|Context\(\))\.Err\(\)\s*!=\s*nil$/.test(textOf(test));
}

const leavesToStop = (stmt: Stmt): boolean =>
  stmt.kind === 'if' && stmt.otherwise.length === 0 && stmt.then.at(-1)?.kind === 'exit' && meansStopping(stmt.test);

/** A catch as it runs while the consumer does: without the ways out that it takes at a shutdown. */
export function whileRunning(handler: Handler): Handler {
  const clause = clauseOf(handler);
  const ways = clause?.body.filter(leavesToStop) ?? [];
  if (!clause || ways.length === 0) return handler;
  const isOfWay = (step: Step): boolean => step.kind === 'exit' && ways.some((way) => contains(way, step.site));
  const isWay = (step: Step): boolean => step.kind === 'branch' && stepsIn([step]).some(isOfWay);
  const site = { ...clause, body: clause.body.filter((stmt) => !ways.includes(stmt)) };
  return { ...handler, site, steps: handler.steps.filter((step) => !isWay(step)) };
}
