import type { Expr, TypeRef } from '../../program/form';
import { isCapitalised } from '../../text/names';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childOf, fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';

export const isType = (node: SyntaxNode): boolean =>
  node.type.endsWith('_type') || node.type.endsWith('type_identifier');

export function lowerTypeRef(node: SyntaxNode): TypeRef {
  switch (node.type) {
    case 'generic_type':
      return build.typeRef(dottedName(node), partsOf(childOf(node, 'type_arguments')).map(lowerTypeRef));
    case 'array_type':
      return withDimensions(lowerTypeRef(need(node, 'element')), node);
    case 'annotated_type':
    case 'wildcard':
      return typeIn(node) ?? build.typeRef('Object');
    case 'scoped_type_identifier':
      return build.typeRef(dottedName(node));
    default:
      return build.typeRef(textOf(node));
  }
}

/** The type that a declaration states; none where it is left to inference. */
export function typeIn(declaration: SyntaxNode): TypeRef | undefined {
  const node = declaration.children.find(isType);
  const type = node && lowerTypeRef(node);
  return type?.name === 'var' || type?.name === 'val' ? undefined : type;
}

export const typesIn = (list: SyntaxNode | undefined): TypeRef[] =>
  list?.children.filter(isType).map(lowerTypeRef) ?? [];

/** Adds the brackets that follow a type or, as in C, a name. */
export function withDimensions(element: TypeRef, node: SyntaxNode): TypeRef {
  const dimensions = fieldOf(node, 'dimensions');
  if (!dimensions) return element;
  return (textOf(dimensions).match(/\[/g) ?? []).reduce((type) => build.typeRef('[]', [type]), element);
}

function segmentsOf(node: SyntaxNode, segments: SyntaxNode[] = []): SyntaxNode[] {
  if (node.type === 'identifier' || node.type === 'type_identifier') segments.push(node);
  else if (node.type === 'generic_type') segmentsOf(inner(node), segments);
  else if (node.type.startsWith('scoped_')) for (const child of node.children) segmentsOf(child, segments);
  return segments;
}

export const dottedName = (node: SyntaxNode): string => segmentsOf(node).map(textOf).join('.');

/** A type in the place of a value: its package and outermost class as one name, then a member for each nested class. */
export function lowerTypeName(node: SyntaxNode): Expr {
  const segments = segmentsOf(node);
  const [first] = segments;
  if (!first) return build.opaque(node);
  const outermost = segments.find((segment) => isCapitalised(textOf(segment))) ?? segments.at(-1) ?? first;
  const nested = segments.splice(segments.indexOf(outermost) + 1);
  return nested.reduce(
    (object, segment) => build.member(build.span(first, segment), object, textOf(segment), segment),
    build.name(build.span(first, outermost), segments.map(textOf).join('.')),
  );
}
