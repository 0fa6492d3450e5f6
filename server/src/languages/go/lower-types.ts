import type { Expr, TypeRef } from '../../program/form';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { inner, need, type SyntaxNode } from '../node';

export const BASIC = /^(u?int(8|16|32|64)?|float(32|64)|byte|rune|uintptr|string|bool|error|any)$/;

/** A channel is the common form's queue. */
export const CHANNEL = 'BlockingQueue';

/** A named type is spelled `*name`, pointer or not: no variable hides that, and a bare lower-case name is a primitive's. */
export function lowerTypeRef(node: SyntaxNode | undefined): TypeRef | undefined {
  if (!node) return undefined;
  const of = (field: string): TypeRef[] => [lowerTypeRef(need(node, field)) ?? build.typeRef('any')];
  switch (node.type) {
    case 'type_identifier':
      return BASIC.test(textOf(node)) ? undefined : build.typeRef(`*${textOf(node)}`);
    case 'qualified_type':
      return textOf(node) === 'time.Duration' ? undefined : build.typeRef(`*${textOf(node)}`);
    case 'pointer_type':
    case 'parenthesized_type':
    case 'generic_type':
      return lowerTypeRef(inner(node));
    case 'slice_type':
    case 'array_type':
    case 'implicit_length_array_type':
      return textOf(node) === '[]byte' ? undefined : build.typeRef('[]', of('element'));
    case 'map_type':
      return build.typeRef('Map', of('value'));
    case 'channel_type':
      return build.typeRef(CHANNEL, of('value'));
    default:
      return undefined;
  }
}

/** A map of handlers is filled at start-up, so it is followed. Any other holds what earlier records left in it. */
export const holdsHandlers = (type: SyntaxNode): boolean =>
  type.type === 'map_type' && /^func\b|(Handler|Func|Processor|Listener)$/.test(textOf(need(type, 'value')));

export const bareName = ({ name }: TypeRef): string => name.replace(/^.*[*.]/, '');

/** A named type as the expression that gives it. */
export function typeExpression(at: Site, type: TypeRef): Expr {
  const [head = '', name] = type.name.split('.');
  return name ? build.member(at, build.name(at, head), name, at) : build.name(at, bareName(type));
}

/** What a variable holds before it is assigned. A struct's fields and a map's entries are left unknown. */
export function zeroOf(at: Site, type: SyntaxNode): Expr | undefined {
  const text = textOf(type);
  if (type.type === 'pointer_type' || type.type === 'function_type') return undefined;
  if (type.type === 'slice_type' && text !== '[]byte') return build.list(at, []);
  if (text === 'string' || text === 'bool') return build.literal(at, text === 'string' ? '' : false);
  return /^u?int\d*$/.test(text) ? build.literal(at, 0) : build.cast(at, lowerTypeRef(type), build.opaque(at));
}
