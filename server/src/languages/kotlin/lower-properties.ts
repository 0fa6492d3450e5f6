import type { Expr, Field, TypeDecl, Variable } from '../../program/form';
import { capitalised } from '../../text/names';
import * as build from '../build';
import { nameValue } from '../lowering';
import { childOf, inner, type SyntaxNode } from '../node';
import { addGetter, addSetter } from '../java/lower-synthetic';
import { hasModifier } from './lower-annotations';
import { callIn } from './lower-calls';
import type { KotlinLowering } from './lower-context';
import { addBody, lowerVariable, receiverParameter } from './lower-functions';
import { valueOfLambda } from './lower-inline';
import { isType } from './lower-types';

const isFlag = (name: string): boolean => /^is[A-Z]/.test(name);

export const getterName = (name: string): string => (isFlag(name) ? name : `get${capitalised(name)}`);

export const setterName = (name: string): string => `set${isFlag(name) ? name.slice(2) : capitalised(name)}`;

export const declaredIn = (node: SyntaxNode): SyntaxNode | undefined =>
  node.children.find(({ type }) => type.endsWith('variable_declaration'));

/** A property's first value. Of delegates, only `lazy` is known. */
export function initialValue(node: SyntaxNode, lower: KotlinLowering): Expr | undefined {
  const delegate = childOf(node, 'property_delegate');
  if (delegate) {
    const call = callIn(inner(delegate));
    if (call?.name === 'lazy' && call.lambda) return valueOfLambda(call, call.lambda, lower);
    const made = lower.expression(inner(delegate));
    return made.kind === 'cast' ? made : build.opaque(delegate);
  }
  const value = node.children.findLast(({ type }) => type !== 'getter' && type !== 'setter' && type !== 'ERROR');
  return value && node.tokens.includes('=') && value !== declaredIn(node) ? lower.expression(value) : undefined;
}

/** Adds a field, with the accessors by which Java knows it. */
export function addField(type: TypeDecl, node: SyntaxNode, variable: Variable, isStatic: boolean): Field {
  const field = build.field(variable, isStatic, !node.tokens.includes('var'));
  type.fields.push(field);
  if (hasModifier(node, 'private') || hasModifier(node, 'const')) return field;
  addGetter(type, field, getterName(field.name));
  if (!field.final && !childOf(node, 'setter')) addSetter(type, field, setterName(field.name), false);
  return field;
}

/** A property that is computed, or abstract, is only its getter. */
export function addProperty(type: TypeDecl, node: SyntaxNode, isStatic: boolean, lower: KotlinLowering): void {
  const declared = declaredIn(node);
  if (!declared) return;
  const variable = lowerVariable(declared, lower, node);
  const computed = childOf(childOf(node, 'getter'), 'function_body');
  if (computed ?? (type.kind === 'interface' || hasModifier(node, 'abstract'))) {
    const getter = build.addMethod(type, build.functionDecl(variable, getterName(variable.name), inner(declared)));
    const receiver = node.children.find(isType);
    if (receiver) getter.params.push(receiverParameter(receiver));
    getter.static = isStatic;
    getter.returns = variable.type;
    addBody(getter, computed, lower);
    return;
  }
  variable.init = initialValue(node, lower);
  nameValue(variable.init, variable.name, inner(declared));
  addField(type, node, variable, isStatic);
}
