import type { Expr, FunctionDecl, Stmt, TypeDecl, TypeRef, Variable } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { childOf, childrenOf, fieldOf, fieldsOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { activeIn, CSharpLowering } from './context';
import { EVENT } from './indirect';
import { lowerArguments } from './lower-calls';
import { hasModifier, lowerFunction, lowerParameters, lowerVariables } from './lower-functions';
import { PART } from './names';
import { lowerTypeRef } from './lower-types';

const TYPE_KINDS = new Map<string, TypeDecl['kind']>([
  ['class_declaration', 'class'],
  ['struct_declaration', 'class'],
  ['interface_declaration', 'interface'],
  ['enum_declaration', 'enum'],
  ['record_declaration', 'record'],
]);

export const isTypeDeclaration = (node: SyntaxNode): boolean => TYPE_KINDS.has(node.type);

export function lowerType(node: SyntaxNode, outside: CSharpLowering): TypeDecl {
  const name = need(node, 'name');
  const type = build.typeDecl(node, TYPE_KINDS.get(node.type) ?? 'class', textOf(name), name);
  const members = activeIn(salvage(fieldOf(node, 'body')));
  const methods = members.flatMap((each) => (each.type === 'method_declaration' ? textOf(need(each, 'name')) : []));
  const lower = new CSharpLowering(outside.imports, type, new Set(methods));
  const bases = partsOf(childOf(node, 'base_list')).flatMap((base) =>
    base.type === 'primary_constructor_base_type' ? base.children : base,
  );
  type.outer = outside.enclosing;
  type.abstract ||= hasModifier(node, 'abstract');
  type.supertypes = bases.flatMap((base) => lowerTypeRef(base, lower) ?? []);
  if (hasModifier(node, 'partial')) type.supertypes.push(build.typeRef(PART + type.name));
  for (const member of members) addMember(type, member, lower);
  const header = childOf(node, 'parameter_list');
  const baseArguments = bases.find((base) => base.type === 'argument_list');
  if (header) addPrimaryConstructor(type, header, baseArguments, lower);
  return type;
}

function addMember(type: TypeDecl, node: SyntaxNode, lower: CSharpLowering): void {
  switch (node.type) {
    case 'field_declaration': {
      const isConstant = hasModifier(node, 'const');
      const [isStatic, final] = [
        isConstant || hasModifier(node, 'static'),
        isConstant || hasModifier(node, 'readonly'),
      ];
      for (const variable of lowerVariables(childOf(node, 'variable_declaration') ?? node, node, lower))
        type.fields.push(build.field(withoutDefault(variable), isStatic, final));
      break;
    }
    case 'event_field_declaration':
      for (const { name } of lowerVariables(childOf(node, 'variable_declaration') ?? node, node, lower)) {
        const subscribers = build.member(node, build.self(node), EVENT + name, node);
        type.fields.push(
          build.field(build.variable(node, name, undefined, subscribers), hasModifier(node, 'static'), true),
        );
      }
      break;
    case 'property_declaration':
      addProperty(type, node, lower);
      break;
    case 'method_declaration':
      build.addMethod(type, lowerMethod(type, node, lower));
      break;
    case 'constructor_declaration':
      addConstructor(type, node, lower);
      break;
    case 'enum_member_declaration': {
      const name = textOf(need(node, 'name'));
      type.fields.push(build.field(build.variable(node, name, undefined, build.literal(node, name)), true, true));
      break;
    }
    default:
      if (isTypeDeclaration(node)) type.types.push(lowerType(node, lower));
  }
}

/** `= null!` and `= default` only quiet the compiler. */
const withoutDefault = (variable: Variable): Variable =>
  variable.init && /^(null|default)$/.test(textOf(variable.init)) ? { ...variable, init: undefined } : variable;

function lowerMethod(owner: TypeDecl, node: SyntaxNode, lower: CSharpLowering): FunctionDecl {
  const method = lowerFunction(node, lower);
  const isOpen = ['public', 'protected', 'internal'].some((modifier) => hasModifier(node, modifier));
  method.static = hasModifier(node, 'static');
  method.private = !isOpen && owner.kind !== 'interface' && !childOf(node, 'explicit_interface_specifier');
  return method;
}

const chainTo = (target: 'this' | 'super', args: SyntaxNode, lower: CSharpLowering): Stmt =>
  build.evaluate(args, build.call(args, build.self(args, target), lowerArguments(args, lower), args));

function addConstructor(type: TypeDecl, node: SyntaxNode, lower: CSharpLowering): void {
  const fn = build.addMethod(type, lowerMethod(type, node, lower));
  fn.kind = fn.static ? 'initializer' : 'constructor';
  const chained = childOf(node, 'constructor_initializer');
  if (chained) fn.body?.unshift(chainTo(chained.tokens.includes('this') ? 'this' : 'super', inner(chained), lower));
}

/** Its parameters last as long as the object, as fields do. */
function addPrimaryConstructor(
  type: TypeDecl,
  header: SyntaxNode,
  baseArguments: SyntaxNode | undefined,
  lower: CSharpLowering,
): void {
  const { params } = lowerParameters(build.functionDecl(header, type.name, header), header, lower);
  const kept = params.filter(({ name }) => !type.fields.some((field) => field.name === name));
  type.fields.unshift(...kept.map((param) => build.field({ ...param, init: undefined }, false, true)));
  // In `int size = size;` the field would otherwise be read for its own value.
  const shadowed = params.filter((param) => !kept.includes(param));
  const body = [
    ...(baseArguments ? [chainTo('super', baseArguments, lower)] : []),
    ...[...kept, ...shadowed].map((param) => build.storeInField(param, param.name)),
  ];
  build.addSynthetic(type, header, type.name, params, body).kind = 'constructor';
}

function computedBy(body: SyntaxNode, type: TypeRef | undefined, lower: CSharpLowering): Expr {
  if (body.type !== 'block')
    return lower.expression(body.type === 'arrow_expression_clause' ? inner(body) : body, type);
  const getter = { ...build.functionDecl(body, '', body), body: lower.body(body), bodyStart: body.start };
  return build.call(body, build.closure(getter), [], build.endOf(body));
}

/** A property is a field, whose first value its getter or its initialiser gives. */
function addProperty(owner: TypeDecl, node: SyntaxNode, lower: CSharpLowering): void {
  const type = lowerTypeRef(fieldOf(node, 'type'), lower);
  const accessors = childrenOf(fieldOf(node, 'accessors'), 'accessor_declaration');
  const getter = accessors.find(({ tokens }) => tokens.includes('get'));
  const [body] = [...fieldsOf(node, 'value'), ...(getter ? fieldsOf(getter, 'body') : [])];
  const variable = build.variable(node, textOf(need(node, 'name')), type, body && computedBy(body, type, lower));
  const final = !accessors.some(({ tokens }) => tokens.includes('set'));
  owner.fields.push(build.field(withoutDefault(variable), hasModifier(node, 'static'), final));
  // Code out of sight, such as a binder's, may set it, so its first value is only assumed.
  const isSettable = accessors.some((each) => each !== getter && !hasModifier(each, 'private'));
  if (isSettable && body)
    build.addSynthetic(owner, node, `set${variable.name}`, [variable], [build.storeInField(node, variable.name)]);
}
