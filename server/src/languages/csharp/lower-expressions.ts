import type { Expr, TypeRef } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { lowerAll, lowerCommonExpression } from '../lowering';
import { childOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';
import * as calls from './lower-calls';
import { lowerFunction } from './lower-functions';
import { lowerInterpolated, numberValue, stringValue } from './lower-literals';
import { lowerIs, lowerSwitchExpression } from './lower-patterns';
import { dottedName, importNamespace, LIBRARY_NAMESPACE, lowerTypeRef } from './lower-types';

const KEYWORD_TYPES: Record<string, string> = { int: 'Int32', long: 'Int64', bool: 'Boolean', double: 'Double' };

export function lowerExpression(node: SyntaxNode, lower: CSharpLowering, target?: TypeRef): Expr {
  switch (node.type) {
    case 'invocation_expression':
      return calls.lowerCall(node, lower);
    case 'member_access_expression':
      return lowerAccess(node, lower);
    case 'conditional_access_expression':
    case 'element_access_expression':
      return lowerBinding(node, lower);
    case 'string_literal':
    case 'verbatim_string_literal':
    case 'raw_string_literal':
    case 'character_literal':
      return build.literal(node, stringValue(textOf(node)));
    case 'interpolated_string_expression':
      return lowerInterpolated(node, lower);
    case 'integer_literal':
    case 'real_literal':
      return build.literal(node, numberValue(textOf(node)));
    case 'boolean_literal':
      return build.literal(node, textOf(node) === 'true');
    case 'null_literal':
      return build.literal(node, null);
    case 'generic_name':
    case 'alias_qualified_name':
      return build.name(node, dottedName(node));
    case 'qualified_name':
      return lowerAccess(node, lower);
    case 'predefined_type':
      return build.name(node, KEYWORD_TYPES[textOf(node)] ?? 'String');
    case 'object_creation_expression':
    case 'implicit_object_creation_expression':
      return calls.lowerNew(node, lower, target);
    case 'anonymous_object_creation_expression':
      return calls.lowerAnonymousObject(node, lower);
    case 'initializer_expression':
      return calls.lowerInitialiser(node, lower);
    case 'array_creation_expression':
    case 'implicit_array_creation_expression':
      return build.list(node, lowerAll(partsOf(childOf(node, 'initializer_expression')), lower));
    case 'collection_expression':
      return build.list(node, lowerAll(partsOf(node), lower));
    case 'tuple_expression':
      return build.list(node, lowerAll(partsOf(node), lower));
    case 'argument':
    case 'collection_element':
    case 'expression_element':
    case 'checked_expression':
      return lower.expression(partsOf(node).at(-1) ?? inner(node));
    case 'spread_element':
      return { ...build.site(node), kind: 'spread', value: lower.expression(inner(node)) };
    case 'lambda_expression':
    case 'anonymous_method_expression':
      return build.closure(lowerFunction(node, lower));
    case 'await_expression':
      return { ...build.site(node), kind: 'await', value: lower.expression(inner(node)) };
    case 'cast_expression':
      return build.cast(node, lowerTypeRef(need(node, 'type'), lower), lower.expression(need(node, 'value')));
    case 'as_expression':
      return build.cast(node, lowerTypeRef(need(node, 'right'), lower), lower.expression(need(node, 'left')));
    case 'is_pattern_expression':
      return lowerIs(node, lower);
    case 'switch_expression':
      return lowerSwitchExpression(node, lower);
    case 'declaration_expression':
      return calls.lowerOutVariable(node, lower);
    case 'throw_expression':
      return build.statements(node, [build.exit(node, 'throw', lower.expression(inner(node)))]);
    case 'typeof_expression':
    case 'default_expression':
      return build.opaque(node);
    case 'conditional_expression':
      return lowerCommonExpression({ ...node, type: 'ternary_expression' }, lower);
    case 'prefix_unary_expression':
    case 'postfix_unary_expression':
      return lowerUnary(node, lower);
    case 'assignment_expression':
      return lowerAssignment(node, lower);
    case 'binary_expression':
      // What is there or else throws, is there from then on.
      return node.tokens[0] === '??' && need(node, 'right').type === 'throw_expression'
        ? lower.expression(need(node, 'left'))
        : lowerCommonExpression(node, lower);
    default:
      return node.type === 'identifier' ? build.name(node, textOf(node)) : lowerCommonExpression(node, lower);
  }
}

function lowerUnary(node: SyntaxNode, lower: CSharpLowering): Expr {
  const [token = ''] = node.tokens;
  if (token === '!' && node.type === 'postfix_unary_expression') return lower.expression(inner(node));
  return lowerCommonExpression({ ...node, type: token.length > 1 ? 'update_expression' : 'unary_expression' }, lower);
}

function lowerAssignment(node: SyntaxNode, lower: CSharpLowering): Expr {
  const [left, right] = [need(node, 'left'), need(node, 'right')];
  if (textOf(left) === '_') return lower.expression(right);
  const isFunction = right.type === 'lambda_expression' || lower.methods.has(textOf(right).replace(/^this\./, ''));
  // An event's subscribers are found when it is raised.
  if (isFunction && /^[+-]=$/.test(node.tokens[0] ?? ''))
    return build.opaque(node, [calls.lowerDelegate(right, lower)]);
  const isInherited =
    left.type === 'identifier' &&
    /^[A-Z]/.test(textOf(left)) &&
    lower.enclosing?.supertypes[0]?.name === 'ConsumerConfig';
  if (isInherited && node.tokens[0] === '=')
    return build.assign(node, build.member(left, build.self(left), textOf(left), left), lower.expression(right));
  if (right.type !== 'implicit_object_creation_expression') return lowerCommonExpression(node, lower);
  const field = lower.enclosing?.fields.find(({ name }) => name === textOf(left).replace(/^this\./, ''));
  return build.assign(node, lower.expression(left), lower.expression(right, field?.type));
}

/** `this` and `base` are keywords, not nodes. */
function lowerReceiver(node: SyntaxNode, lower: CSharpLowering): Expr {
  const keyword = node.tokens.find((token) => token === 'this' || token === 'base');
  if (!keyword) return lower.expression(inner(node));
  return build.self({ ...build.site(node), end: node.start + keyword.length }, keyword === 'base' ? 'super' : 'this');
}

/** What the host hands to the lambdas that set it up, which seldom name its type. */
const HOST_CONTEXT = /(^c|context|ctx|host(ing)?|builder)$/i;

function lowerAccess(node: SyntaxNode, lower: CSharpLowering): Expr {
  const nameNode = need(node, 'name');
  const [name, object] = [dottedName(nameNode), lowerReceiver(node, lower)];
  const className = name === 'Name' ? /^typeof\(([A-Z]\w*)\)$/.exec(textOf(object))?.[1] : undefined;
  if (className && !/^T([A-Z]|$)/.test(className))
    return build.operator(node, 'concat', [build.literal(node, className), build.literal(node, '')]);
  if (object.kind === 'name' || object.kind === 'member') {
    const path = object.end - object.start < 32 ? textOf(object) : '';
    if (LIBRARY_NAMESPACE.test(path) && !LIBRARY_NAMESPACE.test(`${path}.${name}`)) {
      importNamespace(node, path, lower);
      return build.name(node, name);
    }
    if (name === 'Configuration' && HOST_CONTEXT.test(object.name))
      return build.cast(node, build.typeRef('IConfiguration'), build.member(node, object, name, nameNode));
  }
  return build.member(node, object, name, nameNode);
}

/** `object[key]`, `object?[key]` or `object?.name` */
function lowerBinding(node: SyntaxNode, lower: CSharpLowering): Expr {
  const [object, binding] = [lowerReceiver(node, lower), partsOf(node).at(-1) ?? node];
  if (binding.type !== 'member_binding_expression') return build.index(node, object, lower.expression(inner(binding)));
  const name = need(binding, 'name');
  return build.member(node, object, dottedName(name), name);
}
