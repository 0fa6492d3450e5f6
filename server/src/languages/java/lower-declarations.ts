import type { Annotation, Expr, FunctionDecl, TypeDecl, TypeRef, Variable } from '../../program/form';
import { textOf, type Site } from '../../text/source';
import * as build from '../build';
import { lowerAll, lowerOptional, lowerStatements, nameValue } from '../lowering';
import { childOf, fieldOf, fieldsOf, inner, need, partsOf, salvage, type SyntaxNode } from '../node';
import { withDeferredBody } from './deferred';
import { applyLombok } from './lombok';
import type { JavaLowering } from './lower-context';
import { addConstructor, addGetter, declares } from './lower-synthetic';
import { dottedName, typeIn, typesIn, withDimensions } from './lower-types';

const TYPE_KINDS = new Map<string, TypeDecl['kind']>([
  ['class_declaration', 'class'],
  ['interface_declaration', 'interface'],
  ['enum_declaration', 'enum'],
  ['record_declaration', 'record'],
  ['annotation_type_declaration', 'annotation'],
]);

export const isTypeDeclaration = (node: SyntaxNode): boolean => TYPE_KINDS.has(node.type);

const hasModifier = (node: SyntaxNode, modifier: string): boolean =>
  childOf(node, 'modifiers')?.tokens.includes(modifier) ?? false;

export function lowerType(node: SyntaxNode, outside: JavaLowering): TypeDecl {
  const name = need(node, 'name');
  const type = build.typeDecl(node, TYPE_KINDS.get(node.type) ?? 'class', textOf(name), name);
  const interfaces = fieldOf(node, 'interfaces') ?? childOf(node, 'extends_interfaces');
  const lower = outside.inside(type);
  type.outer = outside.enclosing;
  type.abstract ||= hasModifier(node, 'abstract');
  type.supertypes = [...typesIn(fieldOf(node, 'superclass')), ...typesIn(childOf(interfaces, 'type_list'))];
  type.annotations = lowerAnnotations(node, lower);
  addMembers(type, need(node, 'body'), lower);
  if (type.kind === 'record') addRecordMembers(type, node, lower);
  applyLombok(type, lower.imports);
  return type;
}

export function lowerAnonymousClass(body: SyntaxNode, base: TypeRef, baseSite: Site, outside: JavaLowering): TypeDecl {
  const type = build.typeDecl(body, 'class', '', baseSite);
  type.outer = outside.enclosing;
  type.supertypes = [base];
  addMembers(type, body, outside.inside(type));
  return type;
}

function addMembers(type: TypeDecl, body: SyntaxNode, lower: JavaLowering): void {
  for (const node of salvage(body)) {
    switch (node.type) {
      case 'field_declaration':
      case 'constant_declaration':
        addFields(type, node, lower);
        break;
      case 'method_declaration':
      case 'constructor_declaration':
      case 'annotation_type_element_declaration':
        build.addMethod(type, lowerMethod(node, lower));
        break;
      case 'block':
        build.addInitializer(type, node, false, lower.body(node));
        break;
      case 'static_initializer':
        build.addInitializer(type, node, true, lower.body(inner(node)));
        break;
      case 'enum_constant':
        addEnumConstant(type, node, lower);
        break;
      case 'enum_body_declarations':
        addMembers(type, node, lower);
        break;
      default:
        if (isTypeDeclaration(node)) type.types.push(lowerType(node, lower));
    }
  }
}

function addFields(type: TypeDecl, node: SyntaxNode, lower: JavaLowering): void {
  const constant = node.type === 'constant_declaration';
  const isStatic = constant || hasModifier(node, 'static');
  const final = constant || hasModifier(node, 'final');
  for (const variable of lowerVariables(node, lower)) type.fields.push(build.field(variable, isStatic, final));
}

function addEnumConstant(type: TypeDecl, node: SyntaxNode, lower: JavaLowering): void {
  const name = need(node, 'name');
  const args = fieldOf(node, 'arguments');
  const body = fieldOf(node, 'body');
  const ownType = build.typeRef(type.name);
  const values = lowerAll(partsOf(args), lower);
  const init = build.construct(node, build.name(name, type.name), values, args ?? build.endOf(name));
  if (body) init.body = lowerAnonymousClass(body, ownType, name, lower);
  const constant = build.variable(node, textOf(name), ownType, init);
  constant.annotations = lowerAnnotations(node, lower);
  type.fields.push(build.field(constant, true, true));
}

