import type { Expr, Stmt } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, childrenOf, fieldsOf, need, partsOf, type SyntaxNode } from '../node';
import type { KotlinLowering } from './lower-context';
import { lowerVariable } from './lower-functions';
import { declaring, giving, valueOfBlock } from './lower-statements';

/** `if` and `when`, as statements and as values. */

export const conditional = ({ source, start, end }: Site, test: Expr, then: Expr, otherwise: Expr): Expr => ({
  source,
  start,
  end,
  kind: 'conditional',
  test,
  then,
  otherwise,
});

const armsOf = (node: SyntaxNode): SyntaxNode[] => partsOf(node).filter(({ field }) => field !== 'condition');

export function lowerIf(node: SyntaxNode, lower: KotlinLowering): Stmt {
  const [then, otherwise] = armsOf(node);
  return build.ifThen(node, lower.expression(need(node, 'condition')), lower.body(then), lower.body(otherwise));
}

export function valueOfIf(node: SyntaxNode, lower: KotlinLowering): Expr {
  const [then, otherwise] = armsOf(node);
  if (!then || !otherwise) return build.statements(node, [lowerIf(node, lower)]);
  return conditional(
    node,
    lower.expression(need(node, 'condition')),
    valueOfBlock(then, lower),
    valueOfBlock(otherwise, lower),
  );
}

interface Entry {
  site: Site;
  /** Absent for `else`. */
  test?: Expr;
  body?: SyntaxNode;
}

/** A `when` is a chain of `if`s, since a `break` in it leaves the loop around. */
function entriesOf(node: SyntaxNode, lower: KotlinLowering): { before: Stmt[]; entries: Entry[] } {
  const subject = childOf(node, 'when_subject');
  const [declared, value] = [childOf(subject, 'variable_declaration'), subject?.children.at(-1)];
  const variable = declared ? lowerVariable(declared, lower) : subject && build.variable(subject, `%${subject.start}`);
  const isNamed = !declared && value?.type === 'identifier';
  const testOf = (condition: SyntaxNode): Expr => {
    if (!variable) return lower.expression(condition);
    const tested = build.name(
      { ...build.site(condition), end: condition.start },
      isNamed ? textOf(value) : variable.name,
    );
    return condition.type.endsWith('_test')
      ? build.opaque(condition, [tested])
      : build.operator(condition, '==', [tested, lower.expression(condition)]);
  };
  const entries = childrenOf(node, 'when_entry').map((entry): Entry => {
    const [first, ...others] = fieldsOf(entry, 'condition').map(testOf);
    const test =
      first && others.reduce((either, next) => build.operator(build.span(either, next), '||', [either, next]), first);
    return { site: build.span(entry, node), test, body: armsOf(entry).at(-1) };
  });
  return {
    before: variable && value && !isNamed ? [declaring(variable, lower.expression(value), subject)] : [],
    entries,
  };
}

export function lowerWhen(node: SyntaxNode, lower: KotlinLowering): Stmt[] {
  const { before, entries } = entriesOf(node, lower);
  const chain = entries.reduceRight<Stmt[]>(
    (rest, { site, test, body }) => (test ? [build.ifThen(site, test, lower.body(body), rest)] : lower.body(body)),
    [],
  );
  return [build.block(node, [...before, ...chain])];
}

/** As a lambda's last statement, it may leave cases out. */
export function valueOfWhen(node: SyntaxNode, lower: KotlinLowering): Expr {
  const { before, entries } = entriesOf(node, lower);
  const chain = entries.reduceRight(
    (rest, { site, test, body }) => {
      const value = body ? valueOfBlock(body, lower) : build.opaque(site);
      return test ? conditional(site, test, value, rest) : value;
    },
    build.literal(build.endOf(node), null),
  );
  return giving(node, before, chain);
}
