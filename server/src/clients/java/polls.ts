import { isOfType } from '../../catalog';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { CallExpr, Expr, FunctionDecl, TypeDecl, Unit } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';

import type { Run } from '../../program/interpreter/run';

import { fieldOwner } from '../../program/objects/fields';
import { ancestryOf, resolveType, typeScope } from '../../program/objects/types';
import type { TypeUse } from '../../program/values';
import { callsNamed, functionAround, nameOf, nodesAround, nodesIn, typeAround } from '../../program/walk';

/** Finds the calls of a Kafka consumer's `poll` in a file. */

const isDropped = (unit: Unit, call: CallExpr): boolean =>
  nodesAround(unit, call).some((node) => node.kind === 'evaluate' && node.value === call);

/** Beside others, or outside a loop, a poll whose records are dropped only keeps a consumer in its group or gets it an assignment. */
export function pollsIn(unit: Unit): CallExpr[] {
  const all = callsNamed(unit, 'poll').filter((call) => call.args.length === 1);
  const used = all.filter((call) => !isDropped(unit, call));
  const runsOn = (call: CallExpr): boolean =>
    nodesAround(unit, call).some(
      (node) => node.kind === 'loop' && (!node.test || ['literal', 'name'].includes(node.test.kind)),
    );
  return used.length > 0 ? used : all.filter(runsOn);
}

/** The declared type of a variable or field that is used by its name. */
function declaredTypeOf(run: Run, expr: Expr): TypeUse | undefined {
  const { unit } = scopeAt(run, expr);
  const type = typeAround(unit, expr);
  const isOwnField = expr.kind === 'member' && expr.object.kind === 'this';
  if (!type || !(expr.kind === 'name' || isOwnField)) return undefined;
  const fn = functionAround(unit, expr);
  const locals = nodesIn(fn.body ?? [], false).flatMap((node) => ('variable' in node ? [node.variable] : []));
  const local = [...fn.params, ...locals].findLast(
    ({ name, start }) => !isOwnField && name === nameOf(expr) && start < expr.start,
  );
  const field = local || !fn.owner ? undefined : fieldOwner(run, type, nameOf(expr) ?? '');
  const ref = (local ?? field?.field)?.type;
  return ref && { ref, scope: typeScope(run, field?.type ?? type) };
}

/** Whether a class extends `KafkaConsumer`, and leaves polling to that. */
function inheritsPoll(run: Run, type: TypeDecl): boolean {
  if (type.methods.some(({ name }) => name === 'poll')) return false;
  return type.supertypes.some(({ name }) => name.endsWith('KafkaConsumer')) && isClient(run, type);
}

const isClient = (run: Run, owner: TypeDecl): boolean =>
  ancestryOf(run, owner).libraries.some(({ type }) => isOfType(type.routes, JAVA_CONSUMER_TYPES));

/** A first look, without running any code, at whether a `poll` may be a Kafka consumer's. */
export function mayBeKafkas(run: Run, { callee }: CallExpr): boolean {
  if (callee.kind !== 'member') {
    const { language, unit } = scopeAt(run, callee);
    const owner = typeAround(unit, callee);
    return language.bareNames !== undefined || (owner !== undefined && inheritsPoll(run, owner));
  }
  const use = declaredTypeOf(run, callee.object);
  const type = use && resolveType(use);
  if (type?.kind === 'library') return isOfType(type.routes, JAVA_CONSUMER_TYPES);
  return type?.kind !== 'type' || inheritsPoll(run, type.type);
}

/** Whether it is the `poll` of a class that stands in for the client, and so consumes nothing by itself. */
export const decorates = (run: Run, { name, owner }: FunctionDecl): boolean =>
  name === 'poll' && owner !== undefined && isClient(run, owner);
