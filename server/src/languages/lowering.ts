import type { Catch, Expr, Operator, Stmt, StmtOf, Unit } from '../program/form';
import { textOf, type Site, type Source } from '../text/source';
import * as build from './build';
import { childOf, childrenOf, fieldOf, inner, need, partsOf, salvage, type SyntaxNode } from './node';

// What the grammars of languages in C's family spell alike. A language handles its own nodes and leaves the rest here.

export interface Lowering {
  expression(node: SyntaxNode): Expr;
  statement(node: SyntaxNode): Stmt[];
  /** The statements of a block, or of a lone statement that stands for one. */
  body(node: SyntaxNode): Stmt[];
}

const BINARY = ['+', '-', '*', '/', '%', '**', '<<', '==', '!=', '<', '<=', '>', '>=', '&&', '||', '??'] as const;

const OPERATORS = new Map<string, Operator>([
  ...BINARY.map((operator) => [operator, operator] as const),
  ['===', '=='],
  ['!==', '!='],
]);

export function lowerAll(nodes: SyntaxNode[], lower: Lowering): Expr[] {
  const lowered: Expr[] = [];
  for (const node of nodes) lowered.push(lower.expression(node));
  return lowered;
}

export function lowerStatements(nodes: SyntaxNode[], lower: Lowering): Stmt[] {
  const lowered: Stmt[] = [];
  for (const node of nodes) for (const statement of lower.statement(node)) lowered.push(statement);
  return lowered;
}

export const lowerOptional = (node: SyntaxNode | undefined, lower: Lowering): Expr | undefined =>
  node && lower.expression(node);

export function lowerCommonExpression(node: SyntaxNode, lower: Lowering): Expr {
  switch (node.type) {
    case 'identifier':
      return build.name(node, textOf(node));
    case 'this':
    case 'super':
      return build.self(node, node.type);
    case 'true':
    case 'false':
      return build.literal(node, node.type === 'true');
    case 'parenthesized_expression':
      return lower.expression(inner(node));
    case 'binary_expression':
      return binary(node, node.tokens[0], lower.expression(need(node, 'left')), lower.expression(need(node, 'right')));
    case 'unary_expression':
      return unary(node, lower.expression(inner(node)));
    case 'update_expression':
      return step(node, lower.expression(inner(node)));
    case 'assignment_expression':
    case 'augmented_assignment_expression':
      return assignment(node, lower.expression(need(node, 'left')), lower.expression(need(node, 'right')));
    case 'ternary_expression':
      return conditional(node, lower);
    default:
      return build.opaque(node, lowerAll(node.children, lower).filter(isSignificant));
  }
}

const isSignificant = (part: Expr): boolean => part.kind !== 'opaque' || part.parts.length > 0;

function binary(node: SyntaxNode, token: string | undefined, left: Expr, right: Expr): Expr {
  const operator = OPERATORS.get(token ?? '');
  return operator ? build.operator(node, operator, [left, right]) : build.opaque(node, [left, right]);
}

function unary(node: SyntaxNode, operand: Expr): Expr {
  switch (node.tokens[0]) {
    case '!':
      return build.operator(node, '!', [operand]);
    case '-':
      return build.operator(node, 'negate', [operand]);
    case '+':
      return build.operator(node, '*', [operand, build.literal(node, 1)]);
    default:
      return build.opaque(node, [operand]);
  }
}

function step(node: SyntaxNode, target: Expr): Expr {
  const value = build.operator(node, node.tokens[0] === '++' ? '+' : '-', [target, build.literal(node, 1)]);
  const assign = build.assign(node, target, value);
  if (inner(node).start === node.start) assign.yieldsOld = true;
  return assign;
}

function assignment(node: SyntaxNode, target: Expr, value: Expr): Expr {
  if (target.kind === 'name') nameValue(value, target.name, target);
  if (target.kind === 'member') nameValue(value, target.name, target.nameSite);
  const token = node.tokens.at(-1) ?? '=';
  return build.assign(node, target, token === '=' ? value : binary(node, token.slice(0, -1), target, value));
}

