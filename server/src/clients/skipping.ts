import type { Expr, Stmt, Unit } from '../program/form';
import { isStatement, nodesAround } from '../program/walk';
import { type Site, textOf } from '../text/source';

/** What the fixes that skip an undecodable record share. */

/** The logger that a file already uses. */
export const loggerOf = ({ source }: Unit): string | undefined =>
  /(?<![\w.])((?:this\.)?(?:log|logger))\.(?:error|warn|info|debug)\(/i.exec(source.text)?.[1] ??
  (/^[ \t]*@Slf4j\b/m.test(source.text) ? 'log' : undefined);

/** A name that the code does not use yet. */
export function freshName(around: Site, ...wanted: [string, ...string[]]): string {
  const isFree = (name: string): boolean => !new RegExp(`(?<![\\w$.])${name}(?![\\w$])`).test(textOf(around));
  let name = wanted.find(isFree);
  for (let n = 2; name === undefined; n++) if (isFree(wanted[0] + String(n))) name = wanted[0] + String(n);
  return name;
}

/** The statement of `body` that evaluates an expression whenever it runs, and stands at the start of its own line. */
export function statementEvaluating(unit: Unit, expr: Expr, body: readonly Stmt[]): Stmt | undefined {
  const around = nodesAround(unit, expr);
  const statement = around.findLast(isStatement);
  if (!statement || !body.includes(statement)) return undefined;
  const between = around.slice(around.indexOf(statement) + 1);
  const { source, start } = statement;
  const isCertain = between.every(({ kind }) => !['conditional', 'operator', 'closure'].includes(kind));
  return isCertain && source.lineAt(start).start + source.indentAt(start).length === start ? statement : undefined;
}
