import type { Expr, FunctionDecl, Stmt, TypeDecl } from '../../program/form';
import { nodesIn } from '../../program/walk';
import type { Site } from '../../text/source';
import * as build from '../build';
import { childOf, fieldOf, inner, partsOf, salvage, type SyntaxNode } from '../node';
import { DELEGATE } from './hidden';
import { annotated, hasModifier } from './lower-annotations';
import { lowerArguments } from './lower-calls';
import type { KotlinLowering } from './lower-context';
import { addBody, collectsRest, lowerFunction, lowerVariable, delegatedType } from './lower-functions';
import { addField, addProperty } from './lower-properties';
import { isType, nameIn, typeIn } from './lower-types';

export const isTypeDeclaration = ({ type }: SyntaxNode): boolean =>
  type === 'class_declaration' || type === 'object_declaration';

const INIT = '<init>';

function kindOf(node: SyntaxNode): TypeDecl['kind'] {
  if (node.tokens.includes('interface')) return 'interface';
  return (['enum', 'annotation'] as const).find((kind) => hasModifier(node, kind)) ?? 'class';
}

/** `this(…)` or `super(…)` */
function chainTo(kind: 'this' | 'super', call: SyntaxNode, lower: KotlinLowering): Stmt {
  const args = childOf(call, 'value_arguments');
  return build.evaluate(call, build.call(call, build.self(call, kind), lowerArguments(args, lower), args ?? call));
}

/** An object, or a companion, is its class's static members. Java reaches them by way of a field. */
function addAlias(type: TypeDecl, at: Site, name: string): void {
  type.fields.push(build.field(build.variable(at, name, undefined, build.name(at, type.name)), true, true));
}

function addInit(type: TypeDecl, node: SyntaxNode, isStatic: boolean, lower: KotlinLowering): void {
  if (isStatic) {
    build.addInitializer(type, node, true, lower.body(inner(node)));
    return;
  }
  // It runs after the constructor's parameters have been stored, so that calls it.
  const earlier = type.methods.filter(({ name }) => name.startsWith(INIT)).length;
  const fn = build.addMethod(
    type,
    build.functionDecl(node, INIT + "'".repeat(earlier), { ...build.site(node), end: node.start + 4 }),
  );
  fn.private = true;
  addBody(fn, inner(node), lower);
}

function addEnumEntry(type: TypeDecl, node: SyntaxNode, lower: KotlinLowering): void {
  const [name = node, args] = [childOf(node, 'identifier'), childOf(node, 'value_arguments')];
  const init = build.construct(
    node,
    build.name(name, type.name),
    lowerArguments(args, lower),
    args ?? build.endOf(name),
  );
  if (childOf(node, 'class_body'))
    init.body = { ...lowerAnonymous(node, lower), supertypes: [build.typeRef(type.name)] };
  type.fields.push(build.field(build.variable(node, nameIn(name), build.typeRef(type.name), init), true, true));
}

export function addMembers(type: TypeDecl, nodes: SyntaxNode[], isStatic: boolean, lower: KotlinLowering): void {
  for (const node of nodes) {
    if (node.type === 'function_declaration') build.addMethod(type, lowerFunction(node, lower)).static = isStatic;
    else if (node.type === 'property_declaration') addProperty(type, node, isStatic, lower);
    else if (node.type === 'anonymous_initializer') addInit(type, node, isStatic, lower);
    else if (node.type === 'enum_entry') addEnumEntry(type, node, lower);
    else if (isTypeDeclaration(node)) type.types.push(lowerType(node, lower));
    else if (node.type === 'companion_object') {
      const name = fieldOf(node, 'name');
      addAlias(type, build.endOf(node), name ? nameIn(name) : 'Companion');
      addMembers(type, membersOf(node), true, lower);
    } else if (node.type === 'secondary_constructor') {
      const fn = build.addMethod(type, { ...lowerFunction(node, lower), name: type.name, kind: 'constructor' });
      const chain = childOf(node, 'constructor_delegation_call');
      fn.body = [
        ...(chain ? [chainTo(chain.tokens.includes('this') ? 'this' : 'super', chain, lower)] : []),
        ...(fn.body ?? []),
      ];
    }
  }
  for (const fn of type.methods) fn.returns ??= delegatedType(type, fn);
}

const membersOf = (node: SyntaxNode): SyntaxNode[] =>
  salvage(node.children.find(({ type }) => type.endsWith('class_body')));

const supertypesOf = (node: SyntaxNode): SyntaxNode[] => partsOf(childOf(node, 'delegation_specifiers')).map(inner);

