import type { Catch, Expr, Stmt, StmtOf, Variable } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { lowerStatements, nameValue } from '../lowering';
import { childOf, childrenOf, fieldOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { lowerIf, lowerWhen } from './lower-branches';
import { callIn } from './lower-calls';
import { isTypeDeclaration, lowerType } from './lower-classes';
import { type KotlinLowering, statementsIn } from './lower-context';
import { lowerBinding, lowerFunction } from './lower-functions';
import { inlined } from './lower-inline';
import { lowerFor, lowerLoopingCall } from './lower-loops';
import { declaredIn, initialValue } from './lower-properties';
import { nameIn, typeIn } from './lower-types';

export const comparedToNull = (operator: '==' | '!=', value: Expr): Expr =>
  build.operator(value, operator, [value, build.literal(build.endOf(value), null)]);

export const declaring = (variable: Variable, init: Expr | undefined, at: Site = variable): Stmt =>
  build.declare(at, { ...variable, ...build.site(at), init });

/** Statements in the place of a value, and then that value. */
export const giving = ({ source, start, end }: Site, body: Stmt[], result: Expr): Expr => ({
  source,
  start,
  end,
  kind: 'statements',
  body,
  result,
});

/** The statements by which a node leaves, if it is a jump. The grammar takes `break` and `continue` for names. */
export function lowerJump(node: SyntaxNode, lower: KotlinLowering): Stmt[] | undefined {
  switch (node.type) {
    case 'identifier':
    case 'labeled_expression': {
      const word = /^(break|continue)(@|$)/.exec(textOf(node))?.[1];
      return word === 'break' || word === 'continue' ? [build.exit(node, word)] : undefined;
    }
    case 'throw_expression':
      return [build.exit(node, 'throw', lower.expression(inner(node)))];
    case 'return_expression': {
      const label = fieldOf(node, 'label');
      const given = partsOf(node).find((part) => part !== label);
      const value = given && lower.expression(given);
      return (label && lower.place.labels?.get(textOf(label))?.(node, value)) ?? [build.exit(node, 'return', value)];
    }
    case 'call_expression': {
      const callee = inner(node);
      const args =
        callee.type === 'identifier' && textOf(callee) === 'error' ? partsOf(childOf(node, 'value_arguments')) : [];
      return args.length === 1
        ? [
            build.exit(
              node,
              'throw',
              build.opaque(
                node,
                args.map((arg) => lower.expression(inner(arg))),
              ),
            ),
          ]
        : undefined;
    }
    default:
      return undefined;
  }
}

export const hasValue = (node: SyntaxNode): boolean =>
  !/(_declaration|_statement|^assignment|^type_alias|^ERROR|^(return|throw)_expression)$/.test(node.type);

/** The statements of a block, the last of which hands its value to `take`. */
export function handingOn(block: SyntaxNode | undefined, lower: KotlinLowering, take?: (value: Expr) => Stmt): Stmt[] {
  const nodes = statementsIn(block);
  const last = nodes.at(-1);
  if (!take || !last || !hasValue(last)) return lowerStatements(nodes, lower);
  return [...lowerStatements(nodes.slice(0, -1), lower), ...(lowerJump(last, lower) ?? [take(lower.expression(last))])];
}

/** A block's value: that of its last statement. */
export function valueOfBlock(block: SyntaxNode, lower: KotlinLowering): Expr {
  const nodes = statementsIn(block);
  const last = nodes.at(-1);
  if (!last || !hasValue(last))
    return giving(block, lowerStatements(nodes, lower), build.literal(build.endOf(block), null));
  return nodes.length === 1
    ? lower.expression(last)
    : giving(block, lowerStatements(nodes.slice(0, -1), lower), lower.expression(last));
}

/** The value that statements hand to `take`, on whichever way through them. */
export function collecting(at: Site, lowerBody: (take: (value: Expr) => Stmt) => Stmt[]): Expr {
  const name = `%value${at.start}`;
  const start = { ...build.site(at), end: at.start };
  const take = (value: Expr): Stmt => build.evaluate(value, build.assign(value, build.name(start, name), value));
  return giving(at, [declaring(build.variable(start, name), undefined), ...lowerBody(take)], build.name(start, name));
}

export function lowerTry(node: SyntaxNode, lower: KotlinLowering, take?: (value: Expr) => Stmt): StmtOf<'try'> {
  const lowerCatch = (clause: SyntaxNode): Catch => ({
    ...build.site(clause),
    types: [typeIn(clause) ?? []].flat(),
    name: nameIn(childOf(clause, 'identifier') ?? build.endOf(clause)),
    body: handingOn(childOf(clause, 'block'), lower, take),
  });
  return {
    ...build.site(node),
    kind: 'try',
    body: handingOn(childOf(node, 'block'), lower, take),
    catches: childrenOf(node, 'catch_block').map(lowerCatch),
    finally: lower.body(childOf(childOf(node, 'finally_block'), 'block')),
  };
}

function lowerLocal(node: SyntaxNode, lower: KotlinLowering): Stmt[] {
  const declared = declaredIn(node);
  if (!declared) return [];
  const { variable, parts } = lowerBinding(declared, lower);
  const init = initialValue(node, lower);
  nameValue(init, variable.name, inner(declared));
  return [declaring(variable, init, node), ...parts];
}

function lowerWhile(node: SyntaxNode, lower: KotlinLowering): Stmt {
  const condition = need(node, 'condition');
  const body = partsOf(node).find((part) => part !== condition && part.type !== 'label');
  const loop = build.loop(node, lower.expression(condition), [], lower.body(body));
  loop.testFirst = node.type === 'while_statement';
  return loop;
}

export function lowerStatement(node: SyntaxNode, lower: KotlinLowering): Stmt[] {
  switch (node.type) {
    case 'property_declaration':
      return lowerLocal(node, lower);
    case 'function_declaration': {
      const fn = lowerFunction(node, lower);
      return [declaring(build.variable(fn, fn.name), build.closure(fn))];
    }
    case 'if_expression':
      return [lowerIf(node, lower)];
    case 'when_expression':
      return lowerWhen(node, lower);
    case 'try_expression':
      return [lowerTry(node, lower)];
    case 'for_statement':
      return [lowerFor(node, lower)];
    case 'while_statement':
    case 'do_while_statement':
      return [lowerWhile(node, lower)];
    case 'ERROR':
      return lowerStatements(
        salvage(node).filter(({ type }) => /_(expression|statement|declaration)$/.test(type)),
        lower,
      );
    default:
      return lowerJump(node, lower) ?? lowerDropped(node, lower);
  }
}

/** An expression whose value is not used. */
function lowerDropped(node: SyntaxNode, lower: KotlinLowering): Stmt[] {
  if (isTypeDeclaration(node)) {
    const type = lowerType(node, lower);
    return [declaring(build.variable(type, type.name), build.typeValue(type))];
  }
  if (node.type === 'binary_expression' && node.tokens[0] === '?:')
    return [
      build.ifThen(
        node,
        comparedToNull('==', lower.expression(need(node, 'left'))),
        lower.statement(need(node, 'right')),
      ),
    ];
  const call = callIn(node);
  const loop = call && lowerLoopingCall(call, lower);
  return [loop ?? build.evaluate(node, (call && inlined(call, lower, false)) ?? lower.expression(node))];
}
