import { mapOf, writeEntry } from '../builtins/maps';
import type { FunctionDecl, Stmt, Unit } from '../form';
import { invoke } from '../interpreter/calls';
import { evaluate } from '../interpreter/expressions';
import { scopeAt } from '../interpreter/modules';
import { innerScope, type Scope } from '../interpreter/scope';
import { definite } from '../marks';
import { type CallSite, constant, type FunctionValue, type Value } from '../values';
import { assignmentsIn, nameOf } from '../walk';

/** JavaScript's classes from before it had any: a function that fills in `this`, and what is put on its prototype. */

const topLevelOf = ({ main }: Unit): Stmt[] => main.body ?? [];

const prototypeOf = (unit: Unit, fn: FunctionDecl): ReturnType<typeof assignmentsIn> =>
  assignmentsIn(topLevelOf(unit), false).filter(
    ({ target, value }) =>
      value.kind === 'closure' &&
      target.kind === 'member' &&
      target.object.kind === 'member' &&
      target.object.name === 'prototype' &&
      nameOf(target.object.object) === fn.name,
  );

export function constructWith(target: FunctionValue, args: Value[], at: CallSite): Value {
  const { run } = at.scope;
  const file = scopeAt(run, target.fn);
  const self = mapOf(run, at.site);
  const withSelf = (scope: Scope): Scope => innerScope(scope, scope.frame, { self });
  for (const { target: member, value } of prototypeOf(file.unit, target.fn))
    writeEntry(run, self, constant(nameOf(member) ?? '', member), evaluate(withSelf(file), value));
  const result = definite(invoke({ ...target, outer: withSelf(target.outer ?? file) }, args, at));
  return ['map', 'instance', 'library'].includes(result.kind) ? result : self;
}
