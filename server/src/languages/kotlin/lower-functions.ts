import type { Expr, FunctionDecl, Stmt, TypeDecl, TypeRef, Variable } from '../../program/form';
import { nameOf } from '../../program/walk';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { lowerStatements } from '../lowering';
import { childOf, fieldOf, inner, partsOf, salvage, type SyntaxNode } from '../node';
import { GIVEN, RECEIVER } from './hidden';
import { annotated, hasModifier } from './lower-annotations';
import { type KotlinLowering, statementsIn } from './lower-context';
import { hasValue } from './lower-statements';
import { asInterface, isType, lowerTypeRef, nameIn, typeArgumentsAfter, typeIn } from './lower-types';

/** A parameter or a variable. `whole` begins with its modifiers. */
export function lowerVariable(node: SyntaxNode, lower: KotlinLowering, whole: Site = node): Variable {
  const name = childOf(node, 'identifier') ?? node;
  const { site, annotations } = annotated(whole, name, lower);
  const variable = build.variable(site, nameIn(name), typeIn(node));
  variable.annotations = annotations;
  return variable;
}

export function collectsRest(fn: FunctionDecl, param: Variable): void {
  param.type &&= build.typeRef('[]', [param.type]);
  param.collects = 'rest';
  fn.variadic = true;
}

function addParameters(fn: FunctionDecl, list: SyntaxNode | undefined, lower: KotlinLowering): void {
  let modifiers: SyntaxNode | undefined;
  for (const node of salvage(list)) {
    const last = fn.params.at(-1);
    if (node.type === 'parameter') {
      const param = lowerVariable(node, lower, build.span(modifiers ?? node, node));
      if (modifiers && textOf(modifiers).includes('vararg')) collectsRest(fn, param);
      fn.params.push(param);
    } else if (last && node.type !== 'parameter_modifiers')
      Object.assign(last, { init: lower.expression(node), end: node.end });
    modifiers = node.type === 'parameter_modifiers' ? node : undefined;
  }
}

/** An extension's receiver is its first parameter. Its default only says that a call's brackets do not hold it. */
export const receiverParameter = (type: SyntaxNode): Variable =>
  build.variable(type, RECEIVER, lowerTypeRef(type), build.opaque(type));

/** The type of what is made by a constructor, and perhaps set up. */
function inferredType(value: Expr | undefined): TypeRef | undefined {
  if (value?.kind === 'cast') return value.type;
  if (value?.kind === 'new') {
    const name = nameOf(value.callee) === undefined ? undefined : textOf(value.callee);
    return (
      value.body?.supertypes[0] ??
      (name === undefined ? undefined : build.typeRef(name, typeArgumentsAfter(value.callee)))
    );
  }
  const [first] = value?.kind === 'statements' ? value.body : [];
  const givesFirst =
    value?.kind === 'statements' &&
    value.result &&
    first?.kind === 'declare' &&
    nameOf(value.result) === first.variable.name;
  return givesFirst ? inferredType(first.variable.init) : undefined;
}

/** `fun orders() = factory("orders")` gives what the class's own `factory` does. */
export function delegatedType({ methods }: TypeDecl, { body = [] }: FunctionDecl): TypeRef | undefined {
  const [only] = body;
  const call =
    body.length === 1 && only?.kind === 'exit' && !textOf(only).startsWith('return') ? only.value : undefined;
  const name = call?.kind === 'call' && call.callee.kind === 'name' ? call.callee.name : undefined;
  const [callee, another] = name === undefined ? [] : methods.filter((each) => each.name === name);
  return another ? undefined : callee?.returns;
}

export function addBody(fn: FunctionDecl, body: SyntaxNode | undefined, outside: KotlinLowering): void {
  if (!body) return;
  const mayHaveReceiver = fn.params[0]?.name === RECEIVER || outside.place.mayHaveReceiver;
  const lower = outside.with({ mayHaveReceiver, labels: undefined });
  const content = body.type === 'function_body' ? inner(body) : body;
  const value = content.type === 'block' ? undefined : lower.expression(content);
  fn.bodyStart = content.start;
  fn.body = value ? [build.exit(content, 'return', value)] : lower.body(content);
  fn.returns ??= inferredType(value);
}

