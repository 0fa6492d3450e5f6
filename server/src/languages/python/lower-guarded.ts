import type { Catch, Expr, Stmt, TypeRef } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, childrenOf, fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { Context } from './context';
import { bind } from './lower-assignments';
import { lowerExpression } from './lower-expressions';
import { lowerBlock, within } from './lower-statements';
import { dottedName } from './lower-types';

/** `try` and `with`. */

const attempt = (at: Site, body: Stmt[], catches: Catch[], last: Stmt[]): Stmt => ({
  ...build.site(at),
  kind: 'try',
  body,
  catches,
  finally: last,
});

const exceptionsIn = (node: SyntaxNode): TypeRef[] =>
  /^(tuple|parenthesized_expression|argument_list)$/.test(node.type)
    ? partsOf(node).flatMap(exceptionsIn)
    : [build.typeRef(dottedName(node))];

/** The two sides of `a as b`, or else `a` alone. */
const aliased = (node: SyntaxNode): [SyntaxNode, SyntaxNode?] =>
  node.type === 'as_pattern' ? [inner(node), inner(need(node, 'alias'))] : [node];

function lowerCatch(clause: SyntaxNode, context: Context): Catch {
  const caught = partsOf(clause).find(({ type }) => type !== 'block');
  const [types, alias] = caught ? aliased(caught) : [];
  return {
    ...build.site(clause),
    types: types ? exceptionsIn(types) : [],
    name: alias && textOf(alias),
    body: lowerBlock(childOf(clause, 'block'), context),
  };
}

export function lowerTry(node: SyntaxNode, context: Context): Stmt[] {
  const body = lowerBlock(fieldOf(node, 'body'), context);
  const catches = childrenOf(node, 'except_clause').map((clause) => lowerCatch(clause, context));
  const otherwise = childOf(node, 'else_clause');
  const next = lowerBlock(otherwise && fieldOf(otherwise, 'body'), context);
  const last = lowerBlock(childOf(childOf(node, 'finally_clause'), 'block'), context);
  if (!otherwise) return [attempt(node, body, catches, last)];
  // An `else` runs only after the body, but outside its handlers.
  const allLeave = catches.every((clause) => clause.body.at(-1)?.kind === 'exit');
  const flag = build.name(otherwise, `%${otherwise.start}`);
  const tried = { ...build.site(node), end: otherwise.start };
  const [start, end] = [{ ...tried, end: tried.start }, build.endOf(need(node, 'body'))];
  const both = allLeave
    ? [attempt(tried, body, catches, []), ...next]
    : [
        build.declare(start, build.variable(start, `%${otherwise.start}`, undefined, build.literal(start, false))),
        attempt(tried, [...body, build.evaluate(end, build.assign(end, flag, build.literal(end, true)))], catches, []),
        build.ifThen(otherwise, flag, next),
      ];
  return last.length > 0 ? [attempt(node, both, [], last)] : both;
}

export function lowerWith(node: SyntaxNode, [item, ...rest]: SyntaxNode[], context: Context): Stmt[] {
  if (!item) return lowerBlock(fieldOf(node, 'body'), context);
  const [manager, target] = aliased(inner(item));
  const body = (): Stmt[] => within(context, node, () => lowerWith(node, rest, context));
  if (/^(contextlib\.)?suppress$/.test(textOf(need(manager, 'function'))))
    return [
      attempt(node, body(), [{ ...build.site(item), types: exceptionsIn(need(manager, 'arguments')), body: [] }], []),
    ];
  const name = `%${item.start}`;
  const call = (at: Site, method: string): Expr =>
    node.tokens.includes('async')
      ? { ...build.site(at), kind: 'await', value: build.methodCall(at, build.name(at, name), `__a${method}__`) }
      : build.methodCall(at, build.name(at, name), `__${method}__`);
  const made = build.declare(item, build.variable(item, name, undefined, lowerExpression(manager, context)));
  const entered = target
    ? bind(item, target, call(item, 'enter'), context)
    : [build.evaluate(item, call(item, 'enter'))];
  const end = build.endOf(item);
  const guarded = { source: node.source, start: item.end, end: node.end };
  return [made, ...entered, attempt(guarded, body(), [], [build.evaluate(end, call(end, 'exit'))])];
}
