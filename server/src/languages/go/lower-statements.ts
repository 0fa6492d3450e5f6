import type { Expr, Stmt } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childOf, fieldOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { type Context, define, leaves, runtimeCall } from './context';
import { lowerAssignment, lowerResults, lowerVariables, store } from './lower-assignments';
import { lowerCases } from './lower-cases';
import { calleeOf, lowerCallStatement, lowerInPlace } from './lower-calls';
import { lowerChecked, lowerReturn } from './lower-errors';
import { lowerExpression } from './lower-expressions';

/** Deferred calls that bear on nothing that is followed. */
const TIDIES = /(^|\.)(\w*[cC]ancel\w*|stop|close|Close|R?Unlock|Done|End|Finish|Stop|Rollback|Sync)$/;

function lowerSequence(nodes: SyntaxNode[], context: Context): Stmt[] {
  const body: Stmt[] = [];
  const inside = context.tail ? { ...context, tail: undefined } : context;
  for (let i = 0, node = nodes[0]; node; node = nodes[i]) {
    if (node.type === 'defer_statement' && !TIDIES.test(calleeOf(inner(node)))) {
      const [site, rest] = [build.span(node, nodes.at(-1) ?? node), lowerSequence(nodes.slice(i + 1), context)];
      return [
        ...body,
        { ...site, kind: 'try', body: rest, catches: [], finally: [lowerCallStatement(node, inner(node))] },
      ];
    }
    const [lowered, count] = lowerChecked(nodes, i, context) ?? [
      lowerStatement(node, i === nodes.length - 1 ? context : inside),
      1,
    ];
    body.push(...lowered);
    i += count;
  }
  return body;
}

/** The statements of a block or a case, or an `if` that follows an `else`. */
export function lowerBlock(node: SyntaxNode, context: Context): Stmt[] {
  if (node.type === 'if_statement') return lowerSequence([node], context);
  const parts = node.type === 'block' ? salvage(node) : [childOf(node, 'statement_list') ?? []].flat();
  return lowerSequence(
    parts.flatMap((part) => (part.type === 'statement_list' ? salvage(part) : part)),
    context,
  );
}

export function lowerIf(node: SyntaxNode, context: Context): Stmt {
  const [test, other] = [need(node, 'condition'), fieldOf(node, 'alternative')];
  const inside = { ...context, isConditional: true };
  const [tested, block] = [/^(\w*[eE]rr\w*) *!= *nil$/.exec(textOf(test))?.[1], need(node, 'consequence')];
  const body = lowerBlock(block, { ...inside, caught: tested ?? context.caught });
  // Far from its call, a test of an error is still what is done after a failure.
  const clause = { ...build.site(block), types: [], name: tested, body };
  const asCatch: Stmt = { ...build.site(block), kind: 'try', body: [], catches: [clause], finally: [] };
  return build.ifThen(
    node,
    lowerExpression(test),
    tested && !leaves(body) ? [asCatch] : body,
    other ? lowerBlock(other, inside) : [],
  );
}

const stepOf = (at: SyntaxNode, target: Expr, by: '+' | '-'): Expr =>
  build.assign(at, target, build.operator(at, by, [target, build.literal(at, 1)]));

function lowerRange(node: SyntaxNode, clause: SyntaxNode, body: Stmt[]): Stmt[] {
  const [[key, value], right] = [partsOf(fieldOf(clause, 'left')), need(clause, 'right')];
  const [iterable, item] = [lowerExpression(right), `%item${clause.start}`];
  const each = (name: string, over: Expr, first: Stmt[]): Stmt => ({
    ...build.site(node),
    kind: 'each',
    variable: build.variable(clause, name),
    iterable: over,
    body: [...first, ...body],
  });
  if (key && value) {
    const isHeld = /^[\w.]+$/.test(textOf(right)) && ![key, value].some((name) => textOf(name) === textOf(right));
    const beside = isHeld
      ? runtimeCall(key, 'getKeyBeside', lowerExpression(right), build.name(value, textOf(value)))
      : build.opaque(key);
    return [each(textOf(value), iterable, textOf(key) === '_' ? [] : [store(key, key, beside, true)])];
  }
  if (right.type === 'int_literal' || /(retries|attempts|tries)$/i.test(textOf(right))) {
    const name = key ? textOf(key) : item;
    const counter = build.name(clause, name);
    const test = build.operator(clause, '<', [counter, iterable]);
    return [
      define(clause, name, build.literal(clause, 0)),
      build.loop(node, test, [stepOf(clause, counter, '+')], body),
    ];
  }
  if (right.type === 'call_expression') return [each(key ? textOf(key) : item, iterable, [])];
  // A lone variable is a channel's item, but a slice's index.
  const next = runtimeCall(key ?? clause, 'getKey', iterable, build.name(clause, item));
  return [each(item, iterable, [key ? store(key, key, next, true) : build.evaluate(clause, next)])];
}

