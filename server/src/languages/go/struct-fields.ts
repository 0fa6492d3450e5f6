import type { Expr, FunctionDecl, TypeDecl, Unit } from '../../program/form';
import { evaluateAsWritten } from '../../program/interpreter/expressions';
import { scopeAt, valueOfBinding } from '../../program/interpreter/modules';
import { observe } from '../../program/interpreter/reach';
import { perRun, type Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { finishConstruction, readField } from '../../program/objects/fields';
import { objectOf } from '../../program/objects/typed';
import { assume, type CallSite, defer, force, type Instance, type Known, type Value } from '../../program/values';
import { assignmentsIn, callsNamed, functionsOf, nameOf } from '../../program/walk';
import { unitsWith, variableAt } from '../../program/written';
import { contains, textOf } from '../../text/source';
import { folderOf } from '../../workspace/paths';
import { decodedFields } from './config-structs';

/** What a struct's fields hold, where its making was on the way here and where it was not. */

/** How many callers up from a consumer a literal is taken to be, which bounds the search for its arguments. */
const LITERAL_LEVEL = 2;
const MAX_SEARCHES = 16;

const unitsBeside = (run: Run, type: TypeDecl, word: string): Unit[] =>
  [...unitsWith(run, type, word, (text) => text.includes(`package ${scopeAt(run, type).unit.namespace}`))].filter(
    ({ source }) => folderOf(source.path) === folderOf(type.source.path),
  );

function valuesAt(run: Run, expr: Expr): Known[] {
  const look = (scope: CallSite['scope']): { seen: Known[]; value: Value } => {
    const value = evaluateAsWritten(scope, expr);
    return { seen: [definite(value)], value };
  };
  return observe(run, expr, look, LITERAL_LEVEL);
}

/** The value of an expression that is reached in just one way. */
function soleValueOf(run: Run, expr: Expr): Known | undefined {
  // Each search may begin others, for the structs that its code uses.
  const searches = run.table<Expr, Known | undefined>(soleValueOf);
  if (searches.has(expr) || searches.size >= MAX_SEARCHES) return searches.get(expr);
  searches.set(expr, undefined);
  const [made, ...others] = run.with({ intercept: undefined }, () => valuesAt(run, expr));
  if (others.length === 0) searches.set(expr, made);
  return searches.get(expr);
}

/** The fields that the methods in a type's file change. */
const changedFields = perRun((run, type: TypeDecl): Set<string> => {
  const methods = functionsOf(scopeAt(run, type).unit).filter(
    ({ params }) => params[0]?.type?.name === `*${type.name}`,
  );
  const targets = assignmentsIn(methods.flatMap(({ body }) => body ?? [])).map(({ target }) => target);
  return new Set(targets.flatMap((target) => (target.kind === 'member' ? target.name : [])));
});

const literalsOf = (run: Run, type: TypeDecl): Expr[] =>
  unitsBeside(run, type, `${type.name}{`)
    .flatMap((unit) => callsNamed(unit, type.name))
    .filter(
      ({ kind, callee, args: [fields] }) =>
        kind === 'new' && callee.kind === 'name' && fields?.kind === 'object' && fields.entries.length > 0,
    );

/** Each object of a method's type that the application makes, in each way that its literal is reached. */
export function receiversMade(run: Run, fn: FunctionDecl): Instance[] {
  const file = scopeAt(run, fn);
  const type = fn.receiver && force(valueOfBinding(file, run.program.resolveName(file.unit, fn.receiver), fn));
  if (!type || type.kind !== 'type') return [];
  return run
    .with({ intercept: undefined }, () => literalsOf(run, type.type).flatMap((literal) => valuesAt(run, literal)))
    .filter((made) => made.kind === 'instance');
}

/** The one object of a type that the application makes, if it makes just one. */
function soleInstance(run: Run, type: TypeDecl): Instance | undefined {
  const literals = literalsOf(run, type);
  const [literal] = literals;
  const made = literal && literals.length === 1 ? soleValueOf(run, literal) : undefined;
  return made?.kind === 'instance' ? made : undefined;
}

/** A literal's fields, by name or position, or those of the struct that is converted. */
function fieldsGiven(run: Run, { type, origin }: Instance, given: Known | undefined): (Value | undefined)[] {
  if (given?.kind === 'map')
    return type.fields.map(({ name }, i) => (given.entries.get(name) ?? given.entries.get(String(i)))?.value);
  const other = given && objectOf(given);
  if (origin === 'made')
    return type.fields.map(({ name }) =>
      other?.kind === 'instance' ? defer(() => readField(run, other, name)) : undefined,
    );
  const cells = soleInstance(run, type)?.fields;
  return type.fields.map(({ name }) => {
    const value = cells?.get(name)?.value;
    return value && assume(value, `other code that sets ${type.name}.${name}`);
  });
}

/** Gives a struct the fields of its literal. One whose making was not on the way has those of its type's only literal. */
export function setFields(run: Run, [self, given]: Known[]): void {
  if (self?.kind !== 'instance') return;
  const { type } = self;
  const values = decodedFields(run, self, fieldsGiven(run, self, given));
  for (const [i, { name }] of type.fields.entries()) {
    const value = values[i];
    if (value) self.fields.set(name, { value, born: self.born, volatile: changedFields(run, type).has(name) });
  }
}

/** Whether a variable is declared as a type, or is made by its literal. */
function isOfStruct(run: Run, holder: Expr, { name }: TypeDecl): boolean {
  const { type, init } = variableAt(run, holder) ?? {};
  return type ? type.name === `*${name}` : init?.kind === 'new' && nameOf(init.callee) === name;
}

/** A client that nothing on the way here has set is the one that its package assigns, as an `Init` method does. */
export function fillFromAssignment(run: Run, object: Instance, name: string): void {
  const { type, fields, origin } = object;
  if (origin === 'data' || !type.fields.some((field) => field.name === name && field.type)) return;
  finishConstruction(run, object);
  if (fields.get(name)?.value) return;
  const [only, ...others] = [`.${name} = `, `.${name}, `]
    .flatMap((word) => unitsBeside(run, type, word))
    .filter((unit, i, units) => units.indexOf(unit) === i)
    .flatMap(({ main }) => assignmentsIn(main.body ?? []))
    .filter(({ target }) => target.kind === 'member' && target.name === name && isOfStruct(run, target.object, type))
    .filter(({ value }) => value.kind !== 'literal');
  const isRunning = run.frames.some(({ fn }) => only && contains(fn, only));
  const made =
    only && others.every(({ value }) => textOf(value) === textOf(only.value)) && !isRunning
      ? soleValueOf(run, only.value)
      : undefined;
  if (made && made.kind !== 'unknown') fields.set(name, { value: made, born: object.born, volatile: true });
}
