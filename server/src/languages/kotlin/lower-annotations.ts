import type { Annotation, Expr } from '../../program/form';
import { isCapitalised } from '../../text/names';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { childOf, inner, partsOf, type SyntaxNode } from '../node';
import type { KotlinLowering } from './lower-context';
import { nameIn } from './lower-types';

export const hasModifier = (node: SyntaxNode, modifier: string): boolean =>
  childOf(node, 'modifiers')?.children.some((each) => textOf(each) === modifier) ?? false;

function lowerElement(node: SyntaxNode, lower: KotlinLowering): Expr {
  const list = (items: SyntaxNode[]): Expr =>
    build.list(
      node,
      items.map((item) => lowerElement(item, lower)),
    );
  if (node.type === 'collection_literal') return list(partsOf(node));
  if (node.type !== 'call_expression') return lower.expression(node);
  const callee = textOf(inner(node));
  if (callee === 'arrayOf') return list(partsOf(childOf(node, 'value_arguments')).map(inner));
  if (!isCapitalised(callee)) return lower.expression(node);
  const elements = [...elementsOf(node, lower)];
  return build.object(
    node,
    elements.map(([name, value]) => build.entry(value, build.literal(value, name), value)),
  );
}

function elementsOf(call: SyntaxNode, lower: KotlinLowering): Map<string, Expr> {
  const elements = new Map<string, Expr>();
  const unnamed: Expr[] = [];
  for (const argument of partsOf(childOf(call, 'value_arguments'))) {
    const value = lowerElement(argument.children.at(-1) ?? argument, lower);
    if (argument.tokens.includes('=')) elements.set(nameIn(inner(argument)), value);
    else unnamed.push(value);
  }
  const [first, last] = [unnamed[0], unnamed.at(-1)];
  if (first && last) elements.set('value', first === last ? first : build.list(build.span(first, last), unnamed));
  return elements;
}

/** A declaration's annotations, and its site with them. `name` is the first part that none of them can follow. */
export function annotated(node: Site, name: Site, lower: KotlinLowering): { site: Site; annotations: Annotation[] } {
  const { source } = node;
  const annotations = lower.annotations
    .filter(({ before }) => before >= node.start && before <= name.start)
    .map(({ start, node: written }): Annotation => {
      const nameSite = build.site(written.type === 'call_expression' ? inner(written) : written);
      return {
        source,
        start,
        end: written.end,
        name: textOf(nameSite),
        nameSite,
        elements: elementsOf(written, lower),
      };
    });
  return {
    site: { source, start: Math.min(node.start, annotations[0]?.start ?? Infinity), end: node.end },
    annotations,
  };
}
