import type { Expr, Stmt, StmtOf } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, childrenOf, fieldOf, fieldsOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import type { Context } from './context';
import { bind, lowerAssignment } from './lower-assignments';
import { lowerDefinition } from './lower-declarations';
import { lowerExpression } from './lower-expressions';
import { lowerTry, lowerWith } from './lower-guarded';
import { lowerImport } from './lower-imports';

const IS_MAIN = /^__name__\s*==\s*(["'])__main__\1$/;
const QUITS = /^(sys\.exit|os\._exit|exit|quit)$/;

/** Lowers statements whose variables are declared until the end of `site`. */
export function within<T>({ variables }: Context, site: Site, lower: () => T): T {
  const outer = variables.blockEnd;
  variables.blockEnd = site.end;
  const lowered = lower();
  variables.blockEnd = outer;
  return lowered;
}

export const statementsIn = (block: SyntaxNode | undefined, context: Context): Stmt[] =>
  salvage(block).flatMap((node) => lowerStatement(node, context));

export const lowerBlock = (block: SyntaxNode | undefined, context: Context): Stmt[] =>
  block ? within(context, block, () => statementsIn(block, context)) : [];

export function lowerStatement(node: SyntaxNode, context: Context): Stmt[] {
  const value = (): Expr | undefined =>
    partsOf(node)
      .slice(0, 1)
      .map((part) => lowerExpression(part, context))[0];
  switch (node.type) {
    case 'expression_statement':
      return partsOf(node).flatMap((part) => lowerStatement(part, context));
    case 'assignment':
    case 'augmented_assignment':
      return lowerAssignment(node, context);
    case 'call':
      if (QUITS.test(textOf(need(node, 'function')))) return [build.exit(node, 'throw')];
      return [build.evaluate(node, lowerExpression(node, context))];
    case 'await':
    case 'yield':
    case 'boolean_operator':
    case 'conditional_expression':
    case 'list_comprehension':
      return [build.evaluate(node, lowerExpression(node, context))];
    case 'if_statement':
      // A script's variables are its module's, which its functions see.
      if (IS_MAIN.test(textOf(need(node, 'condition')))) return statementsIn(fieldOf(node, 'consequence'), context);
      return lowerArms([node, ...fieldsOf(node, 'alternative')], node, context);
    case 'match_statement':
      return [
        build.evaluate(need(node, 'subject'), lowerExpression(need(node, 'subject'), context)),
        ...lowerArms(childrenOf(fieldOf(node, 'body'), 'case_clause'), node, context),
      ];
    case 'while_statement': {
      const test = lowerExpression(need(node, 'condition'), context);
      return [build.loop(node, test, [], lowerBlock(fieldOf(node, 'body'), context)), ...lowerLoopElse(node, context)];
    }
    case 'for_statement':
      return [...(lowerCount(node, context) ?? [lowerEach(node, context)]), ...lowerLoopElse(node, context)];
    case 'try_statement':
      return lowerTry(node, context);
    case 'with_statement':
      return lowerWith(node, childrenOf(childOf(node, 'with_clause'), 'with_item'), context);
    case 'return_statement':
      return [build.exit(node, 'return', value())];
    case 'raise_statement':
      return [build.exit(node, 'throw', value())];
    case 'break_statement':
    case 'continue_statement':
      return [build.exit(node, node.type === 'break_statement' ? 'break' : 'continue')];
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      return lowerDefinition(node, context);
    case 'import_statement':
    case 'import_from_statement':
      lowerImport(node, context);
      return [];
    case 'delete_statement': {
      const target = value();
      return target?.kind === 'index'
        ? [build.evaluate(node, build.methodCall(node, target.object, 'pop', target.index))]
        : [];
    }
    case 'global_statement':
    case 'nonlocal_statement':
      for (const name of partsOf(node)) context.variables.settle(textOf(name));
      return [];
    case 'block':
      return statementsIn(node, context);
    default:
      return [];
  }
}

/** The clauses of an `if` or a `match`, of which the first that holds runs. */
function lowerArms([clause, ...rest]: SyntaxNode[], whole: Site, context: Context): Stmt[] {
  if (!clause) return [];
  if (clause.type === 'else_clause') return lowerBlock(fieldOf(clause, 'body'), context);
  const condition = fieldOf(clause, 'condition');
  const test = condition ? lowerExpression(condition, context) : build.opaque(inner(clause));
  const then = lowerBlock(fieldOf(clause, 'consequence'), context);
  return [build.ifThen(build.span(clause, whole), test, then, lowerArms(rest, whole, context))];
}

function lowerLoopElse(node: SyntaxNode, context: Context): Stmt[] {
  const clause = fieldOf(node, 'alternative');
  return clause ? [build.ifThen(clause, build.opaque(clause), lowerBlock(fieldOf(clause, 'body'), context))] : [];
}

/** A loop over a `range` counts, as a retry's does. */
function lowerCount(node: SyntaxNode, context: Context): Stmt[] | undefined {
  const [left, right] = [need(node, 'left'), need(node, 'right')];
  const bounds = partsOf(fieldOf(right, 'arguments'));
  if (/^(itertools\.)?count\(\)$/.test(textOf(right)))
    return [
      ...bind(left, left, build.opaque(right), context),
      build.loop(node, undefined, [], lowerBlock(fieldOf(node, 'body'), context)),
    ];
  if (left.type !== 'identifier' || textOf(need(right, 'function')) !== 'range' || bounds.length > 2) return undefined;
  const [limit, first = build.literal(right, 0)] = bounds.map((bound) => lowerExpression(bound, context)).reverse();
  if (!limit) return undefined;
  // Nested loops may all call theirs `_`.
  const counter = build.name(left, textOf(left) === '_' ? `%${left.start}` : textOf(left));
  const start = context.variables.store(left, left, textOf(left) === '_' ? `%${left.start}` : textOf(left), first);
  const step = build.assign(left, counter, build.operator(left, '+', [counter, build.literal(left, 1)]));
  const test = build.operator(right, '<', [counter, limit]);
  return [start, build.loop(node, test, [step], lowerBlock(fieldOf(node, 'body'), context))];
}

/** A loop's target and what it goes over. The count that `enumerate` adds is left unknown. */
function headOf(node: SyntaxNode): [target: SyntaxNode, items: SyntaxNode] {
  const [left, right] = [need(node, 'left'), need(node, 'right')];
  const [[, item], [items]] = [partsOf(left), partsOf(fieldOf(right, 'arguments'))];
  return item && items && textOf(need(right, 'function')) === 'enumerate' ? [item, items] : [left, right];
}

function lowerEach(node: SyntaxNode, context: Context): Stmt {
  const [left, right] = headOf(node);
  const iterable = lowerExpression(right, context);
  const item = `%item${left.start}`;
  const loop: StmtOf<'each'> = {
    ...build.site(node),
    kind: 'each',
    variable: build.variable(left, item),
    iterable,
    body: [],
  };
  const undo = (): void => {
    loop.variable.name = item;
    loop.body.unshift(build.evaluate(left, build.assign(left, build.name(left, textOf(left)), build.name(left, item))));
  };
  const isOwn = left.type === 'identifier' && context.variables.declares(textOf(left), left.start, node.end, undo);
  if (isOwn) loop.variable.name = textOf(left);
  loop.body = within(context, node, () => [
    ...(left === need(node, 'left') ? [] : bind(left, inner(need(node, 'left')), build.opaque(left), context)),
    ...(isOwn ? [] : bind(left, left, build.name(left, item), context)),
    ...statementsIn(fieldOf(node, 'body'), context),
  ]);
  return loop;
}
