import type { Expr, Stmt, TypeRef } from '../../program/form';
import { calledName } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import * as build from '../build';
import { nameValue } from '../lowering';
import { fieldOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { Context } from './context';
import { binary, lowerExpression } from './lower-expressions';
import { lowerTypeRef } from './lower-types';

const SEQUENCE = /^(pattern_list|(tuple|list)(_pattern)?)$/;

/** Stores a value in a name, an attribute, an item or a tuple of them. */
export function bind(at: Site, target: SyntaxNode, value: Expr, context: Context, type?: TypeRef): Stmt[] {
  if (target.type === 'identifier') {
    // A module's declarations are worked out only if they are read, but this one changes its dict.
    if (calledName(value) === 'pop') context.variables.move(textOf(target));
    nameValue(value, textOf(target), target);
    return [context.variables.store(at, target, textOf(target), value, type)];
  }
  if (target.type === 'list_splat_pattern') return bind(at, inner(target), build.opaque(value, [value]), context);
  if (SEQUENCE.test(target.type)) {
    const name = `%${target.start}`;
    const parts = partsOf(target).flatMap((part, i) =>
      bind(at, part, build.resultAt(part, build.name(part, name), i), context),
    );
    return [build.declare(at, build.variable(target, name, undefined, value)), ...parts];
  }
  const place = lowerExpression(target, context);
  const { type: owner } = context;
  if (owner && place.kind === 'member' && place.object.kind === 'this') {
    const declared = owner.fields.find(({ name }) => name === place.name);
    if (declared) declared.type ??= type;
    else owner.fields.push(build.field(build.variable(place, place.name, type), false, false));
  }
  return [build.evaluate(at, build.assign(at, place, value))];
}

export function lowerAssignment(node: SyntaxNode, context: Context): Stmt[] {
  const [left, right] = [need(node, 'left'), fieldOf(node, 'right')];
  if (!right) return [];
  if (node.type === 'augmented_assignment') {
    const target = lowerExpression(left, context);
    const value = binary(node, node.tokens[0]?.slice(0, -1) ?? '', [target, lowerExpression(right, context)]);
    return [build.evaluate(node, build.assign(node, target, value))];
  }
  const isChain = right.type === 'assignment';
  const first = isChain ? lowerAssignment(right, context) : [];
  const value = lowerExpression(isChain ? need(right, 'left') : right, context);
  return [...first, ...bind(node, left, value, context, lowerTypeRef(fieldOf(node, 'type')))];
}
