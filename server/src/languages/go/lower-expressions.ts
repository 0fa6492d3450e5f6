import { isSeenCheck } from '../../catalog/guards';
import type { Expr } from '../../program/form';
import { nameOf } from '../../program/walk';
import { textOf } from '../../text/source';
import * as build from '../build';
import { decodeEscapes, unquote } from '../escapes';
import { lowerCommonExpression, type Lowering } from '../lowering';
import { fieldOf, fieldsOf, inner, need, partsOf, type SyntaxNode } from '../node';
import { runtimeCall } from './context';
import { lowerCall } from './lower-calls';
import { lowerFunction } from './lower-declarations';
import { holdsHandlers, lowerTypeRef, typeExpression } from './lower-types';

const EXPRESSIONS: Lowering = { expression: (node) => lowerExpression(node), statement: () => [], body: () => [] };

export function lowerExpression(node: SyntaxNode): Expr {
  switch (node.type) {
    case 'selector_expression': {
      const name = need(node, 'field');
      return build.member(node, lowerExpression(need(node, 'operand')), textOf(name), name);
    }
    case 'call_expression':
      return lowerCall(node);
    case 'interpreted_string_literal':
      return build.literal(node, decodeEscapes(unquote(textOf(node)), { a: '\x07', v: '\v' }));
    case 'raw_string_literal':
      return build.literal(node, unquote(textOf(node)).replaceAll('\r', ''));
    case 'int_literal':
    case 'float_literal': {
      const digits = textOf(node).replaceAll('_', '');
      const value = /^0\d+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
      return Number.isFinite(value) ? build.literal(node, value) : build.opaque(node);
    }
    case 'nil':
      return build.literal(node, null);
    case 'func_literal':
      return build.closure(lowerFunction(node));
    case 'composite_literal':
      return lowerLiteral(node, need(node, 'type'), need(node, 'body'));
    case 'index_expression': {
      const [object, key] = [lowerExpression(need(node, 'operand')), lowerExpression(need(node, 'index'))];
      const name = nameOf(object) ?? '';
      const isSet = isSeenCheck(name) || /^processed/i.test(name);
      return isSet ? build.methodCall(node, object, 'has', key) : build.index(node, object, key);
    }
    case 'slice_expression':
      return build.methodCall(node, lowerExpression(need(node, 'operand')), 'slice');
    case 'type_assertion_expression':
      return build.cast(node, lowerTypeRef(need(node, 'type')), lowerExpression(need(node, 'operand')));
    case 'type_conversion_expression':
      return lowerExpression(need(node, 'operand'));
    case 'variadic_argument':
    case 'literal_element':
      return lowerExpression(inner(node));
    case 'unary_expression':
      if (node.tokens[0] === '<-') return runtimeCall(node, 'receive', lowerExpression(inner(node)));
      return /^[&*]$/.test(node.tokens[0] ?? '')
        ? lowerExpression(inner(node))
        : lowerCommonExpression(node, EXPRESSIONS);
    case 'binary_expression': {
      const lowered = lowerCommonExpression(node, EXPRESSIONS);
      // A function's error is no part of its value, so a call that gives nothing may still not be nil.
      if (lowered.kind === 'operator' && need(node, 'right').type === 'nil' && lowered.operands[0]?.kind === 'call')
        lowered.operands[0] = runtimeCall(node, 'getOutcome', lowered.operands[0]);
      return lowered;
    }
    default:
      return lowerCommonExpression(node, EXPRESSIONS);
  }
}

/** A struct is made from an object of its fields, by name or by position. */
function lowerLiteral(at: SyntaxNode, type: SyntaxNode, body: SyntaxNode): Expr {
  const ref = lowerTypeRef(type);
  const isList = ref?.name === '[]';
  const valueOf = (element: SyntaxNode): Expr => {
    const value = element.type === 'literal_element' ? inner(element) : element;
    return value.type === 'literal_value'
      ? lowerLiteral(value, need(type, isList ? 'element' : 'value'), value)
      : lowerExpression(value);
  };
  const elements = partsOf(body);
  if (isList) return build.list(at, elements.map(valueOf));
  if (ref?.name === 'Map' && elements.length === 0 && !holdsHandlers(type))
    return build.cast(at, ref, build.opaque(at));
  // A struct without a name has no constructor to name the fields that are given by position.
  const declared = type.type === 'struct_type' ? partsOf(inner(type)) : [];
  const names = declared.flatMap((field) => (fieldOf(field, 'name') ? fieldsOf(field, 'name') : [undefined]));
  const entries = elements.map((element, i) => {
    const name = names[i];
    if (element.type !== 'keyed_element')
      return build.entry(element, build.literal(element, name ? textOf(name) : i), valueOf(element));
    const key = inner(need(element, 'key'));
    const isField = key.type === 'identifier' && !/Map$|\.M$/.test(ref?.name ?? '');
    return build.entry(
      element,
      isField ? build.literal(key, textOf(key)) : lowerExpression(key),
      valueOf(need(element, 'value')),
    );
  });
  const fields = build.object(body, entries);
  return !ref || ref.name === 'Map' ? fields : build.construct(at, typeExpression(type, ref), [fields], body);
}