function lowerFor(node: SyntaxNode, context: Context): Stmt[] {
  const clause = partsOf(node).find(({ field }) => field !== 'body');
  const item = clause && partsOf(fieldOf(clause, 'left')).map(textOf).at(-1);
  const body = lowerBlock(need(node, 'body'), {
    ...context,
    tail: 'continue',
    item,
    isEndless: !clause || (clause.type === 'for_clause' && !fieldOf(clause, 'condition')),
    loop: context.label,
    label: undefined,
  });
  if (clause?.type === 'range_clause') return lowerRange(node, clause, body);
  const test = clause?.type === 'for_clause' ? fieldOf(clause, 'condition') : clause;
  const [first = [], last = []] = ['initializer', 'update'].map((field) => {
    const part = clause && fieldOf(clause, field);
    return part ? lowerStatement(part, context) : [];
  });
  const iterator = test && /^!(\w+)\.Done\(\)$/.exec(textOf(test))?.[1];
  const goesOn =
    test && (iterator ? build.methodCall(test, build.name(test, iterator), 'hasNext') : lowerExpression(test));
  const steps = last.flatMap((stmt) => (stmt.kind === 'evaluate' ? stmt.value : []));
  return [...first, build.loop(node, goesOn, steps, body)];
}

export function lowerStatement(node: SyntaxNode, context: Context): Stmt[] {
  const scoped = (lowered: Stmt[]): Stmt[] => {
    const first = fieldOf(node, 'initializer');
    const all = first ? [...lowerStatement(first, context), ...lowered] : lowered;
    return all.length > 1 ? [build.block(node, all)] : all;
  };
  switch (node.type) {
    case 'expression_statement':
    case 'call_expression': {
      const value = node.type === 'call_expression' ? node : inner(node);
      return lowerResults({ node, targets: [], values: [value], declares: false }, false);
    }
    case 'short_var_declaration':
    case 'assignment_statement':
      return lowerAssignment(node, context);
    case 'var_declaration':
    case 'const_declaration':
      return lowerVariables(node);
    case 'inc_statement':
    case 'dec_statement':
      return [
        build.evaluate(node, stepOf(node, lowerExpression(inner(node)), node.type === 'inc_statement' ? '+' : '-')),
      ];
    case 'if_statement':
      return scoped([lowerIf(node, context)]);
    case 'for_statement':
      return scoped(lowerFor(node, context));
    case 'expression_switch_statement':
    case 'type_switch_statement':
    case 'select_statement':
      return scoped(lowerCases(node, context));
    case 'return_statement':
      return lowerReturn(node, context);
    case 'break_statement': {
      // The common form has no way out of several loops but a return.
      const [label] = partsOf(node);
      return [build.exit(node, label && textOf(label) !== context.loop ? 'return' : 'break')];
    }
    case 'continue_statement':
      return [build.exit(node, 'continue')];
    case 'goto_statement':
      // Where it leads is not followed, so nothing may be claimed of what comes next.
      return [build.evaluate(node, runtimeCall(node, 'jump')), build.exit(node, 'return')];
    case 'go_statement':
      return [build.evaluate(node, runtimeCall(node, 'go', lowerInPlace(inner(node))))];
    case 'send_statement': {
      const [channel, value] = [lowerExpression(need(node, 'channel')), lowerExpression(need(node, 'value'))];
      // A send to each of several channels tells whoever is listening, and hands no work over.
      const isBroadcast = channel.kind === 'name' && channel.name === context.item;
      return [build.evaluate(node, isBroadcast ? value : build.methodCall(node, channel, 'put', value))];
    }
    case 'block':
      return [build.block(node, lowerBlock(node, context))];
    case 'labeled_statement':
      return lowerSequence(partsOf(node).slice(1), { ...context, label: textOf(inner(node)) });
    default:
      return [];
  }
}
