import { capitalised } from '../../text/names';
import { perKey, perNode } from '../../text/once';
import type { Expr, Field, FunctionDecl, TypeDecl } from '../form';
import { enter } from '../interpreter/calls';
import { evaluateAsWritten, evaluateLater } from '../interpreter/expressions';
import type { Cell } from '../interpreter/heap';
import { fillersOf } from '../interpreter/quiet';
import { type Run } from '../interpreter/run';
import { type Scope } from '../interpreter/scope';
import { settled } from '../interpreter/variables';
import { marksOf } from '../marks';
import {
  assume,
  type CallSite,
  constant,
  defer,
  force,
  type Instance,
  isNull,
  type TypeValue,
  unknown,
  type Value,
} from '../values';
import { assignmentsIn, nameOf, nodesIn } from '../walk';
import { instanceScope, staticsOf } from './instances';
import { typed } from './typed';
import { ancestryOf, findInherited, typeScope } from './types';

/** Reading and writing the fields of objects and classes. */

/** Of two with one name, the first. */
const fieldsByName = perNode(
  (type: TypeDecl) => new Map(type.fields.toReversed().map((field) => [field.name, { type, field }])),
);

export const fieldOwner = (run: Run, type: TypeDecl, name: string): { type: TypeDecl; field: Field } | undefined =>
  findInherited(run, type, (each) => fieldsByName(each).get(name));

/** For each field that a method assigns, whether it counts it up or down. */
const fieldsAssignedBy = perNode((method: FunctionDecl): Map<string, boolean> => {
  const fields = new Map<string, boolean>();
  for (const { target, value } of assignmentsIn(method.body ?? [])) {
    const name =
      target.kind === 'member' && !['this', 'name'].includes(target.object.kind) ? undefined : nameOf(target);
    if (name === undefined || fields.get(name)) continue;
    fields.set(
      name,
      value.kind === 'operator' && nodesIn([value]).some((node) => 'name' in node && node.name === name),
    );
  }
  return fields;
});

const assignersOf = perNode((type: TypeDecl) =>
  perKey((name): FunctionDecl[] =>
    type.methods.filter(
      (fn) => !fn.synthetic && fn.deferred?.mayAssign(name) !== false && fieldsAssignedBy(fn).has(name),
    ),
  ),
);

/** A setter, or a method that a framework calls once before any work begins. */
const isSetUp = ({ name, params, annotations }: FunctionDecl): boolean =>
  (name.startsWith('set') && params.length === 1) ||
  annotations.some((annotation) => /(PostConstruct|Autowired|Inject|Value)$/.test(annotation.name));

function isVolatile(instance: Instance, type: TypeDecl, name: string, field: Field | undefined): boolean {
  if (field?.final) return false;
  const methods = assignersOf(type)(name);
  const steps = methods.some((method) => fieldsAssignedBy(method).get(name));
  const later = methods.filter((method) => method.kind === 'function' && !isSetUp(method));
  const isFlag =
    field?.init?.kind === 'literal' && typeof field.init.value === 'boolean' && field.annotations.length === 0;
  return steps || later.length > 0 || (instance.origin === 'shared' && isFlag);
}

export function finishConstruction(run: Run, instance: Instance): void {
  const pending = instance.construct;
  instance.construct = undefined;
  if (pending) run.quietly(pending);
}

function holderOf(run: Run, object: Instance | TypeValue, name: string): Instance {
  const declared = fieldOwner(run, object.type, name);
  if (object.kind === 'instance' && !declared?.field.static) return object;
  return staticsOf(run, declared?.type ?? object.type);
}

function fieldCell(run: Run, holder: Instance, name: string): Cell {
  finishConstruction(run, holder);
  const known = holder.fields.get(name);
  if (known) return known;
  const { type = holder.type, field } = fieldOwner(run, holder.type, name) ?? {};
  const cell: Cell = { value: undefined, born: holder.born, volatile: isVolatile(holder, type, name, field) };
  holder.fields.set(name, cell);
  if (!field || holder.origin === 'data') return cell;
  const scope = field.static ? typeScope(run, type) : instanceScope(run, holder, type);
  const { framework } = run.application;
  const given = field.annotations.length > 0 ? run.quietly(() => framework?.inject(scope, field)) : undefined;
  const isPlaceholder =
    holder.origin === 'shared' && !field.final && field.init?.kind === 'literal' && field.init.value === null;
  const init: Expr | undefined = isPlaceholder ? undefined : field.init;
  const initial = (expr: Expr): Value => {
    const value = typed(evaluateLater(scope, expr), field.type, scope);
    // Code out of sight may call the setter. For bound properties, that is the framework, whose config is read.
    const setter = `set${capitalised(name)}`;
    const isSettable =
      holder.origin === 'shared' &&
      type.methods.some((fn) => fn.name === setter) &&
      !holder.type.annotations.some((annotation) => annotation.name.endsWith('ConfigurationProperties'));
    return assume(value, isSettable ? setter : undefined);
  };
  cell.value = given ?? (init && defer(() => run.quietly(() => initial(init))));
  return cell;
}