/** Stores the parameters that are properties, and those that initialisers read later. */
function addParameters(type: TypeDecl, fn: FunctionDecl, list: SyntaxNode[], lower: KotlinLowering): Stmt[] {
  const initialisers = [
    ...type.fields.map(({ init }) => init),
    ...type.methods.flatMap(({ name, body = [] }) => (name.startsWith(INIT) ? body : [])),
  ];
  const read = new Set(nodesIn(initialisers).flatMap((node) => (node.kind === 'name' ? node.name : [])));
  const isBound = type.annotations.some(({ name }) => name.endsWith('ConfigurationProperties'));
  return list.flatMap((node) => {
    const param = lowerVariable(node, lower);
    const fallback = node.tokens.includes('=') ? node.children.at(-1) : undefined;
    if (fallback && !isType(fallback)) param.init = lower.expression(fallback);
    if (hasModifier(node, 'vararg')) collectsRest(fn, param);
    fn.params.push(param);
    const namesake = type.fields.find(({ name }) => name === param.name);
    if (namesake?.init && read.has(param.name)) {
      const store = build.assign(
        namesake,
        build.member(namesake, build.self(namesake), param.name, namesake),
        namesake.init,
      );
      namesake.init = undefined;
      return build.evaluate(namesake, store);
    }
    if (node.tokens.includes('val') || node.tokens.includes('var')) addField(type, node, param, false);
    else if (!namesake && read.has(param.name)) type.fields.push(build.field(param, false, true));
    else return [];
    // The framework passes only what is configured, and that is bound to the field afterwards.
    return isBound && param.init ? [] : build.storeInField(param, param.name);
  });
}

function addPrimaryConstructor(type: TypeDecl, node: SyntaxNode, lower: KotlinLowering): void {
  const header = childOf(node, 'primary_constructor');
  const list = childOf(header, 'class_parameters');
  const base = supertypesOf(node).find((each) => each.type === 'constructor_invocation');
  const inits = type.methods.filter(({ name }) => name.startsWith(INIT));
  const runInits = inits.map(({ name, nameSite: at }) =>
    build.evaluate(at, build.call(at, build.name(at, name), [], at)),
  );
  if (!header && type.methods.some(({ kind }) => kind === 'constructor')) {
    for (const fn of type.methods) if (fn.kind === 'constructor') fn.body?.push(...runInits);
  } else if (header ?? base ?? inits[0]) {
    const { site, annotations } =
      header && list ? annotated(header, list, lower) : { site: base ?? type.nameSite, annotations: [] };
    const fn = build.functionDecl(build.span(site, base ?? site), type.name, type.nameSite);
    const stores = addParameters(
      type,
      fn,
      salvage(list).filter((each) => each.type === 'class_parameter'),
      lower,
    );
    const body = [...(base ? [chainTo('super', base, lower)] : []), ...stores, ...runInits];
    build.addMethod(type, { ...fn, kind: 'constructor', annotations, body, bodyStart: fn.start });
  }
}

/** `Store by inner`: what the class does not define, another object does. */
function addDelegates(type: TypeDecl, node: SyntaxNode, lower: KotlinLowering): void {
  for (const each of supertypesOf(node)) {
    const init = each.type === 'explicit_delegation' ? each.children.at(-1) : undefined;
    if (init)
      type.fields.push(build.field(build.variable(each, DELEGATE, typeIn(each), lower.expression(init)), false, true));
  }
}

function fill(type: TypeDecl, node: SyntaxNode, outside: KotlinLowering): TypeDecl {
  const lower = outside.inside(type);
  const isObject = node.type === 'object_declaration';
  const bases = supertypesOf(node).toSorted(
    (a, b) => Number(b.type === 'constructor_invocation') - Number(a.type === 'constructor_invocation'),
  );
  type.outer = outside.place.enclosing;
  type.supertypes = bases.flatMap((base) => typeIn({ ...base, children: isType(base) ? [base] : base.children }) ?? []);
  addMembers(type, membersOf(node), isObject, lower);
  addDelegates(type, node, lower);
  if (isObject) addAlias(type, type.nameSite, 'INSTANCE');
  if (node.type !== 'enum_entry') addPrimaryConstructor(type, node, lower);
  return type;
}

export function lowerType(node: SyntaxNode, outside: KotlinLowering): TypeDecl {
  const name = fieldOf(node, 'name') ?? build.endOf(node);
  const { site, annotations } = annotated(node, name, outside);
  const type = build.typeDecl(site, kindOf(node), nameIn(name), name);
  type.annotations = annotations;
  type.abstract ||= hasModifier(node, 'abstract') || hasModifier(node, 'sealed');
  return fill(type, node, outside);
}

const lowerAnonymous = (node: SyntaxNode, outside: KotlinLowering): TypeDecl =>
  fill(build.typeDecl(childOf(node, 'class_body') ?? node, 'class', '', supertypesOf(node)[0] ?? node), node, outside);

/** `object : Base(…) { … }` */
export function lowerObjectLiteral(node: SyntaxNode, lower: KotlinLowering): Expr {
  const body = lowerAnonymous(node, lower);
  const made = build.construct(
    node,
    build.name(body.nameSite, body.supertypes[0]?.name ?? 'Object'),
    [],
    build.endOf(body.nameSite),
  );
  return { ...made, body };
}