function addRecordMembers(type: TypeDecl, node: SyntaxNode, lower: JavaLowering): void {
  const header = need(node, 'parameters');
  const { params, variadic } = lowerParameters(build.functionDecl(header, type.name, header), header, lower);
  const components = params.map((component) => build.field(component, false, true));
  type.fields = [...components, ...type.fields];
  const isCanonical = (method: FunctionDecl): boolean =>
    method.kind === 'constructor' &&
    method.params.length === params.length &&
    method.params.every(({ name, type }, at) => name === params[at]?.name && type?.name === params[at].type?.name);
  if (!type.methods.some(isCanonical)) {
    const compact = childOf(fieldOf(node, 'body'), 'compact_constructor_declaration');
    const canonical = addConstructor(type, compact ?? header, components, compact && lower.body(need(compact, 'body')));
    canonical.variadic = variadic;
    if (compact) canonical.annotations = lowerAnnotations(compact, lower);
  }
  const written = declares(type);
  for (const component of components) if (!written(component.name, 0)) addGetter(type, component, component.name);
}

function lowerMethod(node: SyntaxNode, lower: JavaLowering): FunctionDecl {
  const name = need(node, 'name');
  const body = fieldOf(node, 'body');
  const elementDefault = fieldOf(node, 'value');
  const blank = build.functionDecl(node, textOf(name), name);
  const method = body?.later ? deferring(blank, body, body.later, lower) : blank;
  if (node.type === 'constructor_declaration') method.kind = 'constructor';
  method.returns = typeIn(node);
  method.throws = typesIn(childOf(node, 'throws'));
  method.annotations = lowerAnnotations(node, lower);
  method.static = hasModifier(node, 'static');
  method.private = hasModifier(node, 'private');
  if (body && !body.later) method.body = lower.body(body);
  if (elementDefault) method.body = [build.exit(elementDefault, 'return', lower.expression(elementDefault))];
  method.bodyStart = (body ?? elementDefault)?.start ?? node.end;
  return lowerParameters(method, need(node, 'parameters'), lower);
}

/** Apart from its caller, so that the function that is kept holds on to no syntax tree. */
const deferring = (
  fn: FunctionDecl,
  body: Site,
  parse: () => SyntaxNode | undefined,
  lower: JavaLowering,
): FunctionDecl => withDeferredBody(fn, body, () => lowerStatements(parse()?.children ?? [], lower));

export function lowerParameters(fn: FunctionDecl, list: SyntaxNode, lower: JavaLowering): FunctionDecl {
  for (const node of salvage(list)) {
    if (node.type === 'formal_parameter') fn.params.push(lowerVariable(node, lower));
    if (node.type === 'spread_parameter') {
      const rest = lowerVariable(node, lower, childOf(node, 'variable_declarator'));
      rest.type &&= build.typeRef('[]', [rest.type]);
      fn.params.push(rest);
      fn.variadic = true;
    }
  }
  return fn;
}

/** A lone variable has its whole declaration as its site; one of several has only its own part. */
export function lowerVariables(node: SyntaxNode, lower: JavaLowering): Variable[] {
  const declarators = fieldsOf(node, 'declarator');
  return declarators.map((declarator) => lowerVariable(node, lower, declarator, declarators[1] ? declarator : node));
}

export function lowerVariable(node: SyntaxNode, lower: JavaLowering, declarator = node, at = node): Variable {
  const name = need(declarator, 'name');
  const type = typeIn(node);
  const init = lowerOptional(fieldOf(declarator, 'value'), lower);
  const variable = build.variable(at, textOf(name), type && withDimensions(type, declarator), init);
  variable.annotations = lowerAnnotations(node, lower);
  nameValue(init, variable.name, name);
  return variable;
}

function lowerAnnotations(declaration: SyntaxNode, lower: JavaLowering): Annotation[] {
  const modifiers = inner(declaration);
  return modifiers.type === 'modifiers' ? partsOf(modifiers).map((node) => lowerAnnotation(node, lower)) : [];
}

export function lowerAnnotation(node: SyntaxNode, lower: JavaLowering): Annotation {
  const name = need(node, 'name');
  const elements = new Map<string, Expr>();
  for (const element of partsOf(fieldOf(node, 'arguments'))) {
    if (element.type !== 'element_value_pair') elements.set('value', lower.expression(element));
    else elements.set(textOf(need(element, 'key')), lower.expression(need(element, 'value')));
  }
  const { source, start, end } = node;
  return { source, start, end, name: dottedName(name), nameSite: build.site(name), elements };
}