function conditional(node: SyntaxNode, lower: Lowering): Expr {
  return {
    ...build.site(node),
    kind: 'conditional',
    test: lower.expression(need(node, 'condition')),
    then: lower.expression(need(node, 'consequence')),
    otherwise: lower.expression(need(node, 'alternative')),
  };
}

/** Gives a closure or class that has no name the name under which it is stored. */
export function nameValue(value: Expr | undefined, name: string, nameSite: Site): void {
  const declaration = value?.kind === 'closure' ? value.fn : value?.kind === 'type' ? value.type : undefined;
  if (declaration?.name !== '') return;
  declaration.name = name;
  declaration.nameSite = build.site(nameSite);
}

export function lowerCommonStatement(node: SyntaxNode, lower: Lowering): Stmt[] {
  switch (node.type) {
    case 'expression_statement':
      return [build.evaluate(node, lower.expression(inner(node)))];
    case 'block':
    case 'statement_block':
      return [build.block(node, lower.body(node))];
    case 'labeled_statement':
      return [build.block(node, lowerStatements(node.children.slice(1), lower))];
    case 'if_statement':
      return [lowerIf(node, lower)];
    case 'while_statement':
    case 'do_statement':
      return [lowerWhile(node, lower)];
    case 'return_statement':
      return [build.exit(node, 'return', lowerOptional(partsOf(node)[0], lower))];
    case 'throw_statement':
      return [build.exit(node, 'throw', lower.expression(inner(node)))];
    case 'break_statement':
      return [build.exit(node, 'break')];
    case 'continue_statement':
      return [build.exit(node, 'continue')];
    case 'ERROR':
      return lowerStatements(salvage(node), lower);
    // Calls stand bare only among the remains of a broken statement.
    case 'method_invocation':
    case 'call_expression':
    case 'await_expression':
      return [build.evaluate(node, lower.expression(node))];
    default:
      return [];
  }
}

function lowerIf(node: SyntaxNode, lower: Lowering): Stmt {
  const test = lower.expression(need(node, 'condition'));
  const then = lower.body(need(node, 'consequence'));
  const alternative = fieldOf(node, 'alternative');
  const otherwise = alternative
    ? lower.body(alternative.type === 'else_clause' ? inner(alternative) : alternative)
    : [];
  return build.ifThen(node, test, then, otherwise);
}

function lowerWhile(node: SyntaxNode, lower: Lowering): Stmt {
  const loop = build.loop(node, lower.expression(need(node, 'condition')), [], lower.body(need(node, 'body')));
  loop.testFirst = node.type === 'while_statement';
  return loop;
}

/** `resources` run before the body, under the same handlers. */
export function lowerTry(
  node: SyntaxNode,
  lower: Lowering,
  lowerCatch: (clause: SyntaxNode) => Catch,
  resources: Stmt[] = [],
): Stmt {
  const finalizer = childOf(node, 'finally_clause');
  return {
    ...build.site(node),
    kind: 'try',
    body: resources.concat(lower.body(need(node, 'body'))),
    catches: childrenOf(node, 'catch_clause').map(lowerCatch),
    finally: finalizer ? lower.body(inner(finalizer)) : [],
  };
}

export type Case = StmtOf<'switch'>['cases'][number];

/** A case without a body joins the next; if either is the default, the two together are. */
export function switchOver(node: SyntaxNode, subject: Expr, written: Case[]): Stmt {
  const cases: Case[] = [];
  for (const next of written) {
    const last = cases.at(-1);
    if (last?.body.length === 0) {
      if (last.labels.length === 0 || next.labels.length === 0) last.labels = [];
      else for (const label of next.labels) last.labels.push(label);
      last.body = next.body;
    } else cases.push(next);
  }
  return { ...build.site(node), kind: 'switch', subject, cases };
}

export function unitOf(root: SyntaxNode, source: Source, body: Stmt[]): Unit {
  const start = { source, start: 0, end: 0 };
  const main = { ...build.functionDecl({ ...start, end: source.text.length }, '', start), body, bodyStart: 0 };
  return { source, imports: [], exports: [], types: [], main, comments: childrenOf(root, 'comment').map(build.site) };
}
