import type { Expr } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childOf, fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';
import { lowerTypeRef } from './lower-types';

const LOOSER = /^(\|\||&&|\?\??|[=!]=)$/;

const isLooser = ({ type, tokens }: SyntaxNode): boolean =>
  (type === 'binary_expression' || type === 'conditional_expression') && LOOSER.test(tokens[0] ?? '');

const withLast = (node: SyntaxNode, last: SyntaxNode): SyntaxNode => ({
  ...node,
  end: last.end,
  children: [...node.children.slice(0, -1), { ...last, field: node.children.at(-1)?.field }],
});

/** The grammar reads `a is null || b` as `a is (null || b)`. This gives the tree that is meant. */
function regrouped(node: SyntaxNode): SyntaxNode | undefined {
  const last = node.children.at(-1);
  const loose = last && (isLooser(last) ? last : last.type.endsWith('_pattern') ? regrouped(last) : undefined);
  if (!loose) return undefined;
  const [first = loose, ...rest] = loose.children;
  return { ...loose, start: node.start, children: [{ ...withLast(node, first), field: first.field }, ...rest] };
}

export function lowerIs(node: SyntaxNode, lower: CSharpLowering): Expr {
  const meant = regrouped(node);
  if (meant) return lower.expression(meant);
  return {
    ...lowerTest(need(node, 'pattern'), lower.expression(need(node, 'expression')), lower),
    ...build.site(node),
  };
}

/** Whether a subject matches a pattern, which may also give it a name. */
export function lowerTest(pattern: SyntaxNode, subject: Expr, lower: CSharpLowering): Expr {
  const name = pattern.type === 'declaration_pattern' ? fieldOf(pattern, 'name') : designationOf(pattern);
  const named = name ? lower.bind(name, lowerTypeRef(fieldOf(pattern, 'type'), lower), subject) : subject;
  if (pattern.type === 'negated_pattern')
    return build.operator(pattern, '!', [lowerTest(inner(pattern), subject, lower)]);
  if (pattern.type === 'constant_pattern' && inner(pattern).type.endsWith('_literal'))
    return build.operator(pattern, '==', [subject, lower.expression(inner(pattern))]);
  const isPresence = pattern.type === 'recursive_pattern' && /^\{\s*\}/.test(textOf(pattern));
  return isPresence
    ? build.operator(pattern, '!=', [named, build.literal(pattern, null)])
    : build.opaque(pattern, [named]);
}

function designationOf(pattern: SyntaxNode): SyntaxNode | undefined {
  const last = pattern.children.at(-1);
  return /^(recursive|var)_pattern$/.test(pattern.type) && last?.type === 'identifier' ? last : undefined;
}

/** A chain of conditions. The subject is worked out once. */
export function lowerSwitchExpression(node: SyntaxNode, lower: CSharpLowering): Expr {
  const [written, ...arms] = partsOf(node);
  const subject = written ? lower.expression(written) : build.opaque(node);
  const again = subject.kind === 'name' ? subject : build.opaque(node);
  return arms.reduceRight((otherwise: Expr, arm, i): Expr => {
    const matches = lowerTest(inner(arm), i === 0 ? subject : again, lower);
    const then = lower.expression(partsOf(arm).at(-1) ?? arm);
    const guard = childOf(arm, 'when_clause');
    if (inner(arm).type === 'discard' && !guard) return then;
    const test = guard ? build.operator(arm, '&&', [matches, lower.expression(inner(guard))]) : matches;
    return { ...build.site(node), kind: 'conditional', test, then, otherwise };
  }, build.opaque(node));
}