/** Runs a method for what it does to a field, leaving out what does not bear on `expr`. */
function runFor(run: Run, holder: Instance, fn: FunctionDecl, expr: Expr | undefined): void {
  if (fn.kind !== 'function' || run.frames.some((frame) => frame.fn === fn)) return;
  const watch = expr && { expr, evaluate: (scope: Scope): Value => evaluateAsWritten(scope, expr) };
  run.quietly(() =>
    run.with({ watch }, () => enter({ kind: 'function', fn, self: holder }, typeScope(run, holder.type))),
  );
}

/** Runs the methods that set a field which nothing on the way here has set, such as an `init()` or a setter. */
function runAssigners(run: Run, holder: Instance, name: string, cell: Cell): void {
  const tried = run.table<Cell, true>(runAssigners);
  if (tried.has(cell)) return;
  tried.set(cell, true);
  for (const fn of ancestryOf(run, holder.type).types.flatMap((type) => assignersOf(type)(name))) {
    const assignment = assignmentsIn(fn.body ?? [], false).find(({ target }) => nameOf(target) === name);
    runFor(run, holder, fn, assignment?.value);
    if (cell.value && !isNull(force(cell.value))) return;
  }
}

/** A long-lived map holds whatever its class's methods put in it, whoever calls them. */
function runFillers(run: Run, holder: Instance, { type, field }: { type: TypeDecl; field: Field }, cell: Cell): void {
  const tried = run.table<Cell, true>(runFillers);
  if (tried.has(cell) || !/(Map|Properties)$/.test(field.type?.name ?? '')) return;
  tried.set(cell, true);
  const plain = type.methods.filter(
    (fn) => fn.params.length === 0 && fn.annotations.length === 0 && fn.deferred?.spells(field.name) !== false,
  );
  for (const fn of fillersOf(plain, field.name)) runFor(run, holder, fn, undefined);
}

/** The id of a new domain object, which no library can fill in. The row that is mapped from it gets a generated one. */
function awaitsId(run: Run, holder: Instance, { type, field }: { type: TypeDecl; field: Field }): boolean {
  const { name, annotations } = field;
  const isOwnId = name === 'id' || (name.endsWith('Id') && type.name.startsWith(capitalised(name.slice(0, -2))));
  if (!isOwnId || holder.origin !== 'made' || field.static || annotations.length > 0) return false;
  const isSettable = type.methods.some((fn) => fn.name === `set${capitalised(name)}`);
  return typeScope(run, type).language.ecosystem === 'jvm' && !isSettable;
}

export function readField(run: Run, object: Instance | TypeValue, name: string): Value {
  const holder = holderOf(run, object, name);
  const cell = fieldCell(run, holder, name);
  const unset = (): boolean =>
    !cell.value ||
    (cell.value.kind !== 'deferred' ? isNull(cell.value) : cell.volatile === true && isNull(force(cell.value)));
  const declared = fieldOwner(run, holder.type, name);
  if (declared && run.steps && unset() && awaitsId(run, holder, declared)) return constant(null, declared.field);
  if (unset() && holder.origin !== 'data') runAssigners(run, holder, name, cell);
  if (declared && holder.origin === 'shared') runFillers(run, holder, declared, cell);
  const withType = (value: Value): Value =>
    declared ? typed(value, declared.field.type, typeScope(run, declared.type)) : value;
  if (!unset()) return withType(settled(cell));
  if (holder.origin !== 'data') return withType(unknown());
  const marks = marksOf([holder]);
  return withType({ ...unknown(marks), stored: marks.lookup && { name } });
}

export function writeField({ scope: { run } }: CallSite, object: Value, name: string, value: Value): void {
  if (object.kind === 'instance' || object.kind === 'type')
    run.heap.write(fieldCell(run, holderOf(run, object, name), name), value);
}

/** Whether code has given a field a value, or declares it. */
export function hasField(run: Run, object: Instance | TypeValue, name: string): boolean {
  if (fieldOwner(run, object.type, name)) return true;
  const holder = holderOf(run, object, name);
  finishConstruction(run, holder);
  return (
    holder.fields.has(name) || ancestryOf(run, object.type).types.some((type) => assignersOf(type)(name).length > 0)
  );
}
