import { perNode } from '../../text/once';
import type { Expr, ExprOf, FunctionDecl } from '../form';
import { definite } from '../marks';
import { fieldOwner, readField, writeField } from '../objects/fields';
import { memberOf } from '../objects/members';
import { fillPackageRegistry, fillRegistry, mayBeRegistry, namesRegistry } from '../objects/registries';
import { nestedType } from '../objects/types';
import { force, isNull, unknown, type Value } from '../values';
import { assignmentsIn, functionAround, functionsOf, nodesIn } from '../walk';
import { enter } from './calls';
import type { Cell } from './heap';
import { valueOfBinding } from './modules';
import { activationsOf, start } from './reach';
import type { Scope } from './scope';

/** How many callers up a function that sets a package's variable is taken to be, in the search for its arguments. */
const ASSIGNER_LEVEL = 2;

/** The assignments, by variable, that a function's nested functions make. They may run at any time. */
export const capturedWrites = perNode((fn: FunctionDecl): Map<string, ExprOf<'assign'>> => {
  const nested = nodesIn(fn.body ?? [], false).filter((node) => node.kind === 'closure' || node.kind === 'type');
  return new Map(
    assignmentsIn(nested).flatMap((write) => (write.target.kind === 'name' ? [[write.target.name, write]] : [])),
  );
});

/** What can be said of a cell's value, given that other code may have changed it. */
export function settled(cell: Cell): Value {
  if (!cell.value) return unknown();
  if (!cell.volatile) return cell.value;
  const value = force(cell.value);
  return value.kind === 'constant' && typeof value.value !== 'string' ? unknown() : value;
}

export function readCell(scope: Scope, name: string, cell: Cell): Value {
  // `let client;`, set by a `connect()` that was not on the way here.
  const write = cell.volatile && isNull(cell.value) ? capturedWrites(scope.frame.fn).get(name) : undefined;
  const assigner = write && functionAround(scope.unit, write);
  if (assigner && !scope.run.frames.some((frame) => frame.fn === assigner)) {
    cell.value = undefined;
    const { run, language } = scope;
    const [only, ...others] = language.structural ? activationsOf(run, assigner, ASSIGNER_LEVEL) : [];
    run.quietly(() =>
      only && others.length === 0 ? start(run, only) : enter({ kind: 'function', fn: assigner, outer: scope }, scope),
    );
  }
  if (
    !scope.parent &&
    (scope.language.eventLoop || scope.language.applyAsDecorator) &&
    cell.value &&
    mayBeRegistry(scope.run, name)
  )
    fillRegistry(scope.run, name, cell.value, functionsOf(scope.unit));
  if (!scope.parent && scope.language.functionsFilling && cell.value && namesRegistry(name))
    fillPackageRegistry(scope, name, cell.value);
  // A singleton that is made at first use is made once, however often set-up code asks for it.
  const made = !scope.parent && !scope.run.steps && cell.volatile ? definite(cell.value ?? unknown()) : undefined;
  return made?.kind === 'instance' ? made : settled(cell);
}

export function readName(scope: Scope, expr: ExprOf<'name'>): Value {
  const { name } = expr;
  // What is imported by name is not looked for among inherited members, whose files would have to be parsed.
  const isImported = /^[A-Z]\w*[a-z]/.test(name) && scope.unit.imports.some(({ local }) => local === name);
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const cell = level.cells.get(name);
    if (cell) return readCell(level, name, cell);
    const { type, self } = level.members ?? {};
    if (!type || !self || !scope.language.classScoped || isImported) continue;
    if (fieldOwner(scope.run, type, name)) {
      return self.kind === 'instance' ? readField(scope.run, self, name) : memberOf(self, name, { scope, site: expr });
    }
    const nested = /^[A-Z]/.test(name) && nestedType(scope.run, type, name);
    if (nested) return { kind: 'type', type: nested };
  }
  const implied = expr.end > 0 ? scope.language.bareNames?.read(name, { scope, site: expr }) : undefined;
  return implied ?? valueOfBinding(scope, scope.run.program.resolveName(scope.unit, name), expr);
}

export function cellOf(scope: Scope | undefined, name: string): Cell | undefined {
  return scope && (scope.cells.get(name) ?? cellOf(scope.parent, name));
}

export function writeName(scope: Scope, name: string, value: Value, site: Expr): void {
  if (scope.language.bareNames?.write(name, value, { scope, site })) return;
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const cell = level.cells.get(name);
    if (cell) {
      scope.run.heap.write(cell, value);
      return;
    }
    if (level.members?.type && scope.language.classScoped && fieldOwner(scope.run, level.members.type, name)) {
      writeField({ scope, site }, level.members.self, name, value);
      return;
    }
  }
}
