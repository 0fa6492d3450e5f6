import type { Expr, Stmt } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { fieldOf, fieldsOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { type Context, define, leaves, runtimeCall } from './context';
import { assignmentOf, lowerResults } from './lower-assignments';
import { lowerExpression } from './lower-expressions';
import { lowerBlock, lowerStatement } from './lower-statements';
import { lowerTypeRef } from './lower-types';

/** A `switch` or a `select` is a chain of `if`s, since its cases do not fall through. */

const BREAKABLE = /^(for|select|\w+_switch)_statement$|^func_literal$/;

const breaks = (node: SyntaxNode): boolean =>
  node.type === 'break_statement'
    ? node.children.length === 0
    : !BREAKABLE.test(node.type) && node.children.some(breaks);

const anyOf = (at: SyntaxNode, tests: Expr[]): Expr =>
  tests.length > 0 ? tests.reduce((a, b) => build.operator(at, '||', [a, b])) : build.opaque(at);

function testOf(clause: SyntaxNode, subject: Expr | undefined): Expr {
  if (clause.type === 'communication_case') return build.opaque(need(clause, 'communication'));
  const tests =
    clause.type === 'type_case' && subject
      ? fieldsOf(clause, 'type').map((type) => runtimeCall(type, 'isType', subject, build.literal(type, textOf(type))))
      : partsOf(fieldOf(clause, 'value'))
          .map(lowerExpression)
          .map((label) => (subject ? build.operator(label, '==', [subject, label]) : label));
  return anyOf(clause, tests);
}

/** A case that only waits to be told to stop does nothing by that. */
function communicationOf(clause: SyntaxNode, context: Context): Stmt[] {
  const node = fieldOf(clause, 'communication');
  if (node?.type !== 'receive_statement') return node ? lowerStatement(node, context) : [];
  return /\.Done\(\)$/.test(textOf(node)) ? [] : lowerResults(assignmentOf(node), true);
}

const isSend = (clause: SyntaxNode | undefined): boolean =>
  clause !== undefined && fieldOf(clause, 'communication')?.type === 'send_statement';

export function lowerCases(node: SyntaxNode, outer: Context): Stmt[] {
  const context = { ...outer, isConditional: true };
  const [value, alias] = [fieldOf(node, 'value'), fieldOf(node, 'alias')];
  const held = `%subject${node.start}`;
  const subject = value && build.name(value, held);
  const clauses = partsOf(node).filter(({ type }) => type.endsWith('_case'));
  const bodyOf = (clause: SyntaxNode | undefined): Stmt[] => {
    if (!clause) return [];
    const type = lowerTypeRef(fieldOf(clause, 'type'));
    const named = alias && subject ? [define(alias, textOf(inner(alias)), subject, type)] : [];
    const next = /\bfallthrough\s*$/.test(textOf(clause)) ? bodyOf(clauses[clauses.indexOf(clause) + 1]) : [];
    return [...named, ...communicationOf(clause, context), ...lowerBlock(clause, context), ...next];
  };
  const tested = clauses.filter(({ type }) => type !== 'default_case');
  // A `select` waits until one of its cases can run.
  const last =
    clauses.find(({ type }) => type === 'default_case') ??
    (node.type === 'select_statement' ? tested.pop() : undefined);
  const whole = build.site(node);
  const arms = [...tested, last].map((clause) => ({ clause, body: bodyOf(clause) }));
  // Where every other case gives up, what follows a `select` follows its send.
  const send = arms.find((arm) => isSend(arm.clause) && arms.every((other) => other === arm || leaves(other.body)));
  const chain = send
    ? [
        ...arms.filter((arm) => arm !== send).map(({ body }) => build.ifThen(whole, build.opaque(node), body)),
        build.block(whole, send.body),
      ]
    : tested.reduceRight(
        (otherwise, clause, i) => [build.ifThen(whole, testOf(clause, subject), arms[i]?.body ?? [], otherwise)],
        arms.at(-1)?.body ?? [],
      );
  const body: Stmt[] = clauses.some(breaks)
    ? [{ ...whole, kind: 'switch', subject: build.opaque(node), cases: [{ labels: [], body: chain }] }]
    : chain;
  return value ? [define(value, held, lowerExpression(value)), ...body] : body;
}