export function lowerFunction(node: SyntaxNode, lower: KotlinLowering): FunctionDecl {
  const parameters = childOf(node, 'function_value_parameters');
  const name = fieldOf(node, 'name');
  const nameSite = name ?? parameters ?? node;
  const { site, annotations } = annotated(node, nameSite, lower);
  const fn = build.functionDecl(site, name ? nameIn(name) : '', nameSite);
  const types = node.children.filter(isType);
  const receiver = types.find(({ start }) => start < nameSite.start);
  fn.annotations = annotations;
  if (hasModifier(node, 'override'))
    annotations.push({ ...build.site(nameSite), name: 'Override', nameSite: fn.nameSite, elements: new Map() });
  fn.private = hasModifier(node, 'private');
  const returns = types.find((type) => type !== receiver);
  fn.returns = asInterface(returns) ?? lowerTypeRef(returns);
  if (hasModifier(node, 'suspend')) fn.suspending = true;
  if (receiver) fn.params.push(receiverParameter(receiver));
  addParameters(fn, parameters, lower);
  addBody(fn, childOf(node, 'function_body') ?? childOf(node, 'block'), lower);
  return fn;
}

/** A variable, and the statements that take it apart if it is written as `(a, b)`. */
export function lowerBinding(node: SyntaxNode, lower: KotlinLowering): { variable: Variable; parts: Stmt[] } {
  if (node.type !== 'multi_variable_declaration') return { variable: lowerVariable(node, lower), parts: [] };
  const variable = build.variable(node, `%${node.start}`);
  const parts = partsOf(node).map((part, i) => {
    const component = build.member(part, build.name(part, variable.name), `component${i + 1}`, part);
    return build.declare(part, { ...lowerVariable(part, lower), init: component });
  });
  return { variable, parts };
}

/** A lambda's parameters. One that names none has `it`. */
export function parametersOf(lambda: SyntaxNode, lower: KotlinLowering): { params: Variable[]; parts: Stmt[] } {
  const bindings = partsOf(childOf(lambda, 'lambda_parameters')).map((node) => lowerBinding(node, lower));
  const implicit = (): Variable[] => [
    build.variable({ ...build.site(lambda), end: lambda.start + 1 }, /\bit\b/.test(textOf(lambda)) ? 'it' : GIVEN),
  ];
  return {
    params: bindings.length > 0 ? bindings.map(({ variable }) => variable) : implicit(),
    parts: bindings.flatMap(({ parts }) => parts),
  };
}

/** One that `takesNothing`, or is given nothing, sees the `it` of the lambda around. */
export function lowerLambda(node: SyntaxNode, outside: KotlinLowering, takesNothing = false): FunctionDecl {
  const lower = outside.with({ mayHaveReceiver: true, labels: undefined });
  const fn = build.functionDecl(node, '', { ...build.site(node), end: node.start + 1 });
  const { params, parts } = parametersOf(node, lower);
  const nodes = statementsIn(node);
  const last = nodes.at(-1);
  // An `if` without an `else` has no value.
  const gives = last && hasValue(last) && !(last.type === 'if_expression' && !last.tokens.includes('else'));
  const isImplicit = !childOf(node, 'lambda_parameters') && params[0]?.name === 'it';
  fn.params = !isImplicit ? params : takesNothing ? [] : params.map((it) => ({ ...it, init: build.name(it, 'it') }));
  fn.bodyStart = node.start;
  fn.body = [...parts, ...lowerStatements(gives ? nodes.slice(0, -1) : nodes, lower)];
  if (gives) fn.body.push(build.exit(last, 'return', lower.expression(last)));
  return fn;
}
