import type { Expr, Variable } from '../../program/form';
import { isCapitalised } from '../../text/names';
import { textOf, type Site } from '../../text/source';
import * as build from '../build';
import { lowerAll, lowerCommonExpression } from '../lowering';
import { childOf, fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { JavaLowering } from './lower-context';
import { lowerAnnotation, lowerAnonymousClass, lowerParameters } from './lower-declarations';
import { floatValue, integerValue, stringValue } from './lower-literals';
import { lowerSwitch, patternVariables } from './lower-statements';
import { isType, lowerTypeName, lowerTypeRef, typeIn } from './lower-types';

export function lowerExpression(node: SyntaxNode, lower: JavaLowering): Expr {
  switch (node.type) {
    case 'method_invocation':
      return lowerCall(node, lower);
    case 'field_access':
      return lowerFieldAccess(node, lower);
    case 'string_literal':
    case 'character_literal':
      return build.literal(node, stringValue(textOf(node)));
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
    case 'octal_integer_literal':
    case 'binary_integer_literal':
      return build.literal(node, integerValue(textOf(node)));
    case 'decimal_floating_point_literal':
    case 'hex_floating_point_literal':
      return build.literal(node, floatValue(textOf(node)));
    case 'null_literal':
      return build.literal(node, null);
    case 'object_creation_expression':
      return lowerNew(node, lower);
    case 'lambda_expression':
      return lowerLambda(node, lower);
    case 'method_reference':
      return lowerReference(node, lower);
    case 'class_literal':
      return build.member(node, lowerTypeName(inner(node)), 'class', lastWord(node, 'class'));
    case 'cast_expression':
      return build.cast(node, typeIn(node), lower.expression(need(node, 'value')));
    case 'instanceof_expression':
      return lowerInstanceOf(node, lower);
    case 'array_access':
      return build.index(node, lower.expression(need(node, 'array')), lower.expression(need(node, 'index')));
    case 'array_creation_expression':
      return lowerNewArray(node, lower);
    case 'array_initializer':
    case 'element_value_array_initializer':
      return build.list(node, lowerAll(partsOf(node), lower));
    case 'annotation':
    case 'marker_annotation':
      return lowerAnnotationValue(node, lower);
    case 'switch_expression':
      return build.statements(node, [lowerSwitch(node, lower)]);
    default:
      return lowerCommonExpression(node, lower);
  }
}

const lastWord = ({ source, end }: Site, word: string): Site => ({ source, start: end - word.length, end });

function lowerCall(node: SyntaxNode, lower: JavaLowering): Expr {
  const name = need(node, 'name');
  const args = need(node, 'arguments');
  const object = lowerReceiver(node, lower);
  const callee = object ? build.member(build.span(node, name), object, textOf(name), name) : lower.expression(name);
  return build.call(node, callee, lowerAll(partsOf(args), lower), args);
}

/** In `Face.super.method()`, the receiver is `super`. */
function lowerReceiver(node: SyntaxNode, lower: JavaLowering): Expr | undefined {
  const receiver = childOf(node, 'super') ?? fieldOf(node, 'object');
  return receiver && lower.expression(receiver);
}

function lowerFieldAccess(node: SyntaxNode, lower: JavaLowering): Expr {
  const field = need(node, 'field');
  const name = textOf(field);
  if (name === 'this' || name === 'super') return build.self(node, name);
  const object = lowerReceiver(node, lower) ?? build.opaque(node);
  const packageName = object.kind === 'member' && isCapitalised(name) && lowerCasePath(object);
  return packageName ? build.name(node, `${packageName}.${name}`) : build.member(node, object, name, field);
}

function lowerCasePath(expr: Expr): string | undefined {
  if ((expr.kind !== 'name' && expr.kind !== 'member') || !/^[a-z]\w*$/.test(expr.name)) return undefined;
  if (expr.kind === 'name') return expr.name;
  const path = lowerCasePath(expr.object);
  return path && `${path}.${expr.name}`;
}

function lowerNew(node: SyntaxNode, lower: JavaLowering): Expr {
  const type = need(node, 'type');
  const args = need(node, 'arguments');
  const body = childOf(node, 'class_body');
  const creation = build.construct(node, lowerTypeName(type), lowerAll(partsOf(args), lower), args);
  if (body) creation.body = lowerAnonymousClass(body, lowerTypeRef(type), type, lower);
  return creation;
}

function lowerNewArray(node: SyntaxNode, lower: JavaLowering): Expr {
  const items = fieldOf(node, 'value');
  return items ? build.list(node, lowerAll(partsOf(items), lower)) : lowerCommonExpression(node, lower);
}

function lowerLambda(node: SyntaxNode, lower: JavaLowering): Expr {
  const parameters = need(node, 'parameters');
  const body = need(node, 'body');
  const fn = build.functionDecl(node, '', parameters);
  const untyped = (name: SyntaxNode): Variable => build.variable(name, textOf(name));
  if (parameters.type === 'formal_parameters') lowerParameters(fn, parameters, lower);
  else fn.params = (parameters.type === 'inferred_parameters' ? partsOf(parameters) : [parameters]).map(untyped);
  fn.bodyStart = body.start;
  fn.body = body.type === 'block' ? lower.body(body) : [build.exit(body, 'return', lower.expression(body))];
  return build.closure(fn);
}

function lowerReference(node: SyntaxNode, lower: JavaLowering): Expr {
  const target = inner(node);
  const nameSite = node.tokens.includes('new') ? lastWord(node, 'new') : build.site(node.children.at(-1) ?? node);
  const object = isType(target) ? lowerTypeName(target) : lower.expression(target);
  return { ...build.site(node), kind: 'reference', object, name: textOf(nameSite), nameSite };
}

function lowerInstanceOf(node: SyntaxNode, lower: JavaLowering): Expr {
  const subject = lower.expression(need(node, 'left'));
  const name = fieldOf(node, 'name');
  if (name) {
    const narrowed = build.cast(node, typeIn(node), subject);
    return build.opaque(node, [build.assign(node, lower.expression(name), narrowed)]);
  }
  const components = patternVariables(need(node, 'pattern')).map((bound) =>
    build.assign(bound, build.name(bound, bound.name), build.cast(bound, bound.type, build.opaque(bound))),
  );
  return build.opaque(node, [subject, ...components]);
}

function lowerAnnotationValue(node: SyntaxNode, lower: JavaLowering): Expr {
  const elements = [...lowerAnnotation(node, lower).elements];
  return build.object(
    node,
    elements.map(([name, value]) => build.entry(value, build.literal(value, name), value)),
  );
}
